//! The functions of providers whose results follow from their arguments. Each is listed under its provider's own
//! name, whatever a module calls that provider.

pub(super) mod aws;
pub(super) mod azure;
pub(super) mod google;
pub(super) mod kubernetes;
pub(super) mod local;
pub(super) mod time;
