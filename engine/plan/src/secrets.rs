//! What a plan adds to a survey of its files for secrets. The rules are all in `planscope_secrets`.

use std::collections::BTreeMap;

use ecow::EcoString;
use planscope_secrets::{Context, Evidence, FileCall, Input, Marked, NoSchemas, Role, Survey};
use planscope_syntax::{FileId, Side, Source, join_path};

use crate::{InstanceKey, Plan, Tool};

/// The secrets of a plan's own sources.
pub struct SourceSurvey<'a> {
    pub survey: Survey<'a>,
    /// The position of each source among the survey's inputs.
    pub positions: BTreeMap<FileId, usize>,
}

impl Plan {
    /// Every text that the plan hides in the values of its objects, outputs and closed modules.
    pub fn marked_secrets(&self) -> Vec<Marked> {
        let drift = self.imported.iter().flat_map(|imported| &imported.drift);
        let objects = self.changes.iter().chain(&self.reads).chain(drift);
        let objects = objects
            .map(|it| (&it.address.text, Context::of_type(&it.address.type_name), &it.before, &it.after));
        let outputs =
            self.outputs.iter().map(|it| (&it.name, Context::of_address(&it.name), &it.before, &it.after));
        let spots = self.blind_spots.iter().map(|it| (&it.address, Context::Open, &it.before, &it.after));
        let all = objects.chain(outputs).chain(spots);
        Marked::all_in(
            all.flat_map(|(owner, context, before, after)| {
                [(owner, context, before), (owner, context, after)]
            }),
        )
    }

    /// The keys that `for_each` gave to its resources.
    pub fn instance_keys(&self) -> Vec<EcoString> {
        let keys = self.changes.iter().chain(&self.reads).filter_map(|change| change.address.key.as_ref());
        keys.filter_map(|key| if let InstanceKey::Name(name) = key { Some(name.clone()) } else { None })
            .collect()
    }

    /// Which call reads which file. `position` finds a file among the inputs of a survey.
    pub fn file_calls(&self, position: impl Fn(Side, &str) -> Option<usize>) -> Vec<FileCall> {
        let call = |read: &crate::FileRead| {
            let caller = self.sources.get(read.span.file)?;
            let (caller, file) =
                (position(read.side, &join_path("", &caller.path))?, position(read.side, &read.path)?);
            Some(FileCall { caller, offset: read.span.start as usize, file })
        };
        self.file_reads.iter().filter_map(call).collect()
    }

    /// `marked` may be empty, at the cost of the secrets that only planning shows.
    pub fn survey_sources(&self, marked: &[Marked]) -> SourceSurvey<'_> {
        let paths: BTreeMap<_, _> = self
            .sources
            .iter()
            .zip(0..)
            .map(|((_, it), position)| ((it.side, join_path("", &it.path)), position))
            .collect();
        let calls = self.file_calls(|side, path| paths.get(&(side, path.to_owned())).copied());
        let mut is_rendered = vec![false; self.sources.iter().count()];
        calls.iter().for_each(|call| is_rendered[call.file] = true);
        let role = |file: FileId, source: &Source, is_rendered: bool| match Role::of_path(&source.path) {
            _ if self.imported.as_ref().is_some_and(|imported| imported.file == file) => Role::Record,
            _ if self.tool == Tool::CloudFormation => Role::Template,
            // A flag may name a variable file of any name.
            Role::Other if !is_rendered && !source.path.ends_with(".lock.hcl") => Role::VariableFile,
            role => role,
        };
        let inputs = self.sources.iter().zip(is_rendered).map(|((file, source), is_rendered)| Input {
            name: &source.path,
            content: source.text(),
            role: role(file, source, is_rendered),
            is_withheld: false,
        });
        let schemas = self.provenance.as_ref().map_or(&NoSchemas as _, |provenance| provenance.schemas());
        let survey = Survey::new(
            &inputs.collect::<Vec<_>>(),
            &Evidence { schemas, calls: &calls, marked, instance_keys: &self.instance_keys() },
        );
        SourceSurvey { survey, positions: self.sources.iter().map(|(file, _)| file).zip(0..).collect() }
    }
}
