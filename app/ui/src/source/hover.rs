//! Gives the editor the value of the expression under the pointer.

use leptos::prelude::*;
use planscope_page_model::client::Subject;
use planscope_protocol::{ExplainQuery, Query, Reply};
use wasm_bindgen::prelude::*;

use crate::state::Page;

/// A function that takes an offset and a callback, which gets an [`planscope_protocol::ExplainReply`] as JSON.
pub(super) fn value_source(page: Page) -> JsValue {
    let ask = move |offset: u32, answer: js_sys::Function| {
        // Answer only if the drawn plan was made from this very text. In an older plan, `offset` points elsewhere.
        if untrack(|| page.planner.in_step()).is_none() {
            return;
        }
        let (side, path) = (page.document.side.get_untracked(), page.document.path.get_untracked());
        let take = move |reply| {
            let Reply::Explain(reply) = reply else { return };
            let _ = answer.call1(&JsValue::NULL, &serde_json::to_string(&reply).unwrap_or_default().into());
        };
        let query = Query::Explain(ExplainQuery::Hover { side, path, offset });
        page.planner.ask(Subject::Shown, query, Box::new(take));
    };
    Closure::<dyn Fn(u32, js_sys::Function)>::new(ask).into_js_value()
}
