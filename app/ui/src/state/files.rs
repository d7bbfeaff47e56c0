//! Files, folders and zips, which `app/files` reads.

use std::rc::Rc;

use leptos::prelude::*;
use leptos::task::spawn_local;
use planscope_look::counted;
use planscope_page_model::open::{FileConflict, FileRole, OpenedFiles};
use planscope_page_model::stored_run::json_with_lesson_run;
use planscope_protocol::link::is_workspace_file;
use planscope_workspace::{Root, RootKind, Side};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use super::arrival::Arrival;
use super::placing::Placement;
use super::roots::RootFinder;
use super::{DocumentOrigin, Page};

#[wasm_bindgen(raw_module = "./editor.js")]
extern "C" {
    #[wasm_bindgen(js_name = pickFiles)]
    fn pick_files(is_folder: bool) -> js_sys::Promise;
    #[wasm_bindgen(js_name = takeDrop)]
    fn take_drop(data: &web_sys::DataTransfer) -> js_sys::Promise;
    #[wasm_bindgen(js_name = saveZip)]
    fn save_zip(name: &str, json: &str) -> js_sys::Promise;
}

/// A question about what came in, which must be answered before it is opened.
#[derive(Clone)]
pub(crate) struct FileChoice {
    pub(crate) title: &'static str,
    pub(crate) about: &'static str,
    /// The path of each option, and a few words about it.
    pub(crate) options: Vec<(String, String)>,
    page: Page,
    on_choice: Rc<dyn Fn(usize)>,
}

impl FileChoice {
    pub(crate) fn choose(self, index: usize) {
        self.page.file_choice.set(None);
        (self.on_choice)(index);
    }
}

pub(crate) fn pick(page: Page, side: Side, is_folder: bool) {
    receive(page, side, pick_files(is_folder));
}

pub(crate) fn dropped(page: Page, side: Side, data: &web_sys::DataTransfer) {
    receive(page, side, take_drop(data));
}

pub(crate) fn download(page: Page) {
    let json =
        untrack(|| json_with_lesson_run(&page.document.link(), &page.document.progress.lesson_run.read()));
    let saving = JsFuture::from(save_zip("planscope.zip", &json));
    spawn(page, async { saving.await.map(drop) });
}

fn receive(page: Page, side: Side, arriving: js_sys::Promise) {
    spawn(page, async move {
        let arrival: Arrival = JsFuture::from(arriving).await?.unchecked_into();
        // The user cancelled the dialog.
        if arrival.is_null() {
            return Ok(());
        }
        let files = arrival.files();
        if !files.is_empty() {
            let finder = RootFinder::start(arrival.clone(), files).await?;
            let roots = finder.roots().await?;
            if !roots.is_empty() {
                choose_root(page, side, Rc::new(finder), roots);
                return Ok(());
            }
        }
        arrival.open_all().await.map(|opened| ask_or_place(page, opened, side))
    });
}

/// Opens the only root, or asks which.
fn choose_root(page: Page, side: Side, finder: Rc<RootFinder>, roots: Vec<Root>) {
    let describe = |root: &Root| {
        let name = if root.path.is_empty() { finder.arrival.name() } else { root.path.clone() };
        match root.kind {
            RootKind::Module { file_count } => (name, counted(file_count, "file")),
            RootKind::Template => (name, "CloudFormation template".to_owned()),
        }
    };
    let options: Vec<_> = roots.iter().map(describe).collect();
    let names = options.clone();
    let open = move |index: usize| {
        let (finder, root, name) = (finder.clone(), roots[index].clone(), names[index].0.clone());
        spawn(page, async move {
            let files = finder.files_of(&root).await?;
            finder.arrival.open_root(&name, &files).await.map(|opened| ask_or_place(page, opened, side))
        });
    };
    if options.len() == 1 {
        return open(0);
    }
    let (title, about) =
        ("Which one do you want to open?", "Each comes with the modules and files that it needs.");
    page.file_choice.set(Some(FileChoice { title, about, options, page, on_choice: Rc::new(open) }));
}

fn ask_or_place(page: Page, opened: OpenedFiles, side: Side) {
    let conflict = opened.conflict(&page.document.workspace.read_untracked(), side);
    let Some(conflict) = conflict else { return place(page, opened, side) };
    let option = |&index: &usize| (opened.files[index].path.clone(), String::new());
    let mut options: Vec<_> = conflict.indexes.iter().map(option).collect();
    if conflict.role == FileRole::Parameters {
        options.push(("None of these".into(), "Use the template's defaults, or type the values".into()));
    }
    let (title, about) = question(&conflict);
    let on_choice = move |answer: usize| {
        let mut opened = opened.clone();
        opened.choose(&conflict, conflict.indexes.get(answer).copied());
        ask_or_place(page, opened, side);
    };
    page.file_choice.set(Some(FileChoice { title, about, options, page, on_choice: Rc::new(on_choice) }));
}

fn question(conflict: &FileConflict) -> (&'static str, &'static str) {
    match conflict.role {
        FileRole::WorkspaceFile => ("Which workspace?", "Each has both sides and the options."),
        FileRole::SavedPlan => ("Which plan?", "The page shows one plan at a time."),
        FileRole::State => ("Which state?", "Before holds one state."),
        FileRole::Template => {
            ("Which template?", "A side holds one template. To compare two, open the older one into Before.")
        }
        FileRole::Parameters => ("Which parameter file?", "A template takes its values from one file."),
    }
}

/// Runs `task`, and shows the message of the error with which it fails.
fn spawn(page: Page, task: impl Future<Output = Result<(), JsValue>> + 'static) {
    spawn_local(async move {
        if let Err(error) = task.await {
            page.notices.warn(error.unchecked_into::<js_sys::Error>().message());
        }
    });
}

fn place(page: Page, mut opened: OpenedFiles, side: Side) {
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
