//! The tab and the note of a fetched module's file.

use leptos::prelude::*;
use planscope_workspace::{join_path, split_path};

use crate::parts::{aria, icon};
use crate::state::page;

#[component]
pub(super) fn ModuleTab() -> impl IntoView {
    let document = page().document;
    move || {
        let (side, path) = document.module_file.read().as_ref().map(|file| (file.side, file.path()))?;
        let (name, title) = (split_path(&path).1.to_owned(), path.clone());
        let is_open = document.shows_module_file;
        let tab = view! {
            <div class="file-tab module-tab" class:open=is_open>
                <button aria-pressed=move || aria(is_open.get()) aria-label=title.clone() title=title on:click=move |_| document.open_file(side, &path)>
                    {icon("lock")}{name}
                </button>
            </div>
        };
        (side == document.side.get()).then_some(tab)
    }
}

#[component]
pub(super) fn ModuleNote() -> impl IntoView {
    let page = page();
    move || {
        let open = page.document.module_file.read();
        let file = open.as_ref().filter(|_| page.document.shows_module_file.get())?;
        let option =
            |path: &String| view! { <option selected=*path == file.inner_path>{path.clone()}</option> };
        let (side, label) = (file.side, file.label.clone());
        let switch = move |event| page.read_module(side, &join_path(&label, &event_target_value(&event)));
        Some(view! {
            <div class="side-note module-note">
                <p><strong>"Read-only. "</strong><code title=file.origin.clone()>{file.label.clone()}</code></p>
                <select aria-label="File of the module" on:change=switch>{file.neighbours.iter().map(option).collect_view()}</select>
            </div>
        })
    }
}
