mod attaching;
mod graph;
mod pasting;
mod stacks;
