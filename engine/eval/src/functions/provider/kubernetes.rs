use ecow::eco_format;
use planscope_value::Value;

use crate::functions::arguments::{Args, Outcome, bad_argument};
use crate::functions::cost::Cost;
use crate::functions::signature::Shape::{Any, Str};
use crate::functions::signature::{Function, Param, function};
use crate::functions::yaml_decode::{Reader, document, yaml_documents};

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

fn manifests(args: &Args) -> Outcome<Vec<Value>> {
    let manifest = |text: String| {
        let manifest = document(&text, Reader::Kubernetes, args)?;
        match ["apiVersion", "kind", "metadata"].into_iter().find(|key| manifest.get(key).is_none()) {
            Some(key) => Err(bad_argument(0, eco_format!("a manifest in it has no {key}"))),
            None => Ok(manifest),
        }
    };
    yaml_documents(args.str(0)).into_iter().map(manifest).collect()
}
