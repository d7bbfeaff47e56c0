//! Parses a state file, and explains why a file is not one.

use std::borrow::Cow;
use std::collections::BTreeMap;

use ecow::{EcoString, eco_format};
use planscope_address::{AbsResource, ConfigResource, InstanceKey, Resource, ResourceMode};
use planscope_eval::Flavor;
use planscope_syntax::Diagnostic;
use planscope_value::PathStep;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::{State, StateObject, StateOutput, StateResource};
use crate::address::AbsProvider;

impl State {
    /// Reads the text of a state file. An empty file is an empty state, as it is to the real tools.
    /// Errors carry no span, so that the text, which holds secrets, need not be kept or shown.
    pub fn parse(text: &str, flavor: Flavor) -> Result<Self, Diagnostic> {
        if text.trim().is_empty() {
            return Ok(Self::default());
        }
        let file = match serde_json::from_str::<File>(text) {
            Ok(file) if file.version == 4 => file,
            Ok(_) => return Err(explain_failure(text, None)),
            Err(error) => return Err(explain_failure(text, Some(&error))),
        };
        let mut reader = StateReader { flavor, ..StateReader::default() };
        let resources = file.resources.into_iter().flatten().map(|resource| reader.resource(resource));
        Ok(Self {
            resources: resources.collect::<Result<_, _>>()?,
            tool_version: file.terraform_version,
            outputs: file.outputs.unwrap_or_default(),
            dependencies: reader.dependencies,
        })
    }
}

#[derive(Deserialize)]
struct File<'a> {
    version: u64,
    #[serde(default)]
    terraform_version: EcoString,
    outputs: Option<BTreeMap<EcoString, StateOutput>>,
    #[serde(borrow)]
    resources: Option<Vec<FileResource<'a>>>,
}

#[derive(Deserialize)]
struct FileResource<'a> {
    #[serde(default)]
    module: EcoString,
    mode: EcoString,
    #[serde(rename = "type")]
    type_name: EcoString,
    name: EcoString,
    #[serde(borrow)]
    provider: Option<BorrowedText<'a>>,
    #[serde(borrow)]
    instances: Option<Vec<FileObject<'a>>>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct FileObject<'a> {
    index_key: Value,
    status: EcoString,
    deposed: EcoString,
    #[serde(borrow)]
    provider: Option<BorrowedText<'a>>,
    schema_version: u64,
    attributes: Option<planscope_value::Value>,
    attributes_flat: Option<IgnoredAny>,
    sensitive_attributes: Option<Vec<Vec<FileStep>>>,
    #[serde(borrow)]
    dependencies: Option<Vec<BorrowedText<'a>>>,
    create_before_destroy: bool,
    skip_destroy: bool,
}

#[derive(Deserialize)]
struct FileStep {
    #[serde(rename = "type")]
    kind: EcoString,
    value: Value,
}

/// A string that borrows from the file where it can. Serde borrows a `Cow` only if it is a field by itself.
#[derive(Deserialize)]
struct BorrowedText<'a>(#[serde(borrow)] Cow<'a, str>);

/// Converts the file's resources. It parses each distinct address only once.
#[derive(Default)]
struct StateReader<'a> {
    flavor: Flavor,
    dependencies: Vec<ConfigResource>,
    positions: FxHashMap<Cow<'a, str>, u32>,
    providers: FxHashMap<Cow<'a, str>, AbsProvider>,
    seen: FxHashSet<AbsResource>,
}

impl<'a> StateReader<'a> {
    fn resource(&mut self, file: FileResource<'a>) -> Result<StateResource, Diagnostic> {
        let mode = ResourceMode::from_name(&file.mode)
            .ok_or_else(|| damaged(eco_format!("\"{}\" is not a mode of resource.", file.mode)))?;
        let address = AbsResource {
            module: file.module.parse().map_err(|error: Diagnostic| damaged(error.detail))?,
            resource: Resource::new(mode, file.type_name, file.name),
        };
        if !self.seen.insert(address.clone()) {
            return Err(damaged(eco_format!("It lists {address} twice.")));
        }
        let mut provider = file.provider.map(|text| self.provider(text)).transpose()?;
        let mut objects = Vec::new();
        let mut keys = FxHashSet::default();
        for mut object in file.instances.into_iter().flatten() {
            let own = object.provider.take().map(|text| self.provider(text)).transpose()?;
            provider = provider.or(own);
            let object = self.object(&address, object)?;
            if !keys.insert((object.key.clone(), object.deposed.clone())) {
                return Err(damaged(eco_format!("It lists {address}{} twice.", object.key)));
            }
            objects.push(object);
        }
        let provider = provider.ok_or_else(|| damaged(eco_format!("{address} has no provider.")))?;
        Ok(StateResource { address, provider, objects })
    }

