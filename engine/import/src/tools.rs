//! Tells OpenTofu's JSON from Terraform's. Both call their release `terraform_version`.

use planscope_plan::Tool;

use crate::draft::Draft;

/// `None` if either could have written it.
pub(crate) fn guess(draft: &Draft, version: Option<&str>) -> Option<Tool> {
    let uses = |host| {
        let mut changes = draft.entries.iter().map(|entry| &entry.change).chain(&draft.plan.reads);
        changes.any(|change| change.provider.starts_with(host))
    };
    if uses("registry.opentofu.org/") {
        return Some(Tool::OpenTofu);
    }
    let predates_opentofu = release(version).is_some_and(|release| release < (1, 6));
    (predates_opentofu || uses("registry.terraform.io/")).then_some(Tool::Terraform)
}

/// The major and minor numbers.
pub(crate) fn release(version: Option<&str>) -> Option<(u32, u32)> {
    let mut numbers = version?.split('.').map(str::parse);
    numbers.next()?.ok().zip(numbers.next()?.ok())
}
