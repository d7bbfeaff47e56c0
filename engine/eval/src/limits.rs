//! Limits that keep one expression from exhausting the memory, stack or time of a browser tab.

use planscope_syntax::{Diagnostic, grouped};
use planscope_value::{Type, Value};

/// The maximum length of a string in bytes.
pub(crate) const MAX_STRING: usize = 16 << 20;

/// The maximum number of elements that a function such as `setproduct` or `split` may produce.
pub(crate) const MAX_ELEMENTS: usize = 1_000_000;

/// The maximum number of iterations of all the loops in one expression.
pub(crate) const MAX_ITERATIONS: u32 = 3_000_000;

/// The maximum depth of evaluation, including templates that render templates.
pub(crate) const MAX_RECURSION: u32 = 256;

/// The maximum [`Value::weight`]. Sharing does not help, since later phases walk the whole value.
const MAX_WEIGHT: u64 = 256 << 20;

const MAX_DEPTH: u32 = 200;

/// The maximum number of parts in the type of a null or an unknown. Such a type can keep doubling while the value
/// stays small.
const MAX_TYPE_PARTS: u64 = 1_000_000;

pub(crate) fn check(value: &Value) -> Result<(), Diagnostic> {
    value.as_str().map_or(Ok(()), |text| check_length(text.len()))?;
    if value.depth() > MAX_DEPTH {
        Err(exceeded(&format!("This value nests more than {MAX_DEPTH} levels deep")))
    } else if value.weight() > MAX_WEIGHT {
        Err(exceeded(&format!("This value would take more than {} MiB", MAX_WEIGHT >> 20)))
    } else {
        Ok(())
    }
}

/// Counts the parts of a type, each shared part as often as it occurs. Fails beyond the limit.
pub(crate) fn type_parts(ty: &Type) -> Result<u64, Diagnostic> {
    fn count(ty: &Type, depth: u32, parts: &mut u64) -> bool {
        *parts += 1;
        let is_within = *parts <= MAX_TYPE_PARTS && depth <= MAX_DEPTH;
        is_within && ty.children().iter().all(|child| count(child, depth + 1, parts))
    }
    let mut parts = 0;
    count(ty, 0, &mut parts).then_some(parts).ok_or_else(|| {
        let most = grouped(MAX_TYPE_PARTS);
        exceeded(&format!("The type of this value has more than {most} parts or {MAX_DEPTH} levels"))
    })
}

pub(crate) fn check_length(bytes: usize) -> Result<(), Diagnostic> {
    let what = || format!("This string would be longer than {} MiB", MAX_STRING >> 20);
    if bytes > MAX_STRING { Err(exceeded(&what())) } else { Ok(()) }
}

pub(crate) fn exceeded(what: &str) -> Diagnostic {
    Diagnostic::error("Too large to evaluate", format!("{what}, which is beyond planscope's limit."))
        .with_hint("Plan with a smaller input. The real tools may accept this one.")
}
