use planscope_syntax::json::Kind;
use planscope_syntax::{FileId, yaml};
use planscope_value::Value;

use super::SpecialCases;
use crate::pack::Verdict;
use crate::planning::{FieldChange, Planning};
use crate::values::{get, text, with};

/// Each attribute that tells which object a manifest describes, with its keys in the manifest.
const IDENTITY: [(&str, &[&str]); 4] = [
    ("api_version", &["apiVersion"]),
    ("kind", &["kind"]),
    ("name", &["metadata", "name"]),
    ("namespace", &["metadata", "namespace"]),
];

pub(super) struct Kubectl;

impl SpecialCases for Kubectl {
    fn adjust(&self, planning: &Planning<'_>, planned: Value) -> Value {
        let body = get(&planned, "yaml_body");
        let Some(root) = body.as_str().and_then(|it| yaml::parse(it, FileId::NONE, &|tag| tag.into()).ok())
        else {
            return planned;
        };
        let unchanged = |name| planning.prior.is_some_and(|prior| get(prior, name) == get(&planned, name));
        if unchanged("yaml_body") || body.is_provisional() {
            return planned;
        }
        let part = |(name, keys): (&'static str, &[&str])| {
            let written =
                keys.iter().try_fold(&root, |node, key| node.get(key)).and_then(|node| match &node.kind {
                    Kind::String(text) => Some(text.value.as_str()),
                    _ => None,
                });
            let forced = text(&planned, "override_namespace").filter(|_| name == "namespace");
            (
                name,
                Value::from(forced.or(written).unwrap_or_default())
                    .with_marks(&body.marks().without_secrecy()),
            )
        };
        with(&planned, IDENTITY.map(part))
    }

    fn verdict(&self, _: &Planning<'_>, change: &FieldChange<'_>, planned: &Value) -> Option<Verdict> {
        match change.dotted.as_str() {
            "yaml_body" if get(planned, "force_new").as_bool() == Some(true) => Some(Verdict::Replace),
            "yaml_body" if change.after.is_provisional() || change.before.is_provisional() => {
                Some(Verdict::Conditional)
            }
            // The provider learns of the other namespace only when it reads the object.
            "override_namespace" => Some(Verdict::Conditional),
            name => IDENTITY.iter().any(|(own, _)| *own == name).then_some(Verdict::Replace),
        }
    }
}
