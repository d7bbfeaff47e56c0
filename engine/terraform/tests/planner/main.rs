mod actions;
mod assumptions;
mod checks;
mod errors;
mod fine_points;
mod order;
mod refactoring;
mod support;
