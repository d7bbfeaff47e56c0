//! The calls of remote modules, each with a picker for its version.

use leptos::prelude::*;
use planscope_page_model::modules::{HOSTS, choose_version, why_unfetchable};
use planscope_protocol::{ModuleFiles, RemoteModule, Side};
use planscope_workspace::join_path;
use planscope_workspace::remote::PackageAddress;

use crate::parts::{capped, heading_link, place_link, prose, section, toggle};
use crate::state::Page;

const MAX_LISTED: usize = 12;

/// The user's own calls, for the overview. They are those of the newest text, so a bump that fails can be taken back.
pub(super) fn remote_modules(page: Page) -> AnyView {
    let calls = Memo::new(move |_| {
        let view = page.planner.latest();
        let own = view.modules.iter().filter(|module| module.side == Side::After && !module.is_nested);
        own.map(|module| module.address.clone()).collect::<Vec<_>>()
    });
    let was_remembered = untrack(|| page.modules.is_remembered());
    let list = move || {
        let card = |address: &String| {
            view! { <div class="module-call">{heading_link(address, address)}{call(page, address.clone())}</div> }.into_any()
        };
        let mut items = capped(&calls.read(), MAX_LISTED, card);
        items.extend((!items.is_empty()).then(|| refresh_link(page, calls.get())));
        let is_on = Signal::derive(move || page.modules.is_remembered());
        let switch = || toggle("Fetch without asking", is_on, move |is_on| page.modules.remember(is_on));
        items.extend((was_remembered && !items.is_empty()).then(switch));
        section("Remote modules", items)
    };
    list.into_any()
}

/// The section for a selected node. It is empty unless that is the call of a remote module.
pub(super) fn remote_module(page: Page, address: &str) -> AnyView {
    let is_it = |call: &str| {
        address
            .strip_prefix(call)
            .is_some_and(|key| key.is_empty() || (key.starts_with('[') && key.ends_with(']')))
    };
    let view = untrack(|| page.planner.latest());
    let found = view.modules.iter().find(|module| is_it(&module.address));
    let items = |RemoteModule { address, .. }: &RemoteModule| {
        let card = view! { <div class="module-call">{call(page, address.clone())}</div> }.into_any();
        vec![card, refresh_link(page, vec![address.clone()])]
    };
    section("Remote module", found.map(items).unwrap_or_default())
}

fn call(page: Page, address: String) -> AnyView {
    let sides = Memo::new(move |_| {
        let view = page.planner.latest();
        [Side::Before, Side::After]
            .map(|side| view.modules.iter().find(|it| it.side == side && it.address == address).cloned())
    });
    let content = move || {
        let sides: Vec<RemoteModule> = sides.get().into_iter().flatten().collect();
        let newest = sides.last()?.clone();
        let (request, has_both) = (&newest.request, sides.len() > 1);
        let subfolder =
            if request.subfolder.is_empty() { String::new() } else { format!("//{}", request.subfolder) };
        let obstacle = why_unfetchable(request);
        let rows = sides.iter().map(|module| version_row(page, module.clone(), has_both)).collect_view();
        Some(view! {
            <p class="module-source"><code>{request.package.name()}{subfolder}</code>{place_link(newest.place.as_ref())}</p>
            {rows}
            {obstacle.filter(|_| newest.files == ModuleFiles::Absent).map(|why| view! { <p class="quiet">{prose(&why)}</p> })}
        })
    };
    content.into_any()
}

fn version_row(page: Page, module: RemoteModule, names_side: bool) -> AnyView {
    let (side, package) = (module.side, module.request.package.clone());
    let (version, folder) = match &module.files {
        ModuleFiles::Fetched { resolved, label, folder } => {
            (resolved.version.clone(), Some(join_path(label, folder)))
        }
        ModuleFiles::Installed { version } => (version.clone(), None),
        ModuleFiles::Absent | ModuleFiles::Attached => (None, None),
    };
    let unnamed = if matches!(package, PackageAddress::Git { .. }) { "default branch" } else { "newest" };
    let written = module.request.constraint.as_deref().or(package.reference());
    let current = version.unwrap_or_else(|| written.unwrap_or(unnamed).to_owned());
    let label = if names_side { format!("{side:?}") } else { "Version".to_owned() };
    let full_label = format!(
        "{} of {}",
        if names_side { format!("{side:?}'s version") } else { label.clone() },
        module.address
    );
    let is_editable = has_picker(&module) && !page.document.is_read_only;
    page.modules.recall_choices(&package);
    let choices =
        Memo::new(move |_| page.modules.choices.read().get(&package.name()).filter(|_| is_editable).cloned());
    let module = StoredValue::new(module);
    let picker = move || {
        let Some(mut choices) = choices.get().filter(|choices| !choices.is_empty()) else {
            return view! { <code>{current.clone()}</code> }.into_any();
        };
        if !choices.contains(&current) {
            choices.insert(0, current.clone());
        }
        let option = |choice: String| view! { <option selected=choice == current>{choice.clone()}</option> };
        let choose = move |event| choose(page, &module.get_value(), &event_target_value(&event));
        view! { <select aria-label=full_label.clone() on:change=choose>{choices.into_iter().map(option).collect_view()}</select> }.into_any()
    };
    let files = folder.map(|folder| view! { <button class="link" on:click=move |_| page.read_module(side, &folder)>"Files"</button> });
    view! { <div class="module-version"><span class="quiet">{label}</span>{picker}{files}</div> }.into_any()
}

fn has_picker(module: &RemoteModule) -> bool {
    module.version_edit.is_some()
        && module.files != ModuleFiles::Attached
        && why_unfetchable(&module.request).is_none()
}

/// It says who is asked, since a click on it or on a picker is the user's consent.
fn refresh_link(page: Page, addresses: Vec<String>) -> AnyView {
    let modules = Memo::new(move |_| {
        let view = page.planner.latest();
        let is_listed =
            |it: &&RemoteModule| it.side == Side::After && addresses.contains(&it.address) && has_picker(it);
        view.modules.iter().filter(is_listed).cloned().collect::<Vec<_>>()
    });
    let refresh = move |_| page.modules.refresh(&modules.get_untracked());
    view! {
        <p class="quiet edits module-refresh" hidden=move || modules.read().is_empty()>
            <button class="link" on:click=refresh>"Look for versions"</button>
            ". That, or choosing one, sends the module's name to "{HOSTS}"."
        </p>
    }
    .into_any()
}

fn choose(page: Page, module: &RemoteModule, version: &str) {
    // The edit's place fits only the text that was planned.
    let Some(edit) = module.version_edit.as_ref().filter(|_| untrack(|| page.planner.current()).is_some())
    else {
        return;
    };
    let previous = page.document.workspace.get_untracked();
    page.modules.approve(module);
    let is_first = page.document.edit(|workspace| choose_version(workspace, edit, version));
    let before = if is_first { " Before has the version that it had." } else { "" };
    page.notices.tell(
        format!("`{}` now asks for `{version}` in {:?}.{before}", module.address, module.side),
        Some(previous),
    );
    page.document.open_file(module.side, &edit.place.path);
}
