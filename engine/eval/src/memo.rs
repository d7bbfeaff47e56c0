//! Remembers recent results of pure operations on large values.
//!
//! Each of 10,000 instances may evaluate `element(concat(aws_subnet.a[*].id, [""]), count.index)`.
//! The splat and the `concat` get the same shared operands every time, so only the first does the work.

use std::cell::RefCell;
use std::collections::VecDeque;

use ecow::EcoString;
use planscope_value::Value;

const CAPACITY: usize = 32;

/// Work on smaller operands is cheaper than remembering it.
const MIN_SIZE: usize = 32;

struct Entry {
    operation: EcoString,
    operands: Vec<Value>,
    result: Value,
}

thread_local! {
    static RECENT: RefCell<VecDeque<Entry>> = const { RefCell::new(VecDeque::new()) };
}

/// `compute` must depend on nothing but `operation` and `operands`.
pub(crate) fn remembered<E>(
    operation: &str,
    operands: &[Value],
    compute: impl FnOnce() -> Result<Value, E>,
) -> Result<Value, E> {
    if !operands.iter().any(|operand| operand.size().is_some_and(|size| size >= MIN_SIZE)) {
        return compute();
    }
    let entry = match take(operation, operands) {
        Some(entry) => entry,
        None => Entry { operation: operation.into(), operands: operands.to_vec(), result: compute()? },
    };
    let result = entry.result.clone();
    RECENT.with_borrow_mut(|recent| {
        recent.truncate(CAPACITY - 1);
        recent.push_front(entry);
    });
    Ok(result)
}

fn take(operation: &str, operands: &[Value]) -> Option<Entry> {
    let matches = |entry: &Entry| {
        entry.operation == operation
            && entry.operands.len() == operands.len()
            && entry.operands.iter().zip(operands).all(|(a, b)| a.is_same(b))
    };
    RECENT.with_borrow_mut(|recent| recent.remove(recent.iter().position(matches)?))
}
