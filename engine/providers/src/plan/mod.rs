//! Plans one instance of a type that has a schema. It merges the configuration with the prior object, finds the
//! differences, gives each a verdict, and makes unknown the attributes that the update will recompute.

mod compare;
mod links;
mod merge;
mod rules;
mod spelling;
mod trend;

use itertools::Itertools;
use planscope_value::{Marks, Path, PathStep, Value};

use crate::model::TypeModel;
use crate::pack::Verdict;
use crate::planning::{FieldChange, Planning};
use crate::schema::Schema;
use crate::special::SpecialCases;
use crate::values::get;
use crate::{Doubt, InstanceRequest, Planned};

pub(crate) fn plan(
    model: &TypeModel,
    special: &dyn SpecialCases,
    request: &InstanceRequest<'_>,
    prior: Option<&Value>,
) -> Planned {
    let stored = prior;
    let prior = prior.map(|prior| prior.clone().without_secrecy());
    let planning = Planning { model, request, prior: prior.as_ref() };
    let merged = planning.merge(&model.schema, planning.prior, request.config, None);
    let value = special.adjust(&planning, merged);
    let errors = special.validate(&planning).into_iter().collect();
    let proposed = value.clone();
    let mut planned = Planned { value, replace_paths: Vec::new(), may_replace: Vec::new(), errors };
    if let Some(prior) = planning.prior {
        planning.judge(special, prior, &mut planned);
        planning.flag_lucky_guesses(prior, &mut planned);
    }
    crate::foreign::plan(&model.schema, request.config, planning.prior, &mut planned);
    for source in stored.into_iter().chain([&proposed]) {
        planned.value = still_concealed(planned.value, source, request.config);
    }
    planned.value = model.marked(&planned.value, request.config);
    planned
}

/// Conceals each part that the provider fills in, if it is concealed in `source` and still has the same value.
fn still_concealed(value: Value, source: &Value, config: &Value) -> Value {
    if !source.deep_marks().concealed || !config.is_null() && config.size().is_none() {
        return value;
    }
    if source.marks().concealed {
        return if value == *source { value.with_marks(&Marks::CONCEALED) } else { value };
    }
    value.map_children(&mut |step, part| {
        let path = [step];
        let written = config.at(&path).unwrap_or(const { &Value::NULL });
        source.at(&path).map_or_else(|| part.clone(), |source| still_concealed(part.clone(), source, written))
    })
}

impl Planning<'_> {
    fn judge(&self, special: &dyn SpecialCases, prior: &Value, planned: &mut Planned) {
        let mut changes = self.compare(&self.model.schema, prior, &planned.value);
        let proposed = planned.value.clone();
        let is_ignored = |change: &mut FieldChange<'_>| {
            let written = || rules::applying(&self.model.rules, change, prior, &proposed).verdict;
            special.verdict(self, change, &proposed).or_else(written) == Some(Verdict::Ignored)
        };
        for ignored in changes.extract_if(.., is_ignored) {
            let kept = prior.at(&ignored.path);
            planned.value =
                planned.value.update_at(&ignored.path, &mut |value| kept.unwrap_or(value).clone());
        }
        // The older SDK applies new timeouts only together with another change.
        if changes.iter().all(|change| {
            self.model.legacy && change.path.first() == Some(&PathStep::Attribute("timeouts".into()))
        }) {
            planned.value = prior.clone();
            return;
        }
        let mut unsettled: Vec<&str> =
            self.model.unsettled_by_any_update.iter().map(|path| &**path).collect();
        for change in &changes {
            let written = rules::applying(&self.model.rules, change, prior, &planned.value);
            let own = special.verdict(self, change, &planned.value);
            match own.or(written.verdict).unwrap_or(change.verdict) {
                Verdict::Replace => planned.replace_paths.push(change.path.clone()),
                Verdict::Conditional => planned.may_replace.push((change.path.clone(), Doubt::Conditional)),
                Verdict::NotMeasured => planned.may_replace.push((change.path.clone(), Doubt::NotMeasured)),
                Verdict::Update | Verdict::Ignored => {}
            }
            unsettled
                .extend(change.field.behaviour.unsettles.iter().map(|path| &**path).chain(written.unsettles));
        }
        planned.replace_paths.dedup();
        planned.may_replace.dedup();
        if !planned.replace_paths.is_empty() {
            planned.may_replace.clear();
        }
        for path in unsettled.into_iter().sorted_unstable().dedup() {
            planned.value =
                self.unsettle(&self.model.schema, &planned.value, self.request.config, path, path);
        }
        planned.value = special.adjust_update(self, &changes, planned.value.clone());
    }

    /// Flags a possible replacement where the configuration sets an argument to exactly the value of its stand-in.
    /// The match is luck, and the real object may hold another value.
    fn flag_lucky_guesses(&self, prior: &Value, planned: &mut Planned) {
        if !planned.replace_paths.is_empty() || !prior.deep_marks().provisional {
            return;
        }
        for field in &self.model.schema.fields {
            let (guess, written) = (get(prior, &field.name), get(self.request.config, &field.name));
            let is_lucky = guess.is_provisional()
                && !written.is_provisional()
                && guess == written
                && !self.model.fills_predictably(&field.name);
            let verdicts = field.behaviour.verdicts;
            if is_lucky && !field.is_unset(written) && verdicts.raise.max(verdicts.lower) > Verdict::Update {
                planned.may_replace.push((Path::attribute(field.name.clone()), Doubt::Conditional));
            }
        }
    }

    /// Makes the attribute at the dotted path `rest` unknown, wherever the configuration leaves it out. `whole` is
    /// the full path from the root.
    fn unsettle(&self, schema: &Schema, object: &Value, config: &Value, rest: &str, whole: &str) -> Value {
        let (name, deeper) = rest.split_once('.').map_or((rest, None), |(name, deeper)| (name, Some(deeper)));
        let (Some(field), Some(value)) = (schema.field(name), object.get(name)) else {
            return object.clone();
        };
        let config = get(config, name);
        let value = match (deeper, &field.nested) {
            (None, _) if field.is_unset(config) => {
                self.request.unknown(field, whole.split('.').next().unwrap_or(whole))
            }
            (Some(deeper), Some(nested)) if nested.is_single() => {
                self.unsettle(&nested.schema, value, config, deeper, whole)
            }
            (Some(deeper), Some(nested)) => value.map_children(&mut |step, element| {
                self.unsettle(&nested.schema, element, config.at(&[step]).unwrap_or(config), deeper, whole)
            }),
            _ => return object.clone(),
        };
        crate::values::with(object, [(name, value)])
    }
}
