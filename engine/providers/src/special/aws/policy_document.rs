//! The data source `aws_iam_policy_document`. Its output matches the provider's byte for byte.

use std::collections::BTreeMap;

use itertools::Itertools;
use planscope_syntax::Diagnostic;
use planscope_value::{Value, escape_as_go};
use serde::Serialize;
use serde_json::Value as Json;

use crate::special::Lookup;
use crate::special::sdk_set::in_sdk_order;
use crate::values::{get, text};

/// The order of the fields here and in [`Statement`] is the order in which they are written out.
#[derive(Default, Serialize)]
#[serde(rename_all = "PascalCase")]
struct Policy {
    #[serde(skip_serializing_if = "String::is_empty")]
    version: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    id: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    statement: Vec<Statement>,
}

const KEYS: [&str; 9] = [
    "Sid",
    "Effect",
    "Action",
    "NotAction",
    "Resource",
    "NotResource",
    "Principal",
    "NotPrincipal",
    "Condition",
];

/// A value for each of [`KEYS`]; null if it is left out.
struct Statement([Json; 9]);

impl Serialize for Statement {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(KEYS.iter().zip(&self.0).filter(|(_, value)| !value.is_null() && *value != ""))
    }
}

impl Statement {
    fn sid(&self) -> Option<&str> {
        self.0[0].as_str().filter(|sid| !sid.is_empty())
    }
}

/// Computes the data source's attributes. `None` if a document to merge is a stand-in that is not JSON.
pub(super) fn read(config: &Value) -> Lookup {
    let (Some(sources), Some(overrides)) =
        (documents(config, "source_policy_documents")?, documents(config, "override_policy_documents")?)
    else {
        return Ok(None);
    };
    let version = text(config, "version").unwrap_or("2012-10-17");
    let own = Policy {
        version: version.into(),
        id: text(config, "policy_id").unwrap_or_default().into(),
        statement: elements(config, "statement").iter().map(statement).collect(),
    };
    ensure_distinct(sources.iter().flat_map(|source| &source.statement), "The source documents")?;
    ensure_distinct(own.statement.iter(), "The statement blocks")?;
    let merged = sources.into_iter().chain([own]).chain(overrides).fold(Policy::default(), merge);
    let json = escape_as_go(serde_json::to_string_pretty(&merged).unwrap_or_default());
    Ok(Some(vec![
        ("id", crc32fast::hash(json.as_bytes()).to_string().into()),
        ("json", json.into()),
        ("minified_json", escape_as_go(serde_json::to_string(&merged).unwrap_or_default()).into()),
        ("version", version.into()),
    ]))
}

/// Merges two documents. A later statement replaces an earlier one with the same `Sid`.
fn merge(mut merged: Policy, later: Policy) -> Policy {
    merged.version = merged.version.max(later.version);
    if !later.id.is_empty() {
        merged.id = later.id;
    }
    for statement in later.statement {
        match merged.statement.iter_mut().find(|it| it.sid().is_some() && it.sid() == statement.sid()) {
            Some(earlier) => *earlier = statement,
            None => merged.statement.push(statement),
        }
    }
    merged
}

fn ensure_distinct<'a>(all: impl Iterator<Item = &'a Statement>, place: &str) -> Result<(), Diagnostic> {
    if all.filter_map(Statement::sid).all_unique() {
        return Ok(());
    }
    Err(Diagnostic::error("Duplicate Sid", format!("{place} of this policy use one Sid twice."))
        .with_hint("Give each statement its own sid, or use override_policy_documents."))
}

fn documents(config: &Value, name: &str) -> Result<Option<Vec<Policy>>, Diagnostic> {
    let mut documents = Vec::new();
    for given in elements(config, name) {
        let Some(source) = given.as_str().filter(|source| !source.is_empty()) else { continue };
        match serde_json::from_str::<Json>(source) {
            Ok(json) => documents.push(parse(&json)),
            Err(_) if given.is_provisional() => return Ok(None),
            Err(error) => {
                let detail = format!("An entry of {name} is not JSON, from line {} on.", error.line());
                return Err(Diagnostic::error("Invalid policy document", detail));
            }
        }
    }
    Ok(Some(documents))
}

