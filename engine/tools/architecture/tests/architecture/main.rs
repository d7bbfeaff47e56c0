//! Holds the code to what `docs/architecture.md` says of it.

#![cfg(test)]

mod docs;
mod imports;
mod loops;
mod support;
