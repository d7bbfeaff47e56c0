//! The band above the plan that offers to fetch the closed modules, and tells how that goes.

use leptos::prelude::*;
use planscope_look::counted;
use planscope_page_model::modules::{FetchNotice, HOSTS};

use crate::parts::{icon, icon_button, prose, toggle};
use crate::state::{Page, page};

#[component]
pub(super) fn FetchBand() -> impl IntoView {
    let page = page();
    let dismissed = RwSignal::new(None);
    // Searching the store takes a moment, during which the band stays as it was.
    let notice = Memo::new(move |last: Option<&FetchNotice>| match page.modules.notice.get() {
        notice if notice.is_restoring => last.cloned().unwrap_or_default(),
        notice => notice,
    });
    move || {
        let notice = notice.get();
        if !notice.is_anything_closed() || dismissed.read().as_ref() == Some(&notice) {
            return None;
        }
        let (rows, shown) =
            ((offer(page, &notice), progress(&notice), failures(page, &notice)), notice.clone());
        let dismiss = (!notice.is_busy())
            .then(|| icon_button("close", "Leave them closed", move || dismissed.set(Some(shown.clone()))));
        Some(
            view! { <section class="fetch-band" aria-label="Closed modules"><div role="status">{rows}</div>{dismiss}</section> },
        )
    }
}

fn offer(page: Page, notice: &FetchNotice) -> Option<AnyView> {
    let count = Some(notice.unasked.len()).filter(|count| *count > 0)?;
    let (is, lead) = match count {
        1 => ("is", "Fetching sends its name, and those of the modules that it calls,"),
        _ => ("are", "Fetching sends their names, and those of the modules that they call,"),
    };
    let always = RwSignal::new(false);
    let may_remember = !page.document.is_read_only && !untrack(|| page.modules.is_remembered());
    let fetch = move |_| {
        if always.get_untracked() {
            page.modules.remember(true);
        }
        page.modules.fetch_all();
    };
    let row = view! {
        <div class="fetch-row">
            <div>
                <p>
                    <strong>{counted(count, "module")}" "{is}" closed. "</strong>
                    {lead}" to "{HOSTS}". Your files stay here."
                </p>
                <p class="fetch-names" tabindex="0">{notice.unasked.iter().map(|name| view! { <code>{name.clone()}</code> }).collect_view()}</p>
            </div>
            <div class="fetch-actions">
                <button class="button primary" on:click=fetch>{if count == 1 { "Fetch the module" } else { "Fetch the modules" }}</button>
                {may_remember.then(|| toggle("Don't ask again", always.into(), move |is_on| always.set(is_on)))}
            </div>
        </div>
    };
    Some(row.into_any())
}

fn progress(notice: &FetchNotice) -> Option<AnyView> {
    let text = match Vec::from_iter(&notice.under_way).as_slice() {
        [] => return None,
        [name] => format!("Fetching `{name}`…"),
        names => format!("Fetching {}…", counted(names.len(), "module")),
    };
    Some(
        view! { <p class="fetch-progress"><span class="spinner"></span><span>{prose(&text)}</span></p> }
            .into_any(),
    )
}

fn failures(page: Page, notice: &FetchNotice) -> Option<AnyView> {
    let line = |(name, cause): (&String, &String)| {
        view! { <li>{icon("warning")}<span><code>{name.clone()}</code>" stays closed. "{prose(cause)}</span></li> }
    };
    let row = || {
        view! {
            <div class="fetch-row">
                <ul class="fetch-failures" tabindex="0">{notice.failures.iter().map(line).collect_view()}</ul>
                {notice.unasked.is_empty().then(|| view! { <button class="button" on:click=move |_| page.modules.fetch_all()>"Try again"</button> })}
            </div>
        }
    };
    (!notice.failures.is_empty()).then(|| row().into_any())
}
