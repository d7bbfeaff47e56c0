#![cfg(test)]

mod details;
mod editor;
mod folding;
mod graphs;
mod inquiries;
mod lessons;
mod page;
mod passes;
mod playing;
mod secrets;
mod session;
mod stacks;
