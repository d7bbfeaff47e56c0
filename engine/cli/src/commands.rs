//! `plan` and `graph`.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use planscope_export::{self as export, Color, Detail, GraphKind};
use planscope_plan::Plan;
use planscope_syntax::Source;

use crate::Outcome;
use crate::args::{GraphArgs, GraphDetail, GraphFormat, GraphType, PlanArgs, PlanFormat};
use crate::failure::Failure;
use crate::planning::{Purpose, Workspace};
use crate::report;
use crate::stack::Stack;

pub(crate) fn plan(args: &PlanArgs) -> Result<Outcome, Failure> {
    if Stack::open(&args.inputs)?.is_some() {
        let path = args.inputs.dir.display();
        return Err(Failure::new("Not a folder", format!("{path} is a CloudFormation template."))
            .with_hint(format!("Its plan is a change set: planscope changeset {path}")));
    }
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
    let workspace = Workspace::open(&args.inputs)?;
    let plan = workspace.plan(Purpose::Plan { generates_config: generated.is_some() })?;
    match args.format() {
        PlanFormat::Text => print_text(&plan),
        PlanFormat::Json => print(|out| export::write_plan_json(&plan, out)),
        PlanFormat::Jsonl => print(|out| export::write_plan_log(&plan, out)),
    }?;
    if args.format() != PlanFormat::Jsonl {
        report::print_diagnostics(&plan, |source| workspace.locate(source));
    }
    if let Some(path) = generated {
        write_generated_config(&plan, path)?;
    }
    Ok(finish(plan, args.detailed_exitcode))
}

pub(crate) fn graph(args: &GraphArgs) -> Result<Outcome, Failure> {
    if let Some(stack) = Stack::open(&args.inputs)? {
        return print_graph(args, stack.explore(), |source| source.path.to_string());
    }
    let workspace = Workspace::open(&args.inputs)?;
    print_graph(args, workspace.plan(Purpose::Explore)?, |source| workspace.locate(source))
}

fn print_graph(args: &GraphArgs, plan: Plan, locate: impl Fn(&Source) -> String) -> Result<Outcome, Failure> {
    // A cycle among the declarations leaves no apply graph, and is then what there is to see.
    let is_blocked = || plan.apply_graph.nodes().next().is_none() && !plan.plan_graph.cycles().is_empty();
    let kind = match args.kind {
        GraphType::Plan => GraphKind::Plan,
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
    print(|out| match args.json || args.format == GraphFormat::Json {
        true => export::write_graph_json(&plan, kind, out),
        false => export::write_graph_dot(&plan, kind, detail, out),
    })?;
    report::print_diagnostics(&plan, locate);
    report::print_assumed(&plan);
    Ok(finish(plan, false))
}

pub(crate) fn finish(plan: Plan, tells_changes: bool) -> Outcome {
    let outcome = match plan.has_errors() {
        true => Outcome::Errors,
        false if tells_changes && export::has_changes(&plan) => Outcome::Changes,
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

fn print_text(plan: &Plan) -> Result<(), Failure> {
    print(|out| out.write_all(export::plan_text(plan, color()).as_bytes()))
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
