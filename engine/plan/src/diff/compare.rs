//! Builds a diff from two values. A side is `None` if the value is absent there, which differs from null.

use ecow::{EcoString, eco_format};
use planscope_value::{Marks, Path, PathStep, Value, View};

use super::align::rows;
use super::{Diff, DiffAction, DiffEntry, DiffShape, Masked, Sensitivity};
use crate::{Doubt, MayReplace};

type Operand<'a> = Option<&'a Value>;

/// How a value is written in a configuration.
#[derive(Clone, Copy)]
pub(crate) enum Syntax<'a> {
    Value,
    /// The contents of a block, in which null means unset. Without `block_names`, each list or set
    /// of objects is taken for nested blocks. Without `keeps_blanks`, `""` means unset as well.
    Body {
        block_names: Option<&'a [EcoString]>,
        keeps_blanks: bool,
    },
    Blocks {
        keeps_blanks: bool,
    },
}

/// The remainders of the paths that force a replacement, or that may if they have a doubt. Each step into a value
/// strips one step from them.
#[derive(Default)]
pub(crate) struct ReplacePaths<'a>(Vec<(&'a [PathStep], Option<Doubt>)>);

impl<'a> ReplacePaths<'a> {
    pub(crate) fn new(replace_paths: &'a [Path], may_replace: &'a [MayReplace]) -> Self {
        let certain = replace_paths.iter().map(|path| (&path[..], None));
        Self(certain.chain(may_replace.iter().map(|may| (&may.path[..], Some(may.doubt)))).collect())
    }

    fn within(&self, is_step: impl Fn(&PathStep) -> bool) -> Self {
        let rest = |&(path, doubt): &(&'a [PathStep], _)| {
            path.split_first().filter(|(step, _)| is_step(step)).map(|(_, rest)| (rest, doubt))
        };
        Self(self.0.iter().filter_map(rest).collect())
    }

    /// Marks `diff` for each path that ends at it, or that goes deeper but has marked none of its parts.
    fn apply(&self, diff: &mut Diff) {
        for &(path, doubt) in &self.0 {
            match doubt {
                None if path.is_empty() || !diff.holds(&|part| part.forces_replacement) => {
                    diff.forces_replacement = true;
                }
                Some(_) if path.is_empty() || !diff.holds(&|part| part.may_replace.is_some()) => {
                    diff.may_replace = doubt;
                }
                _ => {}
            }
        }
    }
}

pub(crate) fn values(before: Operand, after: Operand, layout: Syntax, flags: &ReplacePaths) -> Diff {
    let sides = || before.into_iter().chain(after);
    let (shape, changes, marks) = if sides().any(is_secret) {
        let masked = masked(before, after);
        let changes = masked.value_changes || masked.sensitivity != Sensitivity::Kept;
        (
            DiffShape::Masked(masked),
            changes,
            sides().fold(Marks::NONE, |all, side| all.union(&side.deep_marks())),
        )
    } else if let Some((shape, changes)) = merged(before, after, layout, flags) {
        (shape, changes, sides().fold(Marks::NONE, |all, side| all.union(side.marks())))
    } else {
        let alone = |before, after| Box::new(values(before, after, layout, &ReplacePaths::default()));
        (DiffShape::Swap { before: alone(before, None), after: alone(None, after) }, true, Marks::NONE)
    };
    let action = match (before, after) {
        (None, _) => DiffAction::Created,
        (_, None) => DiffAction::Removed,
        _ if changes => DiffAction::Updated,
        _ => DiffAction::Unchanged,
    };
    let assumptions = marks.assumptions().to_vec();
    let mut diff = Diff { action, shape, forces_replacement: false, may_replace: None, assumptions };
    flags.apply(&mut diff);
    diff
}

fn is_secret(value: &Value) -> bool {
    value.marks().is_secret()
}

fn masked(before: Operand, after: Operand) -> Masked {
    let is_restricted = |value: &Value| value.marks().is_restricted();
    let sensitivity = match (before.map(is_restricted), after.map(is_restricted)) {
        (Some(false), Some(true)) => Sensitivity::Gained,
        (Some(true), Some(false)) => Sensitivity::Lost,
        _ => Sensitivity::Kept,
    };
    Masked { sensitivity, value_changes: before.zip(after).is_some_and(|(before, after)| before != after) }
}

