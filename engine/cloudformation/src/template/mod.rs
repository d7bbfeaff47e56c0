//! A template as written: its sections, with every expression checked for shape and names.

mod decode;
mod dialect;
pub(crate) mod document;
mod expression;
mod extensions;
mod lower;
mod packaging;
mod resource;
mod sub;
pub(crate) mod transforms;

use std::collections::BTreeMap;

use ecow::EcoString;
use planscope_plan::ResourceAttribute;
use planscope_syntax::Span;
use planscope_syntax::json::Text;
use planscope_value::{Marks, Value};

pub(crate) use decode::Outline;
pub(crate) use document::literal;
pub(crate) use expression::{Expr, ExprKind, Function, Part, Reference};
pub(crate) use extensions::Loops;
pub(crate) use resource::unexpanded;

#[derive(Default)]
pub(crate) struct Template {
    pub(crate) conditions: BTreeMap<EcoString, Named<Expr>>,
    pub(crate) resources: BTreeMap<EcoString, Named<Resource>>,
    pub(crate) outputs: BTreeMap<EcoString, Named<Output>>,
    pub(crate) rules: Vec<Rule>,
    pub(crate) loops: Loops,
}

/// A member of a section.
pub(crate) struct Named<T> {
    pub(crate) item: T,
    pub(crate) name: Span,
    pub(crate) whole: Span,
}

pub(crate) type Mappings = BTreeMap<EcoString, Named<Value>>;

/// Where each entry is written, by its mapping and its two keys.
pub(crate) type MappingEntries = BTreeMap<EcoString, BTreeMap<[EcoString; 2], Span>>;

pub(crate) struct Resource {
    pub(crate) type_name: Text,
    pub(crate) condition: Option<Text>,
    pub(crate) depends_on: Vec<Text>,
    pub(crate) fields: Vec<Field>,
    /// What its type rests on.
    pub(crate) marks: Marks,
}

/// A top-level property, or one of the other resource attributes.
pub(crate) struct Field {
    pub(crate) attribute: ResourceAttribute,
    /// `None` for an attribute, and for `Properties` that a function gives as a whole.
    pub(crate) name: Option<EcoString>,
    pub(crate) span: Span,
    pub(crate) value: Expr,
}

pub(crate) struct Output {
    pub(crate) condition: Option<Text>,
    pub(crate) value: Expr,
    pub(crate) export_name: Option<Expr>,
}

pub(crate) struct Rule {
    pub(crate) name: EcoString,
    pub(crate) condition: Option<Expr>,
    /// Each with its description.
    pub(crate) assertions: Vec<(Expr, Option<EcoString>)>,
}
