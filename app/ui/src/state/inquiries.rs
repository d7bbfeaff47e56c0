//! Questions that follow the plan, and the second node of a pair.

use std::sync::Arc;

use leptos::prelude::*;
use planscope_protocol::{Inquiry, Insight};

use super::{Document, Planner};

#[derive(Clone, Copy)]
pub(crate) struct Inquiries {
    /// The node that the selection is compared with. A new selection clears it.
    pub(crate) other: RwSignal<Option<String>>,
    /// What was typed into the console, oldest first, each after the module instance that it is for.
    pub(crate) expressions: RwSignal<Vec<(String, String)>>,
}

impl Inquiries {
    pub(super) fn new(document: Document) -> Self {
        let inquiries = Self { other: RwSignal::default(), expressions: RwSignal::default() };
        Effect::watch(move || document.selection.track(), move |_, _, _| inquiries.other.set(None), false);
        Effect::watch(
            move || document.generation.track(),
            move |_, _, _| inquiries.expressions.set(Vec::new()),
            false,
        );
        inquiries
    }
}

impl Planner {
    /// The answer to whatever `inquiry` gives, asked again for each new plan.
    pub(crate) fn insight(
        self,
        inquiry: impl Fn() -> Option<Inquiry> + 'static,
    ) -> RwSignal<Option<Arc<Insight>>> {
        let insight = RwSignal::new(None);
        let inquiry: Box<dyn Fn() -> Option<Inquiry>> = Box::new(inquiry);
        let round = StoredValue::new(0_u32);
        Effect::new(move || {
            *round.write_value() += 1;
            let (Some(inquiry), asked_in) = (inquiry(), round.get_value()) else { return insight.set(None) };
            self.shown.track();
            let take = move |answer| {
                if round.try_get_value() == Some(asked_in) {
                    insight.set(Some(Arc::new(answer)));
                }
            };
            untrack(|| self.inquire(inquiry, Box::new(take)));
        });
        insight
    }
}
