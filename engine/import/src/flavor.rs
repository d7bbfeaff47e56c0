//! Tells OpenTofu's JSON from Terraform's. Both write their version under the key `terraform_version`.

use planscope_plan::Flavor;

use crate::builder::PlanBuilder;

/// `None` if either tool could have written the file.
pub(crate) fn guess(builder: &PlanBuilder, version: Option<&str>) -> Option<Flavor> {
    let changes = || builder.entries.iter().map(|entry| &entry.change).chain(&builder.plan.reads);
    let predates_opentofu = release(version).is_some_and(|release| release < (1, 6));
    Flavor::of_registry(|host| changes().any(|change| change.provider.starts_with(host)))
        .or(predates_opentofu.then_some(Flavor::Terraform))
}

/// The major and minor numbers of a version: `(1, 6)` for `1.6.2`.
pub(crate) fn release(version: Option<&str>) -> Option<(u32, u32)> {
    let mut numbers = version?.split('.').map(str::parse);
    numbers.next()?.ok().zip(numbers.next()?.ok())
}
