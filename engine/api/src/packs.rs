use std::collections::BTreeSet;
use std::rc::Rc;

use planscope_cloudformation::Schemas;
use planscope_plan::Plan;
use planscope_providers::{Catalog, PackError};

/// The schemas that the host has supplied. A clone shares them.
#[derive(Clone, Default)]
pub(crate) struct Packs {
    pub(crate) catalog: Catalog,
    /// CloudFormation's schemas, which only a stack needs.
    pub(crate) schemas: Option<Rc<Schemas>>,
}

impl Packs {
    /// The packs that are built into the binary. CloudFormation's take time to open, so only a stack gets them.
    #[cfg(feature = "embedded-packs")]
    pub(crate) fn embedded(is_stack: bool) -> Self {
        let schemas = is_stack.then(|| Schemas::from_pack(planscope_providers::CLOUDFORMATION_PACK));
        Self { catalog: Catalog::embedded(), schemas: schemas.flatten().map(Rc::new) }
    }

    pub(crate) fn add(&mut self, bytes: Vec<u8>) -> Result<(), PackError> {
        match Schemas::from_pack(&bytes) {
            Some(schemas) => self.schemas = Some(Rc::new(schemas)),
            None => self.catalog.add_pack(bytes)?,
        }
        Ok(())
    }

    /// The sorted names of the provider packs that `plan` would have used, and that are not here yet.
    pub(crate) fn missing_for(&self, plan: &Plan) -> Vec<String> {
        let names: BTreeSet<_> = plan
            .providers
            .iter()
            .filter_map(|provider| self.catalog.missing_pack(&provider.source))
            .collect();
        names.into_iter().map(String::from).collect()
    }
}
