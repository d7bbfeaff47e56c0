//! The ways out of the page that lead back into it: links, the workspace file and the embedded view.

mod account;
mod dialog;
mod embed;

use leptos::prelude::*;
use planscope_protocol::link::{Link, LinkError};
use planscope_protocol::{Query, Reply, Shared};

use crate::browser;
use crate::state::Page;
pub(crate) use dialog::dialog;
pub(crate) use embed::EmbedBar;

/// What may be shared of the link's files. `None` if the engine does not answer.
async fn shared(page: Page, link: &Link) -> Option<Shared> {
    let also =
        link.lesson.as_ref().map(|lesson| lesson.files_named(&link.workspace.after)).unwrap_or_default();
    let reply = page.planner.request_about(Some(link.workspace.clone()), Query::Share { also }).await?;
    if let Reply::Shared(shared) = reply { Some(*shared) } else { None }
}

/// Without `shared`, the link holds everything.
fn contents(page: Page, link: Link, shared: Option<Shared>) -> Link {
    let is_on_show = link.workspace == *page.document.workspace.read_untracked();
    let fingerprint =
        untrack(|| page.planner.current()).filter(|_| is_on_show).map(|view| view.fingerprint.clone());
    let link = Link { fingerprint, ..link };
    match shared {
        Some(Shared { workspace, secrets, .. }) => Link { workspace, left_out: secrets.len(), ..link },
        None => link,
    }
}

fn url(link: &Link) -> Result<String, LinkError> {
    Ok(format!("{}#{}", browser::site_url(), link.to_fragment()?))
}
