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
use crate::trim::Allowlist::{self, Each, Fields, Present, Scalar, Whole, With};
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
    ("format_version", &Scalar),
    ("terraform_version", &Scalar),
    ("planned_values", &Fields(&[("outputs", &OUTPUT_FLAGS)])),
    // The function `plan` trims these two, because it knows which changes are listed.
    ("resource_drift", &Whole),
    ("resource_changes", &Whole),
    ("deferred_changes", &Each(&Fields(&[("reason", &Scalar), ("resource_change", &RESOURCE_CHANGE)]))),
    ("output_changes", &Each(&With(output_change))),
    ("action_invocations", &Each(&INVOCATION)),
    ("deferred_action_invocations", &Each(&Present)),
    (
        "prior_state",
        &Fields(&[("values", &Fields(&[("outputs", &OUTPUT_FLAGS), ("root_module", &PRIOR_MODULE)]))]),
    ),
    ("configuration", &Fields(&[("provider_config", &Each(&PROVIDER)), ("root_module", &DECLARED)])),
    ("checks", &Each(&CHECK)),
    ("applyable", &Scalar),
    ("complete", &Scalar),
    ("errored", &Scalar),
    ("planscope", &Fields(&[("flavor", &Scalar), ("assumptions", &Each(&Present)), ("imported", &Present)])),
]);

static STATE: Allowlist = Fields(&[
    ("format_version", &Scalar),
    ("terraform_version", &Scalar),
    (
        "values",
        &Fields(&[
            ("outputs", &Each(&Fields(&[("sensitive", &Scalar), ("value", &Whole)]))),
            ("root_module", &STATE_MODULE),
        ]),
    ),
    ("checks", &Each(&CHECK)),
]);

static OUTPUT_FLAGS: Allowlist = Each(&Fields(&[("sensitive", &Scalar)]));

static STATE_MODULE: Allowlist =
    Fields(&[("address", &Scalar), ("resources", &Each(&OBJECT)), ("child_modules", &Each(&STATE_MODULE))]);

static PRIOR_MODULE: Allowlist = Fields(&[
    ("address", &Scalar),
    ("resources", &Each(&With(prior_object))),
    ("child_modules", &Each(&PRIOR_MODULE)),
]);

static OBJECT: Allowlist = Fields(&[
    ("address", &Scalar),
    ("mode", &Scalar),
    ("type", &Scalar),
    ("name", &Scalar),
    ("index", &Scalar),
    ("provider_name", &Scalar),
    ("values", &Whole),
    ("sensitive_values", &Whole),
    ("depends_on", &Each(&Scalar)),
    ("deposed_key", &Scalar),
    ("tainted", &Scalar),
]);

fn prior_object(raw: &RawValue) -> Option<TrimmedJson<'_>> {
    let mut object = OBJECT.keep(raw)?;
    object.set("values", TrimmedJson::EMPTY);
    object.remove("sensitive_values");
    Some(object)
}

static RESOURCE_CHANGE: Allowlist = Fields(&[
    ("address", &Scalar),
    ("previous_address", &Scalar),
    ("provider_name", &Scalar),
    ("deposed", &Scalar),
    ("change", &BODY),
    ("action_reason", &Scalar),
    (
        "planscope",
        &Fields(&[
            ("may_replace", &Each(&Fields(&[("path", &Whole), ("doubt", &Scalar)]))),
            ("no_schema", &Scalar),
            ("unknown_instance_count", &Scalar),
        ]),
    ),
]);

static BODY: Allowlist = Fields(&[
    ("actions", &Whole),
    ("before", &Whole),
    ("after", &Whole),
    ("after_unknown", &Whole),
    ("before_sensitive", &Whole),
    ("after_sensitive", &Whole),
    ("replace_paths", &Whole),
    ("importing", &With(importing)),
    ("generated_config", &Scalar),
]);

fn importing(raw: &RawValue) -> Option<TrimmedJson<'_>> {
    let mut importing = Fields(&[("id", &Scalar), ("identity", &Whole)]).keep(raw)?;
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
    ("address", &Scalar),
    ("provider_name", &Scalar),
    ("config_values", &Whole),
    ("config_unknown", &Whole),
    ("config_sensitive", &Whole),
    (
        "lifecycle_action_trigger",
        &Fields(&[
            ("triggering_resource_address", &Scalar),
            ("action_trigger_event", &Scalar),
            ("action_trigger_block_index", &Scalar),
            ("actions_list_index", &Scalar),
            ("on_failure", &Scalar),
        ]),
    ),
]);

static CHECK: Allowlist = Fields(&[
    (
        "address",
        &Fields(&[
            ("kind", &Scalar),
            ("mode", &Scalar),
            ("module", &Scalar),
            ("type", &Scalar),
            ("name", &Scalar),
            ("to_display", &Scalar),
        ]),
    ),
    ("status", &Scalar),
    (
        "instances",
        &Each(&Fields(&[
            ("address", &Fields(&[("module", &Scalar), ("to_display", &Scalar)])),
            ("status", &Scalar),
            ("problems", &Each(&Fields(&[("message", &Scalar)]))),
        ])),
    ),
]);

static PROVIDER: Allowlist = Fields(&[
    ("name", &Scalar),
    ("full_name", &Scalar),
    ("alias", &Scalar),
    ("module_address", &Scalar),
    ("expressions", &Each(&EXPRESSION)),
]);

static DECLARED: Allowlist = Fields(&[
    ("resources", &Each(&BLOCK)),
    ("actions", &Each(&BLOCK)),
    ("module_calls", &Each(&CALL)),
    ("variables", &Each(&Fields(&[("sensitive", &Scalar)]))),
    (
        "outputs",
        &Each(&Fields(&[
            ("sensitive", &Scalar),
            ("expression", &EXPRESSION),
            ("depends_on", &Each(&Scalar)),
        ])),
    ),
]);

static BLOCK: Allowlist = Fields(&[
    ("mode", &Scalar),
    ("type", &Scalar),
    ("name", &Scalar),
    ("provider_config_key", &Scalar),
    ("expressions", &Each(&EXPRESSION)),
    ("count_expression", &EXPRESSION),
    ("for_each_expression", &EXPRESSION),
    ("depends_on", &Each(&Scalar)),
    ("provisioners", &Each(&Fields(&[("type", &Scalar), ("expressions", &Each(&EXPRESSION))]))),
]);

static CALL: Allowlist = Fields(&[
    ("expressions", &Each(&EXPRESSION)),
    ("count_expression", &EXPRESSION),
    ("for_each_expression", &EXPRESSION),
    ("depends_on", &Each(&Scalar)),
    ("module", &DECLARED),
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
