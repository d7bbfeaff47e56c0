//! A type's schema as a plain tree, the way a provider or `providers schema -json` describes it. The facts of a pack
//! are built from this, with identical blocks stored once.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use super::{
    Behaviour, Fallback, FieldFacts, Nesting, PackedType, Presence, Shape, TypeFacts, TypeKind, Verdict,
    Verdicts, join,
};

pub struct TypeSchema {
    pub kind: TypeKind,
    pub name: String,
    pub version: u32,
    pub block: Block,
}

/// The fields of a block, sorted by name.
#[derive(Debug, Clone, Default)]
pub struct Block(pub Vec<Field>);

#[derive(Debug, Clone)]
pub struct Field {
    pub name: String,
    pub form: Form,
    pub presence: Presence,
    pub sensitive: bool,
    pub write_only: bool,
}

#[derive(Debug, Clone)]
pub enum Form {
    Plain(PackedType),
    Nested(Nested),
}

#[derive(Debug, Clone)]
pub struct Nested {
    pub syntax: Syntax,
    pub nesting: Nesting,
    pub block: Block,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Syntax {
    Block { min_items: u32, max_items: u32 },
    Attribute,
    BlocksAsAttribute,
}

impl TypeSchema {
    /// The facts of this type. `behaviour` is asked about each field, with the field's dotted path.
    pub fn facts(&self, behaviour: &dyn Fn(&Field, &str) -> Behaviour) -> TypeFacts {
        let is_resource = self.kind == TypeKind::Resource;
        let mut flattener = Flattener { behaviour, is_resource, places: BTreeMap::new(), blocks: Vec::new() };
        flattener.block(&self.block, "", false);
        TypeFacts { blocks: flattener.blocks, schema_version: self.version, ..TypeFacts::default() }
    }

    /// The facts that the schema alone gives.
    pub fn unmeasured_facts(&self) -> TypeFacts {
        // The older SDK adds an `id` that may be set, and the plugin framework does not.
        let legacy = self.block.field("id").is_some_and(|id| id.presence == Presence::OptionalComputed);
        let behaviour = Behaviour { fallback: Fallback::NotMeasured, ..Behaviour::default() };
        TypeFacts { legacy, ..self.facts(&|_, _| behaviour.clone()) }
    }
}

struct Flattener<'a> {
    behaviour: &'a dyn Fn(&Field, &str) -> Behaviour,
    is_resource: bool,
    /// The index of each block so far, by its encoding.
    places: BTreeMap<Vec<u8>, u32>,
    blocks: Vec<Vec<FieldFacts>>,
}

impl Flattener<'_> {
    /// Adds the block and returns its index. `general` is true inside `timeouts`, where every change is an update.
    fn block(&mut self, block: &Block, path: &str, general: bool) -> u32 {
        let field = |field: &Field| {
            let general = general || !field.is_measurable(path.is_empty());
            self.field(field, &join(path, &field.name), general)
        };
        let fields: Vec<_> = block.0.iter().map(field).collect();
        *self.places.entry(postcard::to_allocvec(&fields).unwrap_or_default()).or_insert_with(|| {
            self.blocks.push(fields);
            self.blocks.len() as u32 - 1
        })
    }

    fn field(&mut self, field: &Field, path: &str, general: bool) -> FieldFacts {
        let shape = match &field.form {
            Form::Plain(kind) => Shape::Plain(kind.clone()),
            Form::Nested(nested) => {
                let (nesting, block) = (nested.nesting, self.block(&nested.block, path, general));
                match nested.syntax {
                    Syntax::Block { min_items, max_items } => {
                        Shape::Block { nesting, min_items, max_items, block }
                    }
                    Syntax::Attribute => Shape::NestedAttribute { nesting, block },
                    Syntax::BlocksAsAttribute => Shape::BlocksAsAttribute { nesting, block },
                }
            }
        };
        let mut behaviour = (self.behaviour)(field, path);
        if general && self.is_resource && field.presence != Presence::Computed {
            behaviour.verdicts = Verdicts::always(Verdict::Update);
        }
        let Field { presence, sensitive, write_only, .. } = *field;
        FieldFacts { name: field.name.as_str().into(), shape, presence, sensitive, write_only, behaviour }
    }
}

