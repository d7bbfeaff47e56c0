//! Small wrappers around browser APIs.

use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Element, Event, HtmlElement, Response, Storage};

#[wasm_bindgen(raw_module = "./editor.js")]
extern "C" {
    /// Hands a file to the browser's downloads.
    #[wasm_bindgen(js_name = saveBytes)]
    pub(crate) fn save_file(name: &str, media_type: &str, bytes: &[u8]);

    /// From `app/focus/keep.ts`.
    #[wasm_bindgen(js_name = keepFocus)]
    pub(crate) fn keep_focus();
}

/// Fetches one of the site's own files, by its path relative to the page.
async fn fetch(path: &str) -> Option<Response> {
    let response: Response = JsFuture::from(window().fetch_with_str(path)).await.ok()?.dyn_into().ok()?;
    response.ok().then_some(response)
}

pub(crate) async fn fetch_text(path: &str) -> Option<String> {
    JsFuture::from(fetch(path).await?.text().ok()?).await.ok()?.as_string()
}

pub(crate) async fn fetch_bytes(path: &str) -> Option<Vec<u8>> {
    let buffer = JsFuture::from(fetch(path).await?.array_buffer().ok()?).await.ok()?;
    Some(js_sys::Uint8Array::new(&buffer).to_vec())
}

/// Returns whether the text reached the clipboard, which exists only in a secure context.
pub(crate) async fn copy(text: &str) -> bool {
    window().is_secure_context()
        && JsFuture::from(window().navigator().clipboard().write_text(text)).await.is_ok()
}

/// The page's address without its fragment.
fn page_url() -> String {
    let href = window().location().href().unwrap_or_default();
    href.split('#').next().unwrap_or_default().to_owned()
}

/// The page's address without its query, which may hold `embed` or a visitor's tracking codes.
pub(crate) fn site_url() -> String {
    page_url().split('?').next().unwrap_or_default().to_owned()
}

pub(crate) fn is_embedded() -> bool {
    let query = window().location().search().unwrap_or_default();
    query.split(['?', '&']).any(|parameter| parameter.split('=').next() == Some("embed"))
}

/// A text that stays with this entry of the tab's history, and so outlasts a reload.
pub(crate) fn history_state() -> Option<String> {
    window().history().ok()?.state().ok()?.as_string()
}

pub(crate) fn set_history_state(text: &str) {
    let _ = window().history().map(|history| history.replace_state(&text.into(), ""));
}

pub(crate) fn fragment() -> String {
    window().location().hash().unwrap_or_default()
}

pub(crate) fn clear_fragment() {
    set_fragment("");
}

/// Sets the fragment of the address, without adding an entry to the history. `wanted` includes the `#`.
pub(crate) fn set_fragment(wanted: &str) {
    if let (true, Ok(history)) = (fragment() != wanted, window().history()) {
        let _ = history.replace_state_with_url(&JsValue::NULL, "", Some(&(page_url() + wanted)));
    }
}

/// The event's target or its nearest ancestor that matches `selector`.
pub(crate) fn closest(event: &Event, selector: &str) -> Option<Element> {
    event.target()?.dyn_into::<Element>().ok()?.closest(selector).ok()?
}

pub(crate) fn is_within(event: &Event, selector: &str) -> bool {
    closest(event, selector).is_some()
}

/// Whether the event belongs to a text field or a dialog, and so is no shortcut.
pub(crate) fn is_typing(event: &Event) -> bool {
    is_within(event, "input:not([type=range], [type=checkbox]), textarea, select, [contenteditable], dialog")
}

/// Scrolls just far enough to show the element.
pub(crate) fn scroll_into_view(element: &Element) {
    let options = web_sys::ScrollIntoViewOptions::new();
    options.set_block(web_sys::ScrollLogicalPosition::Nearest);
    element.scroll_into_view_with_scroll_into_view_options(&options);
}

/// Scrolls to the element that matches `selector` in the next frame, by when it is drawn.
pub(crate) fn scroll_to(selector: &'static str) {
    request_animation_frame(move || find(selector).iter().for_each(scroll_into_view));
}

pub(crate) fn focus(selector: &str) {
    let _ = find(selector).map(|element| element.unchecked_into::<HtmlElement>().focus());
}

fn find(selector: &str) -> Option<Element> {
    document().query_selector(selector).ok()?
}

/// `None` if the user has blocked it.
pub(crate) fn local_storage() -> Option<Storage> {
    window().local_storage().ok()?
}
