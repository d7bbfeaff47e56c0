//! Trims plan JSON or state JSON for sharing.

use planscope_plan::ImportFormat;
use planscope_syntax::{MAX_NESTING, Span};
use rustc_hash::FxHashSet;
use serde_json::value::RawValue;

use super::expressions::reference_list;
use super::second_document;
use crate::InputFile;
use crate::builder::PlanBuilder;
use crate::raw::{self, JsonResult};
use crate::trim::Allowlist::{self, Each, Fields, Present, Scalar, With};
use crate::trim::Field::{Member, Object, Scalars, Whole};
use crate::trim::{NOT_SHARED, TrimmedJson};

/// Replaces any documents after the first, so that the reader still warns of them.
const ANOTHER_DOCUMENT: &str = "{\"format_version\": \"1.0\"}\n";

pub(crate) fn trimmed(input: InputFile<'_>, format: ImportFormat) -> JsonResult<Option<String>> {
    // Reading first also rejects modules that are nested too deeply to recurse over.
    let builder = super::read(input, format)?;
    let document = raw::read(input, input.json())?;
    let kept =
        if format == ImportFormat::State { STATE.keep(document) } else { plan(input, document, &builder) };
    let more = second_document(input).map_or("", |_| ANOTHER_DOCUMENT);
    Ok(kept.and_then(|kept| kept.pretty()).map(|text| text + more))
}

fn plan<'a>(input: InputFile<'a>, document: &'a RawValue, builder: &PlanBuilder) -> Option<TrimmedJson<'a>> {
    let changes = builder.entries.iter().map(|entry| &entry.change).chain(&builder.imported.drift);
    let listed = changes.filter(|change| change.is_listed()).filter_map(|change| change.block.as_ref());
    let listed: FxHashSet<Span> = listed.map(|block| block.whole).collect();
    let mut plan = PLAN.keep(document)?;
    for key in ["resource_drift", "resource_changes"] {
        let Some(list) = plan.get_mut(key) else { continue };
        let TrimmedJson::Raw(entries) = *list else { continue };
        let entry =
            |_: &str, raw: &'a RawValue| resource_change(raw, listed.contains(&input.span(raw.get())));
        *list = TrimmedJson::each(entries, entry).unwrap_or(TrimmedJson::Array(Vec::new()));
    }
    // Format detection needs this key to tell a plan from a state.
    if plan.get_mut("planned_values").is_none() {
        plan.set("planned_values", TrimmedJson::EMPTY);
    }
    Some(plan)
}

static PLAN: Allowlist = Fields(&[
    Scalars(&["format_version", "terraform_version"]),
    Object("planned_values", &[Member("outputs", &OUTPUT_FLAGS)]),
    // The function `plan` trims these two, because it knows which changes are listed.
    Whole(&["resource_drift", "resource_changes"]),
    Member(
        "deferred_changes",
        &Each(&Fields(&[Scalars(&["reason"]), Member("resource_change", &RESOURCE_CHANGE)])),
    ),
    Member("output_changes", &Each(&With(output_change))),
    Member("action_invocations", &Each(&INVOCATION)),
    Member("deferred_action_invocations", &Each(&Present)),
    Object(
        "prior_state",
        &[Object("values", &[Member("outputs", &OUTPUT_FLAGS), Member("root_module", &PRIOR_MODULE)])],
    ),
    Object("configuration", &[Member("provider_config", &Each(&PROVIDER)), Member("root_module", &DECLARED)]),
    Member("checks", &Each(&CHECK)),
    Scalars(&["applyable", "complete", "errored"]),
    Object(
        "planscope",
        &[Scalars(&["flavor"]), Member("assumptions", &Each(&Present)), Member("imported", &Present)],
    ),
]);

static STATE: Allowlist = Fields(&[
    Scalars(&["format_version", "terraform_version"]),
    Object(
        "values",
        &[
            Member("outputs", &Each(&Fields(&[Scalars(&["sensitive"]), Whole(&["value"])]))),
            Member("root_module", &STATE_MODULE),
        ],
    ),
    Member("checks", &Each(&CHECK)),
]);

static OUTPUT_FLAGS: Allowlist = Each(&Fields(&[Scalars(&["sensitive"])]));

static STATE_MODULE: Allowlist = Fields(&[
    Scalars(&["address"]),
    Member("resources", &Each(&OBJECT)),
    Member("child_modules", &Each(&STATE_MODULE)),
]);

static PRIOR_MODULE: Allowlist = Fields(&[
    Scalars(&["address"]),
    Member("resources", &Each(&With(prior_object))),
    Member("child_modules", &Each(&PRIOR_MODULE)),
]);

static OBJECT: Allowlist = Fields(&[
    Scalars(&["address", "mode", "type", "name", "index", "provider_name"]),
    Whole(&["values", "sensitive_values"]),
    Member("depends_on", &Each(&Scalar)),
    Scalars(&["deposed_key", "tainted"]),
]);

fn prior_object(raw: &RawValue) -> Option<TrimmedJson<'_>> {
    let mut object = OBJECT.keep(raw)?;
    object.set("values", TrimmedJson::EMPTY);
    object.remove("sensitive_values");
    Some(object)
}

