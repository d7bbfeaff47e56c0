//! `link`: the files that planning read and the flags, as a URL for the page.

use std::collections::BTreeMap;

use planscope_api::{Flavor, flavor_of};
use planscope_config::{InputOrigin, LoadOptions, VariableArgument};
use planscope_plan::{Mode, Plan};
use planscope_protocol::link::{CHAT_LENGTH, Link};
use planscope_protocol::{self as protocol, File, Redaction, Secret, Settings};
use planscope_syntax::{Diagnostic, Side, Sources, decode_text};

use crate::args::LinkArgs;
use crate::failure::Failure;
use crate::folder::Folder;
use crate::planning::{Purpose, Workspace};
use crate::sides::Existing;
use crate::subject::Subject;
use crate::{Outcome, commands, report};

pub(crate) fn link(args: &LinkArgs) -> Result<Outcome, Failure> {
    match Subject::open(&args.inputs)? {
        Subject::Output(imported) => {
            report::print_diagnostics(&imported.plan, |source| imported.locate(source));
            match imported.plan.has_syntax_errors {
                true => Ok(Outcome::Errors),
                false => print_link(args, imported.workspace(), &imported.plan),
            }
        }
        Subject::Template(stack) => {
            let plan = stack.explore();
            report::print_diagnostics(&plan, |source| source.path.to_string());
            print_link(args, stack.workspace(&plan), &plan)
        }
        Subject::Configuration(workspace) if !workspace.options.invoke.is_empty() => {
            Err(Failure::new("A link cannot hold --invoke", "The page has no setting for it."))
        }
        Subject::Configuration(mut workspace) => {
            let plan = workspace.plan(Purpose::Explore)?;
            report::print_diagnostics(&plan, |source| workspace.locate(source));
            print_link(args, pack(&workspace, &plan), &plan)
        }
    }
}

