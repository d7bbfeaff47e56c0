//! The file `written/NAME.toml`: how to start one provider, and what measuring cannot find out.
//! `docs/providers.md` describes each key.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use planscope_providers::pack::{PackedType, Spelling, Tidy, Trend, TypeKind};
use serde::Deserialize;
use serde_json::Value as Json;

use crate::tree::Tree;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Written {
    pub(crate) version: String,
    /// The provider's arguments. In a string, `{mock}` is the mock's address. A name that starts with `*` sets
    /// every argument with that ending, as `*_custom_endpoint` does.
    #[serde(default)]
    pub(crate) configure: BTreeMap<String, Json>,
    /// The provider's environment. It takes `{mock}`, and `{certificate}` for the mock's certificate file.
    #[serde(default)]
    pub(crate) environment: BTreeMap<String, String>,
    /// The provider's arguments that resources use as defaults, such as `region`.
    #[serde(default)]
    inherited: Vec<String>,
    /// Top-level attributes that usually replace or have side effects, and so are always probed by themselves.
    #[serde(default)]
    alone: Vec<String>,
    /// Values to try for top-level attributes, in every type.
    #[serde(default)]
    seeds: BTreeMap<String, Vec<Json>>,
    /// A key may name several types, with spaces between.
    #[serde(default)]
    pub(crate) resource: BTreeMap<String, WrittenType>,
    #[serde(default)]
    pub(crate) data: BTreeMap<String, WrittenType>,
}

/// What is written about one type. Fields are named by dotted paths from the top of the resource.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct WrittenType {
    /// Optional fields without which the provider will not plan.
    pub(crate) with: Vec<String>,
    pub(crate) seeds: BTreeMap<String, Vec<Json>>,
    pub(crate) rules: Vec<WrittenRule>,
    pub(crate) ignores: BTreeMap<String, Vec<Spelling>>,
    pub(crate) tidies: BTreeMap<String, Vec<Tidy>>,
    pub(crate) defaults: BTreeMap<String, Json>,
    /// Fields whose prior value stays when they are unset.
    pub(crate) keeps: Vec<String>,
    /// Templates for made-up values. They keep the file's order, since a template may use those before it.
    pub(crate) stand_ins: toml::Table,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct WrittenRule {
    pub(crate) on: Vec<String>,
    pub(crate) was: BTreeMap<String, Vec<String>>,
    pub(crate) was_not: BTreeMap<String, Vec<String>>,
    pub(crate) is: BTreeMap<String, Vec<String>>,
    pub(crate) is_not: BTreeMap<String, Vec<String>>,
    pub(crate) goes: Option<Trend>,
    pub(crate) then: Option<Outcome>,
    /// The verdict if a condition does not hold.
    pub(crate) otherwise: Option<Outcome>,
    pub(crate) unsettles: Vec<String>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Outcome {
    /// The prior value stays.
    Ignore,
    Update,
    MayReplace,
    Replace,
}

impl Written {
    pub(crate) fn load(file: &Path) -> Result<Self> {
        let text = std::fs::read_to_string(file).with_context(|| format!("reading {file:?}"))?;
        let mut written: Self = toml::from_str(&text).with_context(|| format!("in {file:?}"))?;
        for (names, about) in std::mem::take(&mut written.resource) {
            for name in names.split(' ') {
                let earlier = written.resource.insert(name.to_owned(), about.clone());
                ensure!(earlier.is_none(), "{file:?} has {name} twice");
            }
        }
        Ok(written)
    }

    pub(crate) fn of(&self, kind: TypeKind, name: &str) -> Option<&WrittenType> {
        match kind {
            TypeKind::Resource => self.resource.get(name),
            TypeKind::DataSource => self.data.get(name),
            TypeKind::Ephemeral | TypeKind::Action | TypeKind::Provider => None,
        }
    }

    pub(crate) fn seeds(&self, type_name: &str) -> Seeds<'_> {
        Seeds { provider: self, own: self.resource.get(type_name) }
    }
}

/// The parts of the written file that affect how one type is measured.
pub(crate) struct Seeds<'a> {
    provider: &'a Written,
    own: Option<&'a WrittenType>,
}

impl Seeds<'_> {
    pub(crate) fn values(&self, path: &str, kind: &PackedType) -> Option<Vec<Tree>> {
        let shared = self.provider.seeds.get(path).filter(|_| *kind == PackedType::String);
        Some(self.own.and_then(|own| own.seeds.get(path)).or(shared)?.iter().map(Tree::from).collect())
    }

    pub(crate) fn is_needed(&self, path: &str) -> bool {
        self.own.is_some_and(|own| own.with.iter().any(|needed| needed == path))
    }

    pub(crate) fn goes_alone(&self, path: &str) -> bool {
        self.provider.alone.iter().any(|name| name == path)
    }

    /// The name of the `inherited` provider argument that is configured with this value, if any.
    pub(crate) fn provider_argument(&self, value: &Tree) -> Option<&str> {
        let has_value =
            |name: &&String| self.provider.configure.get(*name).is_some_and(|own| Tree::from(own) == *value);
        self.provider.inherited.iter().find(has_value).map(String::as_str)
    }

    /// A cached measurement is used only while this stays the same. `method` is the version of the measuring code.
    pub(crate) fn fingerprint(&self, method: u32) -> String {
        let Written { configure, inherited, alone, seeds, .. } = self.provider;
        let own = self.own.filter(|own| !own.with.is_empty() || !own.seeds.is_empty());
        let own = own.map(|own| (&own.with, &own.seeds));
        serde_json::json!([method, configure, inherited, alone, seeds, own]).to_string()
    }
}
