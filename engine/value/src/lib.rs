//! Types and values of the Terraform language. Of syntax it knows only how to spell a name and a string.
//!
//! A [`Value`] may be null or [`Unknown`] at any depth and carries [`Marks`]. Two forms stand for what
//! the real tools would know and planscope cannot: an open object ([`Value::open_object`]) and a
//! placeholder ([`Value::placeholder`]).

#![doc(hidden)]

mod collection;
mod constraint;
mod convert;
mod decimal;
mod deserialize;
mod display;
mod echoes;
mod equality;
mod json;
mod marks;
mod needles;
mod number;
mod path;
mod placeholder;
mod secret_names;
mod set_order;
mod size;
mod types;
mod unify;
mod unknown;
mod value;
mod walk;

pub use constraint::{Constraint, Defaults};
pub use convert::{ValueError, convert};
pub use decimal::{Decimal, Digits};
pub use echoes::conceal_copies;
pub use marks::{AssumptionId, Marks, digest};
pub use needles::Needles;
pub use number::Number;
pub use path::{Path, Step};
pub use planscope_syntax::hcl::{Quoted, is_identifier};
pub use secret_names::{PAIR_NAMES, PAIR_VALUES, is_secret_name};
pub use types::{ObjectType, Type};
pub use unify::unify;
pub use unknown::{Bound, Origin, Refinements, Unknown};
pub use value::{Attributes, Value, View};
