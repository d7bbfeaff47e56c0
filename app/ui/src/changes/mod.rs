//! The Changes tab: the whole plan as a list, which is also the screen reader's view.
//!
//! The list is an ARIA feed. Only the batches of rows near the viewport exist, and spacers stand for the rest.

mod asides;
mod rows;

use std::ops::Range;

use leptos::prelude::*;
use leptos::{ev, html};
use planscope_protocol::{Lookup, LookupResult, Rows};
use wasm_bindgen::JsCast;
use web_sys::{DomRect, HtmlElement};

pub(crate) use rows::check_card;

use crate::browser::closest;
use crate::parts::{aria, blind_spots};
use crate::reactive::set_if_changed;
use crate::state::{on_change, page};

const BATCH_LENGTH: usize = 5;
/// The height of a batch that has not been seen.
const GUESSED_HEIGHT: f64 = 100.0 * BATCH_LENGTH as f64;
/// How far beyond the viewport rows exist, so that a keyboard or a screen reader always finds a next one.
const MARGIN: f64 = 600.0;
/// A list of no more batches than this is wholly in the DOM, for the browser's own Find and for printing.
const SHORT_LIST: usize = 10;

#[derive(Clone, Copy, Default)]
struct VirtualList {
    host: NodeRef<html::Div>,
    /// The blind spots, which stand above the feed.
    lead: NodeRef<html::Div>,
    /// [`Rows::counts`], once the first batch has arrived.
    counts: RwSignal<Option<[u32; 3]>>,
    /// The measured or guessed height of each batch.
    heights: StoredValue<Vec<f64>>,
    /// The batches that are in the DOM.
    present: RwSignal<Range<usize>>,
    /// The heights of the absent batches above and below them.
    spacers: RwSignal<(f64, f64)>,
}

#[component]
pub(crate) fn ChangeList() -> impl IntoView {
    let page = page();
    let list = VirtualList { present: RwSignal::new(0..1), ..VirtualList::default() };
    let filters = Memo::new(move |_| {
        let state = page.document.view.read();
        (page.find.get(), state.only.clone(), state.neighbourhood.clone())
    });
    let rewind = move || list.host.get_untracked().into_iter().for_each(|host| host.set_scroll_top(0));
    on_change(filters, rewind);
    let finds_nothing = move || !page.find.read().is_empty() && list.counts.get() == Some([0; 3]);
    view! {
        <div
            class="changes" role="region" aria-label="Changes" tabindex="0" node_ref=list.host
            on:scroll=move |_| list.follow_scroll()
        >
            {move || finds_nothing().then(|| view! { <p class="quiet">"Nothing matches. Clear Find to see the whole plan."</p> })}
            <div node_ref=list.lead class="batch">{move || blind_spots(&page.planner.view(), usize::MAX)}</div>
            <div style:height=move || format!("{}px", list.spacers.get().0)></div>
            <div
                role="feed" aria-label="Changes, one by one" aria-busy=move || aria(list.counts.read().is_none())
                on:keydown=step_between_rows
            >
                <For each=move || list.present.get() key=|index| *index children=move |index| list.batch(index) />
            </div>
            <div style:height=move || format!("{}px", list.spacers.get().1)></div>
            <asides::Asides />
        </div>
    }
}

impl VirtualList {
    fn batch(self, index: usize) -> impl IntoView {
        let (page, start) = (page(), (index * BATCH_LENGTH) as u32);
        let found = RwSignal::new(None::<Rows>);
        let lookup =
            move || Some(Lookup::Rows { find: page.find.get(), range: start..start + BATCH_LENGTH as u32 });
        page.planner.look_up(lookup, move |answer| {
            let LookupResult::Rows(rows) = answer else { return };
            self.counts.set(Some(rows.counts));
            self.hold_still(index);
            set_if_changed(found, Some(rows));
            self.follow_scroll();
        });
        let content = move || match found.read().as_ref() {
            Some(found) => rows::draw(found, start),
            None => {
                let height = self.heights.read_value().get(index).copied().unwrap_or(0.0);
                view! { <div style:height=format!("{height}px")></div> }.into_any()
            }
        };
        view! { <div class="batch" data-batch=index>{content}</div> }
    }

    fn bounds(self, batch: usize) -> Option<DomRect> {
        let host = self.host.try_get_untracked()??;
        Some(host.query_selector(&format!("[data-batch='{batch}']")).ok()??.get_bounding_client_rect())
    }

    /// Corrects the scroll position when a batch above the viewport gets its real height, so that the rows in
    /// view do not jump. The browser's own scroll anchoring cannot be used: it follows the spacer.
    fn hold_still(self, batch: usize) {
        let old = self.bounds(batch);
        request_animation_frame(move || {
            let Some(host) = self.host.try_get_untracked().flatten() else { return };
            let is_at_end = host.scroll_top() + host.client_height() >= host.scroll_height() - 1;
            if let Some((old, new)) = old.zip(self.bounds(batch))
                && old.top() < host.get_bounding_client_rect().top()
                && old.height() != new.height()
                && !is_at_end
            {
                host.set_scroll_top(host.scroll_top() + (new.height() - old.height()) as i32);
            }
            self.follow_scroll();
        });
    }

    fn follow_scroll(self) {
        let (Some(host), Some(counts)) = (self.host.get_untracked(), self.counts.get_untracked()) else {
            return;
        };
        let mut heights = self.heights.write_value();
        heights.resize((counts.iter().sum::<u32>() as usize).div_ceil(BATCH_LENGTH).max(1), GUESSED_HEIGHT);
        for index in self.present.get_untracked() {
            // A hidden list has no heights.
            if let Some((height, bounds)) = heights.get_mut(index).zip(self.bounds(index))
                && bounds.height() > 0.0
            {
                *height = bounds.height();
            }
        }
        let batch_at = |y: f64| {
            let mut bottom = 0.0;
            let is_past = |height: &f64| {
                bottom += height;
                bottom > y
            };
            heights.iter().position(is_past).unwrap_or(heights.len() - 1)
        };
        let top =
            f64::from(host.scroll_top() - self.lead.get_untracked().map_or(0, |lead| lead.offset_height()));
        let present = match heights.len() {
            length @ ..=SHORT_LIST => 0..length,
            _ => batch_at(top - MARGIN)..batch_at(top + f64::from(host.client_height()) + MARGIN) + 1,
        };
        self.spacers.set((heights[..present.start].iter().sum(), heights[present.end..].iter().sum()));
        set_if_changed(self.present, present);
    }
}

/// Page Down and Page Up move the focus from row to row, as in any feed.
fn step_between_rows(event: ev::KeyboardEvent) {
    let step = match event.key().as_str() {
        "PageDown" => 1,
        "PageUp" => -1,
        _ => return,
    };
    let next = || {
        let row = closest(&event, "[aria-posinset]")?;
        let position = row.get_attribute("aria-posinset")?.parse::<i32>().ok()? + step;
        let feed = row.closest("[role=feed]").ok()??;
        feed.query_selector(&format!("[aria-posinset='{position}']")).ok()??.dyn_into::<HtmlElement>().ok()
    };
    if let Some(next) = next() {
        event.prevent_default();
        let _ = next.focus();
    }
}
