//! Rewrites the addresses that go with a shared workspace, in its options, view and lesson. An instance key may be a
//! secret, which the reader has only as a stand-in.

use std::collections::BTreeSet;

use planscope_plan::Plan;
use planscope_secrets::Aliases;
use planscope_workspace::Settings;

/// Gives an address as the reader has it, or without its secret key if the reader has no such instance.
#[derive(Clone, Copy)]
pub(super) struct Renamer<'a> {
    pub(super) stand_ins: &'a Aliases,
    pub(super) plan: &'a Plan,
}

impl Renamer<'_> {
    pub(super) fn renamed(self, address: &str) -> String {
        self.plan.key_aliases().apply(&self.stand_ins.apply(address)).into_owned()
    }

    pub(super) fn rename_in(self, settings: &mut Settings) {
        let Settings { replace, taint, target, exclude, assumptions, before_assumptions, .. } = settings;
        [replace, taint, target, exclude].into_iter().flatten().for_each(|it| *it = self.renamed(it));
        *assumptions =
            std::mem::take(assumptions).into_iter().map(|(key, it)| (self.renamed(&key), it)).collect();
        *before_assumptions = std::mem::take(before_assumptions)
            .into_iter()
            .map(|(key, it)| (self.renamed(&key), it))
            .collect();
    }

    /// The replacements of [`Self::renamed`], and one for each other key that `reader` lacks. Such a key comes from
    /// a file or a value that is left out, so a view must not name it.
    pub(super) fn pairs(self, reader: &Plan) -> Vec<(String, String)> {
        let theirs = written_keys(reader);
        let lost =
            written_keys(self.plan).into_iter().filter(|key| !theirs.contains(&*self.stand_ins.apply(key)));
        let lost = lost.map(|key| (key, r#"["(left out)"]"#.to_owned()));
        self.stand_ins.pairs().into_iter().chain(self.plan.key_aliases().pairs()).chain(lost).collect()
    }
}

fn written_keys(plan: &Plan) -> BTreeSet<String> {
    plan.keyed_instances().iter().map(|address| address.key().to_string()).collect()
}
