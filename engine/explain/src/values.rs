//! Compares and quotes values without revealing their secrets.

use planscope_secrets::{NameContext, masked_value};
use planscope_value::{Origin, Path, PathStep, Value, View};

/// A longer value is not quoted in a sentence. The diff shows it.
const MAX_QUOTE_LENGTH: usize = 60;
const MAX_DIFFERENCES: usize = 512;

/// The value as code, if it is short and is neither secret, unknown nor made up.
pub(crate) fn quoted(value: &Value) -> Option<String> {
    let marks = value.deep_marks();
    let is_plain = value.is_wholly_known() && !marks.is_secret() && marks.assumptions().is_empty();
    let text =
        (is_plain && value.weight() < 2048).then(|| masked_value(value, NameContext::Open).to_string())?;
    (text.len() <= MAX_QUOTE_LENGTH && !text.contains('`')).then(|| format!("`{text}`"))
}

/// Whether paths must stop at this value. The keys of a secret are secret too, and a position in a set means
/// nothing in the source.
fn is_opaque(value: &Value) -> bool {
    value.marks().is_secret() || matches!(value.view(), View::Set(_))
}

/// The innermost paths at which two values differ. An unknown differs from everything.
pub(crate) fn differences(old: Option<&Value>, new: Option<&Value>) -> Vec<Path> {
    let mut found = Vec::new();
    let mut pending = vec![(Path::default(), old, new)];
    while let Some((path, old, new)) = pending.pop().filter(|_| found.len() < MAX_DIFFERENCES) {
        let [old, new] = [old, new].map(|side| side.filter(|value| !value.is_null()));
        if old == new && new.is_none_or(Value::is_wholly_known) {
            continue;
        }
        let Some((old, new)) = old.zip(new).filter(|(old, new)| is_comparable(old, new)) else {
            found.push(path);
            continue;
        };
        let gone = old.children().filter(|(step, _)| new.at(std::slice::from_ref(step)).is_none());
        let steps: Vec<PathStep> = new.children().chain(gone).map(|(step, _)| step).collect();
        pending.extend(steps.into_iter().rev().map(|step| {
            let [old, new] = [old, new].map(|side| side.at(std::slice::from_ref(&step)));
            (path.join(step), old, new)
        }));
    }
    found
}

fn is_comparable(old: &Value, new: &Value) -> bool {
    let are_maps = old.as_attributes().is_some() && new.as_attributes().is_some();
    let are_lists = old.as_elements().zip(new.as_elements()).is_some_and(|(old, new)| old.len() == new.len());
    (are_maps || are_lists) && !is_opaque(old) && !is_opaque(new)
}

/// The path to the first unknown with this origin. It stops early at a secret or a set.
pub(crate) fn path_to_unknown(value: &Value, origin: &Origin) -> Option<Path> {
    let fits = |other: &Origin| {
        other.address == origin.address && (other.attribute == origin.attribute || other.attribute.is_empty())
    };
    let (mut found, mut closed) = (None, None::<Path>);
    value.walk(&mut |path, part| {
        if found.is_some() || part.is_wholly_known() {
            return false;
        }
        closed.take_if(|closed| !path.starts_with(closed));
        if closed.is_none() && is_opaque(part) {
            closed = Some(path.clone());
        }
        // An object without a schema may have the unknown attribute without listing it.
        let is_unlisted = part.rest().and_then(Value::first_origin).is_some_and(fits)
            && !origin.attribute.is_empty()
            && part.get(&origin.attribute).is_none();
        if is_unlisted {
            found = Some(
                closed.clone().unwrap_or_else(|| path.join(PathStep::Attribute(origin.attribute.clone()))),
            );
        } else if part.as_unknown().is_some_and(|unknown| fits(&unknown.origin)) {
            found = Some(closed.as_ref().unwrap_or(path).clone());
        }
        true
    });
    found
}

/// The path and origin of each unknown in the value. A path stops early at a secret or a set.
pub(crate) fn unknowns(value: &Value) -> Vec<(Path, Origin)> {
    let mut found = Vec::new();
    value.walk(&mut |path, part| {
        let Some(origin) = part.first_origin() else { return false };
        let is_leaf = !part.is_known() || is_opaque(part);
        found.extend(is_leaf.then(|| (path.clone(), origin.clone())));
        !is_leaf
    });
    found
}

/// Whether `old` matches every known part of `new`.
pub(crate) fn agrees(old: &Value, new: &Value) -> bool {
    match new.view() {
        View::Unknown(_) => true,
        _ if new.is_wholly_known() => old == new,
        View::Set(_) => true,
        _ => new
            .children()
            .all(|(step, part)| part.is_null() || old.at(&[step]).is_some_and(|old| agrees(old, part))),
    }
}
