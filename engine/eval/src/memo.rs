//! Caches recent results of pure operations on large values.
//!
//! Each of 10,000 instances may evaluate `element(concat(aws_subnet.a[*].id, [""]),
//! count.index)`. The splat and the `concat` get the same shared operands every time, so only the first instance
//! does the work.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::fmt::Display;

use ecow::{EcoString, eco_format};
use planscope_value::Value;

const CAPACITY: usize = 32;

/// An operation is cached only if an operand has this many elements. For smaller ones, computing is cheaper.
const MIN_SIZE: usize = 32;

/// The cache is cleared whenever this many new bytes were allocated, because it keeps values alive that the budget
/// counts as freed.
const LIFETIME_BYTES: u64 = 64 << 20;

#[derive(Default)]
pub(crate) struct Memo {
    recent: RefCell<VecDeque<CachedResult>>,
    made: Cell<u64>,
}

struct CachedResult {
    operation: EcoString,
    operands: Vec<Value>,
    result: Value,
}

impl Memo {
    /// Returns the cached result, or calls `compute`, which must depend only on `operation` and `operands`.
    pub(crate) fn cached<E>(
        &self,
        operation: impl Display,
        operands: &[Value],
        compute: impl FnOnce() -> Result<Value, E>,
    ) -> Result<Value, E> {
        if !operands.iter().any(|operand| operand.size().is_some_and(|size| size >= MIN_SIZE)) {
            return compute();
        }
        let operation = eco_format!("{operation}");
        let entry = match self.take(&operation, operands) {
            Some(entry) => entry,
            None => CachedResult { operation, operands: operands.to_vec(), result: compute()? },
        };
        let result = entry.result.clone();
        let mut recent = self.recent.borrow_mut();
        recent.truncate(CAPACITY - 1);
        recent.push_front(entry);
        Ok(result)
    }

    pub(crate) fn note_made(&self, bytes: u64) {
        self.made.set(self.made.get() + bytes);
        if self.made.get() > LIFETIME_BYTES {
            self.made.set(0);
            self.recent.borrow_mut().clear();
        }
    }

    fn take(&self, operation: &str, operands: &[Value]) -> Option<CachedResult> {
        let matches = |entry: &CachedResult| {
            entry.operation == operation
                && entry.operands.len() == operands.len()
                && entry.operands.iter().zip(operands).all(|(a, b)| a.is_same(b))
        };
        let mut recent = self.recent.borrow_mut();
        let position = recent.iter().position(matches)?;
        recent.remove(position)
    }
}
