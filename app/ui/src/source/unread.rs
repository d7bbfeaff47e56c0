//! The note above a file that the plan does not read.

use leptos::prelude::*;
use planscope_page_model::files::unused_path;
use planscope_protocol::UnreadFile;

use super::rename::rename;
use crate::parts::prose;
use crate::state::{Page, page};

/// Why the plan does not read the file at this path on the open side. `None` if it does read it.
pub(super) fn unread_file(page: Page, path: &str) -> Option<UnreadFile> {
    let side = page.document.side.get();
    page.planner.latest().unread_files.iter().find(|file| file.side == side && file.path == path).cloned()
}

#[component]
pub(super) fn UnreadNote() -> impl IntoView {
    let page = page();
    let open_file = Memo::new(move |_| unread_file(page, &page.document.path.read()));
    let note = move |UnreadFile { side, path, why, better_path }| {
        let button = better_path.map(|wanted: String| {
            let new = unused_path(page.document.workspace.read_untracked().files(side), &wanted);
            let label = format!("Rename to {new}");
            view! { <button class="link edits" on:click=move |_| rename(page, &path, &new)>{label}</button> }
        });
        view! { <p class="side-note unread-note"><span><strong>"Not read. "</strong>{prose(&why)}</span>{button}</p> }
    };
    view! { <div role="status">{move || open_file.get().map(note)}</div> }
}
