//! Collects what a reader finds in a file, until it becomes a [`Plan`].

use ecow::{EcoString, eco_format};
use planscope_address::ConfigResource;
use planscope_config::Configuration;
use planscope_plan::{Caveat, CaveatKind, ImportFormat, ImportedFile, Plan};
use planscope_syntax::Diagnostic;
use planscope_terraform::GivenChange;

use crate::InputFile;

pub(crate) const NO_VALUES: &str = "This format holds no attribute values.";

pub(crate) struct PlanBuilder {
    /// A reader fills in what its format has: the tool, mode, outputs, checks, invocations and diagnostics. A
    /// reader that builds the graphs itself also puts the changes here, and leaves `entries` empty.
    pub(crate) plan: Plan,
    pub(crate) imported: ImportedFile,
    /// The changes, in any order.
    pub(crate) entries: Vec<GivenChange>,
    /// The configuration as far as plan JSON describes it: each block with its references, and no values.
    pub(crate) outline: Option<Configuration>,
    /// Every resource block that some object in the file's state depends on.
    pub(crate) dependency_blocks: Vec<ConfigResource>,
}

impl PlanBuilder {
    pub(crate) fn new(format: ImportFormat, input: InputFile<'_>) -> Self {
        let (plan, entries, dependency_blocks) = Default::default();
        Self {
            plan,
            imported: ImportedFile::new(format, input.file),
            entries,
            outline: None,
            dependency_blocks,
        }
    }

    /// Adds a caveat, unless there is one of that kind already.
    pub(crate) fn add_caveat(&mut self, kind: CaveatKind, sentence: impl Into<EcoString>) {
        if !self.imported.has(kind) {
            self.imported.caveats.push(Caveat::new(kind, sentence));
        }
    }

    /// Adds a warning that part of the file is missing, and a caveat so that every view leads with it.
    pub(crate) fn warn_incomplete(&mut self, warning: Diagnostic) {
        self.add_caveat(
            CaveatKind::Incomplete,
            eco_format!("{}, so not everything is shown.", warning.summary),
        );
        self.plan.diagnostics.push(warning);
    }

    pub(crate) fn sort(&mut self) {
        self.entries.sort_by(|a, b| (&a.address, &a.change.deposed).cmp(&(&b.address, &b.change.deposed)));
    }

    pub(crate) fn finish(self) -> Plan {
        let Self { plan, mut imported, .. } = self;
        // A view with room for only one caveat shows the first, so the most serious ones lead.
        let leading = [CaveatKind::Incomplete, CaveatKind::SeveralPlans];
        imported.caveats.sort_by_key(|caveat| leading.map(|kind| caveat.kind != kind));
        Plan { front_end: plan.front_end.read_from(imported), ..plan }
    }
}
