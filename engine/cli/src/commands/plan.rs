//! `plan`, `show` and `changeset`, which each print a whole plan.

use std::fs;
use std::io::Write;
use std::path::Path;

use planscope_api::{Color, Options, Planned, TextOptions};
use planscope_protocol::ExportFormat;
use planscope_workspace::File;

use super::export;
use crate::args::{ChangeSetArgs, ChangeSetFormat, ExportArgs, PlanArgs, PlanFormat, ShowArgs};
use crate::failure::Failure;
use crate::file::read_text;
use crate::output::{Outcome, has_color, print, print_text};
use crate::run::Run;
use crate::stack::Stack;
use crate::subject::Subject;
use crate::{report, stdin, tool_output};

pub(super) fn plan(args: &PlanArgs) -> Result<Outcome, Failure> {
    if args.out.is_some() {
        let detail = "planscope applies nothing, so it saves no plan for --out.";
        return Err(Failure::new("No plan file", detail)
            .with_hint("To keep the result, redirect it: planscope plan --format=json > plan.json"));
    }
    let generated = args.generate_config_out.as_deref();
    if let Some(path) = generated.filter(|path| path.symlink_metadata().is_ok()) {
        let summary = format!("{} exists already", path.display());
        return Err(Failure::new(&summary, "Generated blocks never overwrite a file.")
            .with_hint("Give --generate-config-out a new name."));
    }
    let (name, path) = (stdin::name_of(&args.inputs.dir), args.inputs.dir.display());
    let mut configuration = match Subject::open(&args.inputs)? {
        Subject::Configuration(configuration) => configuration,
        Subject::Output(_) => {
            return Err(Failure::new("Not a folder", format!("{name} is the output of a real tool."))
                .with_hint(format!("To read it: planscope show {path}")));
        }
        Subject::Stack(_) => {
            return Err(Failure::new("Not a folder", format!("{name} is a CloudFormation template."))
                .with_hint(format!("Its plan is a change set: planscope changeset {path}")));
        }
    };
    configuration.options.generate_config = generated.is_some();
    let detailed_exitcode = args.detailed_exitcode || configuration.detailed_exitcode;
    let run = configuration.plan()?;
    print_plan(&run, args.format(), args.verbose, &args.export)?;
    if args.format() == PlanFormat::Text
        && let Some(addresses) = run.planned.likely_moves()
    {
        report::print_note(&format!(
            "Some of what is destroyed seems only to have a new address. For `moved` blocks that keep it, ask \
             `planscope why` about {addresses}."
        ));
    }
    // The plan is printed already, so this failure must not become a second report.
    if let Some(Err(failure)) = generated.map(|path| write_generated_config(&run.planned, path)) {
        report::print_failure(&failure, args.format() == PlanFormat::Jsonl);
        return Ok(Outcome::Errors);
    }
    Ok(Outcome::of(run.planned, detailed_exitcode))
}

pub(super) fn show(args: &ShowArgs) -> Result<Outcome, Failure> {
    if args.file.is_dir() {
        let path = args.file.display();
        return Err(Failure::new("Not a file", format!("{path} is a folder."))
            .with_hint(format!("To plan the configuration in it: planscope plan {path}")));
    }
    let file = File::new(stdin::name_of(&args.file), read_text(&args.file)?);
    let shows_no_graph = matches!(args.format(), PlanFormat::Text | PlanFormat::Json | PlanFormat::Jsonl);
    let options = Options { omit_graphs: shows_no_graph && args.source.is_none(), ..Options::default() };
    let run = tool_output::read(file, args.source.as_deref(), &args.fetch, options)?;
    print_plan(&run, args.format(), false, &args.export)?;
    Ok(Outcome::of(run.planned, args.detailed_exitcode))
}

pub(super) fn change_set(args: &ChangeSetArgs) -> Result<Outcome, Failure> {
    let format = match if args.json { ChangeSetFormat::Json } else { args.format } {
        ChangeSetFormat::Text => PlanFormat::Text,
        ChangeSetFormat::Json => PlanFormat::Json,
        ChangeSetFormat::Markdown => PlanFormat::Markdown,
        ChangeSetFormat::Html => PlanFormat::Html,
        ChangeSetFormat::Svg => PlanFormat::Svg,
        ChangeSetFormat::Mermaid => PlanFormat::Mermaid,
        ChangeSetFormat::Dot => PlanFormat::Dot,
    };
    let run = Stack::for_change_set(args)?.plan();
    print_plan(&run, format, args.verbose, &args.export)?;
    Ok(Outcome::of(run.planned, args.detailed_exitcode))
}

/// Prints the plan, and then its problems.
fn print_plan(run: &Run, format: PlanFormat, is_verbose: bool, args: &ExportArgs) -> Result<(), Failure> {
    let (planned, exported) = (&run.planned, |format| export::print(args, run, format));
    match format {
        PlanFormat::Text => {
            let color = if has_color() { Color::Ansi } else { Color::Plain };
            print_text(&planned.text(TextOptions { color, is_verbose }))
        }
        PlanFormat::Json => print(|out| planned.write_json(out)),
        // The log has the problems among its messages.
        PlanFormat::Jsonl => return print(|out| planned.write_log(out)),
        PlanFormat::Markdown => exported(ExportFormat::Markdown),
        PlanFormat::Html => exported(ExportFormat::Html),
        PlanFormat::Svg => exported(ExportFormat::Svg),
        PlanFormat::Mermaid => exported(ExportFormat::Mermaid),
        PlanFormat::Dot => exported(ExportFormat::Dot),
    }?;
    run.print_problems();
    Ok(())
}

fn write_generated_config(planned: &Planned, path: &Path) -> Result<(), Failure> {
    let name = path.display();
    let Some(text) = planned.generated_config() else {
        report::print_note(&format!("There was no block to generate, so {name} was not written."));
        return Ok(());
    };
    (fs::File::create_new(path).and_then(|mut file| file.write_all(text.as_bytes())))
        .map_err(|error| Failure::new(&format!("Cannot write {name}"), format!("{error}.")))?;
    report::print_note(&format!("The generated blocks are in {name}. Check their values."));
    Ok(())
}
