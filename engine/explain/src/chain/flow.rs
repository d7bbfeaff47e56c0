//! Traces a value back by one step: to the line that was edited, or to a value that it reads.

use planscope_plan::{Action, Definition, DefinitionRole, TracedReference, ValueRef};
use planscope_syntax::{Side, Span};
use planscope_value::{Origin, Path, Value};

use super::wording::{TracedValue, name_of};
use super::{Cause, ChainLink, ValueCause};
use crate::values::{differences, path_to_unknown};
use crate::{Explainer, ExplanationStep};

impl Explainer<'_> {
    pub(super) fn define(&self, side: Side, part: &ValueRef) -> Option<Definition> {
        self.trace(side)?.definition(part)
    }

    /// How After defines the value. If no source defines a resource's attribute, this returns a definition with
    /// only its planned value.
    pub(crate) fn define_or_assume(&self, part: &ValueRef) -> Option<Definition> {
        let mut definition = self.define(Side::After, part).or_else(|| {
            let (_, change) = self.change_at(&part.address).filter(|_| !part.is_repetition)?;
            Some(Definition {
                part: part.clone(),
                role: DefinitionRole::Attribute,
                name: change.address.name().clone(),
                value: None,
                written: Vec::new(),
                expressions: Vec::new(),
                references: Vec::new(),
                header: change.block.as_ref().map(|block| block.header),
            })
        })?;
        if let (DefinitionRole::Attribute, Some((_, change))) =
            (definition.role, self.change_at(&definition.part.address))
        {
            definition.value = change.after.part(&definition.part.path);
        }
        Some(definition)
    }

    /// The old value that the plan has for an attribute or a root output. Other values have none.
    pub(super) fn recorded(&self, now: &Definition) -> Option<Value> {
        let whole = match now.role {
            DefinitionRole::Attribute => &self.change_at(&now.part.address)?.1.before,
            DefinitionRole::Output if now.part.address.module().is_root_module() => {
                &self.plan.outputs.iter().find(|it| it.name == now.name)?.before
            }
            _ => return None,
        };
        (!whole.is_null()).then(|| whole.part(&now.part.path).unwrap_or(Value::NULL))
    }

    pub(super) fn flow(&self, cause: &ValueCause) -> Option<ChainLink> {
        if !self.capabilities.is_planned_here {
            return self.imported_flow(cause);
        }
        let now = self.define_or_assume(&cause.part)?;
        let then = self
            .define(Side::Before, &cause.old_part)
            .filter(|then| then.part.is_repetition == now.part.is_repetition);
        let old = self.recorded(&now).or_else(|| then.as_ref()?.value.clone()).or_else(|| cause.was.clone());
        let is_secret =
            cause.is_secret || [&old, &now.value].into_iter().flatten().any(|it| it.marks().is_secret());
        let is_quoted = !is_secret && !self.hashed_inputs.is_some_and(|inputs| inputs.contains(&now));
        let subject =
            TracedValue { name: name_of(Some(&now), &now.part), now: &now, old, is_secret, is_quoted };
        let cause = ValueCause { is_secret, ..cause.clone() };
        let edit = then.as_ref().and_then(|then| self.edit(then, &now));
        let author = |span| self.author(&now.part.address, span);
        Some(match awaited(&cause, &now) {
            Some(origin) => {
                let mut link = self.unknown_flow(&cause, &subject, origin);
                if let Some(span) = edit.filter(|_| cause.reports_edits && !now.expressions.is_empty()) {
                    let step =
                        subject.step(format!("{} edited {}.", author(Some(span)), subject.name)).at(span);
                    link.steps.splice(0..0, self.edit_link(step).steps);
                }
                link
            }
            None if then.is_none() && self.is_newly_repeated(&now) => {
                self.edit_link(subject.added(author(now.header)))
            }
            None => match (edit, &then) {
                (Some(span), Some(then)) => self.edit_link(subject.edited(then, author(Some(span))).at(span)),
                _ => self.known_flow(&cause, &subject, then.as_ref()),
            },
        })
    }

    /// The link that starts a chain at an edit, or at the version that brought the edit.
    fn edit_link(&self, edit: ExplanationStep) -> ChainLink {
        let mut steps = self.steps_before_edit(&edit);
        steps.push(edit);
        ChainLink { steps, behind: None }
    }

    /// Whether it is the `count` or `for_each` of a block that Before has without one.
    fn is_newly_repeated(&self, now: &Definition) -> bool {
        let block = ValueRef::new(now.part.address.clone(), Path::default());
        now.role == DefinitionRole::Repetition && self.define(Side::Before, &block).is_some()
    }

    /// The span of the edit, if the expressions that set the value differ between Before (`then`) and After
    /// (`now`).
    fn edit(&self, then: &Definition, now: &Definition) -> Option<Span> {
        let words = |spans: &[Span]| -> Vec<Vec<&str>> {
            spans.iter().map(|&span| self.plan.sources.text(span).split_whitespace().collect()).collect()
        };
        let (old, new) = (words(&then.expressions), words(&now.expressions));
        if old == new || words(&then.written) == words(&now.written) {
            return None;
        }
        let added = now.expressions.iter().zip(&new).find(|(_, text)| !old.contains(text));
        let removed = then.expressions.iter().zip(&old).find(|(_, text)| !new.contains(text));
        added.or(removed).map(|(span, _)| *span).or(now.written.first().copied()).or(now.header)
    }

    fn unknown_flow(&self, cause: &ValueCause, subject: &TracedValue<'_>, origin: Origin) -> ChainLink {
        let now = subject.now;
        let change = self.change_at(&now.part.address).filter(|_| now.role == DefinitionRole::Attribute);
        if let Some((id, change)) = change.filter(|_| now.part.address == origin.address) {
            let behind = (!cause.is_blamed).then_some(Cause::Change(id));
            return ChainLink::new(subject.computed(change, cause.is_blamed), behind);
        }
        let leads_there =
            |reference: &'_ TracedReference| path_to_unknown(reference.value.as_ref()?, &origin);
        let next = |part| {
            let origin = Some(origin.clone());
            ValueCause {
                origin,
                is_secret: cause.is_secret,
                reports_edits: cause.reports_edits,
                ..ValueCause::new(part)
            }
            .into_cause()
        };
        if let Some((reference, path)) = now.references.iter().find_map(|it| Some((it, leads_there(it)?))) {
            return ChainLink::new(subject.waits_through(reference), next(reference.part.join(&path)));
        }
        if let Some((_, source)) = self.change_at(&origin.address)
            && self.is_awaited(&origin)
            && source.address != now.part.address
        {
            let path = if origin.attribute.is_empty() {
                Path::default()
            } else {
                Path::attribute(origin.attribute.clone())
            };
            return ChainLink::new(
                subject.waits_for(&origin),
                next(ValueRef::new(source.address.clone(), path)),
            );
        }
        ChainLink::root(subject.never_known(&origin))
    }

    fn known_flow(
        &self,
        cause: &ValueCause,
        subject: &TracedValue<'_>,
        then: Option<&Definition>,
    ) -> ChainLink {
        let now = subject.now;
        let changed = match then {
            Some(then) => {
                now.references.iter().find_map(|it| Some((it, self.changed_reference(cause, now, then, it)?)))
            }
            None => self.suspect(cause, subject),
        };
        if let Some((reference, next)) = changed {
            return ChainLink::new(subject.follows(reference), next.into_cause());
        }
        if now.role != DefinitionRole::Attribute || !now.expressions.is_empty() {
            let mut step = subject.differs(then);
            if cause.is_guess {
                step.text +=
                    " A state file keeps no source, so this is only the likeliest place of the edit.";
            }
            return self.edit_link(step);
        }
        let behind = match self.change_at(&now.part.address) {
            _ if cause.is_blamed => None,
            Some((id, change)) => (change.action != Action::NoOp).then_some(Cause::Change(id)),
            None => self.changed_argument(cause, now),
        };
        ChainLink::new(subject.unwritten(behind.is_some(), then.is_some()), behind)
    }

    /// If the reference's value differs from Before's, returns the part of it to trace next.
    fn changed_reference(
        &self,
        cause: &ValueCause,
        now: &Definition,
        then: &Definition,
        reference: &TracedReference,
    ) -> Option<ValueCause> {
        let (old_part, old) = match then.references.iter().find(|old| old.text == reference.text) {
            Some(old) => (&old.part, old.value.clone()),
            None => (&reference.part, self.define(Side::Before, &reference.part).and_then(|it| it.value)),
        };
        let places = differences(old.as_ref(), reference.value.as_ref());
        let source: Vec<&str> = now.expressions.iter().map(|&span| self.plan.sources.text(span)).collect();
        // A `for` or a function may use only a little of its input, so pick the difference that it most likely
        // used.
        let unlikelihood = |path: &&Path| {
            let [old, new] =
                [&old, &reference.value].map(|side| side.as_ref().and_then(|value| value.part(path)));
            let is_key = cause.key.is_some() && path.iter().any(|step| step.name() == cause.key.as_ref());
            let name = path.iter().rev().find_map(planscope_value::PathStep::name);
            let is_named =
                name.is_none_or(|name| source.iter().any(|text| text.contains(&format!(".{name}"))));
            let came_or_went = old.is_none() || new.is_none();
            (new.is_none() || new != now.value, !is_key, !is_named, !came_or_went)
        };
        let path = places.iter().min_by_key(unlikelihood)?;
        let path = if cause.is_secret { &Path::default() } else { path };
        Some(ValueCause {
            part: reference.part.join(path),
            old_part: old_part.join(path),
            is_blamed: false,
            ..cause.clone()
        })
    }

    /// For a data source that is read while planning, finds the first argument whose value differs from Before's.
    fn changed_argument(&self, cause: &ValueCause, now: &Definition) -> Option<Cause> {
        let read = self.plan.reads.iter().find(|read| read.address == now.part.address)?;
        let mut parts = (read.block.as_ref()?.arguments.iter())
            .map(|(name, _)| ValueRef::new(now.part.address.clone(), Path::attribute(name.clone())));
        let value = |side, part: &ValueRef| self.define(side, part).map(|definition| definition.value);
        let part = parts.find(|part| {
            value(Side::Before, part).is_some_and(|old| Some(old) != value(Side::After, part))
        })?;
        ValueCause { is_secret: cause.is_secret, ..ValueCause::new(part) }.into_cause()
    }
}

/// The origin of the unknown in the value, if it has one. A `count` or `for_each` whose keys are known counts as
/// known, even if its values are not.
fn awaited(cause: &ValueCause, now: &Definition) -> Option<Origin> {
    let value = now.value.as_ref()?;
    let asked = cause.origin.as_ref().filter(|origin| path_to_unknown(value, origin).is_some());
    let counts =
        cause.origin.is_some() || now.role != DefinitionRole::Repetition || !value.has_known_length();
    asked.or(value.first_origin()).filter(|_| counts).cloned()
}
