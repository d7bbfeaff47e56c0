#![cfg(test)]

mod diff;
