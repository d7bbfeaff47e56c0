//! `why` and `eval`.

use clap::builder::styling::{AnsiColor, Style};
use planscope_explain::{Explainer, Explanation, Step};
use planscope_export::printable;
use planscope_plan::Plan;
use planscope_syntax::{Diagnostic, MemoryFiles, Source};

use crate::args::{EvalArgs, Inputs, WhyArgs};
use crate::commands::print;
use crate::failure::Failure;
use crate::planning::Purpose;
use crate::subject::Subject;
use crate::{Outcome, report};

const QUESTION: Style = Style::new().bold();
const CODE: Style = AnsiColor::Cyan.on_default();
const PLACE: Style = Style::new().dimmed();

type Locate<'a> = &'a dyn Fn(&Source) -> String;

pub(crate) fn why(args: &WhyArgs) -> Result<Outcome, Failure> {
    ask(&args.inputs, |plan, explainer, locate| {
        let answers = match &args.other {
            Some(other) => explainer.order(args.address.trim(), other.trim()),
            None => explainer.about(args.address.trim()),
        };
        let answers = answers.map_err(|error| failure(plan, error))?;
        let is_styled = anstream::stdout().current_choice() != anstream::ColorChoice::Never;
        let teller = Teller { plan, locate, is_styled };
        let text: Vec<String> = answers.iter().map(|answer| teller.answer(answer)).collect();
        print(|out| out.write_all(plan.key_aliases().apply(&text.join("\n")).as_bytes()))?;
        report::print_assumed(plan);
        Ok(())
    })
}

pub(crate) fn eval(args: &EvalArgs) -> Result<Outcome, Failure> {
    ask(&args.inputs, |plan, explainer, _| {
        let result = explainer.evaluate(args.module.as_deref().unwrap_or_default(), &args.expression);
        let evaluation = result.map_err(|error| failure(plan, error))?;
        print(|out| writeln!(out, "{}", printable(&plan.key_aliases().apply(&evaluation.text))))?;
        evaluation.notes.iter().for_each(|note| report::print_note(&plan.key_aliases().apply(note)));
        Ok(())
    })
}

/// A hint may suggest an address.
fn failure(plan: &Plan, mut error: Diagnostic) -> Failure {
    error.reword(|text| plan.key_aliases().apply(text).as_ref().into());
    Failure(Box::new(error))
}

/// A plan with errors still gets its answer, which is often about those errors.
fn ask(
    inputs: &Inputs,
    answer: impl Fn(&Plan, &Explainer<'_>, Locate<'_>) -> Result<(), Failure>,
) -> Result<Outcome, Failure> {
    let finish = |plan: &Plan, explainer: Explainer<'_>, locate: Locate<'_>| {
        report::print_diagnostics(plan, locate);
        answer(plan, &explainer, locate)?;
        Ok(if plan.has_errors() { Outcome::Errors } else { Outcome::Success })
    };
    let no_files = MemoryFiles::default();
    match Subject::open(inputs)? {
        Subject::Output(imported) => {
            let plan = &imported.plan;
            finish(plan, Explainer::new(plan, &no_files, None), &|source| imported.locate(source))
        }
        Subject::Template(stack) => {
            let plan = stack.explore();
            finish(&plan, Explainer::new(&plan, &no_files, None), &|source| source.path.to_string())
        }
        Subject::Configuration(mut workspace) => {
            let plan = workspace.plan(Purpose::Explore)?;
            finish(&plan, workspace.explainer(&plan), &|source| workspace.locate(source))
        }
    }
}

struct Teller<'a> {
    plan: &'a Plan,
    locate: Locate<'a>,
    is_styled: bool,
}

impl Teller<'_> {
    fn answer(&self, answer: &Explanation) -> String {
        let mut text = format!("{}\n", self.prose(&answer.question, QUESTION));
        for (number, step) in (1..).zip(&answer.steps) {
            let marker = if answer.steps.len() == 1 { "   ".to_owned() } else { format!("{number:>2}.") };
            text += &self.step(&marker, step);
        }
        if !answer.advice.is_empty() {
            text += "\n  What you can do:\n";
            text.extend(answer.advice.iter().map(|step| self.step("  -", step)));
        }
        if let Some(fix) = &answer.fix {
            text += &format!("\n{}", printable(fix));
        }
        text
    }

    /// A step names its line and does not quote it, as the line may hold a secret.
    fn step(&self, marker: &str, step: &Step) -> String {
        let place = step.span.and_then(|span| {
            let source = self.plan.sources.get(span.file)?;
            let path = (self.locate)(source);
            let style = if self.is_styled { PLACE } else { Style::new() };
            Some(format!("  {style}({}:{}){style:#}", printable(&path), source.position(span.start).line))
        });
        format!(" {marker} {}{}\n", self.prose(&step.text, Style::new()), place.unwrap_or_default())
    }

    /// With colours, code needs no backticks.
    fn prose(&self, text: &str, style: Style) -> String {
        let text = printable(text);
        if !self.is_styled {
            return text.into_owned();
        }
        let styles = [style, CODE.effects(style.get_effects())].into_iter().cycle();
        text.split('`').zip(styles).map(|(piece, style)| format!("{style}{piece}{style:#}")).collect()
    }
}
