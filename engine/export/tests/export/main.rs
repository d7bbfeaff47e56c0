//! Whole plans are tested through the binary. These tests need plans that no front end makes on demand.

#![cfg(test)]

mod dot;
mod log;
