use planscope_plan::Plan;
use planscope_protocol::{Redaction, Workspace};
use planscope_secrets::Mask;

/// `workspace` with a stand-in for each likely secret. Its plan tells which values providers keep secret.
pub fn redact(workspace: &Workspace, plan: &Plan) -> Redaction {
    redact_and_mask(workspace, plan).0
}

pub(crate) fn redact_and_mask(workspace: &Workspace, plan: &Plan) -> (Redaction, Mask) {
    let objects = (plan.changes.iter().chain(&plan.reads))
        .flat_map(|change| [&change.before, &change.after].map(|value| (&change.address.text, value)));
    let outputs = plan.outputs.iter().flat_map(|it| [&it.before, &it.after].map(|value| (&it.name, value)));
    let mut sensitive = Vec::new();
    for (owner, value) in objects.chain(outputs).filter(|(_, value)| value.holds_sensitive()) {
        for path in value.sensitive_paths() {
            let Some(part) = value.at(&path) else { continue };
            part.walk(&mut |_, leaf| {
                sensitive.extend(leaf.as_str().map(|text| (owner.to_string(), text.to_owned())));
                true
            });
        }
    }
    planscope_secrets::redact_and_mask(workspace, &sensitive)
}
