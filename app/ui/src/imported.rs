//! What the page says of a plan that a real tool made: what it was taken for, and what it cannot tell.

use leptos::prelude::*;
use planscope_look::counted;
use planscope_page_model::files::FIRST_FILE;
use planscope_page_model::imported::{add_source, indented, is_one_long_line};
use planscope_protocol::File;

use crate::inspector::{open_for_pasting, pick_module};
use crate::parts::prose;
use crate::state::{Page, page};

/// One band above the plan, so that no view of it can be taken for more than it is.
#[component]
pub(crate) fn ImportBand() -> impl IntoView {
    let page = page();
    let words = Memo::new(move |_| {
        let view = page.planner.latest();
        let imported = view.imported.as_ref()?;
        Some((imported.taken_for.clone(), imported.gist.clone(), imported.wants_source))
    });
    move || {
        let (taken_for, gist, wants_source) = words.get()?;
        // The band has room for what is wrong, and the inspector for why.
        let gist = gist.map(|gist| {
            let open = move |_| page.panes.show_assumptions();
            view! { {prose(&gist)}". "<button class="link" on:click=open>"Limits of this file"</button> }
        });
        let add = wants_source.then(|| view! { <button class="button edits" on:click=move |_| pick_source(page)>"Add the source…"</button> });
        Some(view! {
            <div class="import-band" role="note" aria-label="Imported plan">
                <p><strong>"Read as "{taken_for}". "</strong>{gist}</p>
                {add}
            </div>
        })
    }
}

/// Takes the place of the assumptions: nothing is assumed, but the file does not tell everything.
#[component]
pub(crate) fn Limits() -> impl IntoView {
    let page = page();
    move || {
        let imported = page.planner.latest().imported.clone()?;
        let rest = match imported.caveats.is_empty() {
            true => " All that is shown follows from your files.",
            false => " This is what it cannot tell.",
        };
        let switches = imported.wants_source.then(|| {
            view! {
                <div class="switches">
                    <button class="edits" on:click=move |_| pick_source(page)>"Add the source folder…"</button>
                    <button class="edits" on:click=move |_| open_for_pasting(page, FIRST_FILE)>"Paste the source"</button>
                </div>
            }
        });
        Some(view! {
            <p class="quiet"><code>{imported.path}</code>" was read as "{imported.taken_for}"."{rest}</p>
            <ul class="limits">{imported.caveats.iter().map(|caveat| view! { <li>{prose(caveat)}</li> }).collect_view()}</ul>
            {switches}
        })
    }
}

/// The tools write a plan as one line, which leaves every link to its source pointing at line 1.
#[component]
pub(crate) fn IndentNote() -> impl IntoView {
    let page = page();
    let document = page.document;
    let is_open = move |file: &File| file.path == *document.path.read();
    let is_wanted = Memo::new(move |_| {
        let is_long = |file: &File| is_open(file) && is_one_long_line(&file.text);
        !page.planner.capabilities.get().is_planned_here
            && document.workspace.read().files(document.side.get()).iter().any(is_long)
    });
    let indent = move |_| {
        page.edit_with_undo("Indented the file. It says the same as before.", |workspace| {
            let files = workspace.files_mut(document.side.get_untracked());
            files.iter_mut().filter(|file| is_open(file)).for_each(|file| file.text = indented(&file.text));
        });
    };
    move || {
        is_wanted.get().then(|| {
            view! { <p class="side-note edits">"This JSON is one long line."<button class="link" on:click=indent>"Indent it"</button></p> }
        })
    }
}

fn pick_source(page: Page) {
    pick_module(page, move |picked| {
        page.replace_files(|workspace| {
            format!("Added {} as the plan's source.", counted(add_source(workspace, picked), "file"))
        });
    });
}
