//! Plans and states as JSON. OpenTofu 1.11.5 made the samples from `samples/source`: it applied that with
//! `image = "v1"`, and planned it again once `settings.txt` had been deleted by hand.

#![allow(clippy::unwrap_used)]

mod changes;
mod order;
mod saving;
mod states;
mod support;
mod trimming;
