//! `why` and `eval`. A plan with errors still gets its answer, which is often about those errors.

use clap::builder::styling::{AnsiColor, Style};
use itertools::Itertools;
use planscope_api::printable;
use planscope_protocol::{Explanation, Reason};

use crate::args::{EvalArgs, WhyArgs};
use crate::failure::Failure;
use crate::output::{Outcome, has_color, print, print_text};
use crate::report;
use crate::run::Run;
use crate::subject::Subject;

const QUESTION: Style = Style::new().bold();
const CODE: Style = AnsiColor::Cyan.on_default();
const PLACE: Style = Style::new().dimmed();

pub(super) fn why(args: &WhyArgs) -> Result<Outcome, Failure> {
    let run = Subject::open(&args.inputs)?.explore()?;
    run.print_problems();
    let answers = run.planned.why(args.address.trim(), args.other.as_deref().map(str::trim))?;
    print_text(&answers.iter().map(|answer| answer_text(&run, answer)).join("\n"))?;
    run.planned.caveats().iter().for_each(|note| report::print_note(note));
    Ok(Outcome::of(run.planned, false))
}

pub(super) fn eval(args: &EvalArgs) -> Result<Outcome, Failure> {
    let run = Subject::open(&args.inputs)?.explore()?;
    run.print_problems();
    let evaluation = run.planned.evaluate(args.module.as_deref().unwrap_or_default(), &args.expression)?;
    print(|out| writeln!(out, "{}", printable(&evaluation.text)))?;
    evaluation.notes.iter().for_each(|note| report::print_note(note));
    Ok(Outcome::of(run.planned, false))
}

fn answer_text(run: &Run, answer: &Explanation) -> String {
    let mut text = format!("{}\n", prose(&answer.question, QUESTION));
    for (number, step) in (1..).zip(&answer.steps) {
        let marker = if answer.steps.len() == 1 { "   ".to_owned() } else { format!("{number:>2}.") };
        text += &step_text(run, &marker, step);
    }
    if !answer.advice.is_empty() {
        text += "\n  What you can do:\n";
        text.extend(answer.advice.iter().map(|step| step_text(run, "  -", step)));
    }
    for block in &answer.moved_blocks {
        text += &format!("\n{}", printable(block));
    }
    text
}

/// A step names its line and does not quote it, as the line may hold a secret.
fn step_text(run: &Run, marker: &str, step: &Reason) -> String {
    let place = step.place.as_ref().map(|place| {
        let style = if has_color() { PLACE } else { Style::new() };
        let path = run.locate(place.side, &place.path);
        format!("  {style}({}:{}){style:#}", printable(&path), place.line)
    });
    format!(" {marker} {}{}\n", prose(&step.text, Style::new()), place.unwrap_or_default())
}

/// With colours, code needs no backticks.
fn prose(text: &str, style: Style) -> String {
    let text = printable(text);
    if !has_color() {
        return text.into_owned();
    }
    let styles = [style, CODE.effects(style.get_effects())].into_iter().cycle();
    text.split('`').zip(styles).map(|(piece, style)| format!("{style}{piece}{style:#}")).collect()
}
