//! Reads the output of `providers schema -json`. It gives types, blocks and secrets, but no defaults or verdicts.

use std::collections::BTreeMap;

use planscope_syntax::Diagnostic;
use planscope_workspace::detect::schemas_start;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use serde_json::value::{RawValue, to_raw_value};

use crate::manifest::short_source;
use crate::pack::outline::{Block, Field, Form, Nested, Syntax, TypeSchema};
use crate::pack::{Nesting, PackedType, Presence, TypeKind};

/// A cloud's schemas take many megabytes, so each type stays text until it is used.
#[derive(Default, Serialize, Deserialize)]
pub struct SchemaFile {
    provider_schemas: BTreeMap<String, ProviderJson>,
    /// Whether the file was cut down for a link, so that a type which it lacks may still exist.
    #[serde(default)]
    planscope_excerpt: bool,
}

type Types = BTreeMap<String, Box<RawValue>>;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct ProviderJson {
    provider: Option<Box<RawValue>>,
    resource_schemas: Types,
    data_source_schemas: Types,
    ephemeral_resource_schemas: Types,
    action_schemas: Types,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct TypeJson {
    version: u32,
    block: BlockJson,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct BlockJson {
    attributes: BTreeMap<String, AttributeJson>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    block_types: BTreeMap<String, NestedJson>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct AttributeJson {
    #[serde(rename = "type", skip_serializing_if = "is_default")]
    kind: Json,
    #[serde(skip_serializing_if = "Option::is_none")]
    nested_type: Option<NestedJson>,
    #[serde(skip_serializing_if = "is_default")]
    required: bool,
    #[serde(skip_serializing_if = "is_default")]
    optional: bool,
    #[serde(skip_serializing_if = "is_default")]
    computed: bool,
    #[serde(skip_serializing_if = "is_default")]
    sensitive: bool,
    #[serde(skip_serializing_if = "is_default")]
    write_only: bool,
}

/// A nested block, which has `block`, or the type of a nested attribute, which has `attributes`.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct NestedJson {
    nesting_mode: String,
    #[serde(skip_serializing_if = "is_default")]
    min_items: u32,
    #[serde(skip_serializing_if = "is_default")]
    max_items: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    block: Option<BlockJson>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    attributes: BTreeMap<String, AttributeJson>,
}

fn refuse(detail: String) -> Diagnostic {
    Diagnostic::error("Invalid provider schemas", detail)
        .with_hint("Make the file with: tofu providers schema -json > FILE")
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl SchemaFile {
    /// Where the JSON starts. Lines before and after it, such as a prompt or a warning of the tool, are passed over.
    pub fn check_start(text: &str) -> Result<usize, Diagnostic> {
        schemas_start(text).ok_or_else(|| refuse("This is not what providers schema -json prints.".into()))
    }

    pub fn parse(text: &str) -> Result<Self, Diagnostic> {
        let start = Self::check_start(text)?;
        let mut reader = serde_json::Deserializer::from_str(&text[start..]);
        let mut file = Self::deserialize(&mut reader).map_err(|error| {
            let line = text[..start].lines().count() + error.line();
            refuse(format!(
                "The schemas are {} at line {line}.",
                if error.is_eof() { "cut short" } else { "damaged" }
            ))
        })?;
        file.provider_schemas =
            file.provider_schemas.into_iter().map(|(source, it)| (short_source(&source), it)).collect();
        Ok(file)
    }

    /// A file with only the providers and types that `is_used` accepts, and without descriptions. A provider's own
    /// block is asked for with an empty name.
    pub fn excerpt(&self, is_used: impl Fn(&str, &str) -> bool) -> String {
        let bare = |raw: &RawValue| to_raw_value(&serde_json::from_str::<TypeJson>(raw.get()).ok()?).ok();
        let provider = |(source, all): (&String, &ProviderJson)| {
            let used = |types: &Types| {
                let used = types.iter().filter(|(name, _)| is_used(source, name));
                used.filter_map(|(name, raw)| Some((name.clone(), bare(raw)?))).collect()
            };
            let kept = ProviderJson {
                provider: all.provider.as_deref().and_then(bare),
                resource_schemas: used(&all.resource_schemas),
                data_source_schemas: used(&all.data_source_schemas),
                ephemeral_resource_schemas: used(&all.ephemeral_resource_schemas),
                action_schemas: used(&all.action_schemas),
            };
            (source.clone(), kept)
        };
        let provider_schemas =
            self.provider_schemas.iter().filter(|(it, _)| is_used(it, "")).map(provider).collect();
        let file = Self { provider_schemas, planscope_excerpt: true };
        serde_json::to_string(&file).unwrap_or_default()
    }

    pub(crate) fn is_excerpt(&self) -> bool {
        self.planscope_excerpt
    }

    pub(crate) fn has_provider(&self, source: &str) -> bool {
        self.provider_schemas.contains_key(source)
    }

    pub(crate) fn type_names(&self, source: &str, kind: TypeKind) -> Vec<&str> {
        let types = self.provider_schemas.get(source).and_then(|provider| provider.types(kind));
        types.into_iter().flat_map(BTreeMap::keys).map(String::as_str).collect()
    }

    pub(crate) fn schema(&self, source: &str, kind: TypeKind, name: &str) -> Option<TypeSchema> {
        let provider = self.provider_schemas.get(source)?;
        let raw = provider.types(kind).map_or(provider.provider.as_ref(), |types| types.get(name))?;
        let TypeJson { version, block } = serde_json::from_str(raw.get()).ok()?;
        Some(TypeSchema { kind, name: name.into(), version, block: block.outline() })
    }
}

impl ProviderJson {
    fn types(&self, kind: TypeKind) -> Option<&Types> {
        match kind {
            TypeKind::Resource => Some(&self.resource_schemas),
            TypeKind::DataSource => Some(&self.data_source_schemas),
            TypeKind::Ephemeral => Some(&self.ephemeral_resource_schemas),
            TypeKind::Action => Some(&self.action_schemas),
            TypeKind::Provider => None,
        }
    }
}

impl BlockJson {
    fn outline(self) -> Block {
        let attributes = self.attributes.into_iter().map(|(name, attribute)| attribute.outline(name));
        let blocks = self.block_types.into_iter().map(|(name, nested)| {
            let items = (nested.min_items, nested.max_items);
            Field::block(&name, nested.nesting(), items, nested.block.unwrap_or_default().outline())
        });
        Block::new(attributes.chain(blocks).collect())
    }
}

impl AttributeJson {
    fn outline(self, name: String) -> Field {
        let presence = Presence::of(self.required, self.optional, self.computed);
        let form = match self.nested_type {
            Some(nested) => Form::Nested(Nested {
                syntax: Syntax::Attribute,
                nesting: nested.nesting(),
                block: BlockJson { attributes: nested.attributes, ..BlockJson::default() }.outline(),
            }),
            None => Form::of(PackedType::from_json(&self.kind).unwrap_or(PackedType::Dynamic), presence),
        };
        Field { name, form, presence, sensitive: self.sensitive, write_only: self.write_only }
    }
}

impl NestedJson {
    fn nesting(&self) -> Nesting {
        match self.nesting_mode.as_str() {
            "single" => Nesting::Single,
            "group" => Nesting::Group,
            "set" => Nesting::Set,
            "map" => Nesting::Map,
            _ => Nesting::List,
        }
    }
}
