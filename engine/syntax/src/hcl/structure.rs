use ecow::EcoVec;

use super::{Expr, Name};
use crate::Span;

/// The contents of a file or a block. Cloning any part of the tree copies no children.
#[derive(Debug, Clone, PartialEq)]
pub struct Body {
    /// The arguments in source order. No two have the same name.
    pub attributes: EcoVec<Attribute>,
    /// The nested blocks in source order.
    pub blocks: EcoVec<Block>,
    /// From brace to brace, or the whole file.
    pub span: Span,
    /// Whether the body was written in JSON. JSON writes blocks and objects alike, so any of its attributes may
    /// stand for blocks.
    pub from_json: bool,
}

impl Body {
    pub fn empty(span: Span) -> Self {
        Self { attributes: EcoVec::new(), blocks: EcoVec::new(), span, from_json: false }
    }

    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name.text == name)
    }

    pub fn blocks_of<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = &'a Block> {
        self.blocks.iter().filter(move |block| block.kind.text == kind)
    }

    /// The span of the opening brace, where a missing argument is reported.
    pub fn opening(&self) -> Span {
        Span { end: self.span.end.min(self.span.start + 1), ..self.span }
    }
}

/// `name = expr`
#[derive(Debug, Clone, PartialEq)]
pub struct Attribute {
    pub name: Name,
    pub expr: Expr,
    /// From the name to the end of the expression.
    pub span: Span,
}

/// `kind "label" "label" { body }`
#[derive(Debug, Clone, PartialEq)]
pub struct Block {
    pub kind: Name,
    pub labels: EcoVec<Name>,
    pub body: Body,
    /// From the kind to the last label.
    pub header: Span,
    /// From the kind to the closing brace.
    pub span: Span,
}
