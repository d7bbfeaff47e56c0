use std::rc::{Rc, Weak};
use std::time::Duration;

use js_sys::{Date, Uint8Array};
use leptos::prelude::set_timeout;
use planscope_page_model::Scene;
use planscope_protocol::{Answer, Reading, Reply, Request, encode};
use wasm_bindgen::prelude::*;
use web_sys::{Event, MessageEvent};

/// The script that Trunk writes to start `app/worker`.
const LOADER: &str = "planscope-worker_loader.js";
/// A long answer is read for this long at a time, with frames in between.
const READING_MS: f64 = 6.0;

/// A running Web Worker. Dropping it ends it.
pub(super) struct Worker {
    worker: web_sys::Worker,
    _on_message: Closure<dyn Fn(MessageEvent)>,
    _on_error: Closure<dyn Fn(Event)>,
}

pub(super) enum Heard {
    /// It has loaded, and listens from now on.
    Ready,
    /// A view's graph has moved to the scene, which is empty for any other reply.
    Answer(Answer, Box<Scene>),
    /// It could not load, or it crashed.
    Died,
}

impl Worker {
    pub(super) fn start(hear: impl Fn(Heard) + Copy + 'static) -> Option<Self> {
        let worker = web_sys::Worker::new(LOADER).ok()?;
        let alive = Rc::new(());
        let on_message = Closure::<dyn Fn(MessageEvent)>::new(move |event: MessageEvent| {
            match event.data().dyn_into::<Uint8Array>().map(|bytes| Reading::start(bytes.to_vec())) {
                Ok(Some(reading)) => read_on(reading, Rc::downgrade(&alive), hear),
                Ok(None) => hear(Heard::Died),
                Err(_) => hear(Heard::Ready),
            }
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
        let bytes = Uint8Array::from(encode(request).as_slice());
        // A request that does not arrive is noticed as a hang.
        let _ = self.worker.post_message_with_transfer(&bytes, &js_sys::Array::of1(&bytes.buffer()));
    }
}

/// Gives up if the worker is dropped meanwhile, which ends `alive`.
fn read_on(mut reading: Reading, alive: Weak<()>, hear: impl Fn(Heard) + 'static) {
    if alive.strong_count() == 0 {
        return;
    }
    if reading.is_done() {
        return deliver(reading.answer, alive, hear);
    }
    let deadline = Date::now() + READING_MS;
    while !reading.is_done() && Date::now() < deadline {
        if reading.read_piece().is_none() {
            return hear(Heard::Died);
        }
    }
    set_timeout(move || read_on(reading, alive, hear), Duration::ZERO);
}

/// Indexing a large graph takes a task of its own, apart from drawing it.
fn deliver(mut answer: Answer, alive: Weak<()>, hear: impl Fn(Heard) + 'static) {
    let scene = Box::new(match &mut answer.reply {
        Reply::View(view) => Scene::new(std::mem::take(&mut view.graph)),
        _ => Scene::default(),
    });
    if scene.is_small() {
        return hear(Heard::Answer(answer, scene));
    }
    let later = move || {
        if alive.strong_count() > 0 {
            hear(Heard::Answer(answer, scene));
        }
    };
    set_timeout(later, Duration::ZERO);
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.worker.set_onmessage(None);
        self.worker.set_onerror(None);
        self.worker.terminate();
    }
}
