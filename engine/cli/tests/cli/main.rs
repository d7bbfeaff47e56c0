//! The binary as a user runs it, in a folder of its own for each test.

#![cfg(test)]

mod blind_spots;
mod change_sets;
mod commits;
mod configuration;
mod environment;
mod errors;
mod exports;
mod fetching;
mod flags;
mod graph;
mod help;
mod leaks;
mod limits;
mod link;
mod machine_readable;
mod no_changes;
mod omissions;
mod own_providers;
mod piping;
mod secrets;
mod show;
mod support;
mod text;
mod why;
