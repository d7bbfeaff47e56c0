//! From a Terraform configuration to a [`Plan`].

use std::collections::BTreeMap;

use planscope_cloudformation::Schemas;
use planscope_plan::{Applied, Plan};
use planscope_protocol::{self as protocol, File, Phase, Settings, Workspace};
use planscope_providers::Catalog;
use planscope_syntax::MemoryFiles;
use planscope_terraform::{
    Inputs, Options, PlanStage, Prior, PriorCache, Session, VariableArgument, Withheld,
};

use crate::imported::import_workspace;
use crate::stack::plan_stack;

/// Plans `files` with every provider pack that ships. Problems are in the plan's diagnostics.
#[cfg(feature = "embedded-packs")]
pub fn plan(files: &dyn planscope_syntax::Files, prior: Prior<'_>, options: &Options) -> Plan {
    planscope_terraform::plan(&Inputs { files, prior, catalog: &Catalog::embedded(), options })
}

/// The schemas that a plan is made with.
#[derive(Clone, Copy)]
pub(crate) struct Packs<'a> {
    pub(crate) catalog: &'a Catalog,
    /// CloudFormation's, which only a stack needs.
    pub(crate) schemas: Option<&'a Schemas>,
}

impl Packs<'_> {
    /// Plans a workspace of any kind.
    pub(crate) fn plan(self, workspace: &Workspace) -> Plan {
        self.plan_in(workspace, &mut PriorCache::default(), &|_| {})
    }

    pub(crate) fn plan_in(
        self,
        workspace: &Workspace,
        cache: &mut PriorCache,
        on_phase: &dyn Fn(Phase),
    ) -> Plan {
        import_workspace(workspace, self.catalog)
            .or_else(|| plan_stack(workspace, self.schemas?))
            .unwrap_or_else(|| plan_workspace(workspace, self.catalog, cache, on_phase))
    }
}

/// Calls `run` with the packs that ship, of those that `plan` needs.
#[cfg(feature = "embedded-packs")]
pub(crate) fn with_embedded_packs<T>(plan: &Plan, run: impl FnOnce(Packs<'_>) -> T) -> T {
    let schemas = plan.stack().and_then(|_| Schemas::from_pack(planscope_providers::CLOUDFORMATION_PACK));
    run(Packs { catalog: &Catalog::embedded(), schemas: schemas.as_ref() })
}

fn plan_workspace(
    workspace: &Workspace,
    catalog: &Catalog,
    cache: &mut PriorCache,
    on_phase: &dyn Fn(Phase),
) -> Plan {
    let on_stage = &|stage| {
        on_phase(match stage {
            PlanStage::Reading => Phase::Reading,
            PlanStage::Before => Phase::Before,
            PlanStage::Planning => Phase::Planning,
            PlanStage::Ordering => Phase::Ordering,
        })
    };
    let session = Session { cache: Some(cache), on_stage };
    with_inputs(workspace, catalog, |inputs| planscope_terraform::plan_in(inputs, session))
}

pub(crate) fn apply_workspace(workspace: &Workspace, catalog: &Catalog, cache: &mut PriorCache) -> Applied {
    // A change set holds no attribute values to fill in.
    if workspace.is_stack() {
        return Applied::default();
    }
    let session = Session { cache: Some(cache), ..Session::default() };
    with_inputs(workspace, catalog, |inputs| planscope_terraform::simulate_apply(inputs, session))
}

/// Whether the two have the same files for what exists, so that a [`PriorCache`] of one serves the other.
pub(crate) fn have_same_prior(a: &Workspace, b: &Workspace) -> bool {
    a.before == b.before && a.shared_attachments().eq(b.shared_attachments())
}

fn with_inputs<T>(workspace: &Workspace, catalog: &Catalog, run: impl FnOnce(&Inputs<'_>) -> T) -> T {
    let before;
    let prior = match workspace.prior() {
        protocol::Prior::Nothing => Prior::Nothing,
        protocol::Prior::Configuration(files) => {
            before = in_memory(files.iter().chain(workspace.shared_attachments()));
            Prior::Before(&before)
        }
        protocol::Prior::State(file) => {
            Prior::State { path: &file.path, text: file.text.trim_start_matches('\u{feff}') }
        }
    };
    let (files, options) = (in_memory(&workspace.after), options(&workspace.settings));
    run(&Inputs { files: &files, prior, catalog, options: &options })
}

pub(crate) fn in_memory<'a>(files: impl IntoIterator<Item = &'a File>) -> MemoryFiles {
    files.into_iter().map(|file| (&file.path, file.text.as_str())).collect()
}

fn options(settings: &Settings) -> Options {
    let arguments = |values: &BTreeMap<String, String>| {
        values.clone().into_iter().map(|(name, text)| VariableArgument::Value { name, text }).collect()
    };
    Options {
        flavor: settings.flavor,
        mode: settings.mode,
        workspace: settings.workspace_name.clone(),
        variables: arguments(&settings.variables),
        before_variables: arguments(&settings.before_variables),
        replace: settings.replace.clone(),
        taint: settings.taint.clone(),
        targets: settings.target.clone(),
        excludes: settings.exclude.clone(),
        assumed: settings.assumptions.clone(),
        before_assumed: settings.before_assumptions.clone(),
        withheld: Withheld {
            variables: settings.withheld.variables.clone(),
            files: settings.withheld.files.clone().into_iter().collect(),
            before_files: settings.withheld.before_files.clone().into_iter().collect(),
            hashes: settings.withheld.hashes.clone(),
            before_hashes: settings.withheld.before_hashes.clone(),
        },
        // The page shows all that it can, where a script would stop.
        generate_config: true,
        assume_variables: true,
        ..Options::default()
    }
}
