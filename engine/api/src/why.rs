//! Answers for a host that prints them. An instance key that is a secret appears only as its alias.

use planscope_explain::{EvaluatedValue, ExplanationStep};
use planscope_protocol::Explanation;
use planscope_syntax::Diagnostic;
use planscope_view::SourceMap;

use crate::planned::Planned;

impl Planned {
    /// Explains what happens to `address` or, with `other`, why one of the two waits for the other.
    pub fn why(&self, address: &str, other: Option<&str>) -> Result<Vec<Explanation>, Diagnostic> {
        let explainer = self.explainer();
        let answers = other.map_or_else(|| explainer.about(address), |other| explainer.order(address, other));
        let places = SourceMap::new(&self.plan.sources);
        let hide = |text: String| self.plan.key_aliases().apply(&text).into_owned();
        let reasons = |steps: Vec<ExplanationStep>| {
            steps.into_iter().map(|step| places.reason(hide(step.text), step.span)).collect()
        };
        let answers =
            answers.map_err(|error| self.without_secret_keys(error))?.into_iter().map(|answer| Explanation {
                moved_blocks: answer.moved_blocks.into_iter().map(hide).collect(),
                question: hide(answer.question),
                steps: reasons(answer.steps),
                advice: reasons(answer.advice),
                severity: None,
            });
        Ok(answers.collect())
    }

    /// The value that the plan gives an expression in a module instance. The root module's address is empty.
    pub fn evaluate(&self, module: &str, expression: &str) -> Result<EvaluatedValue, Diagnostic> {
        let result = self.explainer().evaluate(module, expression);
        let mut evaluation = result.map_err(|error| self.without_secret_keys(error))?;
        let texts = evaluation.notes.iter_mut().chain([&mut evaluation.text]);
        texts.for_each(|text| self.plan.key_aliases().apply_to(text));
        Ok(evaluation)
    }

    /// An error's hint may suggest an address.
    fn without_secret_keys(&self, mut error: Diagnostic) -> Diagnostic {
        error.reword(|text| self.plan.key_aliases().apply(text).as_ref().into());
        error
    }
}
