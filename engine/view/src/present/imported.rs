//! Describes the real tool's output that a plan was read from.

use planscope_plan::{self as plan, CaveatKind, FrontEnd};
use planscope_protocol::{Change, ImportedFile, Tab};

use super::Presenter;

impl Presenter<'_> {
    pub(super) fn imported(&self) -> Option<ImportedFile> {
        let imported = self.plan.imported()?;
        let listed = |change: &plan::Change, reason: String| {
            let mut change = self.change(None, change, self.state.tab == Tab::Changes);
            // Drift and deferred changes are not in `Plan::changes`, so the explainer cannot trace their unknowns.
            change.diff.iter_mut().for_each(|line| line.unknown = None);
            Change { reason: Some(reason), ..change }
        };
        let lacks_edges = imported.has(CaveatKind::EdgesMayBeMissing) || imported.has(CaveatKind::NoOrder);
        Some(ImportedFile {
            path: self.plan.sources.get(imported.file)?.path.to_string(),
            taken_for: imported.taken_for(self.plan.tool()),
            caveats: imported.caveats.iter().map(|caveat| caveat.sentence.as_str().to_owned()).collect(),
            gist: imported.caveats.first().map(|caveat| first_clause(&caveat.sentence).to_owned()),
            wants_source: lacks_edges && matches!(self.plan.front_end, FrontEnd::ImportedTerraform(..)),
            drift: imported.drift.iter().map(|it| listed(it, format!("It {}.", it.drift_words()))).collect(),
            deferred: imported.deferred.iter().map(|it| listed(&it.change, it.sentence())).collect(),
        })
    }
}

fn first_clause(text: &str) -> &str {
    text.split(": ").flat_map(|clause| clause.split(". ")).next().unwrap_or_default().trim_end_matches('.')
}
