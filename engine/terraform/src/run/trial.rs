//! Plans again with extra `moved` blocks, so that suggested moves can be checked before they are offered.

use planscope_plan::MoveTrial;
use planscope_providers::Catalog;
use planscope_syntax::{FileId, Files, Sources};

use super::Run;
use crate::assumptions::Assumptions;
use crate::prior::PriorState;
use crate::walk::Evaluated;
use crate::{Inputs, Options, Prior, Session, walk};

/// The state of a run just before it planned After.
pub(super) struct Checkpoint {
    pub(super) prior: PriorState,
    pub(super) assumptions: Assumptions,
    pub(super) options: Options,
}

impl Checkpoint {
    pub(super) fn try_moves(
        &self,
        after: &Evaluated,
        sources: &Sources,
        files: &dyn Files,
        catalog: &Catalog,
        blocks: &str,
    ) -> MoveTrial {
        let (configuration, mut prior) = (after.configuration.with_moved_blocks(blocks), self.prior.clone());
        let inputs = Inputs { files, prior: Prior::Nothing, catalog, options: &self.options };
        let mut run = Run::new(&inputs, Session::default(), configuration.flavor);
        (run.assumptions, run.types) = (self.assumptions.clone(), after.types.clone());
        let outline = run.prepare_walk(&configuration, &mut prior);
        let walked = walk::walk(walk::WalkContext { sources, ..run.context(&outline) }, prior, run.budget());

        let errors = run.plan.diagnostics.iter().chain(&walked.diagnostics).filter(|it| it.is_error());
        let blamed =
            errors.flat_map(|it| it.span.into_iter().chain(it.labels.iter().map(|label| label.span)));
        MoveTrial {
            refused: blamed.filter(|span| span.file == FileId::NONE).map(|span| span.range().start).collect(),
            changes: walked.planned.into_iter().map(|planned| planned.change).collect(),
        }
    }
}
