//! Writes the `configuration` of plan JSON: each block's constants and references, unevaluated.

mod expressions;
mod providers;

use planscope_address::ResourceMode;
use planscope_config::{
    Action, Callee, Configuration, ModuleCall, ModuleNode, Output, Provisioner, Repetition, Resource,
    Variable,
};
use planscope_eval::Flavor;
use planscope_providers::Catalog;
use serde_json::{Map, Value as Json, json};

use self::expressions::{body, expression};
use self::providers::Providers;
use crate::types::kind_of;

pub(crate) fn describe(configuration: &Configuration, catalog: &Catalog) -> Json {
    let providers = Providers::new(configuration, catalog);
    let describer = Describer { configuration, catalog, providers: &providers };
    let root_module = describer.module(configuration.root());
    let mut document = sparse([("provider_config", providers.entries.into())]);
    document["root_module"] = root_module;
    document
}

struct Describer<'a> {
    configuration: &'a Configuration,
    catalog: &'a Catalog,
    providers: &'a Providers,
}

impl Describer<'_> {
    fn module(&self, node: &ModuleNode) -> Json {
        let module = &node.module;
        // Terraform leaves ephemeral resources out.
        let modes = [
            Some(ResourceMode::Managed),
            Some(ResourceMode::Data),
            self.is_opentofu().then_some(ResourceMode::Ephemeral),
        ];
        let resources = (modes.into_iter().flatten())
            .flat_map(|mode| module.resources.values().filter(move |it| it.address.mode == mode));
        sparse([
            ("outputs", module.outputs.values().map(|it| (it.name.as_str(), self.output(it))).collect()),
            ("resources", resources.map(|it| self.resource(node, it)).collect()),
            (
                "module_calls",
                module.calls.values().map(|it| (it.name.as_str(), self.call(node, it))).collect(),
            ),
            (
                "variables",
                module.variables.values().map(|it| (it.name.as_str(), self.variable(it))).collect(),
            ),
            ("actions", module.actions.values().map(|it| self.action(node, it)).collect()),
        ])
    }

    fn resource(&self, node: &ModuleNode, resource: &Resource) -> Json {
        let address = &resource.address;
        let provider = self.catalog.provider(&resource.provider.source.to_string());
        let ty = provider.resource_type(kind_of(address.mode), &address.type_name);
        sparse([
            ("address", address.to_string().into()),
            ("mode", address.mode.as_str().into()),
            ("type", address.type_name.as_str().into()),
            ("name", address.name.as_str().into()),
            ("provider_config_key", self.providers.key(node.id, &resource.provider.local).into()),
            ("provisioners", resource.provisioners.iter().map(provisioner).collect()),
            ("expressions", body(&resource.body, ty.as_ref().and_then(|ty| ty.schema()).map(|it| &**it))),
            ("schema_version", ty.map_or(0, |ty| ty.schema_version()).into()),
            repetition(&resource.repetition),
            ("depends_on", resource.depends_on.iter().map(|it| it.subject.to_string()).collect()),
        ])
    }

    fn action(&self, node: &ModuleNode, action: &Action) -> Json {
        sparse([
            ("address", action.address.to_string().into()),
            ("type", action.address.type_name.as_str().into()),
            ("name", action.address.name.as_str().into()),
            ("provider_config_key", self.providers.key(node.id, &action.provider.local).into()),
            repetition(&action.repetition),
        ])
    }

    /// Describes a module call. A closed module is described as empty.
    fn call(&self, node: &ModuleNode, call: &ModuleCall) -> Json {
        let written = |expr: &Option<planscope_syntax::hcl::Expr>| expr.as_ref()?.as_str().cloned();
        let (source, version) = match node.callees.get(&call.name) {
            Some(Callee::Remote(remote)) => (Some(remote.source.clone()), remote.version.clone()),
            Some(Callee::Loaded(id)) => match &self.configuration[*id] {
                ModuleNode { origin: Some(remote), .. } => {
                    (Some(remote.source.clone()), remote.version.clone())
                }
                callee => {
                    // A computed `source` is described by the folder that it led to.
                    let folder = callee.folder.strip_prefix(node.folder.as_str());
                    let folder = folder.map(|path| ecow::eco_format!("./{}", path.trim_start_matches('/')));
                    (written(&call.source).or(folder), written(&call.version))
                }
            },
            _ => (written(&call.source), written(&call.version)),
        };
        let arguments = call.arguments.iter().map(|(name, it)| (name.as_str(), expression(&it.expr)));
        let mut entry = sparse([
            ("source", source.as_deref().into()),
            ("expressions", arguments.collect()),
            repetition(&call.repetition),
            ("version_constraint", version.as_deref().into()),
            ("depends_on", call.depends_on.iter().map(|it| it.subject.to_string()).collect()),
        ]);
        entry["module"] = node.child(&call.name).map_or(json!({}), |id| self.module(&self.configuration[id]));
        entry
    }

    fn variable(&self, variable: &Variable) -> Json {
        let ty = &variable.constraint.ty;
        let mut entry = sparse([
            ("description", variable.description.as_deref().into()),
            ("sensitive", variable.sensitive.into()),
            self.in_opentofu("type", (*ty != planscope_value::Type::Dynamic).then(|| ty.to_json())),
            self.in_opentofu("required", variable.default.is_none()),
            self.in_opentofu("ephemeral", variable.ephemeral),
            self.in_opentofu("deprecated", variable.deprecated.as_deref()),
        ]);
        if let Some(default) = &variable.default {
            entry["default"] = default.value.to_json();
        }
        entry
    }

    fn output(&self, output: &Output) -> Json {
        let mut entry = sparse([
            ("sensitive", output.sensitive.into()),
            ("depends_on", output.depends_on.iter().map(|it| it.subject.to_string()).collect()),
            ("description", output.description.as_deref().into()),
            self.in_opentofu("ephemeral", output.ephemeral),
            self.in_opentofu("deprecated", output.deprecated.as_deref()),
        ]);
        entry["expression"] = expression(&output.expr);
        entry
    }

    fn is_opentofu(&self) -> bool {
        self.configuration.flavor == Flavor::OpenTofu
    }

    /// A field that only OpenTofu writes.
    fn in_opentofu(&self, name: &'static str, value: impl Into<Json>) -> (&'static str, Json) {
        (name, if self.is_opentofu() { value.into() } else { Json::Null })
    }
}

fn provisioner(provisioner: &Provisioner) -> Json {
    sparse([("type", provisioner.kind.as_str().into()), ("expressions", body(&provisioner.body, None))])
}

/// The field for `count` or `for_each`. Plan JSON has none for `enabled`.
fn repetition(repetition: &Repetition) -> (&'static str, Json) {
    match repetition {
        Repetition::Count(count) => ("count_expression", expression(count)),
        Repetition::ForEach(each) => ("for_each_expression", expression(each)),
        Repetition::Single | Repetition::Enabled(_) => ("", Json::Null),
    }
}

/// An object without the fields that are null, false or empty.
fn sparse<const N: usize>(fields: [(&str, Json); N]) -> Json {
    let says_something = |value: &Json| match value {
        Json::Null | Json::Bool(false) => false,
        Json::String(text) => !text.is_empty(),
        Json::Array(items) => !items.is_empty(),
        Json::Object(entries) => !entries.is_empty(),
        Json::Bool(true) | Json::Number(_) => true,
    };
    let kept = fields.into_iter().filter(|(_, value)| says_something(value));
    kept.map(|(name, value)| (name.to_owned(), value)).collect::<Map<_, _>>().into()
}
