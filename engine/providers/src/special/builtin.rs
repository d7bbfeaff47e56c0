//! The provider that is built into the real tools: `terraform_data` and `terraform_remote_state`.

use planscope_syntax::{Diagnostic, decode_text, join_path};
use planscope_value::{Attributes, Origin, Refinements, Type, Value};
use serde_json::Value as Json;

use super::{AttributeValues, Lookup, SpecialCases, store};
use crate::model::TypeModel;
use crate::pack::{
    Behaviour, FieldFacts, Nesting, PackedType, Presence, Shape, TypeFacts, TypeKind, Verdict, Verdicts,
};
use crate::planning::{FieldChange, Planning};
use crate::stand_in::StandIns;
use crate::values::{get, text, with};
use crate::{DataFiles, InstanceRequest};

pub(crate) fn type_name(kind: TypeKind) -> Option<&'static str> {
    match kind {
        TypeKind::Resource => Some("terraform_data"),
        TypeKind::DataSource => Some("terraform_remote_state"),
        TypeKind::Ephemeral | TypeKind::Action | TypeKind::Provider => None,
    }
}

/// `with_store` gives `terraform_data` the block of that name, and so an attribute that its objects otherwise lack.
pub(crate) fn facts(kind: TypeKind, name: &str, with_store: bool) -> Option<TypeFacts> {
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
    let mut blocks = vec![fields.iter().map(field).collect::<Vec<_>>()];
    if with_store && kind == TypeKind::Resource {
        let shape = Shape::Block { nesting: Nesting::Single, min_items: 0, max_items: 0, block: 0 };
        blocks[0].insert(fields.len() - 1, FieldFacts { shape, ..field(&("store", Dynamic, Optional)) });
        let store = vec![
            FieldFacts { write_only: true, ..field(&("input", Dynamic, Optional)) },
            field(&("output", Dynamic, Computed)),
            field(&("replace", PackedType::Bool, Optional)),
            field(&("sensitive", PackedType::Bool, Optional)),
            FieldFacts { sensitive: true, ..field(&("sensitive_output", Dynamic, Computed)) },
            field(&("version", Dynamic, Optional)),
        ];
        blocks.insert(0, store);
    }
    Some(TypeFacts { blocks, ..TypeFacts::default() })
}

pub(super) struct Builtin;

impl SpecialCases for Builtin {
    /// Whenever `input` changes, `output` is an unknown of the same type.
    fn adjust(&self, planning: &Planning<'_>, planned: Value) -> Value {
        let planned = store::plan(planning, planned);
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

    fn verdict(&self, _: &Planning<'_>, change: &FieldChange<'_>, planned: &Value) -> Option<Verdict> {
        (change.dotted.starts_with("store") && store::replaces(planned)).then_some(Verdict::Replace)
    }

    fn apply(&self, stand_ins: &StandIns<'_>, planned: &Value) -> Value {
        if stand_ins.kind == TypeKind::DataSource {
            let rest = Value::placeholder(format!("{}.outputs", stand_ins.address), stand_ins.assumption);
            return with(planned, [("outputs", Value::open_object(defaults(planned), rest))]);
        }
        let filled = stand_ins.fill(&store::apply(stand_ins.request.config, planned));
        with(&filled, [("output", get(&filled, "input").clone().through_provider())])
    }

    /// Reads the outputs of a local state file. For another backend, or a file that is not in the workspace, they
    /// are left to be assumed.
    fn read(&self, _: &TypeModel, request: &InstanceRequest<'_>, files: &dyn DataFiles) -> Lookup {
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
