//! What a name says about its value.

use std::collections::BTreeSet;

use crate::literal::{Cause, Reason};
use crate::text::Text;

/// The variables that are sensitive or ephemeral, and the parameters with `NoEcho`.
pub(crate) struct Names(BTreeSet<String>);

impl Names {
    pub(crate) fn declared_in(texts: &[Text<'_>]) -> Self {
        Self(texts.iter().flat_map(Text::declared).collect())
    }

    /// For a place where `name` is that of a variable or a parameter.
    pub(crate) fn input(&self, name: &str) -> Option<Cause> {
        self.0.contains(name).then(|| Cause::new(Reason::Declared, name)).or_else(|| by_name(name))
    }
}

pub(crate) fn by_name(name: &str) -> Option<Cause> {
    planscope_value::is_secret_name(name).then(|| Cause::new(Reason::Named, name))
}
