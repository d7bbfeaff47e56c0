//! Starts the service worker of `app/offline`.

use leptos::prelude::*;
use wasm_bindgen::prelude::*;

use super::Page;

#[wasm_bindgen(raw_module = "./editor.js")]
extern "C" {
    #[wasm_bindgen(js_name = keepOffline)]
    fn keep_offline(on_new_version: JsValue);
}

/// The service worker downloads the whole site, so it starts only once the first plan is drawn and the engine
/// has loaded.
pub(super) fn start(page: Page) {
    // Both conditions hold for good once they do, so the effect starts it only once.
    let is_due = Memo::new(move |_| page.planner.shown.read().is_some() && page.planner.has_engine.get());
    Effect::new(move || {
        if is_due.get() {
            keep_offline(Closure::<dyn Fn()>::new(move || page.is_outdated.set(true)).into_js_value());
        }
    });
}
