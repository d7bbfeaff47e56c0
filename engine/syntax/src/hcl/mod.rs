//! HCL's native syntax: the tree, a parser that recovers from errors, and static analysis.

mod expr;
mod parser;
mod references;
mod structure;
mod traversal;

pub use expr::{BinaryOp, Call, Expr, ExprKind, For, ObjectItem, ObjectKey, TemplatePart, UnaryOp};
pub(crate) use parser::Parser;
pub use parser::{
    is_identifier, parse_body, parse_expression, parse_template, parse_traversal, parse_traversal_at,
};
pub use structure::{Attribute, Block, Body};
pub use traversal::{Name, Quoted, StepKind, Traversal, TraversalStep};
