//! `link`, and the account that any command gives of a link's contents.

use planscope_plan::Plan;
use planscope_protocol::link::{CHAT_LENGTH, Link};
use planscope_protocol::{self as protocol, Omission, OmissionReason, Secret, Shared};
use planscope_syntax::Diagnostic;

use crate::args::LinkArgs;
use crate::failure::Failure;
use crate::packing::pack;
use crate::planning::Purpose;
use crate::subject::Subject;
use crate::{Outcome, commands, report};

pub(crate) fn link(args: &LinkArgs) -> Result<Outcome, Failure> {
    match Subject::open(&args.inputs)? {
        Subject::Output(imported) => {
            report::print_diagnostics(&imported.plan, |source| imported.locate(source));
            match imported.plan.has_syntax_errors {
                true => Ok(Outcome::Errors),
                false => print_link(args, imported.workspace(true), &imported.plan),
            }
        }
        Subject::Template(stack) => {
            let plan = stack.explore();
            report::print_diagnostics(&plan, |source| source.path.to_string());
            print_link(args, stack.workspace(&plan, true), &plan)
        }
        Subject::Configuration(workspace) if !workspace.options.invoke.is_empty() => {
            Err(Failure::new("A link cannot hold --invoke", "The page has no setting for it."))
        }
        Subject::Configuration(mut workspace) => {
            let plan = workspace.plan(Purpose::Explore)?;
            report::print_diagnostics(&plan, |source| workspace.locate(source));
            print_link(args, pack(&workspace, &plan, true), &plan)
        }
    }
}

fn print_link(args: &LinkArgs, packed: protocol::Workspace, plan: &Plan) -> Result<Outcome, Failure> {
    if packed.after.is_empty() {
        return Ok(Outcome::Errors);
    }
    let shared = planscope_api::share(&packed, plan);
    let (workspace, left_out) = match args.include_secrets {
        true => (packed, 0),
        false if shared.is_empty() || shared.workspace.after.is_empty() => {
            return Err(Failure::new(
                "Nothing to share",
                format!("Every file is left out:{}", omitted(&shared.omissions)),
            )
            .with_hint("To share them all the same, add --include-secrets."));
        }
        false => (shared.workspace.clone(), shared.secrets.len()),
    };
    let link =
        Link { workspace, left_out, fingerprint: Some(planscope_api::fingerprint(plan)), ..Link::default() };
    if args.workspace_file {
        commands::print(|out| out.write_all(link.to_file().as_bytes()))?;
    } else {
        let url = url(&args.base, &link)?;
        commands::print(|out| writeln!(out, "{url}"))?;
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
    Ok(if plan.has_errors() { Outcome::Errors } else { Outcome::Success })
}

fn url(base: &str, link: &Link) -> Result<String, Failure> {
    let fragment = link.to_fragment().map_err(|error| {
        Failure::new("No link", error.to_string())
            .with_hint("Add --workspace-file > workspace.planscope.json")
    })?;
    Ok(format!("{}#{fragment}", base.split('#').next().unwrap_or_default()))
}

/// Says what a link holds and what it leaves out. `hint` tells how to get one that holds all.
pub(crate) fn print_account(shared: &Shared, hint: &str) {
    print_contents(&shared.workspace);
    let warn =
        |summary, detail| report::print_diagnostic(&Diagnostic::warning(summary, detail).with_hint(hint));
    if shared.omissions.iter().any(|omission| omission.reason != OmissionReason::Unread) {
        warn(
            "Some inputs are left out",
            format!("The reader's plan assumes what it lacks:{}", omitted(&shared.omissions)),
        );
    }
    if !shared.secrets.is_empty() {
        warn(
            "Likely secrets are left out",
            format!("A stand-in takes the place of each:{}", listed(&shared.secrets)),
        );
    }
    shared.difference().into_iter().for_each(|difference| warn("The reader sees another plan", difference));
}

fn print_full_account(workspace: &protocol::Workspace, secrets: &[Secret]) {
    print_contents(workspace);
    if !secrets.is_empty() {
        let detail = format!(
            "These are in it as they are, and what a link otherwise leaves out may hold more:{}",
            listed(secrets)
        );
        report::print_diagnostic(&Diagnostic::warning("Likely secrets are included", detail));
    }
}

fn print_contents(workspace: &protocol::Workspace) {
    let contents = lines(workspace.contents().into_iter());
    report::print_diagnostic(&match contents.is_empty() {
        true => Diagnostic::warning("No link", "Every file is left out."),
        false => Diagnostic::warning(
            "The link holds the files and values of the plan",
            format!("Anyone who has it can read:{contents}"),
        ),
    });
}

fn omitted(omissions: &[Omission]) -> String {
    let needed = omissions.iter().filter(|omission| omission.reason != OmissionReason::Unread);
    lines(needed.map(|it| format!("{} {}", it.name, it.reason.words())))
}

fn listed(secrets: &[Secret]) -> String {
    lines(secrets.iter().map(|it| format!("{}, {} ({})", it.name, it.reason, it.location)))
}

fn lines(items: impl Iterator<Item = String>) -> String {
    items.map(|item| format!("\n  {item}")).collect()
}
