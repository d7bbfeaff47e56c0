mod graph;
mod pasting;
mod stacks;
