use leptos::prelude::*;
use leptos::task::spawn_local;
use planscope_protocol::Shared;
use planscope_protocol::link::{CHAT_LENGTH, Link};

use super::summary::summary;
use super::{contents, shared, url};
use crate::browser;
use crate::parts::{caution, quiet};
use crate::state::Page;
use crate::teach::LessonShare;

pub(crate) fn dialog(page: Page) -> AnyView {
    let lesson = LessonShare::new(page);
    let with_modules = RwSignal::new(false);
    (move || checked_form(page, lesson, with_modules), lesson.controls()).into_any()
}

/// `with_modules` is the user's choice to put in the files of the modules that may be private.
fn checked_form(page: Page, lesson: LessonShare, with_modules: RwSignal<bool>) -> AnyView {
    let (link, includes_modules) = (lesson.link(), with_modules.get());
    let (checked, asked) = (RwSignal::new(None), link.clone());
    spawn_local(async move { drop(checked.try_set(Some(shared(page, &asked, includes_modules).await))) });
    let content = move || match checked.get() {
        None => quiet("Looking for secrets…"),
        Some(shared) => untrack(|| form(page, lesson, link.clone(), shared, with_modules)),
    };
    content.into_any()
}

/// `shared` is `None` if the engine could not check for secrets. No link is then offered until the user asks
/// for the files as they are.
fn form(
    page: Page,
    lesson: LessonShare,
    link: Link,
    shared: Option<Shared>,
    with_modules: RwSignal<bool>,
) -> AnyView {
    let pins = shared.as_ref().map(|shared| shared.workspace.settings.modules.clone());
    let keeps_all = RwSignal::new(false);
    let summary = summary(&link.workspace, shared.as_ref(), keeps_all, with_modules);
    let is_first = StoredValue::new(true);
    let offer = move || {
        let shared = if keeps_all.get() { None } else { Some(shared.clone().filter(|it| !it.is_empty())?) };
        lesson.note_omissions(&link, shared.as_ref());
        let mut link = contents(page, link.clone(), shared);
        // A link that keeps everything names the fetched modules too.
        pins.iter().for_each(|pins| link.workspace.settings.modules.clone_from(pins));
        Some(untrack(|| offer(link, is_first.try_update_value(std::mem::take) == Some(true))))
    };
    view! {
        {offer}
        {summary}
        <p class="quiet">"Nothing is uploaded. Anyone who has the link can read all that is in it."</p>
    }
    .into_any()
}

fn offer(link: Link, copies_at_once: bool) -> AnyView {
    let address = url(&link);
    let link = StoredValue::new(link);
    let save = move |_| {
        let text = link.read_value().to_file();
        browser::save_file("workspace.planscope.json", "application/json", text.as_bytes());
    };
    let file_button = view! { <button class="button" on:click=save>"Download a workspace file"</button> };
    let address = match address {
        Ok(address) => StoredValue::new(address),
        Err(error) => {
            return view! { {caution(error.to_string())}<div class="switches">{file_button}</div> }
                .into_any();
        }
    };
    let status = RwSignal::new("");
    let copy = move |text: String, done| {
        spawn_local(async move {
            status.try_set(if browser::copy(&text).await { done } else { "Select the link and copy it." });
        });
    };
    let copy_link = move || copy(address.get_value(), "Copied to the clipboard.");
    let copy_frame = move |_| {
        let source = address.read_value().replacen('#', "?embed#", 1);
        let frame = format!(
            r#"<iframe src="{source}" title="A plan in planscope" width="100%" height="600"></iframe>"#
        );
        copy(frame, "Copied the HTML of a read-only view.");
    };
    if copies_at_once {
        copy_link();
    }
    let field = NodeRef::<leptos::html::Input>::new();
    field.on_load(move |field| drop(copies_at_once.then(|| field.focus())));
    let length = address.read_value().len();
    let select_all = |event: web_sys::FocusEvent| event_target::<web_sys::HtmlInputElement>(&event).select();
    view! {
        <div class="share-link">
            <input type="text" readonly aria-label="Link" value=address.get_value() node_ref=field on:focus=select_all />
            <button class="button primary" on:click=move |_| copy_link()>"Copy"</button>
        </div>
        <p class="pair quiet"><span role="status">{status}</span><span>{length}" characters"</span></p>
        {(length > CHAT_LENGTH).then(|| caution(
            "Some chat tools cut a link of over 2,000 characters. If it arrives damaged, send a workspace file.".into(),
        ))}
        <div class="switches">{file_button}<button class="button" on:click=copy_frame>"Copy HTML to embed"</button></div>
    }
    .into_any()
}