/// Merges both sides into one shape, and says whether they differ. `None` if they have no shape in common.
fn merged(
    before: Operand,
    after: Operand,
    layout: Syntax,
    flags: &ReplacePaths,
) -> Option<(DiffShape, bool)> {
    let shown = after.or(before).unwrap_or(const { &Value::NULL });
    let other = before.unwrap_or(shown);
    let shape = match (other.view(), shown.view()) {
        (View::Null, View::Null) => DiffShape::Null,
        (View::Unknown(_), View::Unknown(unknown)) => DiffShape::Unknown(unknown.origin.clone()),
        (View::Bool(old), View::Bool(new)) if old == new => DiffShape::Literal(eco_format!("{new}")),
        (View::Number(old), View::Number(new)) if old == new => DiffShape::Literal(eco_format!("{new}")),
        (View::String(old), View::String(new)) => {
            return Some((string(before.and(Some(old)), after.and(Some(new)))?, old != new));
        }
        (View::Map(_) | View::Object(_), View::Map(_) | View::Object(_)) => {
            let single =
                |keeps_blanks| values(before, after, Syntax::Body { block_names: None, keeps_blanks }, flags);
            match (layout, shown.view()) {
                (Syntax::Blocks { keeps_blanks }, View::Object(_)) => {
                    DiffShape::Blocks(vec![single(keeps_blanks)])
                }
                (_, View::Map(_)) => DiffShape::Map(entries(before, after, Syntax::Value, flags)),
                _ => DiffShape::Object(entries(before, after, layout, flags)),
            }
        }
        _ if other.as_elements().is_some() && shown.as_elements().is_some() => {
            sequence(before, after, layout, flags)
        }
        _ => return None,
    };
    let changes = |part: &Diff| part.action != DiffAction::Unchanged;
    let differs = match &shape {
        DiffShape::Object(entries) | DiffShape::Map(entries) => {
            entries.iter().any(|entry| changes(&entry.diff))
        }
        DiffShape::List(parts) | DiffShape::Set(parts) | DiffShape::Blocks(parts) => {
            parts.iter().any(changes)
        }
        _ => false,
    };
    Some((shape, differs))
}

fn string(before: Option<&str>, after: Option<&str>) -> Option<DiffShape> {
    let sides = || before.into_iter().chain(after);
    let (old, new) = (before.and_then(json_document), after.and_then(json_document));
    if old.is_some() == before.is_some() && new.is_some() == after.is_some() {
        return Some(DiffShape::Json(Box::new(values(
            old.as_ref(),
            new.as_ref(),
            Syntax::Value,
            &ReplacePaths::default(),
        ))));
    }
    if sides().any(|text| text.contains('\n')) {
        return Some(DiffShape::Lines(lines(before, after)));
    }
    let text = sides().next()?;
    sides().all(|other| other == text).then(|| DiffShape::String(text.into()))
}

fn json_document(text: &str) -> Option<Value> {
    let text = Some(text).filter(|text| text.starts_with(['{', '[']))?;
    serde_json::from_str(text).ok().map(|json| Value::from_json(&json))
}

fn lines(before: Option<&str>, after: Option<&str>) -> Vec<(DiffAction, EcoString)> {
    // A line keeps its line feed while it is compared, so that gaining a final one is a change.
    let [old, new] = [before, after]
        .map(|text| text.unwrap_or_default().split_inclusive('\n').map(Some).collect::<Vec<_>>());
    let line = |action, text: Option<&str>| (action, text.unwrap_or_default().trim_end_matches('\n').into());
    (rows(&old, &new, |_, _| false).into_iter())
        .filter_map(|row| match row {
            (Some(index), None) => Some(line(DiffAction::Removed, old[index])),
            (None, Some(index)) => Some(line(DiffAction::Created, new[index])),
            (_, index) => Some(line(DiffAction::Unchanged, new[index?])),
        })
        .collect()
}

pub(crate) fn entries(
    before: Operand,
    after: Operand,
    layout: Syntax,
    flags: &ReplacePaths,
) -> Vec<DiffEntry> {
    let sides = before.into_iter().chain(after);
    let mut names: Vec<&EcoString> = Vec::new();
    sides.filter_map(Value::as_attributes).for_each(|all| names.extend(all.keys()));
    names.sort();
    names.dedup();
    let entry = |name: &EcoString| {
        let (old, new) = (before.and_then(|side| part(side, name)), after.and_then(|side| part(side, name)));
        let flags = flags.within(|step| step.name() == Some(name));
        let diff = match layout {
            Syntax::Body { block_names, keeps_blanks } => {
                let holds_blocks = block_names.map_or_else(
                    || old.iter().chain(&new).any(looks_like_blocks),
                    |block_names| block_names.contains(name),
                );
                member(old.as_ref(), new.as_ref(), holds_blocks, keeps_blanks || !flags.0.is_empty(), &flags)?
            }
            _ => values(old.as_ref(), new.as_ref(), Syntax::Value, &flags),
        };
        Some(DiffEntry { name: name.clone(), diff })
    };
    names.into_iter().filter_map(entry).collect()
}