    fn object(&mut self, address: &AbsResource, file: FileObject<'a>) -> Result<StateObject, Diagnostic> {
        let key = match file.index_key {
            Value::Null => Some(InstanceKey::None),
            Value::String(key) => Some(InstanceKey::String(key.into())),
            other => other.as_u64().and_then(|index| index.try_into().ok()).map(InstanceKey::Int),
        };
        let key = key.ok_or_else(|| damaged(eco_format!("An instance of {address} has an invalid key.")))?;
        if file.attributes.is_none() && file.attributes_flat.is_some() {
            let detail = eco_format!(
                "{address}{key} is stored as Terraform 0.11 did, which only its provider can read."
            );
            return Err(Diagnostic::error("Unsupported state file", detail).with_hint(UPGRADE));
        }
        let Some(attributes) = file.attributes.filter(|stored| stored.as_attributes().is_some()) else {
            return Err(damaged(eco_format!("{address}{key} has no attributes.")));
        };
        let paths = file.sensitive_attributes.into_iter().flatten();
        let listed = file.dependencies.unwrap_or_default();
        let mut dependencies = Vec::with_capacity(listed.len());
        for text in listed {
            dependencies.push(self.dependency(text)?);
        }
        Ok(StateObject {
            key,
            deposed: Some(file.deposed).filter(|key| !key.is_empty()),
            tainted: file.status == "tainted",
            create_before_destroy: file.create_before_destroy,
            skip_destroy: file.skip_destroy,
            schema_version: file.schema_version,
            attributes,
            sensitive_paths: paths.map(|path| path.into_iter().map_while(path_step).collect()).collect(),
            dependencies: dependencies.into(),
        })
    }

    fn dependency(&mut self, BorrowedText(text): BorrowedText<'a>) -> Result<u32, Diagnostic> {
        if let Some(&position) = self.positions.get(&text) {
            return Ok(position);
        }
        let position = self.dependencies.len() as u32;
        self.dependencies.push(text.parse().map_err(|error: Diagnostic| damaged(error.detail))?);
        self.positions.insert(text, position);
        Ok(position)
    }

    fn provider(&mut self, BorrowedText(text): BorrowedText<'a>) -> Result<AbsProvider, Diagnostic> {
        if let Some(known) = self.providers.get(&text) {
            return Ok(known.clone());
        }
        let (parsed, _) = AbsProvider::parse(&text, self.flavor).map_err(|error| damaged(error.detail))?;
        self.providers.insert(text, parsed.clone());
        Ok(parsed)
    }
}

fn path_step(step: FileStep) -> Option<PathStep> {
    let key = if step.value.is_object() { &step.value["value"] } else { &step.value };
    match key.as_str() {
        Some(name) if step.kind == "get_attr" && step.value.is_string() => {
            Some(PathStep::Attribute(name.into()))
        }
        Some(key) => Some(PathStep::Key(key.into())),
        None => Some(PathStep::Index(key.as_u64()? as usize)),
    }
}

const PULL: &str =
    "Get the state with \"tofu state pull\" or \"terraform state pull\", and use all of its output.";
const UPGRADE: &str = "Apply once with a current OpenTofu or Terraform, which rewrites the state.";

fn damaged(detail: impl Into<EcoString>) -> Diagnostic {
    Diagnostic::error("Invalid state file", detail).with_hint(PULL)
}

/// The top-level keys that identify the other files which people mistake for a state.
#[derive(Deserialize)]
struct TopLevelKeys {
    version: Option<u64>,
    format_version: Option<IgnoredAny>,
    encrypted_data: Option<IgnoredAny>,
    backend: Option<IgnoredAny>,
}

/// Says why the text is not a state. Serde's own messages can quote a value, which may be a secret, so only
/// their positions are used.
fn explain_failure(text: &str, error: Option<&serde_json::Error>) -> Diagnostic {
    let place = |error: &serde_json::Error| eco_format!("line {}, column {}", error.line(), error.column());
    if !text.trim_start().starts_with('{') {
        return damaged("It does not start with \"{\", so it is not JSON or has other text above the JSON.");
    }
    match serde_json::from_str::<TopLevelKeys>(text) {
        Err(error) if error.is_eof() => {
            damaged(eco_format!("It is cut short: it stops at {}.", place(&error)))
        }
        Err(error) if error.is_syntax() => damaged(eco_format!("It is not valid JSON at {}.", place(&error))),
        Ok(TopLevelKeys { encrypted_data: Some(_), .. }) => damaged("It is encrypted."),
        Ok(TopLevelKeys { format_version: Some(_), .. }) => {
            damaged("It is the output of \"show -json\", not a state file.")
        }
        Ok(TopLevelKeys { backend: Some(_), .. }) => damaged("It only records the settings of a backend."),
        Ok(TopLevelKeys { version: None, .. }) => {
            damaged("It has no \"version\", so it is not a state file.")
        }
        Ok(TopLevelKeys { version: Some(version), .. }) if version != 4 => {
            let detail = eco_format!("It has format {version}, and planscope reads format 4.");
            let hint = if version < 4 { UPGRADE } else { "Look for a newer planscope." };
            Diagnostic::error("Unsupported state file", detail).with_hint(hint)
        }
        _ => damaged(eco_format!(
            "A field is missing or of the wrong type at {}.",
            error.map(place).unwrap_or_default()
        )),
    }
}
