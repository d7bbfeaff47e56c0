//! Files, folders and zips, which `app/files` reads.

use leptos::prelude::*;
use leptos::task::spawn_local;
use planscope_page_model::open::Opened;
use planscope_protocol::link::is_workspace_file;
use planscope_protocol::{Side, ViewState, Workspace, looks_like_template};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use super::{Origin, Page};

#[wasm_bindgen(raw_module = "./editor.js")]
extern "C" {
    #[wasm_bindgen(js_name = pickFiles)]
    fn pick_files(is_folder: bool, is_template: JsValue) -> js_sys::Promise;
    #[wasm_bindgen(js_name = takeDrop)]
    fn take_drop(data: &web_sys::DataTransfer, is_template: JsValue) -> js_sys::Promise;
    #[wasm_bindgen(js_name = saveZip)]
    fn save_zip(name: &str, json: &str) -> js_sys::Promise;
}

#[wasm_bindgen]
extern "C" {
    /// From `app/files/arrival.ts`.
    #[derive(Clone)]
    type Arrival;
    #[wasm_bindgen(method)]
    fn roots(this: &Arrival) -> String;
    #[wasm_bindgen(method)]
    fn take(this: &Arrival, index: usize) -> js_sys::Promise;
}

/// What came in, while the user chooses among its root modules.
#[derive(Clone)]
pub(crate) struct RootChoice {
    /// Each one's path, and a few words about it.
    pub(crate) roots: Vec<(String, String)>,
    arrival: Arrival,
    side: Side,
}

impl RootChoice {
    pub(crate) fn choose(&self, page: Page, index: usize) {
        let side = self.side;
        then(page, self.arrival.take(index), move |json| {
            place(
                page,
                serde_json::from_str(&json.as_string().unwrap_or_default()).unwrap_or_default(),
                side,
            );
        });
    }
}

pub(crate) fn pick(page: Page, side: Side, is_folder: bool) {
    receive(page, side, pick_files(is_folder, template_test()));
}

pub(crate) fn dropped(page: Page, side: Side, data: &web_sys::DataTransfer) {
    receive(page, side, take_drop(data, template_test()));
}

pub(crate) fn download(page: Page) {
    then(page, save_zip("planscope.zip", &untrack(|| page.document.link()).to_json()), drop);
}

fn template_test() -> JsValue {
    Closure::<dyn Fn(String) -> bool>::new(|text: String| looks_like_template(&text)).into_js_value()
}

fn receive(page: Page, side: Side, arriving: js_sys::Promise) {
    then(page, arriving, move |arrival| {
        let arrival: Arrival = arrival.unchecked_into();
        let roots = serde_json::from_str(&arrival.roots()).unwrap_or_default();
        let choice = RootChoice { roots, arrival, side };
        if choice.roots.len() == 1 { choice.choose(page, 0) } else { page.root_choice.set(Some(choice)) }
    });
}

/// A promise of `null` was cancelled. One that fails does so with prose.
fn then(page: Page, promise: js_sys::Promise, go_on: impl FnOnce(JsValue) + 'static) {
    spawn_local(async move {
        match JsFuture::from(promise).await {
            Ok(value) if value.is_null() => {}
            Ok(value) => go_on(value),
            Err(error) => page.notices.warn(error.unchecked_into::<js_sys::Error>().message()),
        }
    });
}

fn place(page: Page, mut opened: Opened, side: Side) {
    let (document, problems) = (page.document, std::mem::take(&mut opened.problems).join(" "));
    match &opened.files[..] {
        [] => return page.notices.warn(problems),
        [file] if is_workspace_file(&file.text) => return page.open_workspace_file(&file.text),
        _ => {}
    }
    let previous = document.workspace.get_untracked();
    let is_borrowed = document.origin.get_untracked() == Origin::Example
        || (opened.root.is_some() && document.lesson.read_untracked().is_some());
    if (is_borrowed && !opened.is_only_values()) || document.generation.get_untracked() == 0 {
        page.open(Workspace::default(), ViewState::default(), Origin::Opened);
    }
    let is_whole = opened.root.is_some();
    if is_whole {
        super::drafts::start_another(page);
    }
    let placed = document.edit(|workspace| opened.place(workspace, side));
    if is_whole {
        // Otherwise a folder with an error would show the last good plan of the one before it.
        *document.generation.write() += 1;
    }
    document.open_file(placed.side, &placed.path);
    match problems.is_empty() {
        true => page.notices.tell(placed.message, Some(previous)),
        false => page.notices.warn_with_undo(format!("{} {problems}", placed.message), previous),
    }
}
