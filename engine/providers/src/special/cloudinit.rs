//! The data source `cloudinit_config`, and `template_cloudinit_config`, which it succeeded.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use planscope_eval::gzip;
use planscope_value::Value;

use super::{Approximation, AttributeValues, Lookup, SpecialCases, StoredResult};
use crate::model::TypeModel;
use crate::values::{get, text, with};
use crate::{DataFiles, InstanceRequest};

pub(super) struct CloudInit;

impl SpecialCases for CloudInit {
    fn read(&self, _: &TypeModel, request: &InstanceRequest<'_>, _: &dyn DataFiles) -> Lookup {
        Ok((!is_on(request.config, "gzip")).then(|| rendered(request.config)))
    }

    /// Compressed, it unpacks to the real text, but its bytes differ from the provider's.
    fn approximate(&self, request: &InstanceRequest<'_>, _: &dyn DataFiles) -> Option<Approximation> {
        Some(Approximation { values: rendered(request.config), written: None })
    }

    /// An argument that was removed is null, which matches anything in the stored result, so the texts are compared.
    fn check_stored(&self, request: &InstanceRequest<'_>, _: &dyn DataFiles, stored: &Value) -> StoredResult {
        let meaning = |object| (document(object), is_on(object, "gzip"), is_on(object, "base64_encode"));
        if meaning(request.config) == meaning(stored) { StoredResult::Holds } else { StoredResult::Outdated }
    }
}

fn is_on(config: &Value, switch: &str) -> bool {
    get(config, switch).as_bool() != Some(false)
}

fn boundary(config: &Value) -> &str {
    text(config, "boundary").unwrap_or("MIMEBOUNDARY")
}

fn content_type(part: &Value) -> &str {
    text(part, "content_type").unwrap_or("text/plain")
}

/// The MIME document with one section for each part.
fn document(config: &Value) -> String {
    let boundary = boundary(config);
    let mut document =
        format!("Content-Type: multipart/mixed; boundary=\"{boundary}\"\nMIME-Version: 1.0\r\n");
    for part in get(config, "part").as_elements().unwrap_or_default() {
        let headers = [
            text(part, "filename")
                .map(|name| format!("Content-Disposition: attachment; filename=\"{name}\"")),
            Some("Content-Transfer-Encoding: 7bit".into()),
            Some(format!("Content-Type: {}", content_type(part))),
            Some("Mime-Version: 1.0".into()),
            text(part, "merge_type").map(|kind| format!("X-Merge-Type: {kind}")),
        ];
        document += &format!("\r\n--{boundary}\r\n");
        headers.into_iter().flatten().for_each(|header| document += &format!("{header}\r\n"));
        document += &format!("\r\n{}", text(part, "content").unwrap_or_default());
    }
    document + &format!("\r\n--{boundary}--\r\n")
}

fn rendered(config: &Value) -> AttributeValues {
    let document = document(config);
    let rendered = match (is_on(config, "gzip"), is_on(config, "base64_encode")) {
        (true, _) => BASE64_STANDARD.encode(gzip(document.as_bytes()).unwrap_or_default()),
        (false, true) => BASE64_STANDARD.encode(document),
        (false, false) => document,
    };
    let mut values: AttributeValues = vec![
        ("id", crc32fast::hash(rendered.as_bytes()).to_string().into()),
        ("rendered", rendered.into()),
        ("gzip", is_on(config, "gzip").into()),
        ("base64_encode", is_on(config, "base64_encode").into()),
    ];
    if config.get("boundary").is_some() {
        let typed = &mut |_, part: &Value| with(part, [("content_type", content_type(part).into())]);
        values.extend([
            ("boundary", boundary(config).into()),
            ("part", get(config, "part").map_children(typed)),
        ]);
    }
    values
}
