//! The workspace's file of provider schemas.

use std::collections::BTreeMap;
use std::sync::Arc;

use planscope_plan::Plan;
use planscope_providers::SchemaFile;
use planscope_providers::manifest::short_source;
use planscope_syntax::Diagnostic;
use planscope_workspace::kind::SCHEMAS_FILE;
use planscope_workspace::{File, decode_text};

pub(crate) struct GivenSchemas {
    /// Kept so that the page parses the file again only when it changes.
    pub(crate) bytes: Vec<u8>,
    pub(crate) parsed: Result<Arc<SchemaFile>, Diagnostic>,
}

impl GivenSchemas {
    pub(crate) fn parse(bytes: Vec<u8>) -> Self {
        Self { parsed: SchemaFile::parse(&decode_text(&bytes)).map(Arc::new), bytes }
    }

    /// The file with only the types that `plan` uses. It holds names and flags and no text, so no secret either.
    pub(crate) fn excerpt(&self, plan: &Plan) -> Option<File> {
        let used: BTreeMap<_, _> =
            plan.providers.iter().map(|it| (short_source(&it.source), &it.type_names)).collect();
        let is_used = |source: &str, name: &str| {
            used.get(source).is_some_and(|it| name.is_empty() || it.contains(name))
        };
        Some(File::new(SCHEMAS_FILE, self.parsed.as_ref().ok()?.excerpt(is_used)))
    }
}