fn parse(json: &Json) -> Policy {
    let statement = |json: &Json| {
        Statement(KEYS.map(|key| match (key, &json[key]) {
            ("Principal" | "NotPrincipal", Json::Object(kinds)) => {
                principals(kinds.iter().map(|(kind, names)| (kind.clone(), names.clone())).collect())
            }
            ("Condition", Json::Object(tests)) => conditions(tests.iter().flat_map(|(test, variables)| {
                let variables = variables.as_object().into_iter().flatten();
                variables.map(|(variable, values)| {
                    (test.clone(), variable.clone(), listed(values).iter().map(quoted).collect())
                })
            })),
            (_, value) => value.clone(),
        }))
    };
    let field = |key: &str| json[key].as_str().unwrap_or_default().to_owned();
    Policy {
        version: field("Version"),
        id: field("Id"),
        statement: listed(&json["Statement"]).iter().map(statement).collect(),
    }
}

fn statement(block: &Value) -> Statement {
    let names = |block: &Value, name| {
        let mut names = strings(block, name);
        names.sort_by(|a, b| b.as_str().cmp(&a.as_str()));
        one_or_many(names)
    };
    let principals = |name| {
        let kind = |block: &Value| text(block, "type").unwrap_or_default().to_owned();
        let blocks = in_sdk_order(get(block, name)).into_iter();
        principals(blocks.map(|block| (kind(block), names(block, "identifiers"))).collect())
    };
    let condition = |block: &Value| {
        let [test, variable] =
            ["test", "variable"].map(|name| text(block, name).unwrap_or_default().to_owned());
        (test, variable, strings(block, "values"))
    };
    Statement([
        text(block, "sid").into(),
        text(block, "effect").unwrap_or("Allow").into(),
        names(block, "actions"),
        names(block, "not_actions"),
        names(block, "resources"),
        names(block, "not_resources"),
        principals("principals"),
        principals("not_principals"),
        conditions(in_sdk_order(get(block, "condition")).into_iter().map(condition)),
    ])
}

fn principals(entries: Vec<(String, Json)>) -> Json {
    if matches!(&entries[..], [(kind, names)] if kind == "*" && listed(names) == ["*"]) {
        return "*".into();
    }
    let mut kinds = BTreeMap::<String, Json>::new();
    for (kind, mut names) in entries {
        if let Json::Array(names) = &mut names {
            names.sort_by(|a, b| b.as_str().cmp(&a.as_str()));
        }
        let joined = kinds.get(&kind).map(|earlier| [listed(earlier), listed(&names)].concat().into());
        kinds.insert(kind, joined.unwrap_or(if names.is_null() { Json::Array(Vec::new()) } else { names }));
    }
    if kinds.is_empty() { Json::Null } else { kinds.into_iter().collect() }
}

fn conditions(entries: impl Iterator<Item = (String, String, Vec<Json>)>) -> Json {
    let mut tests = BTreeMap::<String, BTreeMap<String, Vec<Json>>>::new();
    for (test, variable, values) in entries {
        tests.entry(test).or_default().entry(variable).or_default().extend(values);
    }
    let variables = |variables: BTreeMap<_, Vec<_>>| {
        let values = |values: Vec<Json>| if values.is_empty() { values.into() } else { one_or_many(values) };
        variables.into_iter().map(|(variable, own)| (variable, values(own))).collect::<Json>()
    };
    if tests.is_empty() {
        Json::Null
    } else {
        tests.into_iter().map(|(test, own)| (test, variables(own))).collect()
    }
}

fn elements<'a>(block: &'a Value, name: &str) -> &'a [Value] {
    get(block, name).as_elements().unwrap_or_default()
}

/// The strings of a list argument. A configuration writes `&{` for IAM's own `${`.
fn strings(block: &Value, name: &str) -> Vec<Json> {
    let texts = elements(block, name).iter().filter_map(Value::as_str);
    texts.map(|text| text.replace("&{", "${").into()).collect()
}

fn one_or_many(mut values: Vec<Json>) -> Json {
    if values.len() > 1 { values.into() } else { values.pop().unwrap_or_default() }
}

fn listed(json: &Json) -> &[Json] {
    match json {
        Json::Array(items) => items,
        Json::Null => &[],
        _ => std::slice::from_ref(json),
    }
}

fn quoted(json: &Json) -> Json {
    if json.is_string() { json.clone() } else { json.to_string().into() }
}
