//! Holds the code to what `docs/architecture.md` says of it.

mod imports;
mod loops;
mod support;
