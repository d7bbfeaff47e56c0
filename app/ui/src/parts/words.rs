use leptos::prelude::*;
use planscope_look::{Dialect, Vocabulary};

use crate::state::Page;

/// The dialect of the newest plan. An event handler has no context, and gets the default.
pub(crate) fn dialect() -> Dialect {
    use_context::<Page>().map(|page| page.planner.dialect.get()).unwrap_or_default()
}

pub(crate) fn words() -> &'static Vocabulary {
    dialect().words()
}
