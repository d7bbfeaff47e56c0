//! Files, folders and zips, which `app/files` reads.

use std::rc::Rc;

use leptos::prelude::*;
use leptos::task::spawn_local;
use planscope_page_model::open::{Opened, Rivals, Role};
use planscope_page_model::stored_run::json_with_lesson_run;
use planscope_protocol::link::is_workspace_file;
use planscope_workspace::{Side, looks_like_template};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use super::placing::Placement;
use super::{DocumentOrigin, Page};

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

/// A question about what came in, which must be answered before it is opened.
#[derive(Clone)]
pub(crate) struct FileChoice {
    pub(crate) title: &'static str,
    pub(crate) about: &'static str,
    /// Each one's path, and a few words about it.
    pub(crate) options: Vec<(String, String)>,
    page: Page,
    go_on: Rc<dyn Fn(usize)>,
}

impl FileChoice {
    pub(crate) fn choose(self, index: usize) {
        self.page.file_choice.set(None);
        (self.go_on)(index);
    }
}

pub(crate) fn pick(page: Page, side: Side, is_folder: bool) {
    receive(page, side, pick_files(is_folder, template_test()));
}

pub(crate) fn dropped(page: Page, side: Side, data: &web_sys::DataTransfer) {
    receive(page, side, take_drop(data, template_test()));
}

pub(crate) fn download(page: Page) {
    let json =
        untrack(|| json_with_lesson_run(&page.document.link(), &page.document.progress.lesson_run.read()));
    then(page, save_zip("planscope.zip", &json), drop);
}

fn template_test() -> JsValue {
    Closure::<dyn Fn(String) -> bool>::new(|text: String| looks_like_template(&text)).into_js_value()
}

fn receive(page: Page, side: Side, arriving: js_sys::Promise) {
    then(page, arriving, move |arrival| {
        let arrival: Arrival = arrival.unchecked_into();
        let options: Vec<_> = serde_json::from_str(&arrival.roots()).unwrap_or_default();
        let take = move |index| {
            then(page, arrival.take(index), move |json| {
                let json = json.as_string().unwrap_or_default();
                ask_or_place(page, serde_json::from_str(&json).unwrap_or_default(), side);
            });
        };
        if options.len() == 1 {
            return take(0);
        }
        let (title, about) =
            ("Which one do you want to open?", "Each comes with the modules and files that it needs.");
        page.file_choice.set(Some(FileChoice { title, about, options, page, go_on: Rc::new(take) }));
    });
}

fn ask_or_place(page: Page, opened: Opened, side: Side) {
    let rivals = opened.rivals(&page.document.workspace.read_untracked(), side);
    let Some(rivals) = rivals else { return place(page, opened, side) };
    let option = |&index: &usize| (opened.files[index].path.clone(), String::new());
    let mut options: Vec<_> = rivals.indexes.iter().map(option).collect();
    if rivals.role == Role::Parameters {
        options.push(("None of these".into(), "Use the template's defaults, or type the values".into()));
    }
    let (title, about) = question(&rivals);
    let go_on = move |answer: usize| {
        let mut opened = opened.clone();
        opened.choose(&rivals, rivals.indexes.get(answer).copied());
        ask_or_place(page, opened, side);
    };
    page.file_choice.set(Some(FileChoice { title, about, options, page, go_on: Rc::new(go_on) }));
}

fn question(rivals: &Rivals) -> (&'static str, &'static str) {
    match rivals.role {
        Role::WorkspaceFile => ("Which workspace?", "Each has both sides and the options."),
        Role::SavedPlan => ("Which plan?", "The page shows one plan at a time."),
        Role::State => ("Which state?", "Before holds one state."),
        Role::Template => {
            ("Which template?", "A side holds one template. To compare two, open the older one into Before.")
        }
        Role::Parameters => ("Which parameter file?", "A template takes its values from one file."),
    }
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
    let is_borrowed = document.origin.get_untracked() == DocumentOrigin::Example
        || (opened.root.is_some() && document.lesson.read_untracked().is_some());
    let placement = if is_borrowed && !opened.is_only_values() {
        Placement::Empty
    } else if opened.stands_alone(&document.workspace.read_untracked(), side) {
        Placement::Alone
    } else if opened.root.is_some() {
        Placement::NewDraft
    } else {
        Placement::Here
    };
    page.take_in(placement, &problems, |workspace| opened.place(workspace, side));
}
