//! The bridge to `app/files/arrival.ts`, which reads what the user dropped or picked. An error is prose for the user.

use js_sys::{Array, Promise};
use planscope_page_model::open::OpenedFiles;
use planscope_workspace::{ListedFile, RootFiles};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    pub(super) type Arrival;
    /// What to call a root module that lies at the top.
    #[wasm_bindgen(method, getter)]
    pub(super) fn name(this: &Arrival) -> String;
    #[wasm_bindgen(method)]
    fn listing(this: &Arrival) -> String;
    #[wasm_bindgen(method)]
    fn texts(this: &Arrival, paths: Array) -> Promise;
    #[wasm_bindgen(method, js_name = takeRoot)]
    fn take_root(this: &Arrival, name: &str, files: &str) -> Promise;
    #[wasm_bindgen(method, js_name = takeAll)]
    fn take_all(this: &Arrival) -> Promise;
}

impl Arrival {
    /// The files among which to look for roots. There are none if each file stands by itself.
    pub(super) fn files(&self) -> Vec<ListedFile> {
        serde_json::from_str(&self.listing()).unwrap_or_default()
    }

    /// The text of each of the files, or `None` for one that is not text.
    pub(super) async fn read(&self, paths: &[String]) -> Result<Vec<Option<String>>, JsValue> {
        let texts = JsFuture::from(self.texts(paths.iter().map(JsValue::from).collect())).await?;
        Ok(texts.unchecked_into::<Array>().iter().map(|text| text.as_string()).collect())
    }

    pub(super) async fn open_root(&self, name: &str, files: &RootFiles) -> Result<OpenedFiles, JsValue> {
        opened(self.take_root(name, &serde_json::to_string(files).unwrap_or_default())).await
    }

    pub(super) async fn open_all(&self) -> Result<OpenedFiles, JsValue> {
        opened(self.take_all()).await
    }
}

async fn opened(json: Promise) -> Result<OpenedFiles, JsValue> {
    Ok(serde_json::from_str(&JsFuture::from(json).await?.as_string().unwrap_or_default()).unwrap_or_default())
}
