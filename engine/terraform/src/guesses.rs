//! What may be concluded from a *guess*: a value that rests on a made-up stand-in, so that the real one may differ.

use planscope_eval::replace_redacted;
use planscope_value::{Marks, Origin, Value, View};

/// Sets with more elements than this are not compared element by element.
const MAX_PAIRED: usize = 64;

/// Returns a placeholder to use instead of an unusable value, if a stand-in may be what made it unusable.
///
/// `premise` holds the assumptions under which the enclosing block exists. A block that is really switched
/// off may have null inputs, so a null there is no error either.
pub(crate) fn in_place_of_guess(value: &Value, premise: &Marks) -> Option<Value> {
    let holds_guessed_null = || value.children().any(|(_, part)| part.is_null() && part.marks().is_guess());
    let is_guess =
        value.marks().is_guess() || holds_guessed_null() || (premise.is_guess() && value.is_null());
    match is_guess && value.is_known() {
        true => Some(placeholder_for(value).with_marks(&premise.of_part())),
        false => with_secrets_guessed(value),
    }
}

/// Replaces each stand-in for a secret with a placeholder. Returns `None` if the value holds none.
pub(crate) fn with_secrets_guessed(value: &Value) -> Option<Value> {
    replace_redacted(value, &mut placeholder_for)
}

fn placeholder_for(value: &Value) -> Value {
    Value::placeholder_for("convert", std::slice::from_ref(value))
}

/// Replaces each guess and each stand-in for a secret with an unknown. Returns `None` if the value holds none.
pub(crate) fn without_guesses(value: &Value) -> Option<Value> {
    let unknown = |part: &Value| Value::unknown(part.ty(), Origin::default());
    let value = replace_redacted(value, &mut |part| unknown(part))
        .or_else(|| value.deep_marks().is_guess().then(|| value.clone()))?;
    Some(value.transform(&mut |_, part| match part.marks().is_guess() {
        true => Some(unknown(part)),
        false => (!part.deep_marks().is_guess()).then(|| part.clone()),
    }))
}

/// Whether the real values certainly differ, whatever their stand-ins stand for. `is_sure_to_wait` says
/// whether an unknown with that origin would be unknown in the real plan too.
pub(crate) fn differs_for_sure(
    before: &Value,
    after: &Value,
    is_sure_to_wait: &dyn Fn(&Origin) -> bool,
) -> bool {
    if let Some(unknown) = after.as_unknown() {
        return !after.marks().chosen && is_sure_to_wait(&unknown.origin);
    }
    if after.is_wholly_known() && before == after {
        return false;
    }
    let (old, new) = (deciding_marks(before), deciding_marks(after));
    let are_comparable = (old.is_exact() && new.is_exact()) || old.shares_stand_ins_with(&new);
    if !are_comparable {
        let is_id_or_nothing = |id: &Value, marks: &Marks, other: &Value, others: &Marks| {
            marks.guesses_only_ids() && !id.is_blank() && is_unset(other) && others.is_exact()
        };
        return is_id_or_nothing(before, &old, after, &new)
            || is_id_or_nothing(after, &new, before, &old)
            || (!after.deep_marks().chosen && after.first_origin().is_some_and(is_sure_to_wait));
    }
    let differs = |old: &Value, new: &Value| differs_for_sure(old, new, is_sure_to_wait);
    match (before.view(), after.view()) {
        _ if is_unset(before) && is_unset(after) => false,
        _ if before.size().is_none() || before.size() != after.size() => true,
        (View::Set(olds), View::Set(news)) if news.len() <= MAX_PAIRED => {
            news.iter().any(|new| olds.iter().all(|old| differs(old, new)))
        }
        (View::Set(_), View::Set(_)) => before.deep_marks().shares_stand_ins_with(&after.deep_marks()),
        _ => after.children().any(|(step, new)| before.at(&[step]).is_none_or(|old| differs(old, new))),
    }
}

/// Whether two values were built on different stand-ins. If so, they can be equal only by chance.
pub(crate) fn have_other_stand_ins(before: &Value, after: &Value) -> bool {
    before.deep_marks().stand_ins() != after.deep_marks().stand_ins()
}

/// The marks that make a comparison uncertain. A guess about which instances exist does not count for a plain
/// value, such as a key or an attribute, because that is exact wherever its instance exists.
fn deciding_marks(value: &Value) -> Marks {
    if value.size().is_some() || value.is_blank() { value.marks().clone() } else { value.marks().of_part() }
}

/// Whether the value is one that providers store for an argument that is not set.
pub(crate) fn is_unset(value: &Value) -> bool {
    value.is_blank() || value.as_bool() == Some(false) || value.as_i64() == Some(0)
}
