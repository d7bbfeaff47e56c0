//! What a pack records about one type. The encoding is positional, so a change to any of these
//! types needs a new [`super::MAGIC`] and new packs.

use ecow::EcoString;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct TypeFacts {
    /// Identical blocks appear once. A block refers only to earlier ones, and the last is the root.
    pub blocks: Vec<Vec<FieldFacts>>,
    pub schema_version: u32,
    /// Whether it is built on the older SDK, to which null, `""`, `0`, `false` and `[]` are all alike.
    pub legacy: bool,
    /// The computed attributes that every update turns unknown.
    pub unsettled_by_any_update: Vec<EcoString>,
    /// Written rules. For each changed attribute the first that gives a verdict outranks the measured one.
    pub rules: Vec<Rule>,
    /// Templates for the attributes that only the cloud knows, in the order in which to fill them.
    pub stand_ins: Vec<(EcoString, Json)>,
}

/// A value as JSON text.
pub type Json = EcoString;

/// An attribute or a nested block.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct FieldFacts {
    pub name: EcoString,
    pub shape: Shape,
    pub presence: Presence,
    pub sensitive: bool,
    pub write_only: bool,
    pub behaviour: Behaviour,
}

/// Each `block` is a place in [`TypeFacts::blocks`].
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Shape {
    Plain(Kind),
    /// An attribute whose objects have a schema of their own.
    NestedAttribute {
        nesting: Nesting,
        block: u32,
    },
    /// A list or set of objects that the provider treats as blocks but declares as an attribute.
    BlocksAsAttribute {
        nesting: Nesting,
        block: u32,
    },
    /// A `max_items` of 0 is no limit.
    Block {
        nesting: Nesting,
        min_items: u32,
        max_items: u32,
        block: u32,
    },
}

/// A value's type.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Kind {
    String,
    Number,
    Bool,
    Dynamic,
    List(Box<Kind>),
    Set(Box<Kind>),
    Map(Box<Kind>),
    Object(Vec<(EcoString, Kind)>),
    Tuple(Vec<Kind>),
}

/// How the objects of a nested block or attribute are held.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Nesting {
    /// One object, or null.
    Single,
    /// One object, whose attributes are null if the block is not written.
    Group,
    List,
    Set,
    /// By the block's one label.
    Map,
}

/// Who gives an attribute its value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Presence {
    Required,
    Optional,
    /// The configuration may, and otherwise the provider does.
    OptionalComputed,
    Computed,
}

/// What the provider was seen to do with a field.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Behaviour {
    pub fallback: Fallback,
    pub verdicts: Verdicts,
    /// The computed attributes, as dotted names from the root, that a change to this one turns unknown.
    pub unsettles: Vec<EcoString>,
    /// The differences of spelling that are no change.
    pub ignores: Vec<Spelling>,
    /// The differences of spelling that the provider removes from the planned value.
    pub tidies: Vec<Tidy>,
}

/// What a create plans for a field that the configuration leaves out.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Fallback {
    /// Unknown if the field is computed, and otherwise nothing.
    #[default]
    Usual,
    Null,
    Unknown,
    Default(Json),
    /// The argument of this name in the provider's configuration.
    Provider(EcoString),
}

/// The verdict on each way in which a field can change.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Verdicts {
    /// A number grows, a boolean turns true, a collection gains an element, or a string changes.
    pub raise: Verdict,
    pub lower: Verdict,
    pub set: Verdict,
    pub unset: Verdict,
    pub unknown: Verdict,
}

/// In rising order of harm, so that the verdict on several changes is their maximum.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Verdict {
    /// The provider keeps the prior value.
    Ignored,
    Update,
    #[default]
    NotMeasured,
    /// It replaces for some values, or beside some siblings.
    Conditional,
    Replace,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Spelling {
    Case,
    OuterSpace,
    TrailingDot,
    /// Whitespace and the order of keys.
    Json,
    /// As JSON, and also the order of lists and a list of one for its element.
    Policy,
    /// As JSON, and also the order of lists of named objects, and fields that are empty.
    ContainerDefinitions,
    /// An IP protocol's number for its name.
    Protocol,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tidy {
    Lowercase,
    Uppercase,
    OuterSpace,
    TrailingDot,
    /// Compact, with sorted keys.
    Json,
    /// As JSON, but with `Version` first.
    Policy,
    /// As JSON, without empty fields, and with containers and their variables sorted by name.
    ContainerDefinitions,
    /// An IP protocol's name for its number.
    Protocol,
}

/// What happens when one of the fields in `on` changes and every condition holds.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Rule {
    /// Dotted names from the root. A name covers all that is nested in it, and `*` covers everything.
    pub on: Vec<EcoString>,
    pub conditions: Vec<Condition>,
    /// The way in which the changed value must move.
    pub trend: Option<Trend>,
    pub verdict: Option<Verdict>,
    pub unsettles: Vec<EcoString>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Trend {
    /// It is set, a number or version rises, or a collection keeps all that it had, and a list in its place.
    Up,
    Down,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Condition {
    /// A dotted name from the root. It leads through the first element of each block.
    pub field: EcoString,
    /// Whether it is about the prior value rather than the planned one.
    pub prior: bool,
    /// A value that is unset or empty is written `""`. A string may end in `*`.
    pub one_of: Vec<EcoString>,
    pub negated: bool,
}
