//! Renaming a file.

use leptos::prelude::*;
use leptos::{ev, html};
use planscope_page_model::files::{self, renamed_path};

use crate::browser;
use crate::state::Page;

/// Takes the place of a file's tab while its name is typed.
pub(super) fn name_field(page: Page, old: String, renaming: RwSignal<Option<String>>) -> AnyView {
    let field = NodeRef::<html::Input>::new();
    field.on_load(|field| {
        let _ = field.focus();
        field.select();
    });
    let (initial, kept) = (old.clone(), old.clone());
    // Enter and Esc only move the focus away. The rename happens on blur, so it runs exactly once.
    let on_key = move |event: ev::KeyboardEvent| {
        if event.key() == "Escape" {
            event_target::<web_sys::HtmlInputElement>(&event).set_value(&kept);
        }
        if matches!(event.key().as_str(), "Enter" | "Escape") {
            event.prevent_default();
            browser::focus(".cm-content");
        }
    };
    let on_blur = move |event: ev::FocusEvent| {
        rename(page, &old, &event_target_value(&event));
        renaming.set(None);
    };
    view! {
        <input class="file-name" aria-label="File name" spellcheck="false" value=initial node_ref=field on:keydown=on_key on:blur=on_blur />
    }
    .into_any()
}

pub(super) fn rename(page: Page, old: &str, typed: &str) {
    let (document, side) = (page.document, page.document.side.get_untracked());
    let renamed = renamed_path(document.workspace.read_untracked().files(side), old, typed);
    match renamed {
        Ok(new) if new == old => {}
        Ok(new) => {
            let previous = document.workspace.get_untracked();
            let has_text =
                document.edit(|workspace| Some(!files::rename(workspace, side, old, &new)?.is_blank()));
            // Naming an empty file that was just added needs no notice.
            if has_text == Some(true) {
                page.notices.tell(format!("Renamed `{old}` to `{new}`."), Some(previous));
            }
            document.open_file(side, &new);
        }
        Err(reason) => page.notices.warn(reason),
    }
}