fn print_link(args: &LinkArgs, packed: protocol::Workspace, plan: &Plan) -> Result<Outcome, Failure> {
    if packed.after.is_empty() {
        return Ok(Outcome::Errors);
    }
    let Redaction { workspace, secrets } = planscope_api::redact(&packed, plan);
    let (workspace, left_out) = if args.include_secrets { (packed, 0) } else { (workspace, secrets.len()) };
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
    report::print_diagnostic(&contents_warning(&link.workspace));
    if !secrets.is_empty() {
        report::print_diagnostic(&secrets_warning(&secrets, args.include_secrets));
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

fn secrets_warning(secrets: &[Secret], are_included: bool) -> Diagnostic {
    let lines = secrets.iter().map(|it| format!("\n  {}, {} ({})", it.name, it.reason, it.location));
    let list: String = lines.collect();
    match are_included {
        true => {
            Diagnostic::warning("Likely secrets are included", format!("These are in it as they are:{list}"))
        }
        false => Diagnostic::warning(
            "Likely secrets are left out",
            format!("A stand-in takes the place of each:{list}"),
        )
        .with_hint("To keep them, add --include-secrets."),
    }
}

pub(crate) fn pack(workspace: &Workspace, plan: &Plan) -> protocol::Workspace {
    let (options, before) = (&workspace.options, workspace.existing.folder());
    let typed = |folder, variables: &[VariableArgument]| {
        let flavor = flavor_of(plan.tool);
        let environment = options.environment.clone();
        typed_variables(folder, &LoadOptions { flavor, environment, variables: variables.to_vec() })
    };
    let settings = Settings {
        flavor: options.flavor.map(|flavor| match flavor {
            Flavor::OpenTofu => protocol::Flavor::OpenTofu,
            Flavor::Terraform => protocol::Flavor::Terraform,
        }),
        workspace_name: options.workspace.clone(),
        mode: match options.mode {
            Mode::Normal => protocol::Mode::Normal,
            Mode::Destroy => protocol::Mode::Destroy,
            Mode::RefreshOnly => protocol::Mode::RefreshOnly,
        },
        replace: options.replace.clone(),
        taint: options.taint.clone(),
        target: options.targets.clone(),
        exclude: options.excludes.clone(),
        variables: typed(&workspace.after, &options.variables),
        before_variables: before.map(|folder| typed(folder, &options.before_variables)).unwrap_or_default(),
        assumptions: options.assumed.clone(),
        before_assumptions: options.before_assumed.clone(),
        ..Settings::default()
    };
    let before = match &workspace.existing {
        Existing::Nothing => Vec::new(),
        Existing::Before(folder) => files_read(folder, &options.before_variables),
        Existing::State { text, .. } => vec![File::new(File::STATE_PATH, text)],
    };
    protocol::Workspace { after: files_read(&workspace.after, &options.variables), before, settings }
}

/// The text of each `--var` and `TF_VAR_*` that decides a variable. The others stay out of the link.
fn typed_variables(folder: &Folder, options: &LoadOptions) -> BTreeMap<String, String> {
    let (configuration, _) = planscope_config::load(folder, Side::After, &mut Sources::default(), options);
    let environment =
        options.environment.iter().filter_map(|(name, text)| Some((name.strip_prefix("TF_VAR_")?, text)));
    let flags = options.variables.iter().filter_map(|argument| match argument {
        VariableArgument::Value { name, text } => Some((name.as_str(), text)),
        VariableArgument::File(_) => None,
    });
    let is_typed = |name: &str| {
        let origin = configuration.inputs.get(name).map(|input| input.origin);
        matches!(origin, Some(InputOrigin::Environment | InputOrigin::Argument))
    };
    environment
        .chain(flags)
        .filter(|(name, _)| is_typed(name))
        .map(|(name, text)| (name.to_owned(), text.clone()))
        .collect()
}

pub(crate) fn files_read(folder: &Folder, variables: &[VariableArgument]) -> Vec<File> {
    let (read, mut files) = (folder.take_read(), Vec::new());
    let outside: String =
        read.keys().filter(|path| folder.is_outside(path)).map(|path| format!("\n  {path}")).collect();
    if !outside.is_empty() {
        let summary = format!("Files from outside {}", folder.root().display());
        let detail =
            format!("The plan read these, so a link holds them and a report may quote them:{outside}");
        report::print_diagnostic(
            &Diagnostic::warning(summary, detail).with_hint("Check them before you share."),
        );
    }
    for (path, bytes) in read {
        let text = decode_text(&bytes);
        if text.contains(char::REPLACEMENT_CHARACTER) && std::str::from_utf8(&bytes).is_err() {
            let detail = "A link holds only text, so the page has this file with its other bytes replaced.";
            report::print_diagnostic(&Diagnostic::warning(format!("{path} is not text"), detail));
        }
        let flag = variables
            .iter()
            .rposition(|argument| matches!(argument, VariableArgument::File(file) if *file == path));
        files.push(File::new(flag.map_or_else(|| path.clone(), |place| automatic_name(&path, place)), text));
    }
    files
}

/// The page has no `--var-file`, so such a file gets a name that loads it by itself, last and in order.
fn automatic_name(path: &str, place: usize) -> String {
    let stem = path.rsplit('/').next().and_then(|name| name.split('.').next()).unwrap_or_default();
    format!("zz{place:03}-{stem}.auto.tfvars{}", if path.ends_with(".json") { ".json" } else { "" })
}

fn contents_warning(workspace: &protocol::Workspace) -> Diagnostic {
    let after = workspace.after.iter().map(|file| format!("\n  {}", file.path));
    let before = workspace.before.iter().map(|file| format!("\n  {} (Before)", file.path));
    let variables = workspace.settings.variables.keys().map(|name| format!("\n  the value of var.{name}"));
    let own = workspace.settings.before_variables.keys();
    let variables = variables.chain(own.map(|name| format!("\n  the value of var.{name} (Before)")));
    let stack = &workspace.settings.stack;
    let parameters = stack.parameters.keys().chain(stack.before_parameters.keys());
    let variables = variables.chain(parameters.map(|name| format!("\n  the value of the parameter {name}")));
    let assumed = workspace.settings.assumptions.keys().map(|key| format!("\n  your assumption for {key}"));
    let own = workspace.settings.before_assumptions.iter().filter(|(_, text)| text.is_some());
    let assumed = assumed.chain(own.map(|(key, _)| format!("\n  your assumption for {key} in Before")));
    let contents: String = after.chain(before).chain(variables).chain(assumed).collect();
    Diagnostic::warning(
        "It holds the files and values of the plan",
        format!("Anyone who has it can read:{contents}"),
    )
}
