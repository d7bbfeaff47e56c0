//! `link`, and the account that any command gives of a link's contents.

use planscope_api::Diagnostic;
use planscope_protocol::link::{CHAT_LENGTH, Link};
use planscope_protocol::{Omission, OmissionReason, Secret, ShareOptions, Shared};
use planscope_workspace::Workspace;

use crate::args::LinkArgs;
use crate::failure::Failure;
use crate::output::{Outcome, print, print_text};
use crate::report;
use crate::subject::Subject;

pub(super) fn link(args: &LinkArgs) -> Result<Outcome, Failure> {
    let subject = Subject::open(&args.inputs)?;
    if matches!(&subject, Subject::Configuration(it) if !it.options.invoke.is_empty()) {
        return Err(Failure::new("A link cannot hold --invoke", "The page has no setting for it."));
    }
    let is_unreadable = matches!(&subject, Subject::Output(run) if run.planned.has_syntax_errors());
    let run = subject.explore()?;
    run.print_problems();
    let Some(packed) = (!is_unreadable).then(|| run.workspace_to_share()).filter(|it| !it.after.is_empty())
    else {
        return Ok(Outcome::Errors);
    };
    let includes_private_modules = args.include_private_modules || args.include_secrets;
    let shared =
        run.planned.share(&packed, &ShareOptions { includes_private_modules, ..ShareOptions::default() });
    let (workspace, left_out) = match args.include_secrets {
        true => (run.planned.share_whole(packed), 0),
        false if shared.is_empty() || shared.workspace.after.is_empty() => {
            let detail = format!("Every file is left out:{}", omitted(&shared.omissions));
            return Err(Failure::new("Nothing to share", detail)
                .with_hint("To share them all the same, add --include-secrets."));
        }
        false => (shared.workspace.clone(), shared.secrets.len()),
    };
    let link = Link { workspace, left_out, fingerprint: Some(run.planned.fingerprint()), ..Link::default() };
    if args.workspace_file {
        print_text(&link.to_file())?;
    } else {
        let url = url(&args.base, &link)?;
        print(|out| writeln!(out, "{url}"))?;
        if url.len() > CHAT_LENGTH {
            let length = url.len();
            report::print_note(&format!(
                "The link has {length} characters, and some chat tools cut one at {CHAT_LENGTH}."
            ));
        }
    }
    match args.include_secrets {
        true => print_full_account(&link.workspace, &shared.secrets),
        false => print_account(&shared, "To keep everything, add --include-secrets."),
    }
    Ok(Outcome::of(run.planned, false))
}

fn url(base: &str, link: &Link) -> Result<String, Failure> {
    let fragment = link.to_fragment().map_err(|error| {
        Failure::new("No link", error.to_string())
            .with_hint("Add --workspace-file > workspace.planscope.json")
    })?;
    Ok(format!("{}#{fragment}", base.split('#').next().unwrap_or_default()))
}

/// Says what a link holds and what it leaves out. `hint` tells how to get one that holds all.
pub(super) fn print_account(shared: &Shared, hint: &str) {
    const MODULES_HINT: &str = "planscope link --include-private-modules puts the modules' files in.";
    print_contents(&shared.workspace);
    let warn =
        |summary, detail| report::print_diagnostic(&Diagnostic::warning(summary, detail).with_hint(hint));
    let those = |is_kept: fn(OmissionReason) -> bool| {
        omitted(shared.omissions.iter().filter(|it| is_kept(it.reason)))
    };
    let (public, private) =
        (those(|it| it == OmissionReason::PublicModule), those(OmissionReason::is_of_private_module));
    if !public.is_empty() {
        report::print_note(&format!("The link holds no files of these modules:{public}"));
    }
    if !private.is_empty() {
        let warning = Diagnostic::warning(
            "Modules are left out",
            format!("One that the reader cannot fetch stays closed:{private}"),
        );
        report::print_diagnostic(&warning.with_hint(MODULES_HINT));
    }
    let omitted = those(|it| it != OmissionReason::PublicModule && !it.is_of_private_module());
    let secrets = listed(&shared.secrets);
    if !omitted.is_empty() {
        warn("Some inputs are left out", format!("The reader's plan assumes what it lacks:{omitted}"));
    }
    if !secrets.is_empty() {
        warn("Likely secrets are left out", format!("A stand-in takes the place of each:{secrets}"));
    }
    if let Some(difference) = shared.difference() {
        let is_for_modules = omitted.is_empty() && secrets.is_empty() && !private.is_empty();
        let warning = Diagnostic::warning("The reader sees another plan", difference);
        report::print_diagnostic(&warning.with_hint(if is_for_modules { MODULES_HINT } else { hint }));
    }
}

fn print_full_account(workspace: &Workspace, secrets: &[Secret]) {
    print_contents(workspace);
    if !secrets.is_empty() {
        let detail = format!(
            "These are in it as they are, and what a link otherwise leaves out may hold more:{}",
            listed(secrets)
        );
        report::print_diagnostic(&Diagnostic::warning("Likely secrets are included", detail));
    }
}

fn print_contents(workspace: &Workspace) {
    let contents = lines(workspace.contents().into_iter());
    report::print_diagnostic(&match contents.is_empty() {
        true => Diagnostic::warning("No link", "Every file is left out."),
        false => Diagnostic::warning(
            "The link holds the files and values of the plan",
            format!("Anyone who has it can read:{contents}"),
        ),
    });
}

fn omitted<'a>(omissions: impl IntoIterator<Item = &'a Omission>) -> String {
    let needed = omissions.into_iter().filter(|omission| omission.reason != OmissionReason::Unread);
    lines(needed.map(|it| format!("{} {}", it.name, it.reason.words())))
}

fn listed(secrets: &[Secret]) -> String {
    lines(secrets.iter().map(|it| format!("{}, {} ({})", it.name, it.reason, it.location)))
}

fn lines(items: impl Iterator<Item = String>) -> String {
    items.map(|item| format!("\n  {item}")).collect()
}
