use std::fmt::Write;

use planscope_differential::{Flags, Planner};
use planscope_explain::{Explainer, Explanation};
use planscope_fixture::Sides;
use planscope_plan::{Plan, Trace};
use planscope_syntax::{Files, MemoryFiles, Side, Span};
use planscope_terraform::{Flavor, Prior};

pub(crate) struct Scenario {
    pub(crate) plan: Plan,
    after: MemoryFiles,
    before: Option<MemoryFiles>,
}

impl Scenario {
    /// `res NAME` is short for a `terraform_data` block.
    pub(crate) fn new(fixture: &str) -> Self {
        let Sides { before, after } = sides(fixture);
        let before = (!before.is_empty()).then(|| before.into_iter().collect());
        Self::of(after.into_iter().collect(), before, Flavor::OpenTofu, &Flags::default())
    }

    pub(crate) fn against_state(fixture: &str, text: &str) -> Self {
        let after: MemoryFiles = sides(fixture).after.into_iter().collect();
        let prior = Prior::State { path: "terraform.tfstate", text };
        Self {
            plan: Planner::new(Flavor::OpenTofu).plan(&after, prior, &Flags::default()),
            after,
            before: None,
        }
    }

    pub(crate) fn of(after: MemoryFiles, before: Option<MemoryFiles>, flavor: Flavor, flags: &Flags) -> Self {
        let prior = before.as_ref().map_or(Prior::Nothing, |files| Prior::Before(files));
        Self { plan: Planner::new(flavor).plan(&after, prior, flags), after, before }
    }

    /// As with a state file: the old values are there, and the source that gave them is not.
    pub(crate) fn without_old_source(self) -> Self {
        Self { before: None, ..self }
    }

    pub(crate) fn explainer(&self) -> Explainer<'_> {
        Explainer::new(&self.plan, &self.after, self.before.as_ref().map(|files| files as &dyn Files))
    }

    pub(crate) fn trace(&self) -> Box<dyn Trace + '_> {
        self.plan.provenance.as_ref().unwrap().open(&self.plan, Side::After, &self.after).unwrap()
    }

    pub(crate) fn why(&self, address: &str) -> String {
        self.read(&self.explainer().about(&address.replace("res.", "terraform_data.")).unwrap())
    }

    pub(crate) fn read(&self, answers: &[Explanation]) -> String {
        let mut text = String::new();
        for answer in answers {
            writeln!(text, "{}", answer.question).unwrap();
            let steps = answer.steps.iter().map(|step| ("-", step));
            for (sign, step) in steps.chain(answer.advice.iter().map(|step| (">", step))) {
                writeln!(
                    text,
                    "{sign} {}{}",
                    step.text,
                    step.span.map(|span| self.place(span)).unwrap_or_default()
                )
                .unwrap();
            }
            text += &answer.moved_blocks.join("\n");
        }
        text.replace("terraform_data.", "res.")
    }

    fn place(&self, span: Span) -> String {
        let source = self.plan.sources.get(span.file).unwrap();
        let side = if source.side == Side::Before { "before " } else { "" };
        format!(" ({side}{}:{})", source.path, source.position(span.start).line)
    }
}

fn sides(fixture: &str) -> Sides {
    planscope_fixture::sides(
        &fixture.replace("res ", "resource terraform_data ").replace("res.", "terraform_data."),
    )
}
