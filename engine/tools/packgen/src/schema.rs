//! A provider's schemas as plain trees. A pack is built from these, with identical blocks stored once.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use planscope_providers::pack::{Nesting, PackedType, Presence, TypeKind};
use prost::Message;
use serde_json::Value as Json;

use crate::plugin::messages::{self, Attribute, Attribute5, Attribute6, Schemas};
use crate::tree::Tree;

pub(crate) struct TypeSchema {
    pub(crate) kind: TypeKind,
    pub(crate) name: String,
    pub(crate) version: u32,
    pub(crate) block: Block,
}

/// The fields of a block, sorted by name.
#[derive(Debug, Clone, Default)]
pub(crate) struct Block(pub(crate) Vec<Field>);

#[derive(Debug, Clone)]
pub(crate) struct Field {
    pub(crate) name: String,
    pub(crate) form: Form,
    pub(crate) presence: Presence,
    pub(crate) sensitive: bool,
    pub(crate) write_only: bool,
}

#[derive(Debug, Clone)]
pub(crate) enum Form {
    Plain(PackedType),
    Nested(Nested),
}

#[derive(Debug, Clone)]
pub(crate) struct Nested {
    pub(crate) syntax: Syntax,
    pub(crate) nesting: Nesting,
    pub(crate) block: Block,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Syntax {
    Block { min_items: u32, max_items: u32 },
    Attribute,
    BlocksAsAttribute,
}

pub(crate) fn read(schemas: Schemas, protocol: u8) -> Result<Vec<TypeSchema>> {
    let actions = schemas.actions.into_iter().map(|(name, action)| (name, action.schema.unwrap_or_default()));
    let groups = [
        (TypeKind::Provider, BTreeMap::from([(String::new(), schemas.provider.unwrap_or_default())])),
        (TypeKind::Resource, schemas.resources),
        (TypeKind::DataSource, schemas.data_sources),
        (TypeKind::Ephemeral, schemas.ephemerals),
        (TypeKind::Action, actions.collect()),
    ];
    let mut types = Vec::new();
    for (kind, group) in groups {
        for (name, schema) in group {
            let block = read_block(schema.block.unwrap_or_default(), protocol)?;
            types.push(TypeSchema { kind, name, version: schema.version.try_into()?, block });
        }
    }
    Ok(types)
}

fn read_block(block: messages::Block, protocol: u8) -> Result<Block> {
    let mut fields: Vec<_> =
        block.attributes.iter().map(|bytes| read_attribute(bytes, protocol)).collect::<Result<_>>()?;
    for nested in block.blocks {
        let (min_items, max_items) = (nested.min_items.try_into()?, nested.max_items.try_into()?);
        let form = Form::Nested(Nested {
            syntax: Syntax::Block { min_items, max_items },
            nesting: read_nesting(nested.nesting)?,
            block: read_block(nested.block.unwrap_or_default(), protocol)?,
        });
        let presence = if min_items > 0 { Presence::Required } else { Presence::Optional };
        fields.push(Field::new(&nested.name, form, presence));
    }
    fields.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(Block(fields))
}

fn read_attribute(bytes: &[u8], protocol: u8) -> Result<Field> {
    let attribute = Attribute::decode(bytes)?;
    let Attribute6 { nested, write_only } = match protocol {
        5 => Attribute6 { nested: None, write_only: Attribute5::decode(bytes)?.write_only },
        _ => Attribute6::decode(bytes)?,
    };
    let presence = match (attribute.required, attribute.optional, attribute.computed) {
        (true, ..) => Presence::Required,
        (_, true, true) => Presence::OptionalComputed,
        (_, true, false) => Presence::Optional,
        _ => Presence::Computed,
    };
    let form = match nested {
        Some(object) => Form::Nested(Nested {
            syntax: Syntax::Attribute,
            nesting: read_nesting(object.nesting)?,
            block: read_block(messages::Block { attributes: object.attributes, blocks: vec![] }, protocol)?,
        }),
        None => form_of(read_kind(&serde_json::from_slice(&attribute.type_json)?)?, presence),
    };
    Ok(Field { name: attribute.name, form, presence, sensitive: attribute.sensitive, write_only })
}

/// A configurable list or set of objects may be written as blocks, and is probed as blocks.
fn form_of(kind: PackedType, presence: Presence) -> Form {
    let (nesting, element) = match &kind {
        PackedType::List(element) => (Nesting::List, element),
        PackedType::Set(element) => (Nesting::Set, element),
        _ => return Form::Plain(kind),
    };
    let (PackedType::Object(attributes), false) = (&**element, presence == Presence::Computed) else {
        return Form::Plain(kind);
    };
    let optional = Presence::Optional;
    let fields =
        attributes.iter().map(|(name, kind)| Field::new(name, form_of(kind.clone(), optional), optional));
    Form::Nested(Nested { syntax: Syntax::BlocksAsAttribute, nesting, block: Block(fields.collect()) })
}

fn read_nesting(code: i32) -> Result<Nesting> {
    Ok(match code {
        1 => Nesting::Single,
        2 => Nesting::List,
        3 => Nesting::Set,
        4 => Nesting::Map,
        5 => Nesting::Group,
        _ => bail!("unknown nesting {code}"),
    })
}

fn read_kind(json: &Json) -> Result<PackedType> {
    Ok(match (json.as_str().or(json[0].as_str()), &json[1]) {
        (Some("string"), _) => PackedType::String,
        (Some("number"), _) => PackedType::Number,
        (Some("bool"), _) => PackedType::Bool,
        (Some("dynamic"), _) => PackedType::Dynamic,
        (Some("list"), element) => PackedType::List(read_kind(element)?.into()),
        (Some("set"), element) => PackedType::Set(read_kind(element)?.into()),
        (Some("map"), element) => PackedType::Map(read_kind(element)?.into()),
        (Some("tuple"), Json::Array(items)) => {
            PackedType::Tuple(items.iter().map(read_kind).collect::<Result<_>>()?)
        }
        (Some("object"), Json::Object(attributes)) => PackedType::Object(
            attributes
                .iter()
                .map(|(name, json)| Ok((name.as_str().into(), read_kind(json)?)))
                .collect::<Result<_>>()?,
        ),
        _ => bail!("unknown type {json}"),
    })
}

impl Block {
    pub(crate) fn field(&self, name: &str) -> Option<&Field> {
        self.0.iter().find(|field| field.name == name)
    }

