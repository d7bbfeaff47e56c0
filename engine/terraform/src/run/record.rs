//! What a plan keeps of the run that made it, so that it can answer questions later.

use std::any::Any;
use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;

use planscope_plan::{MoveTrial, Plan, Provenance, Trace};
use planscope_secrets::{NameContext, NamedValueSink};
use planscope_syntax::{Files, Side};

use super::trial::Checkpoint;
use crate::walk::{Evaluated, Tracer};

pub(crate) struct PlanRecord {
    pub(crate) after: Evaluated,
    pub(crate) before: Option<Rc<Evaluated>>,
    pub(crate) catalog: planscope_providers::Catalog,
    pub(super) checkpoint: Checkpoint,
}

impl PlanRecord {
    /// The plan's record. `None` if the plan was not made by this crate.
    pub(crate) fn of(plan: &Plan) -> Option<&Self> {
        let provenance: &dyn Any = plan.provenance.as_deref()?;
        provenance.downcast_ref()
    }

    fn sides(&self) -> impl Iterator<Item = &Evaluated> {
        [&self.after].into_iter().chain(self.before.as_deref())
    }

    pub(crate) fn side(&self, side: Side) -> Option<&Evaluated> {
        if side == Side::After { Some(&self.after) } else { self.before.as_deref() }
    }
}

impl fmt::Debug for PlanRecord {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("PlanRecord").finish_non_exhaustive()
    }
}

impl Provenance for PlanRecord {
    fn configuration(&self) -> Option<serde_json::Value> {
        Some(crate::described::describe(&self.after.configuration, &self.catalog))
    }

    fn schemas(&self) -> &dyn planscope_secrets::SecretSchemas {
        &self.catalog
    }

    fn secret_sets(&self) -> BTreeMap<String, NameContext> {
        self.sides().flat_map(Evaluated::secret_sets).collect()
    }

    fn list_named_values(&self, add: NamedValueSink<'_>) {
        self.sides().for_each(|side| side.list_named_values(add));
    }

    fn try_moves(&self, plan: &Plan, files: &dyn Files, blocks: &str) -> Option<MoveTrial> {
        Some(self.checkpoint.try_moves(&self.after, &plan.sources, files, &self.catalog, blocks))
    }

    fn open<'a>(&'a self, plan: &'a Plan, side: Side, files: &'a dyn Files) -> Option<Box<dyn Trace + 'a>> {
        Some(Box::new(Tracer::new(self.side(side)?, plan, files, &self.checkpoint.options)))
    }
}
