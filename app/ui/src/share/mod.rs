//! The ways out of the page that lead back into it: links, the workspace file and the embedded view.

mod dialog;
mod embed;

use leptos::prelude::*;
use planscope_protocol::link::{Link, LinkError};
use planscope_protocol::{Query, Redaction, Reply, Workspace};

use crate::browser;
use crate::state::Page;
pub(crate) use dialog::dialog;
pub(crate) use embed::EmbedBar;

async fn redaction(page: Page, files: Workspace) -> Option<Redaction> {
    let Reply::Secrets(redaction) = page.planner.request_about(Some(files), Query::Secrets).await? else {
        return None;
    };
    Some(*redaction)
}

fn contents(page: Page, link: Link, redaction: Option<Redaction>) -> Link {
    let is_on_show = link.workspace == *page.document.workspace.read_untracked();
    let fingerprint =
        untrack(|| page.planner.current()).filter(|_| is_on_show).map(|view| view.fingerprint.clone());
    let link = Link { fingerprint, ..link };
    match redaction {
        Some(Redaction { workspace, secrets }) => Link { workspace, left_out: secrets.len(), ..link },
        None => link,
    }
}

fn url(link: &Link) -> Result<String, LinkError> {
    Ok(format!("{}#{}", browser::site_url(), link.to_fragment()?))
}
