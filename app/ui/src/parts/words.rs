use leptos::prelude::*;

use crate::state::Page;

/// Whether the page holds a CloudFormation template or change set.
pub(crate) fn is_stack() -> bool {
    use_context::<Page>().is_some_and(|page| page.document.is_stack.get() || page.import.is_change_set.get())
}

/// The words of the tool on show.
pub(crate) fn either(terraform: &'static str, cloudformation: &'static str) -> &'static str {
    if is_stack() { cloudformation } else { terraform }
}
