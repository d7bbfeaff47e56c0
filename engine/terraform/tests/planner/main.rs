mod actions;
mod assumptions;
mod checks;
mod errors;
mod order;
mod refactoring;
mod support;
