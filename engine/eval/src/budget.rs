//! Limits the work and memory that one plan may spend on all of its expressions together.
//!
//! Both are estimated by counting, never by asking a clock or the allocator, so that the same input is refused at
//! the same place on every machine.

use std::cell::Cell;

use ecow::eco_format;
use planscope_syntax::{Diagnostic, Span, grouped};
use planscope_value::{Constraint, Value, ValueError};

use crate::memo::Memo;

/// The maximum number of steps in one plan. A step is about the work of evaluating one node of an expression.
const MAX_STEPS: u64 = 50_000_000;

/// The maximum number of bytes that one plan may hold at a time.
const MAX_HELD: u64 = 512 << 20;

/// Reading or writing this many bytes of text takes about one step.
pub(crate) const BYTES_PER_STEP: u64 = 32;

/// Comparing this many bytes takes about one step. It is quicker than reading, and usually ends early.
pub(crate) const COMPARED_PER_STEP: u64 = 256;

/// Counts the steps taken and the bytes held. Once either limit is passed, every later call fails too.
pub struct Budget {
    max_steps: u64,
    max_bytes: u64,
    steps: Cell<u64>,
    held: Cell<u64>,
    overdraft: Cell<Option<OverBudget>>,
    /// A cached result costs no steps. So the cache lives and dies with the budget, or an earlier plan would change
    /// the count.
    pub(crate) memo: Memo,
}

/// The error for a spent budget: the limit that was passed first, and where.
#[derive(Debug, Clone, Copy)]
pub struct OverBudget {
    limit: Limit,
    span: Span,
}

#[derive(Debug, Clone, Copy)]
enum Limit {
    Steps(u64),
    Bytes(u64),
}

impl Default for Budget {
    fn default() -> Self {
        Self::of(MAX_STEPS, MAX_HELD)
    }
}

impl Budget {
    fn of(max_steps: u64, max_bytes: u64) -> Self {
        let (steps, held, overdraft, memo) = Default::default();
        Self { max_steps, max_bytes, steps, held, overdraft, memo }
    }

    /// The budget for one constant expression. It is proportional to the expression's length, so that many
    /// constants together stay proportional to their file.
    pub(crate) fn for_constant(span: Span) -> Self {
        let length = u64::from(span.end.saturating_sub(span.start));
        Self::of(MAX_STEPS.min(10_000 + 100 * length), MAX_HELD.min((1 << 20) + 256 * length))
    }

    /// A separate budget that starts with what is left of this one.
    pub fn remainder(&self) -> Self {
        let (steps, held, overdraft) = (self.steps.clone(), self.held.clone(), self.overdraft.clone());
        Self { steps, held, overdraft, ..Self::of(self.max_steps, self.max_bytes) }
    }

    #[inline]
    pub fn spend(&self, steps: u64, span: Span) -> Result<(), OverBudget> {
        self.steps.set(self.steps.get().saturating_add(steps));
        let fits = self.steps.get() <= self.max_steps;
        if fits { Ok(()) } else { Err(self.overdraw(Limit::Steps(self.max_steps), span)) }
    }

    /// Charges for newly allocated bytes, and for the work of writing them.
    pub fn hold(&self, bytes: u64, span: Span) -> Result<(), OverBudget> {
        self.check_room(bytes, span)?;
        self.held.set(self.held.get() + bytes);
        self.memo.note_made(bytes);
        self.spend(bytes / BYTES_PER_STEP, span)
    }

    /// Fails unless `bytes` more would fit. Call it before building something large.
    pub fn check_room(&self, bytes: u64, span: Span) -> Result<(), OverBudget> {
        let fits = self.held.get().saturating_add(bytes) <= self.max_bytes;
        if fits { Ok(()) } else { Err(self.overdraw(Limit::Bytes(self.max_bytes), span)) }
    }

    /// Applies a type constraint to a value, and charges for the copy that this makes.
    pub fn constrain(
        &self,
        constraint: &Constraint,
        value: &Value,
        span: Span,
    ) -> Result<Result<Value, ValueError>, OverBudget> {
        self.check_room(value.footprint_when_filled(&constraint.ty), span)?;
        let outcome = constraint.apply(value);
        match &outcome {
            Ok(converted) => self.hold(converted.footprint_beyond(value), span)?,
            Err(_) => self.spend(value.weight() / BYTES_PER_STEP, span)?,
        }
        Ok(outcome)
    }

    #[inline]
    pub fn held(&self) -> u64 {
        self.held.get()
    }

    /// Lowers the count of held bytes to `bytes`, after temporary values were dropped.
    pub fn release_to(&self, bytes: u64) {
        self.held.set(self.held.get().min(bytes));
    }

    pub fn overdraft(&self) -> Option<OverBudget> {
        self.overdraft.get()
    }

    #[cold]
    fn overdraw(&self, limit: Limit, span: Span) -> OverBudget {
        let first = self.overdraft.get().unwrap_or(OverBudget { limit, span });
        self.overdraft.set(Some(first));
        self.steps.set(u64::MAX);
        first
    }
}

impl From<OverBudget> for Diagnostic {
    fn from(OverBudget { limit, span }: OverBudget) -> Self {
        let (summary, passed) = match limit {
            Limit::Steps(max) => {
                ("Too much work to plan", eco_format!("{} steps of evaluation", grouped(max)))
            }
            Limit::Bytes(max) => ("Too large to plan", eco_format!("{} MiB of values", max >> 20)),
        };
        Diagnostic::error(summary, eco_format!("planscope stopped here, at its limit of {passed}."))
            .at(span)
            .with_hint(
                "Use fewer instances or smaller collections, or compute a shared value once in a local.",
            )
    }
}
