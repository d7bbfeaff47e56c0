//! Recovers the old and new values from a printed diff, as far as it shows them.

use itertools::Itertools;
use planscope_plan::{Diff, DiffAction, DiffEntry, DiffShape};
use planscope_syntax::Side;
use planscope_value::{Number, Origin, Path, PathStep, Type, Value};

/// One side of a diff, with every part marked as removed (Before) or created (After). `None` if that side has no
/// value.
pub(super) fn side_of(whole: &Diff, side: Side) -> Option<Diff> {
    let (action, absent) = match side {
        Side::Before => (DiffAction::Removed, DiffAction::Created),
        Side::After => (DiffAction::Created, DiffAction::Removed),
    };
    if whole.action == absent {
        return None;
    }
    let parts = |parts: &[Diff]| parts.iter().filter_map(|part| side_of(part, side)).collect();
    let entry = |it: &DiffEntry| Some(DiffEntry { name: it.name.clone(), diff: side_of(&it.diff, side)? });
    let shape = match &whole.shape {
        DiffShape::Swap { before, after } => if side == Side::Before { before } else { after }.shape.clone(),
        DiffShape::Object(entries) => DiffShape::Object(entries.iter().filter_map(entry).collect()),
        DiffShape::Map(entries) => DiffShape::Map(entries.iter().filter_map(entry).collect()),
        DiffShape::List(elements) => DiffShape::List(parts(elements)),
        DiffShape::Blocks(blocks) => DiffShape::Blocks(parts(blocks)),
        DiffShape::Json(content) => DiffShape::Json(Box::new(side_of(content, side)?)),
        DiffShape::Lines(lines) => DiffShape::Lines(
            lines.iter().filter(|it| it.0 != absent).map(|it| (action, it.1.clone())).collect(),
        ),
        DiffShape::Hidden(_) => return Some(whole.clone()),
        other => other.clone(),
    };
    Some(Diff::new(action, shape))
}

/// The value on one side of a diff. Hidden parts are omitted, and sensitive parts become marked nulls.
pub(super) fn value_of(whole: &Diff, side: Side) -> Value {
    side_of(whole, side).and_then(|it| value(&it)).unwrap_or(Value::NULL)
}

fn value(side: &Diff) -> Option<Value> {
    Some(match &side.shape {
        DiffShape::Hidden(_) => return None,
        DiffShape::Null | DiffShape::Swap { .. } => Value::NULL,
        DiffShape::Literal(word) => match word.parse() {
            Ok(truth) => Value::bool(truth),
            Err(_) => Number::parse(word).map_or(Value::NULL, Value::number),
        },
        DiffShape::String(text) => Value::string(text.clone()),
        DiffShape::Lines(lines) => Value::string(lines.iter().map(|it| &it.1).join("\n")),
        DiffShape::Json(content) => Value::string(value(content)?.to_json().to_string()),
        DiffShape::Unknown(origin) => Value::unknown(Type::Dynamic, origin.clone()),
        DiffShape::Masked(_) => Value::NULL.sensitive(),
        DiffShape::Object(entries) | DiffShape::Map(entries) => {
            let named = entries.iter().filter(|it| !is_hidden_blocks(it));
            Value::object(named.filter_map(|it| Some((it.name.clone(), value(&it.diff)?))))
        }
        // `name (known after apply)` stands for any number of blocks.
        DiffShape::Blocks(blocks) if blocks.iter().any(|it| matches!(it.shape, DiffShape::Unknown(_))) => {
            Value::unknown(Type::Dynamic, Origin::default())
        }
        DiffShape::List(parts) | DiffShape::Set(parts) | DiffShape::Blocks(parts) => {
            Value::tuple(parts.iter().filter_map(value))
        }
    })
}

pub(super) fn is_hidden_blocks(entry: &DiffEntry) -> bool {
    entry.name.is_empty() && matches!(entry.diff.shape, DiffShape::Blocks(_))
}

/// Collects the paths marked "forces replacement". A path into a list ends at the list, because the text gives no
/// index.
pub(super) fn forcing_paths(whole: &Diff, path: &mut Vec<PathStep>, found: &mut Vec<Path>) {
    let (entries, step): (_, fn(_) -> PathStep) = match &whole.shape {
        DiffShape::Object(entries) => (&entries[..], PathStep::Attribute),
        DiffShape::Map(entries) => (&entries[..], PathStep::Key),
        _ => (&[][..], PathStep::Key),
    };
    if whole.forces_replacement || (entries.is_empty() && forces(whole)) {
        return found.push(Path(path.clone()));
    }
    for entry in entries {
        path.push(step(entry.name.clone()));
        forcing_paths(&entry.diff, path, found);
        path.pop();
    }
}

/// Whether the diff or any part of it forces a replacement.
pub(super) fn forces(whole: &Diff) -> bool {
    whole.forces_replacement
        || match &whole.shape {
            DiffShape::Object(entries) | DiffShape::Map(entries) => entries.iter().any(|it| forces(&it.diff)),
            DiffShape::List(parts) | DiffShape::Blocks(parts) => parts.iter().any(forces),
            DiffShape::Json(content) => forces(content),
            _ => false,
        }
}
