//! The state that every phase shares: the options, and the diagnostics and assumptions so far.

use std::collections::{BTreeMap, HashSet};

use ecow::{EcoString, eco_format};
use planscope_plan::{AssumedValue, Assumption, AssumptionKind, DEPLOYED_RESOURCES, StackAssumption};
use planscope_syntax::{Diagnostic, FileId, Severity, Side, Sources, Span, json};
use planscope_value::{AssumptionId, Marks, Value};

use crate::tree::literal;
use crate::{Options, Schemas};

/// The total bytes that functions and references may produce in one run.
pub(crate) const MAX_PRODUCED: u64 = 256 << 20;

#[derive(Clone)]
pub(crate) struct Context<'a> {
    pub(crate) options: &'a Options,
    pub(crate) schemas: &'a Schemas,
    pub(crate) sources: Sources,
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) assumptions: Vec<Assumption>,
    pub(crate) has_syntax_errors: bool,
    /// Templates that a macro rewrites before AWS reads them. Errors in them become warnings.
    pub(crate) rewritten: Vec<FileId>,
    /// Templates that need a preprocessor. Their other errors follow from that, and are not reported.
    pub(crate) unfinished: Vec<FileId>,
    reported: HashSet<(Option<Span>, EcoString)>,
    assumption_ids: BTreeMap<EcoString, AssumptionId>,
    produced: u64,
    /// The expression at which the run exceeded [`MAX_PRODUCED`].
    pub(crate) full_at: Option<Span>,
}

impl<'a> Context<'a> {
    pub(crate) fn new(options: &'a Options, schemas: &'a Schemas) -> Self {
        Self {
            options,
            schemas,
            sources: Sources::default(),
            diagnostics: Vec::new(),
            assumptions: Vec::new(),
            has_syntax_errors: false,
            rewritten: Vec::new(),
            unfinished: Vec::new(),
            reported: HashSet::new(),
            assumption_ids: BTreeMap::new(),
            produced: 0,
            full_at: None,
        }
    }

    /// Reports a problem, as a warning if a macro may still fix it.
    pub(crate) fn report(&mut self, problem: Diagnostic) {
        if problem.is_error() && problem.span.is_some_and(|span| self.rewritten.contains(&span.file)) {
            self.report_doubtful(problem, "A macro that is not run here may put this right.");
        } else {
            self.report_certain(problem);
        }
    }

    /// Reports an error as a warning, with the sentence `doubt` to say why it may not be real.
    pub(crate) fn report_doubtful(&mut self, problem: Diagnostic, doubt: &str) {
        let detail = eco_format!("{} {doubt}", problem.detail);
        self.report_certain(Diagnostic { severity: Severity::Warning, detail, ..problem });
    }

    /// Reports a problem with its own severity. An expression is evaluated several times, so repeats are dropped.
    pub(crate) fn report_certain(&mut self, problem: Diagnostic) {
        let follows = problem.span.is_some_and(|span| self.unfinished.contains(&span.file));
        if !follows && self.reported.insert((problem.span, problem.detail.clone())) {
            self.diagnostics.push(problem);
        }
    }

    pub(crate) fn error(&mut self, summary: &str, detail: impl Into<EcoString>, span: Span) {
        self.report(Diagnostic::error(summary, detail).at(span));
    }

    /// Records an assumption that the user cannot override, and returns the mark for values that depend on it.
    pub(crate) fn note(&mut self, key: EcoString, kind: StackAssumption, span: Span) -> Marks {
        Marks::assuming(self.record(key, AssumptionKind::Stack(kind), Some(span)))
    }

    /// Like [`Self::note`], for the one assumption that covers all that AWS generated for the deployed stack.
    pub(crate) fn note_deployed(&mut self) -> Marks {
        Marks::assuming(self.record(DEPLOYED_RESOURCES.into(), AssumptionKind::Existing, None))
    }

    /// Records an assumption, and returns the user's value for `key` or else `stand_in` marked as provisional.
    pub(crate) fn assume(
        &mut self,
        key: EcoString,
        kind: StackAssumption,
        span: Span,
        stand_in: Value,
    ) -> Value {
        let secrecy = stand_in.deep_marks().only_secrecy();
        let side = self.side_of(span);
        let own = self.options.before_assumed.get(key.as_str()).filter(|_| side == Side::Before);
        let text = own.map_or_else(|| self.options.assumed.get(key.as_str()), Option::as_ref);
        let value =
            text.map_or_else(|| provisional(stand_in), |text| assumed_value(text).with_marks(&secrecy));
        let id = self.record(key, AssumptionKind::Stack(kind), Some(span));
        let used = AssumedValue { value: value.clone(), set_by_user: text.is_some() };
        self.assumptions[id.0 as usize].record(side, used);
        value.assuming(id)
    }

    fn side_of(&self, span: Span) -> Side {
        self.sources.get(span.file).map_or(Side::After, |source| source.side)
    }

    fn record(&mut self, key: EcoString, kind: AssumptionKind, span: Option<Span>) -> AssumptionId {
        let next = AssumptionId(self.assumptions.len() as u32);
        let id = *self.assumption_ids.entry(key.clone()).or_insert(next);
        let is_after = |span: Option<Span>| span.is_some_and(|span| self.side_of(span) == Side::After);
        match self.assumptions.get(id.0 as usize) {
            // Prefer a span in After, because that is the template that the user is editing.
            Some(known) if is_after(span) && !is_after(known.span) => {
                self.assumptions[id.0 as usize].span = span
            }
            Some(_) => {}
            None => self.assumptions.push(Assumption::new(key, kind, span)),
        }
        id
    }

    /// Counts the bytes that an expression produces, and returns whether the run is still within its limit.
    pub(crate) fn can_produce(&mut self, bytes: u64, span: Span) -> bool {
        self.produced = self.produced.saturating_add(bytes);
        self.full_at = self.full_at.or((self.produced > MAX_PRODUCED).then_some(span));
        self.full_at.is_none()
    }
}

/// Marks a value as invented by planscope. A function that fails on it reports no error.
pub(crate) fn provisional(value: Value) -> Value {
    let mut marks = Marks::NONE;
    marks.provisional = true;
    value.with_marks(&marks)
}

fn assumed_value(text: &str) -> Value {
    json::parse(text, FileId::NONE).map_or_else(|_| text.into(), |node| literal(&node))
}

/// Describes a value for a message, without revealing a secret.
pub(crate) fn quote(value: &Value) -> EcoString {
    match value.as_str() {
        _ if value.holds_sensitive() => "a NoEcho value".into(),
        Some(text) => eco_format!("{text:?}"),
        None if value.as_elements().is_some() => "a list".into(),
        None if value.is_null() => "no value".into(),
        None => "an object".into(),
    }
}