static RESOURCE_CHANGE: Allowlist = Fields(&[
    Scalars(&["address", "previous_address", "provider_name", "deposed"]),
    Member("change", &BODY),
    Scalars(&["action_reason"]),
    Object(
        "planscope",
        &[
            Member("may_replace", &Each(&Fields(&[Whole(&["path"]), Scalars(&["doubt"])]))),
            Scalars(&["no_schema", "unknown_instance_count"]),
        ],
    ),
]);

static BODY: Allowlist = Fields(&[
    Whole(&["actions", "before", "after", "after_unknown", "before_sensitive", "after_sensitive"]),
    Whole(&["replace_paths"]),
    Member("importing", &With(importing)),
    Scalars(&["generated_config"]),
]);

fn importing(raw: &RawValue) -> Option<TrimmedJson<'_>> {
    let mut importing = Fields(&[Scalars(&["id"]), Whole(&["identity"])]).keep(raw)?;
    if importing.written("id").is_some() {
        importing.remove("identity");
    }
    Some(importing)
}

/// A change keeps its values only if the views list it.
fn resource_change(raw: &RawValue, is_listed: bool) -> Option<TrimmedJson<'_>> {
    let mut entry = RESOURCE_CHANGE.keep(raw)?;
    if is_listed {
        return Some(entry);
    }
    let body = entry.get_mut("change")?;
    replace_sides(body, || TrimmedJson::EMPTY);
    for key in ["after_unknown", "before_sensitive", "after_sensitive", "replace_paths", "generated_config"] {
        body.remove(key);
    }
    Some(entry)
}

fn output_change(raw: &RawValue) -> Option<TrimmedJson<'_>> {
    let mut body = BODY.keep(raw)?;
    if serde_json::from_str::<[&str; 1]>(body.written("actions")?).is_ok_and(|actions| actions == ["no-op"]) {
        // The values need a placeholder, or the output would be read as null.
        replace_sides(&mut body, || TrimmedJson::Text(NOT_SHARED));
    }
    Some(body)
}

fn replace_sides<'a>(body: &mut TrimmedJson<'a>, filler: impl Fn() -> TrimmedJson<'a>) {
    for side in ["before", "after"] {
        if body.written(side).is_some() {
            body.set(side, filler());
        }
    }
}

static INVOCATION: Allowlist = Fields(&[
    Scalars(&["address", "provider_name"]),
    Whole(&["config_values", "config_unknown", "config_sensitive"]),
    Object(
        "lifecycle_action_trigger",
        &[
            Scalars(&["triggering_resource_address", "action_trigger_event", "action_trigger_block_index"]),
            Scalars(&["actions_list_index", "on_failure"]),
        ],
    ),
]);

static CHECK: Allowlist = Fields(&[
    Object("address", &[Scalars(&["kind", "mode", "module", "type", "name", "to_display"])]),
    Scalars(&["status"]),
    Member(
        "instances",
        &Each(&Fields(&[
            Object("address", &[Scalars(&["module", "to_display"])]),
            Scalars(&["status"]),
            Member("problems", &Each(&Fields(&[Scalars(&["message"])]))),
        ])),
    ),
]);

static PROVIDER: Allowlist = Fields(&[
    Scalars(&["name", "full_name", "alias", "module_address"]),
    Member("expressions", &Each(&EXPRESSION)),
]);

static DECLARED: Allowlist = Fields(&[
    Member("resources", &Each(&BLOCK)),
    Member("actions", &Each(&BLOCK)),
    Member("module_calls", &Each(&CALL)),
    Member("variables", &Each(&Fields(&[Scalars(&["sensitive"])]))),
    Member(
        "outputs",
        &Each(&Fields(&[
            Scalars(&["sensitive"]),
            Member("expression", &EXPRESSION),
            Member("depends_on", &Each(&Scalar)),
        ])),
    ),
]);

static BLOCK: Allowlist = Fields(&[
    Scalars(&["mode", "type", "name", "provider_config_key"]),
    Member("expressions", &Each(&EXPRESSION)),
    Member("count_expression", &EXPRESSION),
    Member("for_each_expression", &EXPRESSION),
    Member("depends_on", &Each(&Scalar)),
    Member("provisioners", &Each(&Fields(&[Scalars(&["type"]), Member("expressions", &Each(&EXPRESSION))]))),
]);

static CALL: Allowlist = Fields(&[
    Member("expressions", &Each(&EXPRESSION)),
    Member("count_expression", &EXPRESSION),
    Member("for_each_expression", &EXPRESSION),
    Member("depends_on", &Each(&Scalar)),
    Member("module", &DECLARED),
]);

static EXPRESSION: Allowlist = With(|raw| Some(references(raw, 0).unwrap_or(TrimmedJson::EMPTY)));

/// Keeps only the `references` of an expression or of nested blocks, and the members that enclose them.
fn references(raw: &RawValue, depth: usize) -> Option<TrimmedJson<'_>> {
    if depth > MAX_NESTING || !raw.get().contains("\"references\"") {
        return None;
    }
    TrimmedJson::each(raw, |name, part| match reference_list(name, part) {
        Some(list) => Some(TrimmedJson::Array(list.into_iter().map(TrimmedJson::Raw).collect())),
        None if name == "constant_value" => None,
        None => references(part, depth + 1),
    })
}
