use std::collections::BTreeMap;
use std::sync::LazyLock;

use planscope_cloudformation::{Deployment, Inputs, Options, Schemas};
use planscope_plan::{Action, Plan};
use planscope_value::Value;
use planscope_workspace::{File, Files};

static SCHEMAS: LazyLock<Schemas> = LazyLock::new(|| {
    Schemas::from_pack(include_bytes!("../../../providers/packs/cloudformation.pack")).unwrap()
});

/// Each side is a template, then optionally a file `parameters`. An empty `before` is a new stack.
pub(crate) fn plan_with(before: &str, after: &str, options: &Options) -> Plan {
    plan_among(before, after, [None; 2], options)
}

/// The same, with the files beside Before and After.
pub(crate) fn plan_among(
    before: &str,
    after: &str,
    files: [Option<&dyn Files>; 2],
    options: &Options,
) -> Plan {
    static NONE: BTreeMap<String, String> = BTreeMap::new();
    fn deployment<'a>(texts: &'a [File], files: Option<&'a dyn Files>) -> Deployment<'a> {
        static EMPTY: LazyLock<File> = LazyLock::new(|| File::new("template", ""));
        Deployment {
            template: texts.first().unwrap_or(&EMPTY),
            parameter_file: texts.get(1),
            parameters: &NONE,
            files,
        }
    }
    let [before, after] = [before, after].map(|side| {
        let texts = planscope_fixture::files(side).into_iter().zip(["template", "parameters"]);
        texts.map(|((_, text), path)| File::new(path, text)).collect::<Vec<_>>()
    });
    let before = (!before.is_empty()).then(|| deployment(&before, files[0]));
    let after = deployment(&after, files[1]);
    planscope_cloudformation::plan(&Inputs { after, before, schemas: &SCHEMAS, options })
}

pub(crate) fn plan(before: &str, after: &str) -> Plan {
    plan_with(before, after, &Options::default())
}

/// Each diagnostic's summary, with the text that it points at.
pub(crate) fn problems(plan: &Plan) -> Vec<String> {
    let lines = plan.diagnostics.iter().map(|problem| {
        let place = problem.span.map_or("", |span| plan.sources.text(span));
        format!("{}{} @ {place}", if problem.is_error() { "" } else { "warning: " }, problem.summary)
    });
    lines.collect()
}

/// The [`problems`] of a new stack.
pub(crate) fn faults(template: &str) -> Vec<String> {
    problems(&plan("", template))
}

/// A line for each change, and an indented one for each of its details.
#[track_caller]
pub(crate) fn summary(plan: &Plan) -> Vec<String> {
    assert!(!plan.has_errors(), "{:?}", problems(plan));
    let mut lines = Vec::new();
    for change in plan.changes.iter().filter(|change| change.action != Action::NoOp) {
        let entry = &plan.stack().unwrap().entries[&change.address];
        let replacement = (!entry.details.is_empty()).then(|| entry.replacement());
        let words: Vec<&str> = [replacement, entry.policy_action()].into_iter().flatten().collect();
        let heading = format!("{} {:?} {}", change.address, change.action, words.join(" "));
        lines.push(heading.trim_end().to_owned());
        for it in &entry.details {
            lines.push(format!("  {} {:?} {:?} {:?}", it.target(), it.recreation, it.evaluation, it.source));
        }
    }
    lines
}

#[track_caller]
pub(crate) fn changes(before: &str, after: &str) -> Vec<String> {
    summary(&plan(before, after))
}

/// The address and the kind of each blind spot.
#[track_caller]
pub(crate) fn blind_spots(plan: &Plan) -> Vec<String> {
    assert!(!plan.has_errors(), "{:?}", problems(plan));
    plan.blind_spots.iter().map(|spot| format!("{} {}", spot.address, spot.kind.name())).collect()
}

/// The new properties of the resource `name`.
#[track_caller]
pub(crate) fn after(plan: &Plan, name: &str) -> Value {
    assert!(!plan.has_errors(), "{:?}", problems(plan));
    plan.changes.iter().find(|change| change.address.text() == name).unwrap().after.clone()
}

/// A template with `sections`, a topic `T`, and a resource `R` whose property `V` is `expression`.
pub(crate) fn holding(sections: &str, expression: &str) -> String {
    format!(
        "{sections}\nResources:\n  T: {{Type: AWS::SNS::Topic}}\n  R:\n    Type: Custom::R\n    Properties:\n      V: {expression}\n"
    )
}

/// What `expression` comes to in a new stack, as JSON.
#[track_caller]
pub(crate) fn evaluate(sections: &str, expression: &str) -> String {
    let properties = after(&plan("", &holding(sections, expression)), "R");
    match properties.get("V") {
        Some(value) => value
            .first_origin()
            .map_or_else(|| value.to_json().to_string(), |origin| format!("after {origin}")),
        None => "absent".into(),
    }
}
