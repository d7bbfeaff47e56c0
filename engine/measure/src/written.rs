//! The file `written/NAME.toml`: how to start one provider, and what measuring cannot find out.
//! `docs/providers.md` describes each key.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use include_dir::{Dir, include_dir};
use planscope_providers::manifest::{self, Release, major_of};
use planscope_providers::pack::outline::{Block, TypeSchema};
use planscope_providers::pack::{PackedType, Spelling, Tidy, Trend, TypeKind};
use serde::Deserialize;
use serde_json::Value as Json;

use crate::tree::Tree;

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/written");

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Written {
    /// Whether the file was written for this very version, so that a name which the provider lacks is a mistake.
    #[serde(skip)]
    pub(crate) is_strict: bool,
    /// Whether the pack is to be shipped, so that the provider must take its arguments.
    #[serde(skip)]
    pub(crate) is_shipped: bool,
    /// Whether nothing is known about the provider, so that its arguments are guessed.
    #[serde(skip)]
    pub(crate) is_guess: bool,
    /// The provider's arguments. In a string, `{mock}` is the mock's address. A name that starts with `*` sets
    /// every argument with that ending, as `*_custom_endpoint` does.
    pub(crate) configure: BTreeMap<String, Json>,
    /// The provider's environment. It takes `{mock}`, and `{certificate}` for the mock's certificate file.
    pub(crate) environment: BTreeMap<String, String>,
    /// Files for the provider's working folder, by path.
    pub(crate) files: BTreeMap<String, String>,
    /// The spellings to try beside those made from each sample value. `None` tries all.
    spellings: Option<Vec<Spelling>>,
    /// The provider's arguments that resources use as defaults, such as `region`.
    inherited: Vec<String>,
    /// Top-level attributes that usually replace or have side effects, and so are always probed by themselves.
    alone: Vec<String>,
    /// Values to try for top-level attributes, in every type.
    seeds: BTreeMap<String, Vec<Json>>,
    /// A key may name several types, with spaces between.
    resource: BTreeMap<String, WrittenType>,
    data: BTreeMap<String, WrittenType>,
    /// What differs in older versions, by the last major version to which it applies.
    until: BTreeMap<u64, Older>,
}

/// Each entry takes the place of the one with the same name.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Older {
    configure: BTreeMap<String, Json>,
    resource: BTreeMap<String, WrittenType>,
    data: BTreeMap<String, WrittenType>,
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
    /// Computed fields whose value in a create comes from the probe's own files, and is no default.
    pub(crate) no_default: Vec<String>,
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
    /// What is written for a shipped pack.
    pub fn for_release(release: &Release) -> Result<Self> {
        let is_strict = manifest::releases().find(|it| it.name == release.name) == Some(*release);
        Ok(Self { is_strict, is_shipped: true, ..Self::read(release.name, release.version)? })
    }

    /// What is written for any provider, or for the one whose packs it borrows.
    pub(crate) fn for_provider(source: &str, version: &str) -> Result<Self> {
        match manifest::pack_owner(source) {
            Some(name) => Self::read(name, version),
            None => Ok(Self { is_guess: true, ..Self::default() }),
        }
    }

    fn read(name: &str, version: &str) -> Result<Self> {
        let file = format!("{name}.toml");
        let text = FILES.get_file(&file).and_then(|file| file.contents_utf8()).unwrap_or_default();
        let mut written: Self = toml::from_str(text).with_context(|| format!("in {file}"))?;
        written.resource = one_by_one(written.resource)?;
        let applying = written.until.split_off(&major_of(version).unwrap_or(u64::MAX));
        for older in applying.into_values().rev() {
            written.configure.extend(older.configure);
            written.resource.extend(one_by_one(older.resource)?);
            written.data.extend(older.data);
        }
        Ok(written)
    }

    pub(crate) fn type_names(&self) -> impl Iterator<Item = &String> {
        self.resource.keys().chain(self.data.keys())
    }

    /// What is written about one type, without the parts about fields that this version lacks.
    pub(crate) fn about(&self, schema: &TypeSchema) -> Result<WrittenType> {
        let written = match schema.kind {
            TypeKind::Resource => self.resource.get(&schema.name),
            TypeKind::DataSource => self.data.get(&schema.name),
            TypeKind::Ephemeral | TypeKind::Action | TypeKind::Provider => None,
        };
        let written = written.cloned().unwrap_or_default();
        for path in written.named_fields().filter(|_| self.is_strict) {
            ensure!(has(&schema.block, path), "{} has no field {path}", schema.name);
        }
        Ok(written.within(&schema.block))
    }

    pub(crate) fn seeds(&self, type_name: &str) -> Seeds<'_> {
        Seeds { provider: self, own: self.resource.get(type_name) }
    }
}

/// Splits each key that names several types.
fn one_by_one(types: BTreeMap<String, WrittenType>) -> Result<BTreeMap<String, WrittenType>> {
    let mut single = BTreeMap::new();
    for (names, about) in types {
        for name in names.split_whitespace() {
            ensure!(single.insert(name.to_owned(), about.clone()).is_none(), "{name} is written twice");
        }
    }
    Ok(single)
}

fn has(block: &Block, path: &str) -> bool {
    path == "*" || block.find(path).is_some()
}

impl WrittenType {
    fn named_fields(&self) -> impl Iterator<Item = &String> {
        let in_rules =
            self.rules.iter().flat_map(|rule| rule.on.iter().chain(&rule.unsettles).chain(rule.tested()));
        (in_rules.chain(&self.with).chain(&self.keeps).chain(&self.no_default).chain(self.seeds.keys()))
            .chain(self.ignores.keys().chain(self.tidies.keys()))
            .chain(self.defaults.keys().chain(self.stand_ins.keys()))
    }

    fn within(mut self, block: &Block) -> Self {
        self.stand_ins.retain(|path, _| has(block, path));
        self.rules.retain_mut(|rule| {
            rule.on.retain(|path| has(block, path));
            rule.unsettles.retain(|path| has(block, path));
            !rule.on.is_empty() && rule.tested().all(|path| has(block, path))
        });
        self
    }
}

impl WrittenRule {
    fn tested(&self) -> impl Iterator<Item = &String> {
        [&self.was, &self.was_not, &self.is, &self.is_not].into_iter().flat_map(BTreeMap::keys)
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

    pub(crate) fn tries(&self, spelling: Spelling) -> bool {
        self.provider.spellings.as_ref().is_none_or(|listed| listed.contains(&spelling))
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
        let Written { configure, inherited, alone, seeds, spellings, .. } = self.provider;
        let own = self.own.filter(|own| !own.with.is_empty() || !own.seeds.is_empty());
        let own = own.map(|own| (&own.with, &own.seeds));
        serde_json::json!([method, configure, inherited, alone, seeds, spellings, own]).to_string()
    }
}
