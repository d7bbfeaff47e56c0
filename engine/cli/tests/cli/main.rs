//! The binary as a user runs it, in a folder of its own for each test.

#![cfg(test)]

mod change_sets;
mod errors;
mod flags;
mod graph;
mod link;
mod machine_readable;
mod secrets;
mod support;
mod text;
mod why;
