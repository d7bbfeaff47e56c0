//! The bridge to `app/modules`, which asks the public hosts and keeps their answers.

use js_sys::{Array, Promise, Uint8Array};
use planscope_page_model::modules::JobOutcome;
use serde::Deserialize;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

#[wasm_bindgen(raw_module = "./editor.js")]
extern "C" {
    #[wasm_bindgen(js_name = moduleVersions)]
    fn module_versions(address: &str, may_ask: bool) -> Promise;
    #[wasm_bindgen(js_name = repositoryTags)]
    fn repository_tags(repository: &str, may_ask: bool) -> Promise;
    #[wasm_bindgen(js_name = versionCommit)]
    fn version_commit(repository: &str, version: &str, may_ask: bool) -> Promise;
    #[wasm_bindgen(js_name = referenceCommit)]
    fn reference_commit(repository: &str, reference: &str, may_ask: bool) -> Promise;
    #[wasm_bindgen(js_name = listPackage)]
    fn list_package(repository: &str, commit: &str, may_ask: bool) -> Promise;
    #[wasm_bindgen(js_name = readPackage)]
    fn read_package(repository: &str, commit: &str, paths: Array, may_ask: bool) -> Promise;
    #[wasm_bindgen(js_name = recall)]
    fn recall_value(key: &str) -> Promise;
    #[wasm_bindgen(js_name = keep)]
    fn keep_value(key: &str, text: &str) -> Promise;
}

/// The error is never [`JobOutcome::Done`].
pub(super) type Answer<T> = Result<T, JobOutcome>;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Entry {
    pub(super) path: String,
    pub(super) size: u64,
    pub(super) is_link: bool,
}

/// One repository on GitHub.
pub(super) struct Hosts {
    pub(super) repository: String,
    pub(super) may_ask: bool,
}

impl Hosts {
    pub(super) async fn versions(&self, address: &str) -> Answer<Vec<String>> {
        answer(module_versions(address, self.may_ask)).await.map(texts)
    }

    pub(super) async fn tags(&self) -> Answer<Vec<String>> {
        answer(repository_tags(&self.repository, self.may_ask)).await.map(texts)
    }

    pub(super) async fn commit_of_version(&self, version: &str) -> Answer<String> {
        text(version_commit(&self.repository, version, self.may_ask)).await
    }

    pub(super) async fn commit_of_reference(&self, reference: &str) -> Answer<String> {
        text(reference_commit(&self.repository, reference, self.may_ask)).await
    }

    pub(super) async fn list(&self, commit: &str) -> Answer<Vec<Entry>> {
        let json = text(list_package(&self.repository, commit, self.may_ask)).await?;
        Ok(serde_json::from_str(&json).unwrap_or_default())
    }

    pub(super) async fn read(&self, commit: &str, paths: &[&String]) -> Answer<Vec<Vec<u8>>> {
        let paths = paths.iter().map(|path| JsValue::from_str(path)).collect();
        let contents: Array =
            answer(read_package(&self.repository, commit, paths, self.may_ask)).await?.unchecked_into();
        Ok(contents.iter().map(|content| content.unchecked_into::<Uint8Array>().to_vec()).collect())
    }
}

pub(super) async fn recall(key: &str) -> Option<String> {
    text(recall_value(key)).await.ok()
}

pub(super) async fn keep(key: &str, text: &str) {
    // The store falls back on memory by itself.
    let _ = answer(keep_value(key, text)).await;
}

async fn answer(promise: Promise) -> Answer<JsValue> {
    match JsFuture::from(promise).await {
        Ok(value) if value.is_undefined() => Err(JobOutcome::NotStored),
        Ok(value) => Ok(value),
        Err(error) => Err(JobOutcome::Failed(error.unchecked_into::<js_sys::Error>().message().into())),
    }
}

async fn text(promise: Promise) -> Answer<String> {
    Ok(answer(promise).await?.as_string().unwrap_or_default())
}

fn texts(list: JsValue) -> Vec<String> {
    list.unchecked_into::<Array>().iter().filter_map(|item| item.as_string()).collect()
}
