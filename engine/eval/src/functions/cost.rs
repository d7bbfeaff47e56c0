//! What a function call is charged against the budget. A function that costs far more than its [`Cost`] says
//! charges the rest itself.

use planscope_syntax::symbols;
use planscope_value::Value;

use super::arguments::{Args, Outcome};
use crate::budget::{BYTES_PER_STEP, COMPARED_PER_STEP};

/// Reading this many bytes one character or token at a time takes about one step.
pub(super) const SCANNED_PER_STEP: u64 = 4;

/// The memory that a parser needs for each punctuation mark or line.
const BYTES_PER_SYMBOL: u64 = 160;

/// How a function's work and memory grow with its arguments.
#[derive(Debug, Clone, Copy)]
pub(super) enum Cost {
    /// The function returns an argument, a part of one, or a fact that needs no work.
    Picks,
    /// The function compares its second argument with each element of its first.
    Searches,
    /// The function builds a collection from its arguments' elements, without looking inside them.
    Rearranges,
    /// The function reads its arguments in full and builds a new result.
    Reads,
    /// Like `Reads`, but one character at a time.
    Scans,
    /// Like `Scans`, and it also builds a tree from the text.
    Parses,
    /// The function evaluates a template, which the evaluator charges for.
    Renders,
}

impl Cost {
    /// Charges for reading the arguments. This comes before they are converted, since converting may read them in
    /// full too.
    pub(super) fn pay_for_arguments(self, given: &[Value], args: &Args) -> Outcome<()> {
        let read = |per_step: u64| {
            // A function may print its arguments, with escapes, into a buffer that doubles as it grows.
            let weight = weight_of(given);
            args.check_room(weight.saturating_mul(3))?;
            args.spend(weight / per_step)
        };
        args.spend(2 + given.len() as u64)?;
        match (self, given) {
            (Self::Searches, [list, wanted]) => {
                let compared = wanted.weight().saturating_mul(list.size().unwrap_or(0) as u64);
                args.spend(compared.min(list.weight()) / COMPARED_PER_STEP)
            }
            (Self::Picks | Self::Searches | Self::Renders, _) => Ok(()),
            (Self::Rearranges, _) => {
                args.check_room(given.iter().map(Value::own_footprint).sum())?;
                args.spend(given.iter().filter_map(Value::size).sum::<usize>() as u64 / 2)
            }
            (Self::Reads, _) => read(BYTES_PER_STEP),
            (Self::Scans, _) => read(SCANNED_PER_STEP),
            (Self::Parses, _) => {
                check_room_to_parse(given.first().and_then(Value::as_str).unwrap_or_default(), args)?;
                read(SCANNED_PER_STEP)
            }
        }
    }

    pub(super) fn pay_for_result(self, result: &Value, args: &Args) -> Outcome<()> {
        match (self, args.first()) {
            (Self::Picks | Self::Searches | Self::Renders, _) => Ok(()),
            (Self::Rearranges, _) => args.hold(result.own_footprint()),
            _ if result.size().is_none() => args.hold(result.weight()),
            // The results of functions such as `toset` and `distinct` share their elements with the argument.
            (_, Some(first)) if first.size().is_some() => args.hold(result.footprint_beyond(first)),
            _ => args.hold(result.footprint()),
        }
    }
}

pub(super) fn check_room_to_parse(text: &str, args: &Args) -> Outcome<()> {
    // A short text cannot need much memory, so its symbols are not counted.
    if text.len() < 1 << 16 { Ok(()) } else { args.check_room(symbols(text) as u64 * BYTES_PER_SYMBOL) }
}

/// The steps needed to read `values` in full.
pub(crate) fn reading_steps(values: &[Value]) -> u64 {
    weight_of(values) / BYTES_PER_STEP
}

fn weight_of(values: &[Value]) -> u64 {
    values.iter().map(Value::weight).fold(0, u64::saturating_add)
}
