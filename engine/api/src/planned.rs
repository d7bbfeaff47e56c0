//! Hands an input to its front end.

use planscope_cloudformation as cloudformation;
use planscope_explain::Explainer;
use planscope_import::Graphs;
use planscope_plan::{FrontEnd, Plan, ProviderUse, RemoteModule, SimulatedApply};
use planscope_protocol::Fingerprint;
use planscope_syntax::Diagnostic;
use planscope_terraform::{self as terraform, Prior, Session};
use planscope_workspace::{Deployment, Existing, File, Files, Flavor, Input, InputKind, MemoryFiles, Side};

use crate::options::Options;
use crate::packs::Packs;

/// A plan, with all that it was made from. Whatever was wrong with the input is among its problems.
pub struct Planned {
    pub(crate) plan: Plan,
    /// The text of an [`Input::Output`] is empty here. It has moved to the plan's sources, since it may be huge.
    pub(crate) input: Input,
    pub(crate) options: Options,
    pub(crate) packs: Packs,
    no_files: MemoryFiles,
}

/// Plans with the packs that are built into the binary.
#[cfg(feature = "embedded-packs")]
pub fn plan(input: Input, options: Options) -> Planned {
    let mut packs = Packs::embedded(matches!(input, Input::Stack { .. }));
    for pack in &options.measured_packs {
        // A damaged pack is left out. The host sees that its provider was not planned from it.
        let _ = packs.catalog.add_measured(&pack.source, pack.bytes.clone(), pack.is_installed);
    }
    packs.read_schemas(&input);
    Planned::new(input, options, packs, Session::default())
}

impl Planned {
    pub(crate) fn new(mut input: Input, options: Options, packs: Packs, session: Session<'_>) -> Self {
        let mut plan = match &mut input {
            Input::Configuration { files, existing } => terraform::plan_in(
                &terraform_inputs(&**files, existing, &packs, &options.for_terraform()),
                session,
            ),
            Input::Stack { after, before } => cloudformation::plan(&cloudformation::Inputs {
                after: deployment(after, Side::After, &options),
                before: before.as_ref().map(|before| deployment(before, Side::Before, &options)),
                schemas: &packs.schemas.clone().unwrap_or_default(),
                options: &options.for_cloudformation(),
            }),
            Input::Output { side, file, source } => {
                let file = File { path: file.path.clone(), text: std::mem::take(&mut file.text) };
                let graphs = if options.omit_graphs {
                    Graphs::Skip
                } else {
                    Graphs::Build { source: source.as_deref() }
                };
                let mut plan = planscope_import::read_output(*side, file, graphs);
                planscope_import::mask_by_schema(&mut plan, &packs.catalog);
                planscope_import::mask_copies(&mut plan);
                plan
            }
        };
        plan.diagnostics
            .splice(..0, packs.given.as_ref().and_then(|given| given.parsed.as_ref().err().cloned()));
        Self { plan, input, options, packs, no_files: MemoryFiles::default() }
    }

    /// A plan that holds only `error`, so that a host can report its own failure in any of a plan's formats.
    pub fn of_failure(error: Diagnostic, kind: InputKind, flavor: Flavor) -> Self {
        let front_end = match kind {
            InputKind::Stack => FrontEnd::CloudFormation(Default::default()),
            InputKind::Configuration | InputKind::Output => FrontEnd::Terraform(flavor),
        };
        Self {
            plan: Plan { front_end, diagnostics: vec![error], ..Plan::default() },
            input: Input::Output { side: Side::After, file: File::default(), source: None },
            options: Options::default(),
            packs: Packs::default(),
            no_files: MemoryFiles::default(),
        }
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    /// The calls of remote modules on both sides. A host fetches those that have no files, and plans again.
    pub fn modules(&self) -> &[RemoteModule] {
        &self.plan.modules
    }

    pub fn providers(&self) -> &[ProviderUse] {
        &self.plan.providers
    }

    pub fn has_changes(&self) -> bool {
        self.plan.has_changes()
    }

    pub fn has_errors(&self) -> bool {
        self.plan.has_errors()
    }

    pub fn has_syntax_errors(&self) -> bool {
        self.plan.has_syntax_errors
    }

    /// What a link records of the plan, so that the reader's page can tell when it gets another result.
    pub fn fingerprint(&self) -> Fingerprint {
        planscope_view::fingerprint(&self.plan)
    }

    pub(crate) fn explainer(&self) -> Explainer<'_> {
        match &self.input {
            Input::Configuration { files, existing: Existing::Configuration(before) } => {
                Explainer::new(&self.plan, &**files, Some(&**before))
            }
            Input::Configuration { files, .. } => Explainer::new(&self.plan, &**files, None),
            Input::Stack { .. } | Input::Output { .. } => Explainer::new(&self.plan, &self.no_files, None),
        }
    }

    /// The values and the results of checks after a simulated apply.
    pub(crate) fn apply(&self, session: Session<'_>) -> SimulatedApply {
        match &self.input {
            Input::Configuration { files, existing } => {
                let options = self.options.for_terraform();
                terraform::simulate_apply(
                    &terraform_inputs(&**files, existing, &self.packs, &options),
                    session,
                )
            }
            // A change set holds no attribute values to fill in.
            Input::Stack { .. } => SimulatedApply::default(),
            // Only the real apply can fill in the unknowns of a real plan.
            Input::Output { .. } => {
                SimulatedApply { checks: self.plan.checks.clone(), ..SimulatedApply::default() }
            }
        }
    }
}

fn terraform_inputs<'a>(
    files: &'a dyn Files,
    existing: &'a Existing,
    packs: &'a Packs,
    options: &'a terraform::Options,
) -> terraform::Inputs<'a> {
    let prior = match existing {
        Existing::Nothing => Prior::Nothing,
        Existing::Configuration(files) => Prior::Before(&**files),
        Existing::State(file) => Prior::State { path: &file.path, text: &file.text },
    };
    terraform::Inputs { files, prior, catalog: &packs.catalog, options }
}

fn deployment<'a>(given: &'a Deployment, side: Side, options: &'a Options) -> cloudformation::Deployment<'a> {
    cloudformation::Deployment {
        template: &given.template,
        parameter_file: given.parameter_file.as_ref(),
        parameters: options.settings.stack.values(side),
        files: given.files.as_deref(),
    }
}
