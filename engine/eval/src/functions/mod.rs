//! The built-in functions. Each family has a table of signatures and bodies.

mod arguments;
mod assume;
mod charset;
mod conversion;
mod cost;
mod csv;
mod encoding;
mod file;
mod format;
mod glob;
mod hash;
mod json;
mod mapping;
mod network;
mod numeric;
mod provider;
mod regex;
mod regex_syntax;
mod rsa;
mod sequence;
mod set;
mod signature;
mod string;
mod template;
mod tfvars;
mod time;
mod yaml_decode;
mod yaml_encode;

use std::sync::LazyLock;

use ecow::eco_format;
use planscope_syntax::Diagnostic;
use rustc_hash::FxHashMap;

pub(crate) use arguments::{Caller, FunctionError};
pub(crate) use cost::reading_steps;
pub use encoding::gzip;
pub use file::{WORKING_DIRECTORY, list_files, path_from_root};
pub use glob::Glob;
pub(crate) use hash::FileHash;
pub use hash::file_sha256;
pub(crate) use signature::Function;
pub use time::duration;
pub use yaml_decode::yaml_documents;

use crate::Flavor;

const FAMILIES: &[&[Function]] = &[
    assume::FUNCTIONS,
    conversion::FUNCTIONS,
    csv::FUNCTIONS,
    encoding::FUNCTIONS,
    file::FUNCTIONS,
    format::FUNCTIONS,
    hash::FUNCTIONS,
    json::FUNCTIONS,
    mapping::FUNCTIONS,
    network::FUNCTIONS,
    numeric::FUNCTIONS,
    provider::aws::FUNCTIONS,
    provider::azure::FUNCTIONS,
    provider::google::FUNCTIONS,
    provider::kubernetes::FUNCTIONS,
    provider::local::FUNCTIONS,
    provider::time::FUNCTIONS,
    regex::FUNCTIONS,
    rsa::FUNCTIONS,
    sequence::FUNCTIONS,
    set::FUNCTIONS,
    string::FUNCTIONS,
    template::FUNCTIONS,
    tfvars::FUNCTIONS,
    time::FUNCTIONS,
    yaml_decode::FUNCTIONS,
    yaml_encode::FUNCTIONS,
];

fn all() -> impl Iterator<Item = &'static Function> {
    FAMILIES.iter().copied().flatten()
}

pub(crate) fn find(name: &str, flavor: Flavor) -> Option<&'static Function> {
    static BY_NAME: LazyLock<FxHashMap<&str, Vec<&Function>>> = LazyLock::new(|| {
        let mut by_name: FxHashMap<&str, Vec<&Function>> = FxHashMap::default();
        all().for_each(|function| by_name.entry(function.name).or_default().push(function));
        by_name
    });
    BY_NAME.get(name)?.iter().copied().find(|function| function.exists_in(flavor))
}

/// The provider's local name and the function's name, if `name` is `provider::NAME::FUNCTION` for a provider other
/// than the built-in one. An alias may stand between the two.
pub(crate) fn of_provider(name: &str) -> Option<(&str, &str)> {
    match name.strip_prefix("provider::")?.split("::").collect::<Vec<_>>()[..] {
        [provider, function] | [provider, _, function] if provider != "terraform" => {
            Some((provider, function))
        }
        _ => None,
    }
}

pub(crate) fn unknown(name: &str, flavor: Flavor) -> Diagnostic {
    let error =
        Diagnostic::error("Unknown function", eco_format!("{flavor} has no function named \"{name}\"."));
    let elsewhere = all().find(|function| function.name == name).and_then(|function| function.flavor);
    match (name, elsewhere) {
        (_, Some(other)) => {
            error.with_hint(eco_format!("{other} has it. Choose that flavor if the configuration is for it."))
        }
        ("list", _) => error.with_hint("It was removed in Terraform 0.15. Write tolist([a, b]) instead."),
        ("map", _) => error.with_hint("It was removed in Terraform 0.15. Write tomap({ a = b }) instead."),
        _ => {
            let names = all().filter(|function| function.exists_in(flavor)).map(|function| function.name);
            error
                .with_hint("A provider's function is called as provider::NAME::FUNCTION().")
                .suggesting(name, names.chain(["try", "can", "convert"]))
        }
    }
}
