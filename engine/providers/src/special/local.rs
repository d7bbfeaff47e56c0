use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use md5::Md5;
use planscope_syntax::{Diagnostic, join_path};
use planscope_value::{Marks, Value, hex};
use sha1::Sha1;
use sha2::{Digest, Sha256, Sha512};

use super::{Approximation, AttributeValues, Lookup, SpecialCases, cannot_import, require_one_of};
use crate::model::TypeModel;
use crate::planning::Planning;
use crate::stand_in::StandIns;
use crate::values::{get, text, with};
use crate::{DataFiles, InstanceRequest};

pub(super) struct Local;

impl SpecialCases for Local {
    fn validate(&self, planning: &Planning<'_>) -> Option<Diagnostic> {
        let sources = ["content", "sensitive_content", "content_base64", "source"];
        require_one_of(planning.request.config, &sources, false)
    }

    fn apply(&self, stand_ins: &StandIns<'_>, planned: &Value) -> Value {
        let plain = ["content", "sensitive_content"].into_iter().find_map(|name| get(planned, name).as_str());
        let encoded = || BASE64_STANDARD.decode(text(planned, "content_base64")?).ok();
        match plain.map(Vec::from).or_else(encoded) {
            Some(content) if !planned.is_provisional() => with(planned, digests(&content)),
            content => stand_ins
                .fill_unknowns(planned, digests(&content.unwrap_or_else(|| stand_ins.address.into()))),
        }
    }

    /// Reads a file of the workspace. A command is never run and a file outside the workspace is never read, so
    /// those results are left to be assumed.
    fn read(&self, _: &TypeModel, request: &InstanceRequest<'_>, files: &dyn DataFiles) -> Lookup {
        let filename = get(request.config, "filename");
        let Some(path) = filename.as_str().map(|name| join_path("", name)) else { return Ok(None) };
        let Some(bytes) = files.read(&path) else {
            if filename.marks().is_guess() || path.starts_with(['/', '~']) || path.starts_with("../") {
                return Ok(None);
            }
            let name = if filename.marks().is_secret() { "that file" } else { &path };
            return Err(Diagnostic::error("File not found", format!("The workspace does not have {name}."))
                .with_hint("Add the file, or depend on the resource that writes it."));
        };
        Ok(Some(contents(&bytes)))
    }

    /// An edited file whose bytes are not here needs other stand-ins than Before's, which follow from its name alone.
    fn approximate(&self, request: &InstanceRequest<'_>, files: &dyn DataFiles) -> Option<Approximation> {
        let path = Some(join_path("", text(request.config, "filename")?)).filter(|it| files.is_edited(it))?;
        let made_up = |(name, value): (_, Value)| (name, value.with_marks(&Marks::stand_in(&path)));
        Some(Approximation { values: contents(b"edited").into_iter().map(made_up).collect(), written: None })
    }

    fn file_argument(&self) -> Option<&'static str> {
        Some("filename")
    }

    fn import(&self, model: &TypeModel, _: &str) -> Lookup {
        Err(cannot_import(model))
    }
}

fn contents(bytes: &[u8]) -> AttributeValues {
    let content = [
        ("content", String::from_utf8_lossy(bytes).as_ref().into()),
        ("content_base64", BASE64_STANDARD.encode(bytes).into()),
    ];
    digests(bytes).into_iter().chain(content).collect()
}

pub(super) fn digests(content: &[u8]) -> AttributeValues {
    let (sha1, sha256, sha512) = (Sha1::digest(content), Sha256::digest(content), Sha512::digest(content));
    vec![
        ("id", hex(&sha1).into()),
        ("content_md5", hex(&Md5::digest(content)).into()),
        ("content_sha1", hex(&sha1).into()),
        ("content_sha256", hex(&sha256).into()),
        ("content_sha512", hex(&sha512).into()),
        ("content_base64sha256", BASE64_STANDARD.encode(sha256).into()),
        ("content_base64sha512", BASE64_STANDARD.encode(sha512).into()),
    ]
}
