use planscope_syntax::json::{Kind, Node};
use planscope_syntax::{FileId, yaml};
use planscope_value::{Marks, Type, Value, hex};
use sha2::{Digest, Sha256};

use super::{Approximation, SpecialCases};
use crate::pack::Verdict;
use crate::planning::{FieldChange, Planning};
use crate::values::{get, text, with};
use crate::{DataFiles, InstanceRequest};

/// Each attribute that tells which object a manifest describes, with its keys in the manifest.
const IDENTITY: [(&str, &[&str]); 4] = [
    ("api_version", &["apiVersion"]),
    ("kind", &["kind"]),
    ("name", &["metadata", "name"]),
    ("namespace", &["metadata", "namespace"]),
];

pub(super) struct Manifest;

impl SpecialCases for Manifest {
    fn adjust(&self, planning: &Planning<'_>, planned: Value) -> Value {
        let body = get(&planned, "yaml_body");
        let is_unchanged = planning.prior.is_some_and(|prior| get(prior, "yaml_body") == body);
        let Some(root) = body.as_str().filter(|_| !is_unchanged).and_then(parsed) else { return planned };
        let part = |(name, keys): (&'static str, &[&str])| {
            let forced = text(&planned, "override_namespace").filter(|_| name == "namespace");
            let value = Value::from(forced.unwrap_or(text_at(&root, keys)));
            // The provider prints a name even if it came from a secret. Only the body as a whole is marked.
            let may_be_secret = body.marks().is_secret() && keys.len() > 1;
            let secrecy = if may_be_secret { Marks::CONCEALED } else { Marks::NONE };
            match planning.prior.map(|prior| get(prior, name)).filter(|old| **old == value) {
                Some(old) => (name, old.clone().with_marks(&secrecy)),
                None => (name, value.with_marks(&body.marks().without_secrecy().union(&secrecy))),
            }
        };
        with(&planned, IDENTITY.map(part))
    }

    fn verdict(&self, _: &Planning<'_>, change: &FieldChange<'_>, planned: &Value) -> Option<Verdict> {
        let hides_identity = |body: &Value| body.is_provisional() && body.as_str().and_then(parsed).is_none();
        match change.dotted.as_str() {
            "yaml_body" if get(planned, "force_new").as_bool() == Some(true) => Some(Verdict::Replace),
            "yaml_body" if hides_identity(&change.after) || hides_identity(&change.before) => {
                Some(Verdict::Conditional)
            }
            // The provider learns of the other namespace only when it reads the object.
            "override_namespace" => Some(Verdict::Conditional),
            name => IDENTITY.iter().any(|(own, _)| *own == name).then_some(Verdict::Replace),
        }
    }
}

/// The data source `kubectl_file_documents`, which splits a YAML stream.
pub(super) struct FileDocuments;

impl SpecialCases for FileDocuments {
    /// The real `manifests` have the same keys, but the provider prints each document anew.
    fn approximate(&self, request: &InstanceRequest<'_>, _: &dyn DataFiles) -> Option<Approximation> {
        let content = text(request.config, "content")?;
        let documents = planscope_eval::yaml_documents(content);
        let manifest = |text: &String| Some((self_link(&parsed(text)?), Value::from(text.as_str())));
        let without_marker = |text: &String| {
            let rest = text.strip_prefix("---").map(|rest| rest.split_once('\n').unwrap_or_default().1);
            Value::from(rest.unwrap_or(text).trim())
        };
        let values = vec![
            ("id", hex(&Sha256::digest(content)).into()),
            ("documents", Value::list(Type::String, documents.iter().map(without_marker))),
            (
                "manifests",
                Value::map(Type::String, documents.iter().map(manifest).collect::<Option<Vec<_>>>()?),
            ),
        ];
        Some(Approximation { values, written: None })
    }
}

/// The document, if it is a manifest.
fn parsed(text: &str) -> Option<Node> {
    yaml::parse(text, FileId::NONE, &|tag| tag.into()).ok().filter(|root| root.get("kind").is_some())
}

fn text_at<'a>(root: &'a Node, keys: &[&str]) -> &'a str {
    match keys.iter().try_fold(root, |node, key| node.get(key)).map(|node| &node.kind) {
        Some(Kind::String(text)) => &text.value,
        _ => "",
    }
}

/// The provider's key for a manifest. Its plural is not always the API's: it writes `networkpolicys`.
fn self_link(root: &Node) -> String {
    let [version, kind, name, namespace] = IDENTITY.map(|(_, keys)| text_at(root, keys));
    let api = if version == "v1" { "api" } else { "apis" };
    let scope = if namespace.is_empty() { String::new() } else { format!("/namespaces/{namespace}") };
    let plural = if kind.ends_with('s') { "es" } else { "s" };
    format!("/{api}/{version}{scope}/{}{plural}/{name}", kind.to_lowercase())
}
