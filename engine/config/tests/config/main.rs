mod addresses;
mod errors;
mod files;
mod fixture;
mod inputs;
mod json;
mod modules;
mod state;
