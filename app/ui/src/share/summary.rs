//! Tells the sender what a link holds and what it leaves out.

use leptos::prelude::*;
use planscope_look::counted;
use planscope_protocol::{Omission, OmissionReason, Secret, Shared, Workspace};

use crate::parts::{caution, icon, toggle};

const MAX_LISTED: usize = 200;
const UNSEARCHED: &str = "What was left out now goes in whole, and may hold more secrets than are listed.";
const UNCHECKED: &str = "The engine is not running, so the files could not be checked for secrets.";

/// Lists what the link holds. `keeps_all` is the user's choice to share `all`, secrets included, in place of
/// `shared`.
pub(super) fn summary(
    all: &Workspace,
    shared: Option<&Shared>,
    keeps_all: RwSignal<bool>,
    with_modules: RwSignal<bool>,
) -> AnyView {
    let switch = move |label| toggle(label, keeps_all.into(), move |is_on| keeps_all.set(is_on));
    let Some(shared) = shared else {
        return view! { {caution(UNCHECKED.into())}{switch("Share them as they are")} }.into_any();
    };
    let contents = [shared.workspace.contents(), all.contents()];
    let holds = move || {
        let names = &contents[usize::from(keeps_all.get())];
        let rows = names.iter().map(|name| view! { <li><code>{name.clone()}</code></li> }.into_any());
        (!names.is_empty()).then(|| list("In the link", "names", "In the link".into_any(), rows))
    };
    let (warning, omissions) = (warning(shared), shared.omissions.clone());
    let left_out = move || {
        let row = |Omission { name, reason }: &Omission| {
            view! { <li><code>{name.clone()}</code><span>{reason.words()}</span></li> }.into_any()
        };
        let is_shown = !keeps_all.get() && !omissions.is_empty();
        is_shown.then(|| list("Left out", "", "Left out".into_any(), omissions.iter().map(row)))
    };
    // A public module stays out even of a link that includes everything.
    let omits_own = shared.omissions.iter().any(|omission| omission.reason != OmissionReason::PublicModule);
    let has_private =
        with_modules.get_untracked() || shared.omissions.iter().any(|it| it.reason.is_of_private_module());
    let modules = move || {
        let label = "Include the files of modules that may be private";
        (has_private && !keeps_all.get())
            .then(|| toggle(label, with_modules.into(), move |is_on| with_modules.set(is_on)))
    };
    let unsearched = omits_own.then(|| UNSEARCHED.to_owned());
    let leaves_any_out = !shared.secrets.is_empty() || omits_own;
    view! {
        {move || if keeps_all.get() { unsearched.clone() } else { warning.clone() }.map(caution)}
        <div class="share-account">
            {holds}
            {left_out}
            {secrets(&shared.secrets, keeps_all)}
            {modules}
            {leaves_any_out.then(|| switch("Include everything"))}
        </div>
    }
    .into_any()
}

/// The most important way in which the reader will get something other than what the sender sees.
fn warning(shared: &Shared) -> Option<String> {
    match shared.omissions.iter().find(|omission| omission.reason == OmissionReason::Unparsed) {
        _ if shared.is_empty() => Some("Every file is left out, so there is no link.".to_owned()),
        Some(Omission { name, .. }) => Some(format!(
            "`{name}` does not parse, so its secrets cannot be found, and stars take the place of all its values. \
             Mend it, or include everything."
        )),
        None => shared.difference(),
    }
}

fn secrets(secrets: &[Secret], keeps_all: RwSignal<bool>) -> AnyView {
    if secrets.is_empty() {
        return view! { <p class="secrets-head">{icon("check")}"No likely secrets were found."</p> }
            .into_any();
    }
    let count = counted(secrets.len(), "likely secret");
    let heading = move || match keeps_all.get() {
        true => (icon("warning"), format!("{count} included")),
        false => (icon("lock"), format!("{count} left out")),
    };
    let row = |Secret { name, reason, location }: &Secret| {
        let [name, reason, location] = [name, reason, location].map(String::clone);
        view! { <li><code>{name}</code><span>{reason}</span><span class="place">{location}</span></li> }
            .into_any()
    };
    list("Likely secrets", "", heading.into_any(), secrets.iter().map(row))
}

fn list(
    label: &'static str,
    class: &'static str,
    heading: AnyView,
    rows: impl ExactSizeIterator<Item = AnyView>,
) -> AnyView {
    let more = rows.len().saturating_sub(MAX_LISTED);
    view! {
        <section aria-label=label>
            <h3 class="secrets-head">{heading}</h3>
            <ul tabindex="0" class=class>
                {rows.take(MAX_LISTED).collect_view()}
                {(more > 0).then(|| view! { <li>"And "{more}" more"</li> })}
            </ul>
        </section>
    }
    .into_any()
}
