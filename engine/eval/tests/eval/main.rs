//! Each test evaluates expressions from text, in the scope that `world` defines.

mod diagnostics;
mod limits;
mod recent;
mod recorded;
mod stand_ins;
mod world;
