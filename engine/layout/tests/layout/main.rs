mod generate;
mod invariants;
mod shapes;
