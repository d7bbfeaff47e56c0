use leptos::html;
use leptos::prelude::*;
use planscope_page_model::files::unused_path;
use planscope_protocol::{File, Severity};
use planscope_workspace::split_path;

use super::module_file::ModuleTab;
use super::rename::name_field;
use super::unread::unread_file;
use crate::parts::{aria, icon_button};
use crate::state::{Page, page};

/// About how many characters of tabs fit beside the Before and After buttons.
const ROOM_BESIDE_SIDES: usize = 30;

#[component]
pub(super) fn FileTabs() -> impl IntoView {
    let page = page();
    let document = page.document;
    let renaming = RwSignal::new(None::<String>);
    let paths = Memo::new(move |_| {
        let workspace = document.workspace.read();
        workspace.files(document.side.get()).iter().map(|file| file.path.clone()).collect::<Vec<_>>()
    });
    let needs_own_rows = move || {
        let module_tab =
            document.module_file.read().as_ref().map_or(0, |file| split_path(&file.inner_path).1.len() + 6);
        paths.read().iter().map(|path| path.len() + 3).sum::<usize>() + module_tab > ROOM_BESIDE_SIDES
    };
    let add = move || {
        let path = document.edit_files(|files| {
            let path = unused_path(files, "new.tf");
            files.push(File::new(&path, ""));
            path
        });
        document.open_file(document.side.get_untracked(), &path);
        renaming.set(Some(path));
    };
    let close = move || {
        if document.shows_module_file.get_untracked() {
            return document.module_file.set(None);
        }
        let (path, side) = (document.path.get_untracked(), document.side.get_untracked());
        page.edit_with_undo(format!("Closed `{path}`."), |it| {
            it.files_mut(side).retain(|file| file.path != path)
        });
    };
    let tab = move |path: String| {
        move || match renaming.read().as_ref() == Some(&path) {
            true => name_field(page, path.clone(), renaming),
            false => file_tab(page, path.clone(), renaming),
        }
    };
    view! {
        <nav class="file-tabs" class:many=needs_own_rows aria-label="Files"><For each=move || paths.get() key=String::clone children=tab /><ModuleTab /></nav>
        <div class="file-actions edits">
            {icon_button("create", "Add a file", add)}
            <span class:unusable=document.shows_module_file>
                {icon_button("rename", "Rename this file", move || renaming.set(Some(document.path.get_untracked())))}
            </span>
            {icon_button("close", "Close this file", close)}
        </div>
    }
}

fn file_tab(page: Page, path: String, renaming: RwSignal<Option<String>>) -> AnyView {
    let (document, path) = (page.document, StoredValue::new(path));
    let is_open = Memo::new(move |_| *document.path.read() == *path.read_value());
    let has_error = move || {
        let view = page.planner.latest();
        let errors = view.diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error);
        let mut places = errors.flat_map(|error| &error.place);
        places.any(|place| place.side == document.side.get() && place.path == *path.read_value())
    };
    let is_unread = move || unread_file(page, &path.read_value()).is_some();
    let rename = move || renaming.set((!document.is_read_only).then(|| path.get_value()));
    let tab = NodeRef::<html::Div>::new();
    Effect::new(move || {
        if let (true, Some(tab)) = (is_open.get(), tab.get()) {
            crate::browser::scroll_into_view(&tab);
        }
    });
    view! {
        <div class="file-tab" class:open=is_open class:has-error=has_error class:unread=is_unread node_ref=tab>
            <button
                aria-pressed=move || aria(is_open.get())
                title="Double-click or press F2 to rename"
                on:click=move |_| document.open_file(document.side.get_untracked(), &path.get_value())
                on:dblclick=move |_| rename()
                on:keydown=move |event| if event.key() == "F2" { rename() }
            >
                {path.get_value()}
            </button>
        </div>
    }
    .into_any()
}
