use leptos::html;
use leptos::prelude::*;
use leptos::task::spawn_local;
use planscope_protocol::link::Link;

use crate::browser;
use crate::parts::{icon, icon_button};
use crate::state::{Page, page};

const KEYS: [(&str, &str); 9] = [
    ("/", "Find"),
    ("↑ ↓ ← →", "Walk along edges, and across a wave"),
    ("F", "Fold or unfold the selection"),
    ("+ − 0", "Zoom in, zoom out, fit"),
    ("Esc", "Clear the selection, then the filters"),
    ("Esc Tab", "Leave the editor"),
    ("F2", "Rename the focused file tab"),
    ("Ctrl/⌘ S", "Share"),
    ("?", "This list"),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialog {
    Share,
    Keys,
}

#[component]
pub(super) fn Dialogs(open: RwSignal<Option<Dialog>>) -> impl IntoView {
    let page = page();
    move || {
        let (title, content) = match open.get()? {
            Dialog::Share => ("Share this plan", untrack(|| share(page))),
            Dialog::Keys => ("Keyboard shortcuts", keys()),
        };
        let dialog = NodeRef::<html::Dialog>::new();
        dialog.on_load(|dialog| drop(dialog.show_modal()));
        let close = move || dialog.get_untracked().into_iter().for_each(|dialog| dialog.close());
        Some(view! {
            <dialog
                node_ref=dialog aria-label=title
                on:close=move |_: web_sys::Event| open.set(None)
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

fn share(page: Page) -> AnyView {
    let fingerprint = page.planner.current().map(|view| view.fingerprint.clone());
    let link = Link {
        workspace: page.document.workspace.get(),
        view: page.document.view.get(),
        fingerprint,
        lesson: page.document.lesson.get(),
    };
    let url = match link.to_fragment() {
        Ok(fragment) => StoredValue::new(format!("{}#{fragment}", browser::page_url())),
        Err(error) => {
            return view! { <p class="caution">{icon("warning")}<span>{error.to_string()}</span></p> }
                .into_any();
        }
    };
    let status = RwSignal::new("");
    let copy = move || {
        let url = url.get_value();
        spawn_local(async move {
            let is_copied = browser::copy(&url).await;
            status.try_set(if is_copied {
                "Copied to the clipboard."
            } else {
                "Select the link and copy it."
            });
        });
    };
    copy();
    let select_all = |event: web_sys::MouseEvent| event_target::<web_sys::HtmlInputElement>(&event).select();
    view! {
        <div class="share-link">
            <input
                type="text" readonly aria-label="Link" value=url.get_value()
                on:click=select_all
            />
            <button class="button primary" autofocus on:click=move |_| copy()>"Copy"</button>
        </div>
        <p class="pair quiet"><span role="status">{status}</span><span>{url.read_value().len()}" characters"</span></p>
        <p class="caution">
            {icon("warning")}
            <span>
                <strong>"The link holds every file and value"</strong>
                " on both sides, sensitive ones included. No server stores it, but anyone who has it can read them all."
            </span>
        </p>
    }
    .into_any()
}

fn keys() -> AnyView {
    let row = |(keys, meaning): (&'static str, &'static str)| {
        view! { <dt>{keys.split(' ').map(|key| view! { <kbd>{key}</kbd> }).collect_view()}</dt><dd>{meaning}</dd> }
    };
    view! { <dl class="keys">{KEYS.map(row)}</dl> }.into_any()
}
