use ecow::eco_format;
use planscope_value::Value;

use crate::functions::arguments::{Args, Outcome, bad_argument};
use crate::functions::cost::Cost;
use crate::functions::signature::Shape::{Any, Str};
use crate::functions::signature::{Function, Param, function};
use crate::functions::yaml_decode::{Reader, document};

const MANIFEST: &[Param] = &[Str.named("manifest")];

pub(crate) const FUNCTIONS: &[Function] = &[
    function("provider::kubernetes::manifest_decode", MANIFEST, Any, |args| match &manifests(args)?[..] {
        [only] => Ok(only.clone()),
        _ => Err(bad_argument(0, "it must hold one manifest. For several, use manifest_decode_multi")),
    })
    .costing(Cost::Parses),
    function("provider::kubernetes::manifest_decode_multi", MANIFEST, Any, |args| {
        Ok(Value::tuple(manifests(args)?))
    })
    .costing(Cost::Parses),
];

/// The documents of a YAML stream, without the empty ones.
fn manifests(args: &Args) -> Outcome<Vec<Value>> {
    let lines: Vec<_> = args.str(0).split_inclusive('\n').collect();
    let has_content =
        |line: &&str| !line.trim_start_matches("---").trim().chars().next().is_none_or(|it| it == '#');
    let documents =
        lines.chunk_by(|_, next| !next.starts_with("---")).filter(|it| it.iter().any(has_content));
    let manifest = |lines: &[&str]| {
        let manifest = document(&lines.concat(), Reader::Kubernetes, args)?;
        match ["apiVersion", "kind", "metadata"].into_iter().find(|key| manifest.get(key).is_none()) {
            Some(key) => Err(bad_argument(0, eco_format!("a manifest in it has no {key}"))),
            None => Ok(manifest),
        }
    };
    documents.map(manifest).collect()
}
