//! Evaluates `count`, `for_each` and `enabled`, which turn a block into its instances.

use planscope_address::InstanceKey;
use planscope_config::Repetition;
use planscope_syntax::hcl::Expr;
use planscope_syntax::{Diagnostic, Span, grouped};
use planscope_value::{Marks, Type, Value, View, convert};

use super::Walk;
use super::costs::ENTRY_BYTES;
use super::repeats::{Expansion, ExpansionKind, Repeat};
use super::scope::EvalSite;
use super::values::InstanceId;
use crate::guesses::in_place_of_guess;

/// The most instances that one plan may have, of resources and modules together.
const MAX_INSTANCES: usize = 200_000;

impl Walk<'_> {
    /// Computes a block's instances in one instance of its module. After an error there is one ghost instance.
    pub(super) fn expand(
        &mut self,
        instance: InstanceId,
        repetition: &Repetition,
        header: Span,
    ) -> Expansion {
        let outer = self.values[instance].repeat.clone();
        let (shape, mut repeats, marks) =
            self.repeats(instance, repetition, header).unwrap_or_else(|error| {
                self.report(error);
                (ExpansionKind::Undecided, vec![Repeat { is_ghost: true, ..Repeat::default() }], Marks::NONE)
            });
        self.instance_count += repeats.len();
        let existence = marks.of_instances().union(&outer.marks);
        for repeat in &mut repeats {
            repeat.is_ghost |= outer.is_ghost;
            repeat.is_redacted = marks.redacted;
            repeat.marks = existence.clone();
        }
        Expansion { shape, repeats: repeats.into(), marks }
    }

    fn repeats(
        &self,
        instance: InstanceId,
        repetition: &Repetition,
        header: Span,
    ) -> Result<(ExpansionKind, Vec<Repeat>, Marks), Diagnostic> {
        let room = MAX_INSTANCES.saturating_sub(self.instance_count);
        self.budget.hold(ENTRY_BYTES, header)?;
        let Some(expr) = repetition.expr() else {
            let single = (ExpansionKind::Single, vec![Repeat::default()], Marks::NONE);
            return if room == 0 { Err(too_many().at(header)) } else { Ok(single) };
        };
        let value = self.evaluate(expr, EvalSite::module(instance))?;
        let has_unknown_keys = !value.is_known() || matches!(value.view(), View::Set(_));
        let origin = value.first_origin().filter(|_| has_unknown_keys && self.doubts.may_be_known(&value));
        let value = match origin {
            Some(origin) => {
                let grounds = self.doubts.updates.get(&origin.address).unwrap_or(const { &Marks::NONE });
                Value::placeholder_for(&origin.to_string(), &[]).with_marks(grounds).with_marks(value.marks())
            }
            None => usable_if_guessed(repetition, value, &self.values[instance].repeat.marks, room),
        };
        let (shape, repeats) = match repetition {
            Repetition::Count(_) => (ExpansionKind::Count, count(&value, room)),
            Repetition::ForEach(_) => (ExpansionKind::ForEach, for_each(&value)),
            Repetition::Single | Repetition::Enabled(_) => (ExpansionKind::Single, enabled(&value)),
        };
        // Listing the keys took time even if they are refused below.
        self.budget.spend(value.size().unwrap_or(0) as u64, expr.span)?;
        let repeats =
            repeats.and_then(|repeats| if repeats.len() > room { Err(too_many()) } else { Ok(repeats) });
        // The keys of a set are its elements, so the elements' marks count too.
        let marks =
            if matches!(value.view(), View::Set(_)) { value.deep_marks() } else { value.marks().clone() };
        Ok((shape, repeats.map_err(|error| error.at(expr.span))?, marks.without_secrecy()))
    }

    /// The instances of an `import` block. Unlike a resource's, its `for_each` may also be a list.
    pub(super) fn import_repeats(
        &self,
        instance: InstanceId,
        expr: &Expr,
    ) -> Result<Vec<Repeat>, Diagnostic> {
        let value = self.evaluate(expr, EvalSite::module(instance))?;
        self.budget.hold(value.size().unwrap_or(0) as u64 * 4 * ENTRY_BYTES, expr.span)?;
        match value.view() {
            View::List(elements) | View::Tuple(elements) if !value.marks().is_restricted() => {
                let repeat = |(index, element): (u32, &Value)| Repeat {
                    key: InstanceKey::Int(index),
                    each_value: Some(element.clone().with_marks(&value.marks().only_secrecy())),
                    ..Repeat::default()
                };
                Ok((0..).zip(elements).map(repeat).collect())
            }
            _ => for_each(&value).map_err(|error| error.at(expr.span)),
        }
    }
}

