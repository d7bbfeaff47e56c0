//! The types and values of the Terraform language. This crate knows nothing of expressions.
//!
//! A [`Value`] may be null or [`Unknown`] at any depth, and carries [`Marks`]. Where the real tools would know a
//! value and planscope cannot, it makes up a *stand-in*. If even the shape is not known, the stand-in is an open
//! object ([`Value::open_object`]) or a placeholder ([`Value::placeholder`]).

#![doc(hidden)]

mod constraint;
mod convert;
mod decimal;
mod deserialize;
mod display;
mod equality;
mod go_json;
mod hash;
mod json;
mod marks;
mod number;
mod path;
mod placeholder;
mod size;
mod types;
mod unify;
mod value;
mod walk;

pub use constraint::{Constraint, Defaults};
pub use convert::{ValueError, convert};
pub use decimal::{Decimal, Digits};
pub use go_json::{escape_as_go, json_string};
pub use hash::{digest, hex};
pub use marks::{AssumptionId, Marks};
pub use number::Number;
pub use path::{Path, PathStep};
pub use placeholder::NOW;
pub use planscope_syntax::hcl::{Quoted, is_identifier};
pub use types::{ObjectType, Type};
pub use unify::unify;
pub use value::unknown::{Bound, Origin, Refinements, Unknown};
pub use value::{Attributes, Value, View};
