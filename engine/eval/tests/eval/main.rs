//! Expressions go in as text, through the one scope in `world`.

mod diagnostics;
mod limits;
mod recorded;
mod stand_ins;
mod world;
