use std::ops::ControlFlow::{Break, Continue};
use std::rc::{Rc, Weak};
use std::time::Duration;

use js_sys::{Date, Uint8Array};
use leptos::prelude::set_timeout;
use planscope_page_model::client::{Incoming, WorkerEvent};
use wasm_bindgen::prelude::*;
use web_sys::{Event, MessageEvent};

/// The script that Trunk writes to start `app/worker`.
const LOADER: &str = "planscope-worker_loader.js";

/// A running Web Worker. Dropping this ends the worker and its events.
pub(super) struct Worker {
    worker: web_sys::Worker,
    _on_message: Closure<dyn Fn(MessageEvent)>,
    _on_error: Closure<dyn Fn(Event)>,
}

impl Worker {
    pub(super) fn start(on_event: impl Fn(WorkerEvent) + Clone + 'static) -> Option<Self> {
        let worker = web_sys::Worker::new(LOADER).ok()?;
        let (alive, on_failure) = (Rc::new(()), on_event.clone());
        let on_message = Closure::<dyn Fn(MessageEvent)>::new(move |event: MessageEvent| {
            match event.data().dyn_into::<Uint8Array>() {
                Ok(bytes) => read(Incoming::new(bytes.to_vec()), Rc::downgrade(&alive), on_event.clone()),
                Err(_) => on_event(WorkerEvent::Ready),
            }
        });
        let on_error = Closure::<dyn Fn(Event)>::new(move |event: Event| {
            event.prevent_default();
            on_failure(WorkerEvent::Died);
        });
        worker.set_onmessage(Some(on_message.as_ref().unchecked_ref()));
        worker.set_onerror(Some(on_error.as_ref().unchecked_ref()));
        Some(Self { worker, _on_message: on_message, _on_error: on_error })
    }

    pub(super) fn send(&self, request: &[u8]) {
        let bytes = Uint8Array::from(request);
        // The client's watchdog notices a request that does not arrive.
        let _ = self.worker.post_message_with_transfer(&bytes, &js_sys::Array::of1(&bytes.buffer()));
    }
}

/// Reads a message over as many tasks as it needs. Dropping the worker ends `alive`, and so the reading.
fn read(message: Incoming, alive: Weak<()>, on_event: impl Fn(WorkerEvent) + 'static) {
    if alive.strong_count() > 0 {
        match message.advance(Date::now) {
            Break(event) => on_event(event),
            Continue(rest) => set_timeout(move || read(rest, alive, on_event), Duration::ZERO),
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.worker.set_onmessage(None);
        self.worker.set_onerror(None);
        self.worker.terminate();
    }
}
