//! The lines of source that a report may show beside a cause.
//!
//! Values are masked by their marks, but source text has none. So a line is shown only if nothing suggests
//! that it holds a secret, and is otherwise left out whole.

use planscope_explain::ExplanationStep;
use planscope_plan::Plan;
use planscope_syntax::Span;

use super::ReportInputs;

const MAX_LINES: usize = 3;
const MAX_BYTES: usize = 300;

pub(super) struct SourceQuotes<'a, 'i> {
    pub(super) plan: &'a Plan,
    pub(super) inputs: &'a ReportInputs<'i>,
}

impl SourceQuotes<'_, '_> {
    /// The quote for each step. There are none at all if any step involves a secret, since the secret may be written
    /// at any of them.
    pub(super) fn of(&self, steps: &[ExplanationStep]) -> Vec<Option<String>> {
        if steps.iter().any(|step| step.is_secret) {
            return Vec::new();
        }
        steps.iter().map(|step| self.lines(step.span?)).collect()
    }

    fn lines(&self, span: Span) -> Option<String> {
        let is_imported = self.plan.imported().is_some_and(|imported| imported.file == span.file);
        let source = self.plan.sources.get(span.file).filter(|_| !is_imported)?;
        let text = source.text();
        let start = text.get(..span.start as usize)?.rfind('\n').map_or(0, |offset| offset + 1);
        let line_count = text.get(span.range())?.lines().count().max(1);
        let length: usize =
            text[start..].split_inclusive('\n').take(line_count.min(MAX_LINES)).map(str::len).sum();
        let quoted = text[start..start + length].trim_end();

        let position = (self.inputs.position_in_scan)(source)?;
        let is_safe = quoted.len() <= MAX_BYTES && !self.inputs.scan.touches(position, start..start + length);
        let indent = quoted.len() - quoted.trim_start().len();
        let lines = quoted.lines().map(|line| line.strip_prefix(&quoted[..indent]).unwrap_or(line));
        is_safe.then(|| lines.chain((line_count > MAX_LINES).then_some("…")).collect::<Vec<_>>().join("\n"))
    }
}
