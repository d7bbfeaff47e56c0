//! The left pane: the files of both sides, and what is wrong with them.

mod bridge;
mod editor;
mod hover;
mod module_file;
mod problems;
mod rename;
mod tabs;
mod unread;

use leptos::prelude::*;
use planscope_look::counted;
use planscope_protocol::{File, Prior, Side};

use crate::imported::IndentNote;
use crate::parts::choice;
use crate::state::{Page, page};
use editor::TextEditor;
use module_file::ModuleNote;
use problems::Problems;
use tabs::FileTabs;
use unread::UnreadNote;

#[component]
pub(crate) fn SourcePane() -> impl IntoView {
    let page = page();
    let document = page.document;
    let side = move |side, label| {
        choice(label, move || document.side.get() == side, move || document.side.set(side))
    };
    let assumptions = move || {
        let count = page.planner.view().assumptions.len();
        let open = move |_| page.panes.show_assumptions();
        (count > 0)
            .then(|| view! { <button class="plain" on:click=open>{counted(count, "assumption")}</button> })
    };
    let use_after = move |_| {
        page.replace_files(|workspace| {
            workspace.use_after_as_before();
            "Before now matches After. Edit After to see what would change.".into()
        });
        document.side.set(Side::After);
    };
    // A real tool's plan holds its own Before. What the user has put on that side stays within reach.
    let has_one_side = move || {
        !page.planner.capabilities.get().is_planned_here
            && document.side.get() == Side::After
            && document.workspace.read().prior() == Prior::Nothing
    };
    view! {
        <section class="pane source" aria-label="Source">
            <header class="bar source-head">
                <div class="segmented" role="group" aria-label="Side" hidden=has_one_side>
                    {side(Side::Before, "Before")}
                    {side(Side::After, "After")}
                </div>
                <FileTabs />
            </header>
            {move || (document.side.get() == Side::Before).then(|| before_note(page))}
            <ModuleNote />
            <UnreadNote />
            <IndentNote />
            <TextEditor />
            <Problems>
                {assumptions}
                <button class="plain last edits" hidden=move || !page.planner.capabilities.get().is_planned_here on:click=use_after>"Use After as Before"</button>
            </Problems>
        </section>
    }
    .into_any()
}

fn before_note(page: Page) -> impl IntoView {
    let workspace = page.document.workspace;
    let text = move || match workspace.read().prior() {
        Prior::State(_) if workspace.read().after.iter().all(File::is_blank) => {
            "What exists now: this state file. Put a configuration in After to plan against it."
        }
        _ if !page.planner.capabilities.get().is_planned_here => {
            "Not used: the file on the After side says what exists."
        }
        Prior::Nothing => "Nothing exists yet, so the plan creates everything.",
        Prior::Configuration(_) => "What exists now: these files, as if they had been applied.",
        Prior::State(_) => "What exists now: this state file.",
    };
    let clear = move |_| {
        page.replace_files(|workspace| {
            workspace.before.clear();
            workspace.settings.before_variables.clear();
            workspace.settings.stack.edited_files.clear();
            workspace.settings.before_assumptions.clear();
            workspace.settings.withheld.clear_files(Side::Before);
            "Cleared the Before side.".into()
        });
    };
    view! {
        <p class="side-note">
            {text}
            <button class="link edits" hidden=move || workspace.read().prior() == Prior::Nothing on:click=clear>"Clear"</button>
        </p>
    }
}
