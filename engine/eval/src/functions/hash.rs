//! Digests, UUIDs and `bcrypt`.

use ecow::eco_format;
use md5::Md5;
use planscope_value::Value;
use sha1::Sha1;
use sha2::{Digest, Sha256, Sha512};
use uuid::{Builder, Uuid};

use super::arguments::{Args, Outcome, bad_argument};
use super::encoding::base64;
use super::file::with_file;
use super::signature::Shape::{Num, Str};
use super::signature::{Function, Param, function};

const STRING: &[Param] = &[Str.named("string")];

const fn of_file(name: &'static str, body: fn(&Args) -> Outcome) -> Function {
    function(name, const { &[Str.named("path")] }, Str, body).reading_scope()
}

pub(super) const FUNCTIONS: &[Function] = &[
    function("base64sha256", STRING, Str, |args| Ok(in_base64::<Sha256>(args.str(0).as_bytes()))),
    function("base64sha512", STRING, Str, |args| Ok(in_base64::<Sha512>(args.str(0).as_bytes()))),
    function("bcrypt", STRING, Str, bcrypt).variadic(Num.named("cost")).reading_scope(),
    of_file("filebase64sha256", |args| with_file(args, |bytes| Ok(in_base64::<Sha256>(bytes)))),
    of_file("filebase64sha512", |args| with_file(args, |bytes| Ok(in_base64::<Sha512>(bytes)))),
    of_file("filemd5", |args| with_file(args, |bytes| Ok(in_hex::<Md5>(bytes)))),
    of_file("filesha1", |args| with_file(args, |bytes| Ok(in_hex::<Sha1>(bytes)))),
    of_file("filesha256", |args| with_file(args, |bytes| Ok(in_hex::<Sha256>(bytes)))),
    of_file("filesha512", |args| with_file(args, |bytes| Ok(in_hex::<Sha512>(bytes)))),
    function("md5", STRING, Str, |args| Ok(in_hex::<Md5>(args.str(0).as_bytes()))),
    function("sha1", STRING, Str, |args| Ok(in_hex::<Sha1>(args.str(0).as_bytes()))),
    function("sha256", STRING, Str, |args| Ok(in_hex::<Sha256>(args.str(0).as_bytes()))),
    function("sha512", STRING, Str, |args| Ok(in_hex::<Sha512>(args.str(0).as_bytes()))),
    function("uuid", &[], Str, |args| Ok(args.at_apply("6f1c2a9e-3b7d-4c58-9e04-d2a8b5f7c361")))
        .reading_scope(),
    function("uuidv5", &[Str.named("namespace"), Str.named("name")], Str, uuidv5),
];

fn in_hex<D: Digest>(bytes: &[u8]) -> Value {
    D::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect::<String>().into()
}

fn in_base64<D: Digest>(bytes: &[u8]) -> Value {
    base64(&D::digest(bytes))
}

/// The real hash has a random salt, so a simulated apply needs only something of the same form.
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
