//! Finds an edit to the backend that moves the state elsewhere, so that the real tool would not find the
//! existing objects.

use planscope_config::Configuration;
use planscope_plan::{Address, BlindSpot, BlindSpotKind, Plan};
use planscope_syntax::Sources;
use planscope_syntax::hcl::Body;

use super::{BeforeSide, Comparison};

/// The backend arguments that say where the state is. The others say how to reach, lock or encrypt it.
const LOCATION_ARGUMENTS: [&str; 17] = [
    "address",
    "bucket",
    "conn_str",
    "container_name",
    "hostname",
    "key",
    "name",
    "namespace",
    "organization",
    "path",
    "prefix",
    "schema_name",
    "secret_suffix",
    "storage_account_name",
    "tags",
    "workspace_dir",
    "workspace_key_prefix",
];

impl Comparison<'_> {
    pub(super) fn of_backend(&self, before: &BeforeSide<'_>, plan: &Plan) -> Option<BlindSpot> {
        let sides = [&before.evaluated.configuration, self.declarations.configuration];
        let [old, new] = sides.map(|side| location(side, &plan.sources));
        // Deleting or emptying a folder removes its backend too. That is no blind spot: the plan destroys everything.
        let has_lasting_objects = plan.changes.iter().any(|it| !it.before.is_null() && !it.after.is_null())
            || self.keeps_closed_module();
        let header = sides.iter().rev().find_map(|side| Some(side.root().module.backend.as_ref()?.header));
        (old != new && has_lasting_objects)
            .then(|| BlindSpot::new(Address::label("terraform.backend"), BlindSpotKind::Backend, header))
    }
}

/// The kind of backend, and the text of each argument that locates the state.
fn location<'a>(
    configuration: &'a Configuration,
    sources: &'a Sources,
) -> (&'a str, Vec<(&'a str, &'a str)>) {
    let Some(backend) = &configuration.root().module.backend else { return ("local", Vec::new()) };
    let bodies =
        std::iter::once(&backend.body).chain(backend.body.blocks_of("workspaces").map(|it| &it.body));
    let mut arguments: Vec<_> = (bodies.flat_map(|body: &Body| &body.attributes))
        .filter(|attribute| LOCATION_ARGUMENTS.contains(&attribute.name.text.as_str()))
        .map(|attribute| (attribute.name.text.as_str(), sources.text(attribute.expr.span)))
        .collect();
    arguments.sort_unstable();
    (&backend.labels.first().unwrap_or(&backend.kind).text, arguments)
}