/// Replaces the value with a placeholder if only a stand-in makes it unusable. `premise` holds the
/// assumptions under which the module instance exists.
fn usable_if_guessed(repetition: &Repetition, value: Value, premise: &Marks, room: usize) -> Value {
    let is_unusable = || match repetition {
        Repetition::Count(_) => count(&value, room).is_err(),
        // A list is wrong for `for_each` whatever it holds, so no stand-in is to blame.
        Repetition::ForEach(_) if matches!(value.view(), View::List(_) | View::Tuple([_, ..])) => false,
        Repetition::ForEach(_) => for_each(&value).is_err(),
        Repetition::Single | Repetition::Enabled(_) => enabled(&value).is_err(),
    };
    let is_guess = value.deep_marks().is_guess() || premise.is_guess() || value.marks().redacted;
    match is_guess && value.is_wholly_known() && is_unusable() {
        true => in_place_of_guess(&value, premise).unwrap_or(value),
        false => value,
    }
}

fn count(value: &Value, room: usize) -> Result<Vec<Repeat>, Diagnostic> {
    let invalid = |detail: &str| {
        Diagnostic::error("Invalid count", detail).with_hint("Give a whole number, 0 or more.")
    };
    let number =
        convert(value, &Type::Number).map_err(|error| invalid(&format!("count cannot be used: {error}.")))?;
    refuse_undecided("count", &number)?;
    let number = number
        .as_number()
        .filter(|number| number.is_whole())
        .ok_or_else(|| invalid("count is not a whole number."))?;
    if number.is_negative() {
        return Err(invalid("count is negative."));
    }
    let count = number.to_usize().filter(|&count| count <= room).ok_or_else(too_many)?;
    Ok((0..count as u32).map(|index| Repeat { key: InstanceKey::Int(index), ..Repeat::default() }).collect())
}

fn enabled(value: &Value) -> Result<Vec<Repeat>, Diagnostic> {
    let value = convert(value, &Type::Bool).map_err(|error| {
        Diagnostic::error("Invalid enabled", format!("enabled cannot be used: {error}."))
            .with_hint("Give true or false.")
    })?;
    refuse_undecided("enabled", &value)?;
    refuse_sensitive("enabled", &value)?;
    Ok((value.as_bool() == Some(true)).then(Repeat::default).into_iter().collect())
}

pub(super) fn for_each(value: &Value) -> Result<Vec<Repeat>, Diagnostic> {
    let value = value.unfold_as_mapping();
    let invalid = |detail: String| Diagnostic::error("Invalid for_each", detail);
    refuse_sensitive("for_each", &value)?;
    refuse_undecided("for_each", &value)?;
    let repeat = |key, each: &Value| Repeat {
        key: InstanceKey::String(key),
        each_value: Some(each.clone().with_marks(value.marks())),
        ..Repeat::default()
    };
    match value.view() {
        View::Map(entries) | View::Object(entries) => {
            Ok(entries.iter().map(|(key, each)| repeat(key.clone(), each)).collect())
        }
        View::Set(elements) => {
            let mut repeats = Vec::with_capacity(elements.len());
            for element in elements {
                refuse_undecided("for_each", element)?;
                let key = element.as_string().ok_or_else(|| {
                    invalid(format!("for_each is {}, but only strings can be keys.", value.ty().describe()))
                        .with_hint("Make a map with a for expression: { for item in … : item.name => item }.")
                })?;
                repeats.push(repeat(key.clone(), element));
            }
            repeats.sort_by(|a, b| a.key.cmp(&b.key));
            Ok(repeats)
        }
        _ => Err(invalid(format!(
            "for_each needs a map or a set of strings, but this is {}.",
            value.ty().describe()
        ))
        .with_hint("Wrap a list of strings in toset(…), or make a map with a for expression.")),
    }
}

fn refuse_undecided(argument: &str, value: &Value) -> Result<(), Diagnostic> {
    let error = |detail: String| Diagnostic::error(format!("Invalid {argument}"), detail);
    if let Some(unknown) = value.as_unknown() {
        let detail = format!(
            "{argument} decides which instances to plan, but it depends on {}, which is known only after apply.",
            unknown.origin
        );
        let hint = match argument {
            "for_each" => {
                "Use a map with keys that are known now and put the unknown parts in its values, or apply that first with --target."
            }
            _ => {
                "Base it on something that is known now, such as a variable, or apply that first with --target."
            }
        };
        Err(error(detail).with_hint(hint))
    } else if value.is_null() {
        Err(error(format!("{argument} is null, or holds a null key."))
            .with_hint("Give it a value, for example with coalesce(…)."))
    } else if value.is_ephemeral() {
        Err(error(format!("{argument} is ephemeral, but the instances that it decides are stored."))
            .with_hint("Base it on an ordinary value."))
    } else {
        Ok(())
    }
}

fn refuse_sensitive(argument: &str, value: &Value) -> Result<(), Diagnostic> {
    let detail = format!("{argument} is sensitive, and the addresses of the instances would give it away.");
    let error = Diagnostic::error(format!("Invalid {argument}"), detail)
        .with_hint("Wrap it in nonsensitive(…) if that is safe.");
    if value.is_sensitive() { Err(error) } else { Ok(()) }
}

fn too_many() -> Diagnostic {
    Diagnostic::error(
        "Too many instances",
        format!(
            "planscope plans at most {} instances of resources and modules.",
            grouped(MAX_INSTANCES as u64)
        ),
    )
    .with_hint("Try a smaller count or for_each.")
}
