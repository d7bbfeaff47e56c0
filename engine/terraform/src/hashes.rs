//! Gives the reader of a link the sender's hashes, when the link leaves out the files behind them.
//!
//! Without the file, `md5(templatefile("a", {}))` hashes a placeholder. That made-up hash depends only on the
//! path and the other inputs, so the link can map it to the sender's result. If the reader edits an input,
//! the made-up hash changes and is a stand-in again.

use std::collections::BTreeMap;

use planscope_plan::{AssumptionKind, Plan};
use planscope_syntax::Side;
use planscope_value::Value;

use crate::run::record::PlanRecord;

/// Maps each made-up hash on one side of the reader's plan to the real hash in the sender's plan.
pub fn hashes_for_reader(sender: &Plan, reader: &Plan, side: Side) -> BTreeMap<String, String> {
    if !reader.assumptions.iter().any(|it| it.is_withheld && is_file(it.kind)) {
        return BTreeMap::new();
    }
    let (real, mut results) = (by_line(sender, side), BTreeMap::new());
    for (line, made_up) in by_line(reader, side) {
        // Calls can be paired only if both plans made the same number of them on this line.
        let Some(real) = real.get(&line).filter(|real| real.len() == made_up.len()) else { continue };
        for (made_up, real) in made_up.iter().zip(real).filter(|(it, _)| lacks_only_files(it, reader)) {
            let Some(key) = made_up.as_str() else { continue };
            let result =
                real.as_str().filter(|_| !real.marks().is_secret() && real.marks().guesses_only_ids());
            // A made-up hash that stands for two different results gets neither.
            results
                .entry(key.to_owned())
                .or_insert(result.map(String::from))
                .take_if(|it| Some(&**it) != result);
        }
    }
    results.into_iter().filter_map(|(key, result)| Some((key, result?))).collect()
}

/// Groups the hashes by file and line. A stand-in for a secret shifts the offsets in a file, but not its lines.
fn by_line(plan: &Plan, side: Side) -> BTreeMap<(&str, usize), Vec<Value>> {
    let mut lines: BTreeMap<_, Vec<Value>> = BTreeMap::new();
    let Some(evaluated) = PlanRecord::of(plan).and_then(|record| record.side(side)) else { return lines };
    for (span, digest) in evaluated.values.hashes.0.borrow().iter() {
        let Some(source) = plan.sources.get(span.file) else { continue };
        let line = source.position(span.start).line as usize;
        lines.entry((source.path.as_str(), line)).or_default().push(digest.clone());
    }
    lines
}

/// Whether files are all that was withheld from the hash's input. Sharing a hash over a secret or a private
/// value would let the reader test guesses at it.
fn lacks_only_files(digest: &Value, reader: &Plan) -> bool {
    let behind = digest.marks().assumptions().iter().filter_map(|&id| reader.assumption(id));
    let mut withheld = behind.filter(|it| it.is_withheld).peekable();
    !digest.marks().redacted && withheld.peek().is_some() && withheld.all(|it| is_file(it.kind))
}

/// Whether a withheld assumption of this kind stands for a file. A link withholds only the data sources that
/// read one.
fn is_file(kind: AssumptionKind) -> bool {
    matches!(kind, AssumptionKind::File | AssumptionKind::DataSource)
}
