use std::collections::BTreeSet;
use std::rc::Rc;

use planscope_cloudformation::Schemas;
use planscope_plan::Plan;
use planscope_providers::{Catalog, PackError};
use planscope_workspace::Input;
use planscope_workspace::kind::SCHEMAS_FILE;

use crate::schemas::GivenSchemas;

/// The schemas that the host has supplied. A clone shares them.
#[derive(Clone, Default)]
pub(crate) struct Packs {
    pub(crate) catalog: Catalog,
    /// CloudFormation's schemas, which only a stack needs.
    pub(crate) schemas: Option<Rc<Schemas>>,
    pub(crate) given: Option<Rc<GivenSchemas>>,
}

impl Packs {
    /// The packs that are built into the binary. CloudFormation's take time to open, so only a stack gets them.
    #[cfg(feature = "embedded-packs")]
    pub(crate) fn embedded(is_stack: bool) -> Self {
        let schemas = is_stack.then(|| Schemas::from_pack(planscope_providers::CLOUDFORMATION_PACK));
        Self { catalog: Catalog::embedded(), schemas: schemas.flatten().map(Rc::new), given: None }
    }

    /// Takes the provider schemas that the input's files hold, if they differ from the last ones.
    pub(crate) fn read_schemas(&mut self, input: &Input) {
        let files = if let Input::Configuration { files, .. } = input { Some(files) } else { None };
        let bytes = files.and_then(|files| files.read(SCHEMAS_FILE)).filter(|it| !it.trim_ascii().is_empty());
        if self.given.as_ref().map(|given| &*given.bytes) != bytes.as_deref() {
            self.given = bytes.map(|bytes| Rc::new(GivenSchemas::parse(bytes.into_owned())));
            self.catalog.set_schema_file(self.given.as_ref().and_then(|given| given.parsed.clone().ok()));
        }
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
        let names: BTreeSet<&str> = plan.providers.iter().flat_map(|it| it.missing_packs.clone()).collect();
        names.into_iter().map(String::from).collect()
    }
}
