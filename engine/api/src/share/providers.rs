//! Adds to a link what its reader needs in order to plan with the same providers.

use planscope_workspace::kind::LOCK_FILE;
use planscope_workspace::{File, Workspace};

use crate::planned::Planned;

pub(super) fn add_to(workspace: &mut Workspace, Planned { plan, packs, .. }: &Planned) {
    workspace.after.extend(packs.given.as_ref().and_then(|given| given.excerpt(plan)));
    // A link's state is trimmed, so it no longer shows which version wrote it.
    for provider in plan.providers.iter().filter(|provider| provider.is_from_state) {
        let Some(version) = &provider.version else { continue };
        let lock = format!("provider \"{}\" {{\n  version = \"{version}\"\n}}\n", provider.source);
        match workspace.after.iter_mut().find(|file| file.path == LOCK_FILE) {
            Some(file) => file.text = format!("{}\n{lock}", file.text),
            None => workspace.after.push(File::new(LOCK_FILE, lock)),
        }
    }
}
