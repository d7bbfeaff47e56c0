//! What a plan adds to a scan of its files for secrets. The rules are all in `planscope_secrets`.

use std::collections::{BTreeMap, BTreeSet};

use ecow::EcoString;
use planscope_secrets::{
    Aliases, FileCall, InputRole, NameContext, NoSchemas, OnlyHashed, PlannedSecret, ScanFacts, ScanInput,
    SecretKeys, SecretScan,
};
use planscope_syntax::{FileId, FileUse, Side, Source, Span, join_path};
use planscope_workspace::kind;

use crate::{Address, Change, Definition, Item, OutputChange, Plan, ResourceMode, Tool};

/// The secrets of a plan's own sources.
pub struct SourceScan<'a> {
    pub scan: SecretScan<'a>,
    /// The position of each source among the scan's inputs.
    pub positions: BTreeMap<FileId, usize>,
}

/// The inputs that a plan uses only inside hash functions. No change shows them, so no link or report may.
#[derive(Default)]
pub struct HashedInputs {
    /// For each entry of [`Plan::file_reads`], whether the file is only hashed.
    pub reads: Vec<bool>,
    /// The names of such variables, locals and outputs.
    names: BTreeSet<EcoString>,
    /// The addresses of such data sources.
    data_sources: BTreeSet<EcoString>,
}

impl HashedInputs {
    pub fn contains(&self, definition: &Definition) -> bool {
        match definition.role {
            crate::DefinitionRole::Attribute => self.data_sources.contains(definition.part.address.text()),
            _ => self.names.contains(&definition.name),
        }
    }
}

impl Plan {
    /// Every text that the plan hides in the values of its objects, outputs and closed modules.
    pub fn marked_secrets(&self) -> Vec<PlannedSecret> {
        let objects = self.objects().map(|it| {
            (it.address.text(), NameContext::of_type(it.address.type_name()), &it.before, &it.after)
        });
        let names = Vec::from_iter(self.outputs.iter().map(OutputChange::qualified_name));
        let outputs = names.iter().zip(&self.outputs);
        let outputs = outputs.map(|(name, it)| (name, NameContext::of_address(name), &it.before, &it.after));
        let spots =
            self.blind_spots.iter().map(|it| (it.address.text(), NameContext::Open, &it.before, &it.after));
        let all = objects.chain(outputs).chain(spots);
        let mut marked =
            PlannedSecret::all_in(all.flat_map(|(owner, context, before, after)| {
                [(owner, context, before), (owner, context, after)]
            }));
        marked.extend(self.marked_keys());
        marked
    }

    /// Those of [`Self::marked_secrets`] that are keys of instances.
    pub fn marked_keys(&self) -> Vec<PlannedSecret> {
        self.secret_keys().whole.iter().map(PlannedSecret::instance_key).collect()
    }

    /// The `for_each` keys of the plan's resources that are not secrets.
    pub fn instance_keys(&self) -> Vec<EcoString> {
        let names = self.changes.iter().chain(&self.reads).filter_map(|it| it.address.key().as_string());
        names.filter(|name| !self.key_aliases().contains(name)).cloned().collect()
    }

    /// The alias that is shown for each secret instance key. All text about the plan must pass through this.
    pub fn key_aliases(&self) -> &Aliases {
        &self.secret_keys().aliases
    }

    /// Each resource or module instance that the plan mentions and whose key is a string, with repeats.
    pub fn keyed_instances(&self) -> Vec<Address> {
        let objects = self.objects().flat_map(|it| it.previous_address.iter().chain([&it.address]));
        let typed = objects
            .chain(self.invocations.iter().map(|it| &it.action))
            .chain(self.checks.iter().flat_map(|it| &it.instances).map(|it| &it.address))
            .chain(self.blind_spots.iter().map(|it| &it.address))
            .chain(self.plan_graph.nodes().chain(self.apply_graph.nodes()).map(|(_, node)| &node.address));
        // These are text, because a user or an imported file may have written them.
        let texts = (self.diagnostics.iter().filter_map(|it| it.address.as_ref()))
            .chain(self.assumptions.iter().map(|it| &it.key))
            .chain(&self.unmatched_targets);
        let mut keyed: Vec<_> = texts.flat_map(|text| Address::keyed_in(text)).collect();
        for address in typed {
            match address.item() {
                Item::Other(_) => keyed.extend(Address::keyed_in(address)),
                _ => keyed.extend(address.ancestors().filter(|it| it.key().as_string().is_some()).cloned()),
            }
        }
        keyed
    }

    fn objects(&self) -> impl Iterator<Item = &Change> {
        let drift = self.imported().into_iter().flat_map(|imported| &imported.drift);
        self.changes.iter().chain(&self.reads).chain(drift)
    }

