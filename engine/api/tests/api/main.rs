#![cfg(test)]

mod details;
mod editor;
mod folding;
mod graphs;
mod page;
mod secrets;
mod session;
mod stacks;
