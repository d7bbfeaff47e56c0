//! The lines of source that a report may show beside a cause.
//!
//! Values are masked by their marks, but source text has none. So a line is shown only if nothing suggests
//! that it holds a secret, and is otherwise left out whole.

use std::collections::BTreeSet;

use planscope_explain::Step;
use planscope_plan::Plan;
use planscope_protocol::{File, Workspace};
use planscope_syntax::{Side, Span};

const MOST_LINES: usize = 3;
const MOST_BYTES: usize = 300;

pub(super) struct Quotes<'a> {
    plan: &'a Plan,
    /// The inputs, less their likely secrets.
    redacted: &'a Workspace,
    /// The arguments whose value is or holds a sensitive one.
    sensitive: BTreeSet<Span>,
}

impl<'a> Quotes<'a> {
    pub(super) fn new(plan: &'a Plan, redacted: &'a Workspace) -> Self {
        let mut sensitive = BTreeSet::new();
        for change in
            plan.changes.iter().filter(|it| it.before.holds_sensitive() || it.after.holds_sensitive())
        {
            let is_sensitive = |name: &str| {
                [&change.before, &change.after]
                    .iter()
                    .any(|it| it.is_sensitive() || it.get(name).is_some_and(|it| it.holds_sensitive()))
            };
            let arguments = change.block.iter().flat_map(|block| &block.arguments);
            sensitive.extend(arguments.filter(|(name, _)| is_sensitive(name)).map(|(_, span)| *span));
        }
        sensitive.extend(plan.stack.iter().flat_map(|stack| &stack.secrets));
        Self { plan, redacted, sensitive }
    }

    /// One for each step, or none at all if the steps lead to a secret: any of them may be where it is written.
    pub(super) fn of(&self, steps: &[Step]) -> Vec<Option<String>> {
        let touches_secret = |step: &Step| {
            ["sensitive", "NoEcho"].iter().any(|word| step.text.contains(word))
                || step.span.is_some_and(|it| self.is_sensitive(it))
        };
        if steps.iter().any(touches_secret) {
            return Vec::new();
        }
        steps.iter().map(|step| self.lines(step.span?)).collect()
    }

    fn is_sensitive(&self, span: Span) -> bool {
        self.sensitive.iter().any(|it| it.file == span.file && it.start < span.end && span.start < it.end)
    }

    fn lines(&self, span: Span) -> Option<String> {
        let is_imported = self.plan.imported.as_ref().is_some_and(|imported| imported.file == span.file);
        let source = self.plan.sources.get(span.file).filter(|_| !is_imported)?;
        let text = source.text();
        let start = text.get(..span.start as usize)?.rfind('\n').map_or(0, |offset| offset + 1);
        let line_count = text.get(span.range())?.lines().count().max(1);
        let length: usize =
            text[start..].split_inclusive('\n').take(line_count.min(MOST_LINES)).map(str::len).sum();
        let quoted = text[start..start + length].trim_end();

        let files = if source.side == Side::Before { &self.redacted.before } else { &self.redacted.after };
        let is_kept = |file: &File| !file.is_state() && file.text.contains(quoted);
        let is_safe = quoted.len() <= MOST_BYTES
            && !self.is_sensitive(Span::new(span.file, start, start + length))
            && files.iter().any(is_kept);
        let indent = quoted.len() - quoted.trim_start().len();
        let lines = quoted.lines().map(|line| line.strip_prefix(&quoted[..indent]).unwrap_or(line));
        is_safe.then(|| lines.chain((line_count > MOST_LINES).then_some("…")).collect::<Vec<_>>().join("\n"))
    }
}