    fn secret_keys(&self) -> &SecretKeys {
        self.secret_keys.get_or_init(|| {
            let sets = self.provenance.as_ref().map(|it| it.secret_sets()).unwrap_or_default();
            let key_in_block =
                |it: Address| Some((it.without_keys().to_string(), it.key().as_string()?.clone()));
            SecretKeys::among(self.keyed_instances().into_iter().filter_map(key_in_block), &sets, |add| {
                for change in self.objects() {
                    let context = if change.has_schema {
                        NameContext::Declared
                    } else {
                        NameContext::of_type(change.address.type_name())
                    };
                    [&change.before, &change.after].into_iter().for_each(|value| add(context, value));
                }
                self.variables.iter().for_each(|it| add(NameContext::of_name(&it.name), &it.value));
                self.provenance.iter().for_each(|provenance| provenance.list_named_values(add));
            })
        })
    }

    /// Lists which function call reads which file. `position` finds a file among the inputs of a scan.
    pub fn file_calls(&self, position: impl Fn(Side, &str) -> Option<usize>) -> Vec<FileCall> {
        let call = |read: &crate::FileRead| {
            let caller = self.sources.get(read.span.file)?;
            let (caller, file) =
                (position(read.side, &join_path("", &caller.path))?, position(read.side, &read.path)?);
            Some(FileCall { caller, offset: read.span.start as usize, file })
        };
        self.file_reads.iter().filter_map(call).collect()
    }

    /// Finds the inputs that are only hashed. There are none if the plan reads no file's text.
    pub fn only_hashed(&self) -> HashedInputs {
        let has_content = self
            .file_reads
            .iter()
            .any(|read| read.usage == FileUse::Content && read.span.file != FileId::NONE);
        let is_code =
            |source: &Source| has_content && InputRole::of_path(&source.path) == InputRole::Configuration;
        let (mut inputs, mut positions) = (Vec::new(), BTreeMap::new());
        for (file, source) in self.sources.iter().filter(|(_, source)| is_code(source)) {
            positions.insert(file, inputs.len());
            inputs.push(ScanInput {
                name: &source.path,
                content: source.text(),
                role: InputRole::Configuration,
                is_withheld: false,
            });
        }
        let OnlyHashed { calls, names } = OnlyHashed::new(&inputs);
        let is_hashed = |span: Span| {
            positions.get(&span.file).is_some_and(|&it| calls.contains(&(it, span.range().start)))
        };
        let is_source =
            |it: &&Change| it.address.mode() == ResourceMode::Data && names.contains(it.address.name());
        HashedInputs {
            reads: self.file_reads.iter().map(|read| is_hashed(read.span)).collect(),
            data_sources: self.objects().filter(is_source).map(|it| it.address.text().clone()).collect(),
            names: names.into_iter().collect(),
        }
    }

    /// Scans the plan's sources for secrets. With `marked` empty, it misses those that only planning reveals.
    pub fn scan_sources(&self, marked: &[PlannedSecret]) -> SourceScan<'_> {
        let paths: BTreeMap<_, _> = self
            .sources
            .iter()
            .zip(0..)
            .map(|((_, it), position)| ((it.side, join_path("", &it.path)), position))
            .collect();
        let calls = self.file_calls(|side, path| paths.get(&(side, path.to_owned())).copied());
        let mut is_rendered = vec![false; self.sources.iter().count()];
        calls.iter().for_each(|call| is_rendered[call.file] = true);
        let role = |file: FileId, source: &Source, is_rendered: bool| match InputRole::of_path(&source.path) {
            _ if self.imported().is_some_and(|imported| imported.file == file) => InputRole::Record,
            _ if self.tool() == Tool::CloudFormation => InputRole::Template,
            // `--var-file` accepts any file name, so an unknown kind of file that no function reads is taken for a
            // variable file.
            InputRole::Other if !is_rendered && !kind::is_lock_file(&source.path) => InputRole::VariableFile,
            role => role,
        };
        let inputs = self.sources.iter().zip(is_rendered).map(|((file, source), is_rendered)| ScanInput {
            name: &source.path,
            content: source.text(),
            role: role(file, source, is_rendered),
            is_withheld: false,
        });
        let schemas = self.provenance.as_ref().map_or(&NoSchemas as _, |provenance| provenance.schemas());
        let scan = SecretScan::new(
            &inputs.collect::<Vec<_>>(),
            &ScanFacts { schemas, calls: &calls, marked, instance_keys: &self.instance_keys() },
        );
        SourceScan { scan, positions: self.sources.iter().map(|(file, _)| file).zip(0..).collect() }
    }
}
