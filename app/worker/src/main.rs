//! The Web Worker: requests in, answers out. It fetches the packs that the engine names.

use std::cell::RefCell;
use std::rc::Rc;

use js_sys::Uint8Array;
use planscope_api::Engine;
use planscope_protocol::{Answer, Reply, Request, decode, encode_in_pieces};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent, Response};

/// Both quicker and smaller than the standard library's allocator for wasm.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

fn main() {
    console_error_panic_hook::set_once();
    let engine = Rc::new(RefCell::new(Engine::default()));
    let on_message = Closure::<dyn Fn(MessageEvent)>::new(move |event: MessageEvent| {
        match decode(&Uint8Array::new(&event.data()).to_vec()) {
            Some(request) => spawn_local(serve(engine.clone(), request)),
            // Only a page of another version sends this. The error event tells it to start afresh.
            None => wasm_bindgen::throw_str("The request could not be read."),
        }
    });
    scope().set_onmessage(Some(on_message.into_js_value().unchecked_ref()));
    // Messages sent before now were lost, so the page waits for this one.
    let _ = scope().post_message(&JsValue::NULL);
}

async fn serve(engine: Rc<RefCell<Engine>>, request: Request) {
    loop {
        let report = |phase| post(Answer { id: request.id, reply: Reply::Working(phase) });
        let answer = engine.borrow_mut().answer_reporting(&request, &report);
        let Reply::NeedPacks(names) = &answer.reply else { return post(answer) };
        let names = names.clone();
        post(answer);
        for name in names {
            if let Err(reason) = load_pack(&engine, &name).await {
                let reply =
                    Reply::Failed(format!("The {name} provider's data could not be loaded: {reason}."));
                return post(Answer { id: request.id, reply });
            }
        }
    }
}

async fn load_pack(engine: &RefCell<Engine>, name: &str) -> Result<(), String> {
    let bytes = fetch(&format!("packs/{name}.pack")).await.ok_or("check your connection")?;
    engine.borrow_mut().add_pack(bytes).map_err(|error| error.to_string())
}

/// One of the site's own files, by its path relative to the worker's script.
async fn fetch(path: &str) -> Option<Vec<u8>> {
    let response: Response = JsFuture::from(scope().fetch_with_str(path)).await.ok()?.dyn_into().ok()?;
    let buffer = JsFuture::from(response.ok().then(|| response.array_buffer())?.ok()?).await.ok()?;
    Some(Uint8Array::new(&buffer).to_vec())
}

fn post(answer: Answer) {
    let bytes = Uint8Array::from(encode_in_pieces(answer).as_slice());
    // An answer that does not arrive is noticed by the page as a hang.
    let _ = scope().post_message_with_transfer(&bytes, &js_sys::Array::of1(&bytes.buffer()));
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}
