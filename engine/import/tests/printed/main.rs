//! What the tools print: plan text, logs, graphs and change sets.

#![cfg(test)]

mod change_sets;
mod graphs;
mod logs;
mod support;
mod text;
mod trimming;
mod ways_of_saving;
