use leptos::html;
use leptos::prelude::*;

use crate::browser;
use crate::parts::icon_button;
use crate::state::page;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialog {
    Share,
    Keys,
    Roots,
}

#[component]
pub(super) fn Dialogs(open: RwSignal<Option<Dialog>>) -> impl IntoView {
    let page = page();
    let shown = Memo::new(move |_| page.root_choice.read().as_ref().map(|_| Dialog::Roots).or(open.get()));
    let closed = move |_: web_sys::Event| {
        open.set(None);
        page.root_choice.set(None);
    };
    move || {
        let (title, content) = match shown.get()? {
            Dialog::Roots => ("Which one do you want to open?", untrack(|| super::open::root_choice(page))),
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
                on:click=move |event| if !browser::is_within(&event, ".dialog-body") { close() }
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