/// An entry of a map or object. One that is not stored is unknown if the rest of the object is.
fn part(whole: &Value, name: &str) -> Option<Value> {
    let rest = || Some(whole.rest().unwrap_or(whole)).filter(|rest| !rest.is_known())?.attribute(name);
    let part = whole.get(name).cloned().or_else(rest)?;
    Some(part.with_marks(&whole.marks().only_secrecy()))
}

fn looks_like_blocks(value: &Value) -> bool {
    let (View::List(elements) | View::Set(elements)) = value.view() else { return false };
    elements.first().is_some_and(|first| matches!(first.view(), View::Object(_)))
}

/// The diff of an attribute or of a type of nested block. `None` if it is unset on both sides.
fn member(
    before: Operand,
    after: Operand,
    holds_blocks: bool,
    keeps_blanks: bool,
    flags: &ReplacePaths,
) -> Option<Diff> {
    let is_unset = |value: &Value| {
        let is_blank = !keeps_blanks && !is_secret(value) && value.as_str() == Some("");
        value.is_null() || is_blank || (holds_blocks && value.as_elements().is_some_and(<[Value]>::is_empty))
    };
    let before = before.filter(|value| !is_unset(value));
    // A string that becomes empty is shown as a change to "", and not as a removal.
    let after = after.filter(|value| !is_unset(value) || (before.is_some() && value.as_str().is_some()));
    let layout = if holds_blocks { Syntax::Blocks { keeps_blanks } } else { Syntax::Value };
    let diff = before.or(after).map(|_| values(before, after, layout, flags))?;
    if holds_blocks && matches!(diff.shape, DiffShape::Unknown(_)) {
        return Some(Diff { shape: DiffShape::Blocks(vec![diff.clone()]), assumptions: Vec::new(), ..diff });
    }
    Some(diff)
}

fn sequence(before: Operand, after: Operand, layout: Syntax, flags: &ReplacePaths) -> DiffShape {
    let [old, new] = [before, after].map(|side| side.and_then(Value::as_elements).unwrap_or_default());
    let is_set = before.into_iter().chain(after).all(|side| matches!(side.view(), View::Set(_)));
    let inner = match layout {
        Syntax::Blocks { keeps_blanks } => Syntax::Body { block_names: None, keeps_blanks },
        _ => Syntax::Value,
    };
    let aligned = if before == after {
        (0..new.len()).map(|index| (Some(index), Some(index))).collect()
    } else {
        let is_compared = !old.is_empty() && !new.is_empty();
        let [old_keys, new_keys] = [old, new].map(|side| {
            side.iter()
                .map(|element| is_compared.then(|| element.clone().without_secrecy().to_string()))
                .collect::<Vec<_>>()
        });
        rows(&old_keys, &new_keys, |old_index, new_index| {
            !is_set && pairs_up(&old[old_index], &new[new_index])
        })
    };
    let mut parts: Vec<Diff> = (aligned.into_iter())
        .map(|(old_index, new_index)| {
            // A set's elements have no index that both sides agree on, so a path into a set marks the set itself.
            let place = new_index.or(old_index).filter(|_| !is_set).map(PathStep::Index);
            let flags = flags.within(|step| Some(step) == place.as_ref());
            values(old_index.map(|index| &old[index]), new_index.map(|index| &new[index]), inner, &flags)
        })
        .collect();
    if is_set {
        parts.sort_by_key(|part| (part.action != DiffAction::Removed, part.action != DiffAction::Created));
    }
    match layout {
        Syntax::Blocks { .. } => DiffShape::Blocks(parts),
        _ if is_set => DiffShape::Set(parts),
        _ => DiffShape::List(parts),
    }
}

/// Whether two unequal elements at one place read better as an update than as a removal and a creation.
fn pairs_up(old: &Value, new: &Value) -> bool {
    is_secret(old)
        || is_secret(new)
        || (old.as_attributes().is_some() && new.as_attributes().is_some())
        || (old.as_elements().is_some() && new.as_elements().is_some())
}