impl Block {
    pub fn new(mut fields: Vec<Field>) -> Self {
        fields.sort_by(|a, b| a.name.cmp(&b.name));
        Self(fields)
    }

    pub fn field(&self, name: &str) -> Option<&Field> {
        self.0.iter().find(|field| field.name == name)
    }

    /// How many fields it has at all depths.
    pub fn size(&self) -> usize {
        self.0.iter().map(|field| 1 + field.nested().map_or(0, |nested| nested.block.size())).sum()
    }

    /// The field at a dotted path.
    pub fn find(&self, path: &str) -> Option<&Field> {
        match path.split_once('.') {
            Some((name, rest)) => self.field(name)?.nested()?.block.find(rest),
            None => self.field(path),
        }
    }
}

impl Field {
    pub fn new(name: &str, form: Form, presence: Presence) -> Self {
        Self { name: name.to_owned(), form, presence, sensitive: false, write_only: false }
    }

    /// A nested block. A `max_items` of 0 means no limit.
    pub fn block(name: &str, nesting: Nesting, (min_items, max_items): (u32, u32), block: Block) -> Self {
        let form = Form::Nested(Nested { syntax: Syntax::Block { min_items, max_items }, nesting, block });
        Self::new(name, form, if min_items > 0 { Presence::Required } else { Presence::Optional })
    }

    pub fn nested(&self) -> Option<&Nested> {
        match &self.form {
            Form::Nested(nested) => Some(nested),
            Form::Plain(_) => None,
        }
    }

    pub fn is_computed(&self) -> bool {
        self.presence.is_computed()
    }

    /// Whether the field needs a measured verdict. General rules cover the top-level `id`, `tags_all` and
    /// `timeouts`.
    pub fn is_measurable(&self, at_root: bool) -> bool {
        let general = match self.name.as_str() {
            "id" => self.presence == Presence::OptionalComputed,
            "tags_all" => true,
            "timeouts" => self.nested().is_some(),
            _ => false,
        };
        self.presence != Presence::Computed && !self.write_only && !(at_root && general)
    }
}

impl Form {
    /// The form of an attribute of this type. A configurable list or set of objects may be written as blocks.
    pub fn of(kind: PackedType, presence: Presence) -> Self {
        let (nesting, element) = match &kind {
            PackedType::List(element) => (Nesting::List, element),
            PackedType::Set(element) => (Nesting::Set, element),
            _ => return Self::Plain(kind),
        };
        let (PackedType::Object(attributes), false) = (&**element, presence == Presence::Computed) else {
            return Self::Plain(kind);
        };
        let optional = Presence::Optional;
        let fields = attributes
            .iter()
            .map(|(name, kind)| Field::new(name, Self::of(kind.clone(), optional), optional));
        Self::Nested(Nested {
            syntax: Syntax::BlocksAsAttribute,
            nesting,
            block: Block::new(fields.collect()),
        })
    }
}

impl Presence {
    /// The presence that a schema's three flags describe.
    pub fn of(required: bool, optional: bool, computed: bool) -> Self {
        match (required, optional, computed) {
            (true, ..) => Self::Required,
            (_, true, true) => Self::OptionalComputed,
            (_, true, false) => Self::Optional,
            _ => Self::Computed,
        }
    }
}

impl PackedType {
    /// Reads a type in the real tools' JSON form, such as `["list", "string"]`.
    pub fn from_json(json: &Json) -> Option<Self> {
        Some(match (json.as_str().or(json[0].as_str())?, &json[1]) {
            ("string", _) => Self::String,
            ("number", _) => Self::Number,
            ("bool", _) => Self::Bool,
            ("dynamic", _) => Self::Dynamic,
            ("list", element) => Self::List(Self::from_json(element)?.into()),
            ("set", element) => Self::Set(Self::from_json(element)?.into()),
            ("map", element) => Self::Map(Self::from_json(element)?.into()),
            ("tuple", Json::Array(items)) => {
                Self::Tuple(items.iter().map(Self::from_json).collect::<Option<_>>()?)
            }
            ("object", Json::Object(attributes)) => {
                let attribute =
                    |(name, json): (&String, _)| Some((name.as_str().into(), Self::from_json(json)?));
                Self::Object(attributes.iter().map(attribute).collect::<Option<_>>()?)
            }
            _ => return None,
        })
    }
}
