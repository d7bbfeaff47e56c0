//! Opening a remote module by giving it its files.

use leptos::prelude::*;
use leptos::task::spawn_local;
use planscope_look::counted;
use planscope_page_model::attach::{attach, is_needed};
use planscope_page_model::files::FIRST_FILE;
use planscope_page_model::open::OpenedFiles;
use planscope_protocol::{File, Side};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use crate::state::{Page, Pane};

#[wasm_bindgen(raw_module = "./editor.js")]
extern "C" {
    /// From `app/files/choose.ts`.
    #[wasm_bindgen(js_name = pickFolder)]
    fn pick_folder(is_wanted: JsValue) -> js_sys::Promise;
}

pub(super) fn attach_buttons(page: Page, folder: String) -> AnyView {
    let folder = StoredValue::new(folder);
    let pick = move |_| {
        let folder = folder.get_value();
        pick_module(page, move |picked| attach_picked(page, &folder, &picked.files));
    };
    let paste = move |_| open_for_pasting(page, &format!("{}/{FIRST_FILE}", folder.get_value()));
    view! {
        <div class="switches edits">
            <button on:click=pick>"Attach its folder…"</button>
            <button on:click=paste>"Paste its files"</button>
        </div>
    }
    .into_any()
}

/// Puts the cursor in this file of After, which is added if there is none.
pub(crate) fn open_for_pasting(page: Page, path: &str) {
    page.document.edit(|workspace| {
        if workspace.after.iter().all(|file| file.path != path) {
            workspace.after.push(File::new(path, ""));
        }
    });
    page.document.open_file(Side::After, path);
    page.panes.show(Pane::Source);
    request_animation_frame(|| crate::browser::focus(".cm-content"));
}

/// Asks for a module's folder, and passes on the files that planning needs.
pub(crate) fn pick_module(page: Page, then: impl FnOnce(&OpenedFiles) + 'static) {
    let is_wanted = Closure::<dyn Fn(String) -> bool>::new(|path: String| is_needed(&path));
    let picking = pick_folder(is_wanted.into_js_value());
    spawn_local(async move {
        let picked: OpenedFiles = match JsFuture::from(picking).await.map(|json| json.as_string()) {
            Ok(Some(json)) => serde_json::from_str(&json).unwrap_or_default(),
            Ok(None) => return,
            Err(_) => {
                return page.notices.warn("The folder could not be read. Try again, or paste its files.");
            }
        };
        match picked.files.iter().any(|file| !file.path.contains('/') && file.is_configuration()) {
            true => then(&picked),
            false => page
                .notices
                .warn("That folder has no `.tf` files at its top. Choose the module's own folder."),
        }
    });
}

fn attach_picked(page: Page, folder: &str, picked: &[File]) {
    page.replace_files(|workspace| {
        attach(workspace, folder, picked);
        format!("Attached {} in `{folder}`.", counted(picked.len(), "file"))
    });
    page.document.select(None);
}