    /// How many fields it has at all depths.
    pub(crate) fn size(&self) -> usize {
        self.0.iter().map(|field| 1 + field.nested().map_or(0, |nested| nested.block.size())).sum()
    }

    /// The field at a dotted path.
    pub(crate) fn find(&self, path: &str) -> Option<&Field> {
        match path.split_once('.') {
            Some((name, rest)) => self.field(name)?.nested()?.block.find(rest),
            None => self.field(path),
        }
    }

    /// An object with a value for each field.
    pub(crate) fn object(&self, value: impl Fn(&Field) -> Tree) -> Tree {
        Tree::Map(self.0.iter().map(|field| (field.name.clone(), value(field))).collect())
    }

    /// Fills in every field that `sparse` leaves out, because the plugin protocol demands complete objects.
    pub(crate) fn complete(&self, sparse: &Tree) -> Tree {
        self.object(|field| match (field.nested(), sparse.get(&field.name)) {
            (Some(nested), Tree::Null) => nested.absent(),
            (Some(nested), value) => nested.map(value, |_, object| nested.block.complete(object)),
            (None, value) => value.clone(),
        })
    }

    /// The "proposed new state" that the real tools send: the configuration, with prior values for unset computed
    /// fields.
    pub(crate) fn propose(&self, prior: &Tree, config: &Tree) -> Tree {
        self.object(|field| {
            let (prior, config) = (prior.get(&field.name), config.get(&field.name));
            match field.nested() {
                _ if field.is_computed() && *config == Tree::Null => prior.clone(),
                Some(nested) => nested.map(config, |index, object| nested.propose(prior, index, object)),
                None => config.clone(),
            }
        })
    }
}

impl Field {
    fn new(name: &str, form: Form, presence: Presence) -> Self {
        Self { name: name.to_owned(), form, presence, sensitive: false, write_only: false }
    }

    pub(crate) fn nested(&self) -> Option<&Nested> {
        match &self.form {
            Form::Nested(nested) => Some(nested),
            Form::Plain(_) => None,
        }
    }

    pub(crate) fn is_computed(&self) -> bool {
        matches!(self.presence, Presence::Computed | Presence::OptionalComputed)
    }

    /// Whether the field needs a measured verdict. General rules cover the top-level `id`, `tags_all` and
    /// `timeouts`.
    pub(crate) fn is_measurable(&self, at_root: bool) -> bool {
        let general = match self.name.as_str() {
            "id" => self.presence == Presence::OptionalComputed,
            "tags_all" => true,
            "timeouts" => self.nested().is_some(),
            _ => false,
        };
        self.presence != Presence::Computed && !self.write_only && !(at_root && general)
    }
}

impl Nested {
    /// The field's value when it holds these objects.
    pub(crate) fn wrap(&self, objects: Vec<Tree>) -> Tree {
        match self.nesting {
            Nesting::List | Nesting::Set => Tree::List(objects),
            Nesting::Map => Tree::Map((0..).map(|index| format!("key{index}")).zip(objects).collect()),
            Nesting::Single | Nesting::Group => objects.into_iter().next().unwrap_or_default(),
        }
    }

    pub(crate) fn holds_several(&self) -> bool {
        let single = matches!(self.nesting, Nesting::Single | Nesting::Group);
        !single && !matches!(self.syntax, Syntax::Block { max_items: 1, .. })
    }

    /// Applies `change` to each nested object in the field's value, passing the object's index too.
    pub(crate) fn map(&self, value: &Tree, mut change: impl FnMut(usize, &Tree) -> Tree) -> Tree {
        match (self.nesting, value) {
            (_, Tree::List(objects)) => {
                Tree::List(objects.iter().enumerate().map(|(i, o)| change(i, o)).collect())
            }
            (Nesting::Map, Tree::Map(objects)) => Tree::Map(
                objects.iter().enumerate().map(|(i, (key, o))| (key.clone(), change(i, o))).collect(),
            ),
            (_, Tree::Map(_)) => change(0, value),
            _ => value.clone(),
        }
    }

    fn absent(&self) -> Tree {
        match (self.syntax, self.nesting) {
            (Syntax::Block { .. }, Nesting::Group) => self.block.complete(&Tree::Null),
            (Syntax::Block { .. }, _) => self.wrap(Vec::new()),
            _ => Tree::Null,
        }
    }

    fn propose(&self, prior: &Tree, index: usize, config: &Tree) -> Tree {
        match (self.nesting, prior) {
            (Nesting::Set, Tree::List(priors)) => priors
                .iter()
                .find(|prior| self.block.propose(prior, config) == **prior)
                .unwrap_or(config)
                .clone(),
            (Nesting::Map, _) => self.block.propose(prior.get(&format!("key{index}")), config),
            (Nesting::List, _) => self.block.propose(prior.index(index), config),
            _ => self.block.propose(prior, config),
        }
    }
}
