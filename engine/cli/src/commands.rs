//! `plan`, `graph` and `completions`.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use clap::CommandFactory;
use planscope_export::{self as export, Color, Detail, GraphKind, TextOptions};
use planscope_plan::Plan;
use planscope_protocol::{ExportFormat, Helper, Tab, ViewState};
use planscope_syntax::Source;

use crate::args::{Cli, GraphArgs, GraphDetail, GraphFormat, GraphType, PlanArgs, PlanFormat};
use crate::failure::Failure;
use crate::planning::Purpose;
use crate::subject::Subject;
use crate::{Outcome, report, stdin};

pub(crate) fn plan(args: &PlanArgs) -> Result<Outcome, Failure> {
    if args.out.is_some() {
        return Err(Failure::new(
            "No plan file",
            "planscope applies nothing, so it saves no plan for --out.",
        )
        .with_hint("To keep the result, redirect it: planscope plan --format=json > plan.json"));
    }
    let generated = args.generate_config_out.as_deref();
    if let Some(path) = generated.filter(|path| path.symlink_metadata().is_ok()) {
        return Err(Failure::new(
            &format!("{} exists already", path.display()),
            "Generated blocks never overwrite a file.",
        )
        .with_hint("Give --generate-config-out a new name."));
    }
    let (name, path) = (stdin::name_of(&args.inputs.dir), args.inputs.dir.display());
    let mut workspace = match Subject::open(&args.inputs)? {
        Subject::Configuration(workspace) => workspace,
        Subject::Output(_) => {
            return Err(Failure::new("Not a folder", format!("{name} is the output of a real tool."))
                .with_hint(format!("To read it: planscope show {path}")));
        }
        Subject::Template(_) => {
            return Err(Failure::new("Not a folder", format!("{name} is a CloudFormation template."))
                .with_hint(format!("Its plan is a change set: planscope changeset {path}")));
        }
    };
    let plan = workspace.plan(Purpose::Plan { generates_config: generated.is_some() })?;
    let inputs = |is_shared| crate::packing::pack(&workspace, &plan, is_shared);
    let exported = |format| args.export.print(&plan, format, inputs, workspace.options.invoke.is_empty());
    print_plan(&plan, args.format(), args.verbose, exported)?;
    if args.format() != PlanFormat::Jsonl {
        report::print_diagnostics(&plan, |source| workspace.locate(source));
    }
    if args.format() == PlanFormat::Text {
        report::print_likely_moves(&plan, workspace.explainer(&plan).moves());
    }
    // The plan is printed already, so this failure must not become a second report.
    if let Some(Err(failure)) = generated.map(|path| write_generated_config(&plan, path)) {
        report::print_failure(&failure, args.format() == PlanFormat::Jsonl);
        return Ok(Outcome::Errors);
    }
    Ok(finish(plan, args.detailed_exitcode || workspace.detailed_exitcode))
}

pub(crate) fn print_plan(
    plan: &Plan,
    format: PlanFormat,
    is_verbose: bool,
    exported: impl FnOnce(ExportFormat) -> Result<(), Failure>,
) -> Result<(), Failure> {
    match format {
        PlanFormat::Json if plan.stack().is_some() => print(|out| export::write_change_set_json(plan, out)),
        PlanFormat::Text => print_text(plan, is_verbose),
        PlanFormat::Json => print(|out| export::write_plan_json(plan, out)),
        PlanFormat::Jsonl => print(|out| export::write_plan_log(plan, out)),
        PlanFormat::Markdown => exported(ExportFormat::Markdown),
        PlanFormat::Html => exported(ExportFormat::Html),
        PlanFormat::Svg => exported(ExportFormat::Svg),
        PlanFormat::Mermaid => exported(ExportFormat::Mermaid),
        PlanFormat::Dot => exported(ExportFormat::Dot),
    }
}

pub(crate) fn graph(args: &GraphArgs) -> Result<Outcome, Failure> {
    let plan = match Subject::open(&args.inputs)? {
        Subject::Output(imported) => {
            print_graph(args, &imported.plan, |source| imported.locate(source))?;
            imported.plan
        }
        Subject::Template(stack) => {
            let plan = stack.explore();
            print_graph(args, &plan, |source| source.path.to_string())?;
            plan
        }
        Subject::Configuration(mut workspace) => {
            let plan = workspace.plan(Purpose::Explore)?;
            print_graph(args, &plan, |source| workspace.locate(source))?;
            plan
        }
    };
    Ok(finish(plan, false))
}

