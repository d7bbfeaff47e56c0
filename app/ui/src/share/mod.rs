//! Sharing that another planscope page can open: links, the workspace file and the embedded view.

mod dialog;
mod embed;
mod summary;

use leptos::prelude::*;
use planscope_page_model::client::Subject;
use planscope_page_model::lesson_sharing::{apply_aliases, lesson_needs};
use planscope_protocol::link::{Link, LinkError};
use planscope_protocol::{Query, Reply, ShareOptions, Shared};

use crate::browser;
use crate::state::Page;
pub(crate) use dialog::dialog;
pub(crate) use embed::EmbedBar;

/// Asks the engine for the link's files without their secrets. `None` if the engine does not answer.
async fn shared(page: Page, link: &Link, includes_private_modules: bool) -> Option<Shared> {
    let lesson = link.lesson.as_ref().map(|lesson| lesson_needs(lesson, &link.workspace)).unwrap_or_default();
    let reply = page
        .planner
        .request(
            Subject::Files(Box::new(link.workspace.clone())),
            Query::Share(ShareOptions { lesson, includes_private_modules }),
        )
        .await?;
    if let Reply::Shared(shared) = reply { Some(*shared) } else { None }
}

/// The link to hand out. It holds the files of `shared`, or everything if that is `None`.
fn contents(page: Page, link: Link, shared: Option<Shared>) -> Link {
    let is_on_show = link.workspace == *page.document.workspace.read_untracked();
    let fingerprint =
        untrack(|| page.planner.current()).filter(|_| is_on_show).map(|view| view.fingerprint.clone());
    let mut link = Link { fingerprint, ..link };
    let Some(Shared { workspace, secrets, aliases, .. }) = shared else { return link };
    aliases.apply_to_view(&mut link.view);
    link.lesson.iter_mut().for_each(|lesson| apply_aliases(&aliases, lesson));
    Link { workspace, left_out: secrets.len(), ..link }
}

fn url(link: &Link) -> Result<String, LinkError> {
    Ok(format!("{}#{}", browser::site_url(), link.to_fragment()?))
}
