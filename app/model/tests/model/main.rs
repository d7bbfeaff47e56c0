mod graph;
mod pasting;
