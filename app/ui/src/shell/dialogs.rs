use leptos::html;
use leptos::prelude::*;

use super::Dialog;
use crate::parts::icon_button;
use crate::state::page;

#[component]
pub(super) fn Dialogs(open: RwSignal<Option<Dialog>>) -> impl IntoView {
    let page = page();
    let shown = Memo::new(move |_| page.file_choice.read().as_ref().map(|_| Dialog::Files).or(open.get()));
    let closed = move |_: web_sys::Event| {
        open.set(None);
        page.file_choice.set(None);
    };
    move || {
        let (title, content) = match shown.get()? {
            Dialog::Files => super::file_choice::dialog(page.file_choice.get()?),
            Dialog::Share => ("Share this plan", untrack(|| crate::share::dialog(page))),
            Dialog::Keys => ("Keyboard shortcuts", super::keys::list()),
        };
        let dialog = NodeRef::<html::Dialog>::new();
        dialog.on_load(|dialog| drop(dialog.show_modal()));
        let close = move || dialog.get_untracked().into_iter().for_each(|dialog| dialog.close());
        Some(view! {
            <dialog
                node_ref=dialog aria-label=title
                on:close=closed
                // The second half of a double click on what opened it lands on the backdrop.
                on:click=move |event| if event.target() == event.current_target() && event.detail() < 2 { close() }
            >
                <div class="dialog-body">
                    <h2>{title}</h2>
                    {content}
                    {icon_button("close", "Close", close)}
                </div>
            </dialog>
        })
    }
}
