//! What a host prints beside a plan: its diagnostics, and notes on what it cannot tell.

use planscope_export::Excerpts;
use planscope_syntax::{Diagnostic, FileId, Sources};
use planscope_vocabulary::first_of;
use planscope_workspace::Side;

use crate::planned::Planned;

/// The most addresses that one note lists.
const MAX_NAMES: usize = 8;

/// A plan's diagnostics and the files that they point into, both with likely secrets hidden.
pub struct Problems<'a> {
    sources: &'a Sources,
    excerpts: Excerpts,
}

/// A file whose lines may be shown. Hiding its secrets has left every byte at its offset.
pub struct QuotedFile<'a> {
    pub side: Side,
    pub path: &'a str,
    pub text: &'a str,
}

impl Problems<'_> {
    pub fn diagnostics(&self) -> &[Diagnostic] {
        self.excerpts.diagnostics()
    }

    pub fn file(&self, file: FileId) -> Option<QuotedFile<'_>> {
        let source = self.sources.get(file)?;
        Some(QuotedFile { side: source.side, path: &source.path, text: self.excerpts.text(file)? })
    }
}

impl Planned {
    pub fn problems(&self) -> Problems<'_> {
        Problems { sources: &self.plan.sources, excerpts: Excerpts::new(&self.plan) }
    }

    /// Sentences on what the plan cannot see and what it assumes, for output that has no room for either.
    pub fn caveats(&self) -> Vec<String> {
        let plan = &self.plan;
        let unseen = self.listed(plan.blind_spots.iter().map(|spot| spot.address.as_str()));
        let of_output = plan.imported().into_iter().flat_map(|imported| &imported.caveats);
        // Only the first few are named, so those that a change rests on go first.
        let mut assumptions: Vec<_> =
            plan.assumptions.iter().zip(plan.assumptions_behind_changes()).collect();
        assumptions.sort_by_key(|(_, is_behind_change)| !is_behind_change);
        let assumed =
            self.listed(assumptions.iter().filter(|(it, _)| !it.set_by_user).map(|(it, _)| it.key.as_str()));

        let mut notes = Vec::from_iter(unseen.map(|names| format!("Not seen: what happens in {names}.")));
        notes.extend(of_output.map(|caveat| caveat.sentence.to_string()));
        notes.extend(assumed.map(|keys| format!("This rests on assumptions about {keys}.")));
        notes
    }

    /// The addresses whose destruction a `moved` block would avoid, as a phrase.
    pub fn likely_moves(&self) -> Option<String> {
        let explainer = self.explainer();
        self.listed(explainer.moves().iter().filter_map(|it| Some(it.pairs.first()?.0.as_str())))
    }

    /// The first few of `names`, and how many more there are. `None` if there are none.
    fn listed<'a>(&self, names: impl Iterator<Item = &'a str>) -> Option<String> {
        let names: Vec<&str> = names.collect();
        (!names.is_empty()).then(|| self.plan.key_aliases().apply(&first_of(&names, MAX_NAMES)).into_owned())
    }
}
