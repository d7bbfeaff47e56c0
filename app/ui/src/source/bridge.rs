//! The editor class of `app/editor/index.ts`.

use serde::Serialize;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "./editor.js")]
extern "C" {
    pub(super) type Editor;

    #[wasm_bindgen(constructor)]
    pub(super) fn new(
        parent: &web_sys::HtmlElement,
        on_change: JsValue,
        on_scroll: JsValue,
        on_cursor: JsValue,
        on_paste: JsValue,
        value_at: JsValue,
    ) -> Editor;

    #[wasm_bindgen(method)]
    pub(super) fn show(this: &Editor, key: &str, path: &str, text: &str, prompt: &str, is_read_only: bool);

    /// Takes [`Annotations`] as JSON.
    #[wasm_bindgen(method)]
    pub(super) fn annotate(this: &Editor, json: &str);

    #[wasm_bindgen(method)]
    pub(super) fn highlight(this: &Editor, start: u32, end: u32, tone: &str);

    #[wasm_bindgen(method)]
    pub(super) fn reveal(this: &Editor, start: u32, end: u32, enter: bool);
}

#[derive(Serialize)]
pub(super) struct Annotations<'a> {
    pub(super) glyphs: Vec<EditorMark<'a>>,
    pub(super) hints: Vec<EditorMark<'a>>,
    pub(super) problems: Vec<EditorProblem>,
}

#[derive(Serialize)]
pub(super) struct EditorMark<'a> {
    pub(super) start: u32,
    pub(super) tone: &'static str,
    pub(super) icon: &'static str,
    pub(super) text: &'a str,
}

#[derive(Serialize)]
pub(super) struct EditorProblem {
    pub(super) start: u32,
    pub(super) end: u32,
    pub(super) error: bool,
    pub(super) text: String,
}
