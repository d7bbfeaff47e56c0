use js_sys::Uint8Array;
use planscope_protocol::{Answer, Request, decode, encode};
use wasm_bindgen::prelude::*;
use web_sys::{Event, MessageEvent};

/// The script that Trunk writes to start `app/worker`.
const LOADER: &str = "planscope-worker_loader.js";

/// A running Web Worker. Dropping it ends it.
pub(super) struct Worker {
    worker: web_sys::Worker,
    _on_message: Closure<dyn Fn(MessageEvent)>,
    _on_error: Closure<dyn Fn(Event)>,
}

pub(super) enum Heard {
    /// It has loaded, and listens from now on.
    Ready,
    Answer(Answer),
    /// It could not load, or it crashed.
    Died,
}

impl Worker {
    pub(super) fn start(hear: impl Fn(Heard) + Copy + 'static) -> Option<Self> {
        let worker = web_sys::Worker::new(LOADER).ok()?;
        let on_message = Closure::<dyn Fn(MessageEvent)>::new(move |event: MessageEvent| {
            hear(match event.data().dyn_into::<Uint8Array>() {
                Ok(bytes) => decode(&bytes.to_vec()).map_or(Heard::Died, Heard::Answer),
                Err(_) => Heard::Ready,
            });
        });
        let on_error = Closure::<dyn Fn(Event)>::new(move |event: Event| {
            event.prevent_default();
            hear(Heard::Died);
        });
        worker.set_onmessage(Some(on_message.as_ref().unchecked_ref()));
        worker.set_onerror(Some(on_error.as_ref().unchecked_ref()));
        Some(Self { worker, _on_message: on_message, _on_error: on_error })
    }

    pub(super) fn send(&self, request: &Request) {
        // A request that does not arrive is noticed as a hang.
        let _ = self.worker.post_message(&Uint8Array::from(encode(request).as_slice()));
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.worker.set_onmessage(None);
        self.worker.set_onerror(None);
        self.worker.terminate();
    }
}
