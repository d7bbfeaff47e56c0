//! Tells the user what an edit of the whole workspace overwrote or removed, so that nothing is lost silently.

use std::collections::{BTreeMap, BTreeSet};

use planscope_protocol::{Settings, Side, Workspace};

use crate::files::{MAX_LISTED, listed};

/// `report`, followed by a sentence for each kind of thing that `previous` had and `next` lacks.
pub fn with_losses(report: &str, previous: &Workspace, next: &Workspace) -> String {
    let mut text = report.to_owned();
    for (side, in_side, from_side) in [(Side::After, "", ""), (Side::Before, " in Before", " from Before")] {
        let now: BTreeMap<&str, &str> = next.files(side).iter().map(|it| (&*it.path, &*it.text)).collect();
        let texts: BTreeSet<&str> = now.values().copied().collect();
        let lost = previous.files(side).iter().filter(|old| !old.is_blank());
        let lost =
            lost.filter(|old| now.get(&*old.path).map_or(!texts.contains(&*old.text), |it| *it != old.text));
        // An emptied side gets a blank tab, which may have the name of a file that was removed.
        let (overwritten, removed): (Vec<&str>, Vec<&str>) = lost
            .map(|old| &*old.path)
            .partition(|path| now.get(path).is_some_and(|it| !it.trim().is_empty()));
        let count = overwritten.len() + removed.len();
        if count > MAX_LISTED {
            text += &format!(" Overwrote or removed {count} files{in_side}.");
            continue;
        }
        for (verb, paths, place) in [("Overwrote", overwritten, in_side), ("Removed", removed, from_side)] {
            if !paths.is_empty() {
                text += &format!(" {verb} {}{place}.", listed(&paths));
            }
        }
    }
    if drops_values_of_before(&previous.settings, &next.settings) {
        text += " The values that were set for Before are gone.";
    }
    text
}

fn drops_values_of_before(previous: &Settings, next: &Settings) -> bool {
    fn drops<V: PartialEq>(old: &BTreeMap<String, V>, new: &BTreeMap<String, V>) -> bool {
        old.iter().any(|(name, value)| new.get(name) != Some(value))
    }
    drops(&previous.before_variables, &next.before_variables)
        || drops(&previous.before_assumptions, &next.before_assumptions)
        || drops(&previous.stack.before_parameters, &next.stack.before_parameters)
}
