//! Small wrappers around browser APIs.

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Element, Event, HtmlElement, Response};

/// One of the site's own files, by its path relative to the page.
pub(crate) async fn fetch_text(path: &str) -> Option<String> {
    let response: Response = JsFuture::from(window().fetch_with_str(path)).await.ok()?.dyn_into().ok()?;
    JsFuture::from(response.ok().then(|| response.text())?.ok()?).await.ok()?.as_string()
}

/// Whether the text reached the clipboard, which exists only in a secure context.
pub(crate) async fn copy(text: &str) -> bool {
    window().is_secure_context()
        && JsFuture::from(window().navigator().clipboard().write_text(text)).await.is_ok()
}

/// The page's address without its fragment.
pub(crate) fn page_url() -> String {
    let href = window().location().href().unwrap_or_default();
    href.split('#').next().unwrap_or_default().to_owned()
}

pub(crate) fn fragment() -> String {
    window().location().hash().unwrap_or_default()
}

pub(crate) fn clear_fragment() {
    set_fragment("");
}

/// `wanted` has its `#`. This adds no entry to the history.
pub(crate) fn set_fragment(wanted: &str) {
    if let (true, Ok(history)) = (fragment() != wanted, window().history()) {
        let _ =
            history.replace_state_with_url(&wasm_bindgen::JsValue::NULL, "", Some(&(page_url() + wanted)));
    }
}

/// Whether the event's target is, or is inside, an element that matches `selector`.
pub(crate) fn is_within(event: &Event, selector: &str) -> bool {
    let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
    target.is_some_and(|target| matches!(target.closest(selector), Ok(Some(_))))
}

/// Whether the event belongs to a text field or a dialog, and so is no shortcut.
pub(crate) fn is_typing(event: &Event) -> bool {
    is_within(event, "input, textarea, select, [contenteditable], dialog")
}

pub(crate) fn focus(selector: &str) {
    if let Ok(Some(element)) = document().query_selector(selector) {
        let _ = element.unchecked_into::<HtmlElement>().focus();
    }
}