fn print_graph(args: &GraphArgs, plan: &Plan, locate: impl Fn(&Source) -> String) -> Result<(), Failure> {
    // A cycle among the declarations leaves no apply graph, and is then what there is to see.
    let is_blocked = || plan.apply_graph.nodes().next().is_none() && !plan.plan_graph.cycles().is_empty();
    let kind = match args.kind {
        GraphType::Plan => GraphKind::Plan,
        GraphType::Apply if plan.imported().is_some_and(|imported| !imported.lists_changes()) => {
            report::print_note("This file has nothing to apply, so this is the plan graph.");
            GraphKind::Plan
        }
        GraphType::Apply if is_blocked() => {
            report::print_note("A cycle leaves no order to apply in, so this is the plan graph.");
            GraphKind::Plan
        }
        GraphType::Apply => GraphKind::Apply,
    };
    let detail = match (args.detail, kind) {
        (Some(GraphDetail::Resources), _) | (None, GraphKind::Apply) => Detail::Resources,
        (Some(GraphDetail::Values), _) | (None, GraphKind::Plan) => Detail::Values,
        (Some(GraphDetail::All), _) => Detail::All,
    };
    let draw = |format| {
        let mut state = ViewState::default();
        if kind == GraphKind::Plan {
            state.tab = Tab::Dependencies;
        }
        if matches!(args.detail, Some(GraphDetail::Values | GraphDetail::All)) {
            state.helpers = [Helper::Variables, Helper::Locals, Helper::Outputs, Helper::Providers].into();
        }
        args.picture.print(plan, format, state)
    };
    match if args.json { GraphFormat::Json } else { args.format } {
        GraphFormat::Json => print(|out| export::write_graph_json(plan, kind, out)),
        GraphFormat::Dot => print(|out| export::write_graph_dot(plan, kind, detail, out)),
        GraphFormat::Svg => draw(ExportFormat::Svg),
        GraphFormat::Mermaid => draw(ExportFormat::Mermaid),
    }?;
    report::print_diagnostics(plan, locate);
    report::print_assumed(plan);
    Ok(())
}

pub(crate) fn completions(shell: clap_complete::Shell) -> Result<Outcome, Failure> {
    // The generator panics if a write fails, as one to a closed pipe does.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "planscope", &mut script);
    print(|out| out.write_all(&script)).map(|()| Outcome::Success)
}

pub(crate) fn finish(plan: Plan, tells_changes: bool) -> Outcome {
    let outcome = match plan.has_errors() {
        true => Outcome::Errors,
        false if tells_changes && plan.has_changes() => Outcome::Changes,
        false => Outcome::Success,
    };
    // The process is about to end, which frees a large plan faster than dropping it would.
    std::mem::forget(plan);
    outcome
}

pub(crate) fn color() -> Color {
    // Making the stream switches a Windows console to ANSI codes.
    match anstream::stdout().current_choice() {
        anstream::ColorChoice::Never => Color::Plain,
        _ => Color::Ansi,
    }
}

pub(crate) fn print_text(plan: &Plan, is_verbose: bool) -> Result<(), Failure> {
    let text = if plan.stack().is_some() { export::change_set_text } else { export::plan_text };
    print(|out| out.write_all(text(plan, TextOptions { color: color(), is_verbose }).as_bytes()))
}

/// Writes to standard output. A reader that has seen enough, as `head` does, is no error.
pub(crate) fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::new("Cannot write the output", format!("{error}.")))
        }
        _ => Ok(()),
    }
}

fn write_generated_config(plan: &Plan, path: &Path) -> Result<(), Failure> {
    let Some(text) = export::generated_config(plan) else {
        report::print_note(&format!(
            "There was no block to generate, so {} was not written.",
            path.display()
        ));
        return Ok(());
    };
    (File::create_new(path).and_then(|mut file| file.write_all(text.as_bytes())))
        .map_err(|error| Failure::new(&format!("Cannot write {}", path.display()), format!("{error}.")))?;
    report::print_note(&format!("The generated blocks are in {}. Check their values.", path.display()));
    Ok(())
}
