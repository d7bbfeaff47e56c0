//! Reads the schemas that a provider sends.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use planscope_providers::pack::outline::{Block, Field, Form, Nested, Syntax, TypeSchema};
use planscope_providers::pack::{Nesting, PackedType, Presence, TypeKind};
use prost::Message;

use crate::plugin::messages::{self, Attribute, Attribute5, Attribute6, Schemas};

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
        let items = (nested.min_items.try_into()?, nested.max_items.try_into()?);
        let block = read_block(nested.block.unwrap_or_default(), protocol)?;
        fields.push(Field::block(&nested.name, read_nesting(nested.nesting)?, items, block));
    }
    Ok(Block::new(fields))
}

fn read_attribute(bytes: &[u8], protocol: u8) -> Result<Field> {
    let attribute = Attribute::decode(bytes)?;
    let Attribute6 { nested, write_only } = match protocol {
        5 => Attribute6 { nested: None, write_only: Attribute5::decode(bytes)?.write_only },
        _ => Attribute6::decode(bytes)?,
    };
    let presence = Presence::of(attribute.required, attribute.optional, attribute.computed);
    let form = match nested {
        Some(object) => Form::Nested(Nested {
            syntax: Syntax::Attribute,
            nesting: read_nesting(object.nesting)?,
            block: read_block(messages::Block { attributes: object.attributes, blocks: vec![] }, protocol)?,
        }),
        None => {
            let json = serde_json::from_slice(&attribute.type_json)?;
            Form::of(PackedType::from_json(&json).with_context(|| format!("unknown type {json}"))?, presence)
        }
    };
    Ok(Field { name: attribute.name, form, presence, sensitive: attribute.sensitive, write_only })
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
