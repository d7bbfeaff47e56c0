//! The provider that is built into the real tools: `terraform_data` and `terraform_remote_state`.

use planscope_syntax::{Diagnostic, Files, decode_text, join_path};
use planscope_value::{Attributes, Origin, Refinements, Type, Value};
use serde_json::Value as Json;

use super::{AttributeValues, Lookup, SpecialCases};
use crate::InstanceRequest;
use crate::model::TypeModel;
use crate::pack::{
    Behaviour, FieldFacts, PackedType, Presence, Shape, TypeFacts, TypeKind, Verdict, Verdicts,
};
use crate::planning::Planning;
use crate::stand_in::StandIns;
use crate::values::{get, text, with};

pub(crate) fn type_name(kind: TypeKind) -> Option<&'static str> {
    match kind {
        TypeKind::Resource => Some("terraform_data"),
        TypeKind::DataSource => Some("terraform_remote_state"),
        TypeKind::Ephemeral | TypeKind::Action | TypeKind::Provider => None,
    }
}

pub(crate) fn facts(kind: TypeKind, name: &str) -> Option<TypeFacts> {
    use {PackedType::Dynamic, Presence::*};
    let fields: &[_] = match (kind, name) {
        (TypeKind::Provider, "") => &[],
        (TypeKind::Resource, "terraform_data") => &[
            ("id", PackedType::String, Computed),
            ("input", Dynamic, Optional),
            ("output", Dynamic, Computed),
            ("triggers_replace", Dynamic, Optional),
        ],
        (TypeKind::DataSource, "terraform_remote_state") => &[
            ("backend", PackedType::String, Required),
            ("config", Dynamic, Optional),
            ("defaults", Dynamic, Optional),
            ("outputs", Dynamic, Computed),
            ("workspace", PackedType::String, Optional),
        ],
        _ => return None,
    };
    let verdict = |name| if name == "triggers_replace" { Verdict::Replace } else { Verdict::Update };
    let field = |(name, kind, presence): &(&'static str, PackedType, Presence)| FieldFacts {
        name: (*name).into(),
        shape: Shape::Plain(kind.clone()),
        presence: *presence,
        sensitive: false,
        write_only: false,
        behaviour: Behaviour { verdicts: Verdicts::always(verdict(*name)), ..Behaviour::default() },
    };
    Some(TypeFacts { blocks: vec![fields.iter().map(field).collect()], ..TypeFacts::default() })
}

pub(super) struct Builtin;

impl SpecialCases for Builtin {
    /// Whenever `input` changes, `output` is an unknown of the same type.
    fn adjust(&self, planning: &Planning<'_>, planned: Value) -> Value {
        let (address, input) = (planning.request.address, get(&planned, "input"));
        let output = Value::unknown(input.ty(), Origin::new(address, "output"));
        match planning.prior {
            None => {
                let id = Value::refined(Type::String, Origin::new(address, "id"), Refinements::not_null());
                with(&planned, [("id", id), ("output", if input.is_null() { Value::NULL } else { output })])
            }
            Some(prior) if input.is_wholly_known() && input == get(prior, "input") => planned,
            Some(_) => with(&planned, [("output", output)]),
        }
    }

    fn apply(&self, stand_ins: &StandIns<'_>, planned: &Value) -> Value {
        if stand_ins.kind == TypeKind::DataSource {
            let rest = Value::placeholder(format!("{}.outputs", stand_ins.address), stand_ins.assumption);
            return with(planned, [("outputs", Value::open_object(defaults(planned), rest))]);
        }
        let filled = stand_ins.fill(planned);
        with(&filled, [("output", get(&filled, "input").clone().through_provider())])
    }

    /// Reads the outputs of a local state file. For another backend, or a file that is not in the workspace, they
    /// are left to be assumed.
    fn read(&self, _: &TypeModel, request: &InstanceRequest<'_>, files: &dyn Files) -> Lookup {
        let path =
            (text(request.config, "backend") == Some("local")).then(|| local_state_path(request.config));
        let Some((bytes, path)) = path.and_then(|path| Some((files.read(&path)?, path))) else {
            return Ok(None);
        };
        let state: Json = serde_json::from_str(&decode_text(&bytes)).map_err(|error| {
            Diagnostic::error("Unreadable remote state", format!("{path} is not a state file: {error}."))
        })?;
        let mut outputs = defaults(request.config);
        for (name, output) in state["outputs"].as_object().into_iter().flatten() {
            let typed =
                Value::from_json_as(output, &Type::Dynamic).ok().filter(|_| output.get("type").is_some());
            let value = typed.unwrap_or_else(|| Value::from_json(&output["value"]));
            let value =
                if output["sensitive"] == true { value.sensitive().through_provider() } else { value };
            outputs.insert(name.into(), value);
        }
        Ok(Some(vec![("outputs", Value::object(outputs))]))
    }

    fn import(&self, _: &TypeModel, id: &str) -> Lookup {
        Ok(Some(vec![("id", id.into())]))
    }

    fn move_from(&self, _: &TypeModel, source_type: &str, source: &Value) -> Option<AttributeValues> {
        let triggers = get(source, "triggers").as_attributes().cloned().map_or(Value::NULL, Value::object);
        (source_type == "null_resource")
            .then(|| vec![("id", get(source, "id").clone()), ("triggers_replace", triggers)])
    }
}

fn defaults(config: &Value) -> Attributes {
    get(config, "defaults").as_attributes().cloned().unwrap_or_default()
}

fn local_state_path(config: &Value) -> String {
    let settings = get(config, "config");
    match text(config, "workspace") {
        None | Some("default") => join_path("", text(settings, "path").unwrap_or("terraform.tfstate")),
        Some(workspace) => {
            let folder = text(settings, "workspace_dir").unwrap_or("terraform.tfstate.d");
            join_path(folder, &format!("{workspace}/terraform.tfstate"))
        }
    }
}
