//! Expected values are those of the real providers at the packs' versions.

mod catalog;
mod edits;
mod importing;
mod planning;
mod reading;
mod schemaless;
mod simulating;

use std::sync::{Arc, LazyLock};

use planscope_providers::manifest::{VersionRequest, source_named};
use planscope_providers::{Catalog, InstanceRequest, Planned, ResourceType, TypeKind};
use planscope_value::{AssumptionId, Value};
use serde_json::{Value as Json, json};

const ASSUMED: AssumptionId = AssumptionId(7);

/// An instance of a type, under a provider with the given configuration.
struct Instance {
    ty: Arc<ResourceType>,
    provider_config: Value,
}

#[cfg(test)]
impl Instance {
    fn of(kind: TypeKind, name: &str) -> Self {
        Self::of_major(kind, name, None)
    }

    fn of_major(kind: TypeKind, name: &str, major: Option<&str>) -> Self {
        static CATALOG: LazyLock<Catalog> = LazyLock::new(Catalog::embedded);
        let source = match name.split('_').next().unwrap() {
            "terraform" => "terraform.io/builtin/terraform",
            provider => source_named(provider).unwrap_or(provider),
        };
        let request =
            VersionRequest { locked: major.map(|major| format!("{major}.0.0")), ..Default::default() };
        let ty = CATALOG.candidates(source, &request)[0].resource_type(kind, name).unwrap();
        Self { ty, provider_config: Value::from_json(&json!({ "region": "eu-west-1" })) }
    }

    fn resource(name: &str) -> Self {
        Self::of(TypeKind::Resource, name)
    }

    /// Builds a configuration by reading it as a state, which fills in absent attributes just as decoding a block
    /// does.
    fn config(&self, written: Json) -> Value {
        self.ty.read_state(&Value::from_json(&written)).without_secrecy()
    }

    fn request<'a>(&'a self, config: &'a Value) -> InstanceRequest<'a> {
        InstanceRequest {
            address: "it.this",
            config,
            provider_config: &self.provider_config,
            is_prior_recorded: false,
        }
    }

    fn plan(&self, prior: Option<&Value>, written: Json) -> Planned {
        self.ty.plan(&self.request(&self.config(written)), prior)
    }

    fn apply(&self, written: Json) -> Value {
        let config = self.config(written);
        let request = self.request(&config);
        self.ty.simulate_apply(&request, &self.ty.plan(&request, None).value, 0, ASSUMED)
    }

    /// Describes in a few words what happens when the arguments on top of `base` change from `before` to `after`.
    fn edit(&self, base: &Json, before: Json, after: Json) -> String {
        let on_base = |extra: Json| {
            base.as_object().unwrap().clone().into_iter().chain(extra.as_object().unwrap().clone()).collect()
        };
        let prior = self.apply(on_base(before));
        let planned = self.plan(Some(&prior), on_base(after));
        match (planned.replace_paths.first(), planned.may_replace.first()) {
            (Some(path), _) => format!("replace for {path}"),
            (_, Some((path, doubt))) => format!("may replace for {path}: {doubt:?}"),
            _ if planned.value.is_wholly_known() && planned.value == prior => "no-op".into(),
            _ => "update".into(),
        }
    }
}

/// [`Instance::edit`] for a resource that sets nothing else.
fn edit(name: &str, before: Json, after: Json) -> String {
    Instance::resource(name).edit(&json!({}), before, after)
}

/// An attribute as JSON, or `"<unknown>"`.
fn shown(object: &Value, name: &str) -> Json {
    object
        .attribute(name)
        .map_or(Json::Null, |value| if value.is_known() { value.to_json() } else { "<unknown>".into() })
}
