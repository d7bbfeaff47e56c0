//! Remote modules in the page: which to fetch and when, what to tell the user, and their files and versions.

mod fetching;
mod files;
mod notice;

pub use fetching::{Fetching, Job, JobOutcome, add_package};
pub use files::{ModuleFile, choose_version, short_path};
pub use notice::{FetchNotice, HOSTS, why_unfetchable};
