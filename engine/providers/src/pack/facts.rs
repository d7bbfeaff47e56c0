//! What a pack records about one type. The encoding is positional, so a change to any of these types needs a new
//! [`super::MAGIC`] and regenerated packs.

use ecow::EcoString;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct TypeFacts {
    /// The fields of each block. Identical blocks appear once. A block refers only to earlier ones, and the last is
    /// the root.
    pub blocks: Vec<Vec<FieldFacts>>,
    pub schema_version: u32,
    /// Whether the type is built on the older SDK, which treats null, `""`, `0`, `false` and `[]` alike.
    pub legacy: bool,
    /// The computed attributes that every update makes unknown.
    pub unsettled_by_any_update: Vec<EcoString>,
    /// Rules that were written rather than measured. For each changed attribute, the first rule that gives a
    /// verdict overrides the measured one.
    pub rules: Vec<Rule>,
    /// Templates for the attributes that only the cloud knows, in the order in which they are filled.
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

/// The structure of a field. Each `block` is an index into [`TypeFacts::blocks`].
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Shape {
    Plain(PackedType),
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
    /// A nested block. A `max_items` of 0 means no limit.
    Block {
        nesting: Nesting,
        min_items: u32,
        max_items: u32,
        block: u32,
    },
}

/// A value's type, in the form that a pack stores.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum PackedType {
    String,
    Number,
    Bool,
    Dynamic,
    List(Box<PackedType>),
    Set(Box<PackedType>),
    Map(Box<PackedType>),
    Object(Vec<(EcoString, PackedType)>),
    Tuple(Vec<PackedType>),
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
    /// A map, keyed by each block's one label.
    Map,
}

/// Who gives an attribute its value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Presence {
    Required,
    Optional,
    /// The configuration may set it, and otherwise the provider does.
    OptionalComputed,
    Computed,
}

impl Presence {
    pub fn is_computed(self) -> bool {
        matches!(self, Self::Computed | Self::OptionalComputed)
    }
}

/// What the provider was seen to do with a field.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Behaviour {
    pub fallback: Fallback,
    pub verdicts: Verdicts,
    /// The computed attributes that a change to this field makes unknown, as dotted names from the root.
    pub unsettles: Vec<EcoString>,
    /// The differences in spelling that the provider does not count as a change.
    pub ignores: Vec<Spelling>,
    /// The ways in which the provider normalises the planned value.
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
    /// The value of the argument with this name in the `provider` block.
    Provider(EcoString),
    /// Only the schema is known, so the field may have a default.
    NotMeasured,
}

/// The verdict for each way in which a field can change.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Verdicts {
    /// A number grows, a boolean turns true, a collection gains an element, or a string changes.
    pub raise: Verdict,
    pub lower: Verdict,
    pub set: Verdict,
    pub unset: Verdict,
    pub unknown: Verdict,
}

impl Verdicts {
    pub fn always(verdict: Verdict) -> Self {
        Self { raise: verdict, lower: verdict, set: verdict, unset: verdict, unknown: verdict }
    }
}

/// What a change to a field causes. The variants rise in harm, so the verdict for several changes is their maximum.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Verdict {
    /// The provider keeps the prior value.
    Ignored,
    Update,
    #[default]
    NotMeasured,
    /// The change forces a replacement only for some values, or depending on other fields.
    Conditional,
    Replace,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Spelling {
    Case,
    OuterSpace,
    TrailingDot,
    /// White space and the order of keys do not matter.
    Json,
    /// Like `Json`. The order of lists does not matter either, and a list of one equals its element.
    Policy,
    /// Like `Json`. The order of lists of named objects does not matter either, and nor do empty fields.
    ContainerDefinitions,
    /// An IP protocol's number equals its name.
    Protocol,
    /// A written name equals a stored link that ends with it.
    NameOfLink,
    /// Two links are equal if they are from `projects/` on.
    RelativeLink,
    /// Only what follows the last `/` matters.
    LastSegment,
    /// A stored link with a project's number equals a written one with its id.
    ProjectNumber,
    /// A stored machine image equals the shorter forms of its name, and its family.
    ImageFamily,
    /// A written `80` equals a stored `80-80`.
    PortRange,
    /// `1m` equals `60s`.
    Duration,
    /// `0.5` equals `500m`, as in Kubernetes.
    Quantity,
    /// `West Europe` equals `westeurope`.
    Location,
    /// An IPv6 address equals its longer forms.
    IpAddress,
    /// Google's short name for an OAuth scope equals its URL.
    OauthScope,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tidy {
    Lowercase,
    Uppercase,
    OuterSpace,
    TrailingDot,
    /// JSON is made compact, with sorted keys.
    Json,
    /// Like `Json`, but with `Version` first.
    Policy,
    /// Like `Json`, without null fields, and with containers and their variables sorted by name.
    ContainerDefinitions,
    /// An IP protocol's number is replaced by its name.
    Protocol,
    /// `West Europe` becomes `westeurope`.
    Location,
    /// Only the text's SHA-1 digest is kept. Text in Base64 is decoded first.
    Sha1,
}

/// What happens when one of the fields in `on` changes and every condition holds.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Rule {
    /// The fields, as dotted names from the root. A name covers everything nested in it, and `*` covers all fields.
    pub on: Vec<EcoString>,
    pub conditions: Vec<Condition>,
    /// The direction in which the value must change for the rule to apply.
    pub trend: Option<Trend>,
    pub verdict: Option<Verdict>,
    pub unsettles: Vec<EcoString>,
}

impl Rule {
    /// Whether the rule is about the field with this dotted name.
    pub fn covers(&self, dotted: &str) -> bool {
        self.on.iter().any(|name| name == "*" || is_within(dotted, name))
    }
}

/// Whether the dotted `path` is `outer` or lies within it. Every path lies within the empty one.
pub fn is_within(path: &str, outer: &str) -> bool {
    outer.is_empty() || path.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// The dotted path of the field `name` within the block at `path`.
pub fn join(path: &str, name: &str) -> String {
    if path.is_empty() { name.into() } else { format!("{path}.{name}") }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Trend {
    /// The value is newly set, a number or version rises, or a collection keeps all of its elements (a list, in
    /// their positions).
    Up,
    Down,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Condition {
    /// The field to test, as a dotted name from the root. At each list of blocks, the first block is used.
    pub field: EcoString,
    /// Whether to test the prior value rather than the planned one.
    pub prior: bool,
    /// The values that match. `""` matches an unset or empty value, and a trailing `*` matches any ending.
    pub one_of: Vec<EcoString>,
    pub negated: bool,
}
