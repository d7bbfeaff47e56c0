//! Reads a message of the worker in short tasks, so that a large plan never holds up a frame.

use std::ops::ControlFlow::{self, Break, Continue};

use planscope_protocol::{PieceReader, Reply};

use super::interface::WorkerEvent;
use crate::IndexedScene;

const MAX_TASK_MS: f64 = 6.0;

/// A message on its way to becoming a [`WorkerEvent`].
pub enum Incoming {
    Decoding(PieceReader),
    Complete(WorkerEvent),
}

impl Incoming {
    pub fn new(bytes: Vec<u8>) -> Self {
        PieceReader::start(bytes).map_or(Self::Complete(WorkerEvent::Died), Self::Decoding)
    }

    /// Does one task's worth of work. `Continue` holds what is left for the next task.
    pub fn advance(self, now_ms: impl Fn() -> f64) -> ControlFlow<WorkerEvent, Self> {
        match self {
            Self::Complete(event) => Break(event),
            Self::Decoding(reader) if reader.is_done() => {
                let mut answer = reader.answer;
                let scene = match &mut answer.reply {
                    Reply::View(view) => IndexedScene::new(std::mem::take(&mut view.graph)),
                    _ => IndexedScene::default(),
                };
                // Indexing a large graph and drawing it are too much for one task.
                let is_small = scene.is_small();
                let event = WorkerEvent::Answered(answer, Box::new(scene));
                if is_small { Break(event) } else { Continue(Self::Complete(event)) }
            }
            Self::Decoding(mut reader) => {
                let deadline = now_ms() + MAX_TASK_MS;
                while !reader.is_done() && now_ms() < deadline {
                    if reader.read_piece().is_none() {
                        return Break(WorkerEvent::Died);
                    }
                }
                Continue(Self::Decoding(reader))
            }
        }
    }
}
