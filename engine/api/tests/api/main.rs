#![cfg(test)]

mod details;
mod editor;
mod examples;
mod explaining;
mod exports;
mod folding;
mod generated;
mod graphs;
mod large;
mod lessons;
mod page;
mod passes;
mod playing;
mod rerunning;
mod roots;
mod secrets;
mod session;
mod stack_stories;
mod stacks;
