//! The model of a decoded template: its sections, with every expression checked for shape and names.

mod expression;

use std::collections::{BTreeMap, BTreeSet};

use ecow::EcoString;
use planscope_plan::{ResourceAttribute, Section, Unexpanded};
use planscope_syntax::Span;
use planscope_syntax::json::Text;
use planscope_value::{Marks, Value};

pub(crate) use self::expression::{Expr, ExprKind, Function, Reference, SIGNATURES, Signature, SubSegment};
use crate::schemas::NESTED_STACK;

pub(crate) const PSEUDO_PARAMETERS: [&str; 8] = [
    "AWS::AccountId",
    "AWS::NotificationARNs",
    "AWS::NoValue",
    "AWS::Partition",
    "AWS::Region",
    "AWS::StackId",
    "AWS::StackName",
    "AWS::URLSuffix",
];

pub(crate) const SERVERLESS: &str = "AWS::Serverless::";

#[derive(Default)]
pub(crate) struct Template {
    pub(crate) conditions: BTreeMap<EcoString, Named<Expr>>,
    pub(crate) resources: BTreeMap<EcoString, Named<Resource>>,
    pub(crate) outputs: BTreeMap<EcoString, Named<Output>>,
    pub(crate) rules: Vec<Rule>,
    pub(crate) loops: Loops,
}

/// What a resource and an output have in common.
pub(crate) struct Declaration<'a> {
    pub(crate) condition: Option<&'a Text>,
    /// A resource's properties and other attributes, or an output's `Value` and the name of its `Export`.
    pub(crate) fields: BTreeMap<&'a str, SpannedExpr<'a>>,
    pub(crate) whole: Span,
}

/// An expression, with the span to report for it. For a property, that includes the key.
pub(crate) type SpannedExpr<'a> = (&'a Expr, Span);

impl Template {
    /// The output or the resource called `name`.
    pub(crate) fn declaration(&self, section: Section, name: &str) -> Option<Declaration<'_>> {
        let (condition, fields, whole) = if section == Section::Outputs {
            let Named { item, whole, .. } = self.outputs.get(name)?;
            let fields = item.export_name.iter().map(|expr| ("Export", expr)).chain([("Value", &item.value)]);
            (&item.condition, fields.map(|(name, expr)| (name, (expr, expr.span))).collect(), whole)
        } else {
            let Named { item, whole, .. } = self.resources.get(name)?;
            let fields = item.fields.iter().map(|it| (it.name.as_deref().unwrap_or(it.attribute.name()), it));
            (&item.condition, fields.map(|(name, it)| (name, (&it.value, it.span))).collect(), whole)
        };
        Some(Declaration { condition: condition.as_ref(), fields, whole: *whole })
    }
}

/// A member of a section, with the spans of its name and of its whole declaration.
pub(crate) struct Named<T> {
    pub(crate) item: T,
    pub(crate) name: Span,
    pub(crate) whole: Span,
}

pub(crate) type Mappings = BTreeMap<EcoString, Named<Value>>;

/// The span of each mapping entry, by the mapping's name and the entry's two keys.
pub(crate) type MappingEntries = BTreeMap<EcoString, BTreeMap<[EcoString; 2], Span>>;

pub(crate) struct Resource {
    pub(crate) type_name: Text,
    pub(crate) condition: Option<Text>,
    pub(crate) depends_on: Vec<Text>,
    pub(crate) fields: Vec<Field>,
    /// The assumptions about its type, such as that it has no schema.
    pub(crate) marks: Marks,
}

/// A top-level property, or one of the other resource attributes.
pub(crate) struct Field {
    pub(crate) attribute: ResourceAttribute,
    /// The property's name. `None` for an attribute, and for `Properties` when one function computes all of them.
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
    /// Each `Assert` with its `AssertDescription`.
    pub(crate) assertions: Vec<(Expr, Option<EcoString>)>,
}

/// A record of the `Fn::ForEach` loops that were expanded, for explaining changes.
#[derive(Default)]
pub(crate) struct Loops {
    /// The list that each loop ran over, by the loop's name.
    pub(crate) lists: BTreeMap<EcoString, LoopList>,
    /// For each generated resource, by logical id: the name and the item of every loop around it.
    pub(crate) resources: BTreeMap<EcoString, Vec<(EcoString, EcoString)>>,
}

pub(crate) struct LoopList {
    pub(crate) items: BTreeSet<EcoString>,
    pub(crate) parameters: Vec<EcoString>,
    pub(crate) span: Span,
    pub(crate) is_stand_in: bool,
    /// The loop's arguments as written, if it has no items only because its list is a stand-in.
    pub(crate) skipped: Option<Value>,
}

/// Classifies a type that stands for several other resources. `None` for an ordinary type.
pub(crate) fn unexpanded(type_name: &str) -> Option<Unexpanded> {
    match type_name {
        NESTED_STACK => Some(Unexpanded::NestedStack),
        _ if type_name.starts_with(SERVERLESS) => Some(Unexpanded::Serverless),
        _ => type_name.ends_with("::MODULE").then_some(Unexpanded::Module),
    }
}
