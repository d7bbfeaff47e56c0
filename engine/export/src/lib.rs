//! A plan in the formats of the real tools. The writers read only the [`planscope_plan::Plan`].
//!
//! Sensitive values are masked everywhere but in [`write_plan_json`], which marks them as the real
//! tools do. Writers make many small writes, so give them a buffer.

#![doc(hidden)]

mod aliased;
mod change_set;
mod excerpt;
mod graph;
mod json;
mod log;
mod names;
mod printable;
mod text;

pub use change_set::write_change_set_json;
pub use excerpt::Excerpts;
pub use graph::{Detail, GraphKind, write_graph_dot, write_graph_json};
pub use json::write_plan_json;
pub use log::write_plan_log;
pub use printable::printable;
pub use text::{Color, TextOptions, change_set_text, generated_config, plan_text};
