use leptos::prelude::*;
use planscope_look::counted;
use planscope_protocol::{Category, Change, NodeKind, NodeRef, Outcome, Prior, View};

use super::modules::remote_modules;
use crate::changes::check_card;
use crate::parts::{address, blind_spots, explanation, fix_button, node_link, prose, section, words};
use crate::state::Page;

const MAX_LISTED: usize = 12;

/// The plan at a glance, for when nothing is selected. Destructive changes come first.
pub(super) fn overview(page: Page) -> AnyView {
    let view = page.planner.view();
    if view.outcome == Outcome::Empty {
        return view! { <p class="quiet">"Once there is a plan, select a node to see what happens to it and why."</p> }.into_any();
    }
    let against = move || match page.document.workspace.read().prior() {
        _ if !page.planner.capabilities.get().is_planned_here => "As the real tool wrote it.",
        Prior::Nothing => words().page.without_before,
        Prior::Configuration(_) => words().page.against_before,
        Prior::State(_) => "Planned against the state file.",
    };
    let is_seen =
        |category| !matches!(category, Category::Unchanged | Category::NotSeen | Category::MayChange);
    let unseen = count(&view, |category| category == Category::NotSeen);
    let heading = match (count(&view, is_seen), unseen) {
        _ if !page.planner.capabilities.get().lists_changes => match count(&view, |_| true) {
            0 => "Dependencies".to_owned(),
            objects => counted(objects, "object"),
        },
        (0, 0) if view.outcome == Outcome::Planned => {
            view.no_changes.as_ref().map_or("Only outputs change", |why| &why.heading).to_owned()
        }
        (0, 0) => format!("No {} yet", words().plan),
        (0, _) => counted(unseen, "blind spot"),
        (changes, 0) => counted(changes, "change"),
        (changes, _) => format!("{} and {}", counted(changes, "change"), counted(unseen, "blind spot")),
    };
    let providers = view.fingerprint.packs.iter().map(|(name, version)| {
        view! { <p class="pair"><code>{name.clone()}</code><span class="quiet">{version.clone()}</span></p> }.into_any()
    });
    let imported = view.imported.as_ref();
    view! {
        <header class="subject">
            <h2 class="headline">{heading}</h2>
            {view.no_changes.as_ref().filter(|why| why.is_due_to_options).map(|why| view! { <p>{prose(&why.sentence)}</p> })}
            <p class="quiet">{against}" "{words().page.how_to_select}</p>
        </header>
        {concerns(&view)}
        {blind_spots(&view, MAX_LISTED)}
        {section("Unknown action", listed(&view, Category::Unknown))}
        {section("Replaced", listed(&view, Category::Replace))}
        {section(words().page.deleted, listed(&view, Category::Delete))}
        {section(words().page.may_be_replaced, listed(&view, Category::MayReplace))}
        {remote_modules(page)}
        {section(words().page.updated, listed(&view, Category::Update))}
        {section(words().page.created, listed(&view, Category::Create))}
        {section("May change", listed(&view, Category::MayChange))}
        {section("Moved", listed(&view, Category::Move))}
        {section("Imported", listed(&view, Category::Import))}
        {section(words().page.forgotten, listed(&view, Category::Forget))}
        {section("Changed outside the tool", besides(imported.map_or(&[], |it| &it.drift)))}
        {section("Put off to a later plan", besides(imported.map_or(&[], |it| &it.deferred)))}
        {section("Checks", view.changes.checks.iter().take(MAX_LISTED).map(check_card).collect())}
        {section(words().page.pack_versions, providers.collect())}
    }
    .into_any()
}

/// How many of the plan's objects are in the categories that pass the test.
fn count(view: &View, test: impl Fn(Category) -> bool) -> usize {
    view.summary.iter().filter(|tally| test(tally.category)).map(|tally| tally.count as usize).sum()
}

fn concerns(view: &View) -> AnyView {
    let fixes: Vec<&[String]> =
        view.concerns.iter().map(|it| &*it.moved_blocks).filter(|it| !it.is_empty()).collect();
    let fix_all = (fixes.len() > 1).then(|| fix_button(&fixes.concat()));
    view! { <div class="concerns">{fix_all}{view.concerns.iter().map(explanation).collect_view()}</div> }
        .into_any()
}

/// Lists drift or deferred changes of a real tool's plan. They have no nodes, so they are not links.
fn besides(changes: &[Change]) -> Vec<AnyView> {
    let line = |change: &Change| view! { <p class="address">{address(&change.address)}</p> }.into_any();
    changes.iter().take(MAX_LISTED).map(line).chain(more(changes.len().saturating_sub(MAX_LISTED))).collect()
}

fn more(count: usize) -> Option<AnyView> {
    (count > 0).then(|| view! { <p class="quiet">"And "{count}" more, on the Changes tab."</p> }.into_any())
}

fn listed(view: &View, category: Category) -> Vec<AnyView> {
    let mut changes = view.changes.resources.iter().filter(|change| change.action.category() == category);
    let link = |change: &Change| {
        let (node, label) = (change.address.clone(), change.address.clone());
        node_link(&NodeRef { node, label, kind: NodeKind::Resource, action: Some(change.action), half: None })
    };
    let mut items: Vec<AnyView> = changes.by_ref().take(MAX_LISTED).map(link).collect();
    // A view holds only the first changes of a long plan.
    items.extend(changes.next().and_then(|_| more(count(view, |it| it == category) - items.len())));
    items
}
