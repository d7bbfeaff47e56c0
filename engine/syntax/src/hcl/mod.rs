//! HCL's native syntax: the tree, a parser that recovers from errors, and static analysis.

mod expr;
mod references;
mod structure;
mod traversal;

pub use expr::{BinaryOp, Call, Expr, ExprKind, For, ObjectItem, ObjectKey, TemplatePart, UnaryOp};
pub use structure::{Attribute, Block, Body, Name};
pub use traversal::{Quoted, Step, StepKind, Traversal};

use crate::{Diagnostic, FileId, Span};

/// Parses a whole file. Items with errors are left out or hold [`ExprKind::Invalid`].
pub fn parse_body(text: &str, file: FileId) -> (Body, Vec<Diagnostic>) {
    (Body::empty(Span::new(file, 0, text.len())), vec![missing()])
}

/// Parses `text` as one expression, in which line breaks count as spaces.
pub fn parse_expression(text: &str, file: FileId) -> (Expr, Vec<Diagnostic>) {
    (Expr { kind: ExprKind::Invalid, span: Span::new(file, 0, text.len()) }, vec![missing()])
}

/// Parses `text` as a template without quotes, as in a template file.
pub fn parse_template(text: &str, file: FileId) -> (Expr, Vec<Diagnostic>) {
    parse_expression(text, file)
}

fn missing() -> Diagnostic {
    Diagnostic::error("No parser", "The HCL parser is not written yet.")
}
