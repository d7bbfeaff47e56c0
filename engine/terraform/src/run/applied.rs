//! Applies the configuration in simulation, to see what its unknowns and checks come to.

use ecow::EcoString;
use planscope_config::ProvisionerWhen;
use planscope_eval::Phase;
use planscope_plan::{Applied, Plan, Provisioner};
use planscope_syntax::{FileReads, Side};

use super::Run;
use super::edited_reads::separating_sides;
use crate::assumptions::Assumptions;
use crate::declarations::Declarations;
use crate::graphs::plan::PlanGraph;
use crate::request::Request;
use crate::types::Types;
use crate::walk::{self, Context};
use crate::{Inputs, Session};

/// What applying the plan of `inputs` would leave if nothing failed. It reports no problems: the plan does.
pub fn simulate_apply(inputs: &Inputs<'_>, session: Session<'_>) -> Applied {
    separating_sides(inputs, session, apply_once)
}

fn apply_once(inputs: &Inputs<'_>, mut session: Session<'_>) -> (Applied, Vec<EcoString>) {
    let (options, problems) = (inputs.options, &mut Vec::new());
    let flavor = super::flavor::choose(inputs, &mut session);
    let request = Request::new(options, flavor, problems);
    let assumptions = Assumptions::new(options, problems);
    let types = Types::new(inputs.catalog, &assumptions);
    let mut run = Run {
        inputs,
        session,
        flavor,
        assumptions: &assumptions,
        types: &types,
        plan: Plan::default(),
        reads: FileReads::default(),
        before: None,
        set_aside: Vec::new(),
    };

    let mut configuration = run.load(inputs.files, Side::After, options.variables.clone());
    let mut prior = run.prior_for(&mut configuration);
    prior.apply_moves(&configuration, &types, &request.filter, problems);
    prior.taint(&request.taint, problems);
    let declarations = Declarations::new(&configuration, problems);
    let graph = PlanGraph::new(&declarations);
    let context =
        Context { phase: Phase::Apply, ..run.context(inputs.files, &declarations, &graph, &request) };
    let walked = walk::walk(context, prior, run.budget());

    let objects = walked.applied.into_iter().map(|object| (object.address.to_string().into(), object.value));
    let reads = walked.reads.into_iter().map(|read| (read.address.into(), read.after));
    (Applied { values: reads.chain(objects).collect(), checks: walked.checks }, assumptions.edited_reads())
}

pub(crate) fn provisioners(declarations: &Declarations<'_>) -> Vec<Provisioner> {
    let of_resources = declarations.resources().flat_map(|(_, resource)| {
        resource.provisioners.iter().map(|provisioner| Provisioner {
            resource: resource.header,
            kind: provisioner.kind.clone(),
            on_destroy: provisioner.when == ProvisionerWhen::Destroy,
            continues: provisioner.continue_on_failure,
            span: provisioner.header,
        })
    });
    let mut all: Vec<Provisioner> = of_resources.collect();
    // A module that is called twice declares the same ones twice.
    all.sort_by_key(|provisioner| provisioner.span);
    all.dedup_by_key(|provisioner| provisioner.span);
    all
}
