//! The remote modules and their bumps, as plan JSON has them.

use planscope_plan::{ModuleBump, Plan, RemoteModule};
use planscope_syntax::{Side, Span};
use serde::Serialize;

use crate::names::Range;

#[derive(Serialize)]
pub(super) struct ModuleEntry<'a> {
    address: &'a str,
    side: &'static str,
    source: String,
    files: &'static str,
    version: Option<&'a str>,
    commit: Option<&'a str>,
    folder: Option<&'a str>,
    cause: Option<&'a str>,
}

impl<'a> From<&'a RemoteModule> for ModuleEntry<'a> {
    fn from(module: &'a RemoteModule) -> Self {
        let copy = module.copy.as_deref().ok();
        Self {
            address: &module.address,
            side: if module.side == Side::Before { "before" } else { "after" },
            source: module.request.package.name(),
            files: module.origin_name(),
            version: copy.and_then(|it| it.resolved.version.as_deref()),
            commit: copy.and_then(|it| it.resolved.commit.as_deref()),
            folder: copy.map(|it| it.folder.as_str()),
            cause: module.copy.as_ref().err().and_then(Option::as_deref),
        }
    }
}

#[derive(Serialize)]
pub(super) struct BumpEntry<'a> {
    address: &'a str,
    from: &'a str,
    from_is_assumed: bool,
    to: &'a str,
    range: Option<Range<'a>>,
    removed_inputs: Vec<&'a str>,
    required_inputs: Vec<&'a str>,
    removed_outputs: Vec<&'a str>,
}

impl<'a> BumpEntry<'a> {
    pub(super) fn new(plan: &'a Plan, bump: &'a ModuleBump) -> Self {
        fn names(declarations: &[(impl AsRef<str>, Span)]) -> Vec<&str> {
            declarations.iter().map(|(name, _)| name.as_ref()).collect()
        }
        Self {
            address: &bump.address,
            from: &bump.from,
            from_is_assumed: bump.before_range.is_some(),
            to: &bump.to,
            range: Range::of(plan, Some(bump.span)),
            removed_inputs: names(&bump.removed_inputs),
            required_inputs: names(&bump.required_inputs),
            removed_outputs: names(&bump.removed_outputs),
        }
    }
}
