//! `--fetch`, against mocks on loopback.

mod bumps;
mod cache;
mod guards;
mod hosts;
mod installed;
mod links;
mod registries;
mod sources;
