//! An address as text: printing it, and comparing it with other addresses and with what a user typed.

use std::borrow::Borrow;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;

use ecow::EcoString;

use super::{Address, EMPTY};

impl Address {
    /// The whole address, such as `module.net[0].aws_subnet.a["x"]`.
    pub fn text(&self) -> &EcoString {
        self.0.as_ref().map_or(&EMPTY, |parts| &parts.text)
    }

    pub fn as_str(&self) -> &str {
        self.text()
    }

    /// The address within its module, such as `aws_subnet.a["x"]`.
    pub fn local(&self) -> &str {
        self.module().strip_from(self)
    }

    /// The text of [`Self::block`], which needs no allocation.
    pub fn block_text(&self) -> &str {
        self.0.as_ref().and_then(|parts| parts.text.get(..parts.key_start)).unwrap_or(self)
    }

    /// [`Self::local`] without the key, such as `aws_subnet.a`.
    pub fn local_block(&self) -> &str {
        self.module().strip_from(self.block_text())
    }

    /// `text` without the address of this module in front.
    pub(super) fn strip_from<'a>(&self, text: &'a str) -> &'a str {
        text.strip_prefix(self.as_str()).and_then(|rest| rest.strip_prefix('.')).unwrap_or(text)
    }

    /// Whether `typed`, which a user wrote, names this address, its block or a module around it. The user may
    /// leave out all keys.
    pub fn is_named_by(&self, typed: &str) -> bool {
        let starts = |text: &str| {
            text.strip_prefix(typed).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
        };
        starts(self)
            || self.module().ancestors().any(|it| !it.key().is_none()) && starts(&self.without_keys())
    }
}

impl Deref for Address {
    type Target = str;

    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl AsRef<str> for Address {
    fn as_ref(&self) -> &str {
        self
    }
}

impl Borrow<str> for Address {
    fn borrow(&self) -> &str {
        self
    }
}

impl From<Address> for EcoString {
    fn from(address: Address) -> Self {
        address.text().clone()
    }
}

impl From<&Address> for EcoString {
    fn from(address: &Address) -> Self {
        address.text().clone()
    }
}

impl<T: AsRef<str> + ?Sized> PartialEq<T> for Address {
    fn eq(&self, other: &T) -> bool {
        self.as_str() == other.as_ref()
    }
}

impl Eq for Address {}

impl Ord for Address {
    fn cmp(&self, other: &Self) -> Ordering {
        self.as_str().cmp(other)
    }
}

impl PartialOrd for Address {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Address {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_str().hash(state);
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self.as_str(), f)
    }
}

impl fmt::Debug for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), f)
    }
}
