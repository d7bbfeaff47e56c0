#![cfg(test)]

mod assumptions;
mod blind_spots;
mod certainty;
mod details;
mod errors;
mod extensions;
mod functions;
mod order;
mod parameters;
mod properties;
mod support;
