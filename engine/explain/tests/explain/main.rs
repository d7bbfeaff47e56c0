//! Explanations as a user would read them, and what holds for all of them.
#![cfg(test)]

mod chains;
mod completeness;
mod console;
mod order;
mod second_thoughts;
mod secrets;
mod support;
