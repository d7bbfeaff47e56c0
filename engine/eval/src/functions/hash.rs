//! Digests, UUIDs and `bcrypt`.

use ecow::{EcoString, eco_format};
use md5::Md5;
use planscope_syntax::{Span, WithheldFiles};
use planscope_value::{Value, hex};
use sha1::Sha1;
use sha2::{Digest, Sha256, Sha512};
use uuid::{Builder, Uuid};

use super::arguments::{Args, Outcome, bad_argument};
use super::encoding::base64;
use super::file::{self, with_file};
use super::signature::Shape::{Num, Str};
use super::signature::{Function, Param, function};
use crate::{OverBudget, Scope};

const STRING: &[Param] = &[Str.named("string")];

const fn of_file(name: &'static str, body: fn(&Args) -> Outcome) -> Function {
    function(name, const { &[Str.named("path")] }, Str, body).reading_scope()
}

pub(super) const FUNCTIONS: &[Function] = &[
    function("base64sha256", STRING, Str, |args| Ok(in_base64::<Sha256>(args.str(0).as_bytes()))),
    function("base64sha512", STRING, Str, |args| Ok(in_base64::<Sha512>(args.str(0).as_bytes()))),
    function("bcrypt", STRING, Str, bcrypt).variadic(Num.named("cost")).reading_scope(),
    of_file("filebase64sha256", |args| hash_file(args, in_base64::<Sha256>)),
    of_file("filebase64sha512", |args| hash_file(args, in_base64::<Sha512>)),
    of_file("filemd5", |args| hash_file(args, in_hex::<Md5>)),
    of_file("filesha1", |args| hash_file(args, in_hex::<Sha1>)),
    of_file("filesha256", |args| hash_file(args, in_hex::<Sha256>)),
    of_file("filesha512", |args| hash_file(args, in_hex::<Sha512>)),
    function("md5", STRING, Str, |args| Ok(in_hex::<Md5>(args.str(0).as_bytes()))),
    function("sha1", STRING, Str, |args| Ok(in_hex::<Sha1>(args.str(0).as_bytes()))),
    function("sha256", STRING, Str, |args| Ok(in_hex::<Sha256>(args.str(0).as_bytes()))),
    function("sha512", STRING, Str, |args| Ok(in_hex::<Sha512>(args.str(0).as_bytes()))),
    function("uuid", &[], Str, |args| Ok(args.at_apply("6f1c2a9e-3b7d-4c58-9e04-d2a8b5f7c361")))
        .reading_scope(),
    function("uuidv5", &[Str.named("namespace"), Str.named("name")], Str, uuidv5),
];

type Hash = fn(&[u8]) -> Value;

/// Each hash function for strings, with the names of its combinations with `file` and `filebase64`. Links store
/// these names, so they must not change.
const AROUND_FILES: [(&str, [&str; 2], Hash); 6] = [
    ("base64sha256", ["base64sha256(file)", "base64sha256(filebase64)"], in_base64::<Sha256>),
    ("base64sha512", ["base64sha512(file)", "base64sha512(filebase64)"], in_base64::<Sha512>),
    ("md5", ["md5(file)", "md5(filebase64)"], in_hex::<Md5>),
    ("sha1", ["sha1(file)", "sha1(filebase64)"], in_hex::<Sha1>),
    ("sha256", ["sha256(file)", "sha256(filebase64)"], in_hex::<Sha256>),
    ("sha512", ["sha512(file)", "sha512(filebase64)"], in_hex::<Sha512>),
];

/// A hash function applied directly to `file` or `filebase64`. The plan then depends only on the file's digest, not
/// on its content.
pub(crate) struct FileHash {
    name: &'static str,
    read: fn(&[u8]) -> Outcome,
    hash: Hash,
}

impl FileHash {
    pub(crate) fn of(outer: &str, inner: &str) -> Option<Self> {
        let &(_, [of_text, of_base64], hash) = AROUND_FILES.iter().find(|entry| entry.0 == outer)?;
        match inner {
            "file" => Some(Self { name: of_text, read: file::as_text, hash }),
            "filebase64" => Some(Self { name: of_base64, read: file::as_base64, hash }),
            _ => None,
        }
    }

    /// The digest of the file, or `None` if it cannot be computed. The caller then calls the two functions
    /// separately, which report the error or make up a result.
    pub(crate) fn call(
        &self,
        path: &Value,
        scope: &dyn Scope,
        span: Span,
    ) -> Result<Option<Value>, OverBudget> {
        let Some(text) = path.as_str() else { return Ok(None) };
        let hash = |bytes: &[u8]| Some((self.hash)((self.read)(bytes).ok()?.as_str()?.as_bytes()));
        Ok(file::digest(self.name, text, hash, scope, span)?.map(|digest| digest.with_marks(path.marks())))
    }
}

fn hash_file(args: &Args, hash: Hash) -> Outcome {
    let digest = file::digest(args.name, args.str(0), |bytes| Some(hash(bytes)), args.scope, args.span)?;
    // Without a digest the file is absent, and `with_file` handles that.
    digest.map_or_else(|| with_file(args, |bytes| Ok(hash(bytes))), Ok)
}

fn in_hex<D: Digest>(bytes: &[u8]) -> Value {
    hex(&D::digest(bytes)).into()
}

fn in_base64<D: Digest>(bytes: &[u8]) -> Value {
    base64(&D::digest(bytes))
}

/// The real hash has a random salt, so a simulated apply needs only a string of the same form.
fn bcrypt(args: &Args) -> Outcome {
    let cost = args.get(1).and_then(Value::as_i64).unwrap_or(10);
    let digest = in_hex::<Sha256>(args.str(0).as_bytes());
    Ok(args.at_apply(&format!("$2a${cost:02}${:.53}", digest.as_str().unwrap_or_default())))
}

fn uuidv5(args: &Args) -> Outcome {
    let namespace = match args.str(0) {
        "dns" => Uuid::NAMESPACE_DNS,
        "url" => Uuid::NAMESPACE_URL,
        "oid" => Uuid::NAMESPACE_OID,
        "x500" => Uuid::NAMESPACE_X500,
        other => {
            Uuid::try_parse(other).map_err(|_| bad_argument(0, "it must be dns, url, oid, x500 or a UUID"))?
        }
    };
    let digest = Sha1::new().chain_update(namespace).chain_update(args.str(1)).finalize();
    Ok(eco_format!("{}", Builder::from_sha1_bytes(std::array::from_fn(|index| digest[index])).into_uuid())
        .into())
}

/// What `filesha256` gives for the file at `path`. `None` if there is no such file, or no budget left to read it.
pub fn file_sha256(path: &str, scope: &dyn Scope, span: Span) -> Option<EcoString> {
    let digest =
        super::file::digest(WithheldFiles::SHA256, path, |bytes| Some(in_hex::<Sha256>(bytes)), scope, span);
    digest.ok()??.as_string().cloned()
}
