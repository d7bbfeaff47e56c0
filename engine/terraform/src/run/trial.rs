//! Plans again with further `moved` blocks, so that advice can be checked before it is given.

use planscope_config::Configuration;
use planscope_eval::Budget;
use planscope_plan::{Plan, Trial};
use planscope_providers::Catalog;
use planscope_syntax::{FileId, FileReads, Files, Sources};

use super::Run;
use crate::assumptions::Assumptions;
use crate::declarations::Declarations;
use crate::graphs::plan::PlanGraph;
use crate::prior::PriorState;
use crate::request::Request;
use crate::types::Types;
use crate::{Inputs, Options, Prior, Session, walk};

/// What a run had just before it planned After.
pub(crate) struct Checkpoint {
    prior: PriorState,
    assumptions: Assumptions,
    pub(crate) options: Options,
}

impl Run<'_, '_> {
    pub(super) fn checkpoint(&self, prior: &PriorState) -> Checkpoint {
        Checkpoint {
            prior: prior.clone(),
            assumptions: self.assumptions.clone(),
            options: self.inputs.options.clone(),
        }
    }
}

impl Checkpoint {
    pub(crate) fn try_moves(
        &self,
        configuration: &Configuration,
        sources: &Sources,
        files: &dyn Files,
        catalog: &Catalog,
        blocks: &str,
    ) -> Trial {
        let (configuration, problems) = (configuration.with_moved_blocks(blocks), &mut Vec::new());
        let (assumptions, mut prior) = (self.assumptions.clone(), self.prior.clone());
        let types = Types::new(catalog, &assumptions);
        let run = Run {
            inputs: &Inputs { files, prior: Prior::Nothing, catalog, options: &self.options },
            session: Session::default(),
            flavor: configuration.flavor,
            assumptions: &assumptions,
            types: &types,
            plan: Plan::default(),
            reads: FileReads::default(),
            before: None,
            set_aside: Vec::new(),
        };
        let request = Request::new(&self.options, configuration.flavor, problems);
        prior.apply_moves(&configuration, &types, &request.filter, problems);
        prior.taint(&request.taint, problems);
        let declarations = Declarations::new(&configuration, problems);
        let graph = PlanGraph::new(&declarations);
        let context = walk::Context { sources, ..run.context(files, &declarations, &graph, &request) };
        let walked = walk::walk(context, prior, Budget::default());

        let errors = problems.iter().chain(&walked.diagnostics).filter(|it| it.is_error());
        let blamed =
            errors.flat_map(|it| it.span.into_iter().chain(it.labels.iter().map(|label| label.span)));
        Trial {
            refused: blamed.filter(|span| span.file == FileId::NONE).map(|span| span.range().start).collect(),
            changes: walked.planned.into_iter().map(|planned| planned.change).collect(),
        }
    }
}
