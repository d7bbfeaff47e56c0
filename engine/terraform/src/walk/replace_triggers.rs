//! Applies `replace_triggered_by`, which replaces an instance because another one changes.

use planscope_address::{InstanceKey, Item};
use planscope_config::{Access, ReplaceTrigger, VersionClause};
use planscope_eval::Flavor;
use planscope_eval::Scope;
use planscope_plan::{Action, Change, ChangeReason, Doubt};
use planscope_syntax::Diagnostic;
use planscope_value::{PathStep, Value};

use super::Walk;
use super::repeats::key_step;
use super::scope::EvalSite;
use super::values::InstanceId;

/// Whether an instance is replaced whatever its arguments say, and why.
#[derive(Default)]
pub(super) struct ForcedReplacement {
    pub(super) sure: Option<ChangeReason>,
    /// Whether a trigger watches a change that may be due only to a stand-in.
    pub(super) doubt: Option<Doubt>,
}

impl Walk<'_> {
    /// Finds the first trigger that fires. Deleting the watched resource does not fire one.
    pub(super) fn fired_trigger(
        &self,
        triggers: &[ReplaceTrigger],
        instance: InstanceId,
        place: EvalSite<'_>,
    ) -> Result<ForcedReplacement, Diagnostic> {
        let mut forced = ForcedReplacement::default();
        for trigger in triggers {
            let target = self
                .declarations
                .find(self.values[instance].module, Item::Resource(trigger.resource.clone()));
            let Some(target) = target.filter(|&target| self.declarations[target].resource().is_some()) else {
                continue;
            };
            let key = trigger.key.as_ref().map(|key| self.instance_key(key, place)).transpose()?;
            let Some(watched) = self.changes.of_block(target, &self.values[instance].address, key.as_ref())
            else {
                if self.values.expansion(instance, target).is_some_and(|found| found.marks.is_guess())
                    || self.scope(place).premise().is_guess()
                {
                    continue;
                }
                let detail = format!(
                    "{}{} has no instance, so there is no change to watch.",
                    trigger.resource,
                    key.unwrap_or(InstanceKey::None)
                );
                let error =
                    Diagnostic::error("Nothing to trigger the replacement", detail).at(trigger.expr.span);
                return Err(error.with_hint(
                    "Name an instance that exists, or a terraform_data whose input is the value to watch.",
                ));
            };
            let path =
                trigger.path.iter().map(|access| self.step(access, place)).collect::<Result<Vec<_>, _>>()?;
            let cause = &watched.address;
            let is_in_doubt = self.doubts.updates.contains_key(cause.text());
            // A doubtful replacement is planned as an update that keeps the old id, so `fires` may miss it.
            let may_be_replaced = watched.may_replace.iter().any(|doubt| doubt.doubt == Doubt::StandIn);
            let on_create = if watched.action == Action::Create { self.creates_trigger } else { Some(false) };
            forced.doubt = forced.doubt.or(on_create.is_none().then_some(Doubt::ToolVersion));
            match on_create == Some(true) || fires(watched, &path) {
                true if !is_in_doubt => {
                    forced.sure =
                        Some(ChangeReason::Triggered { cause: cause.clone(), span: trigger.expr.span });
                    break;
                }
                fires => forced.doubt = forced.doubt.or((fires || may_be_replaced).then_some(Doubt::StandIn)),
            }
        }
        Ok(forced)
    }

    fn step(&self, access: &Access, place: EvalSite<'_>) -> Result<PathStep, Diagnostic> {
        Ok(match access {
            Access::Attribute(name) => PathStep::Attribute(name.text.clone()),
            Access::Index(key) => {
                key_step(&self.instance_key(key, place)?).unwrap_or(PathStep::Key(Default::default()))
            }
        })
    }

    /// Evaluates the key in an address such as `aws_instance.web[each.key]`. It must be known and not sensitive.
    pub(super) fn instance_key(
        &self,
        expr: &planscope_syntax::hcl::Expr,
        place: EvalSite<'_>,
    ) -> Result<InstanceKey, Diagnostic> {
        let value = self.evaluate(expr, place)?;
        let index = value.as_i64().and_then(|index| u32::try_from(index).ok()).map(InstanceKey::Int);
        let key = index.or_else(|| value.as_string().cloned().map(InstanceKey::String));
        key.filter(|_| !value.marks().is_restricted()).ok_or_else(|| {
            Diagnostic::error(
                "Invalid instance key",
                "A key must be a string or a whole number that is known while planning and is not sensitive.",
            )
            .at(expr.span)
            .with_hint("Use a literal, count.index or each.key.")
        })
    }
}

fn fires(change: &Change, path: &[PathStep]) -> bool {
    // `attribute` also answers for an attribute that an object without a schema does not list.
    let part = |value: &Value| match path {
        [PathStep::Attribute(name), rest @ ..] => value.attribute(name)?.at(rest).cloned(),
        _ => value.at(path).cloned(),
    };
    (change.action == Action::Update || change.action.is_replace())
        && (path.is_empty() || part(&change.before) != part(&change.after))
}

/// Whether creating the watched resource fires a trigger, as it does from OpenTofu 1.12. `None` if no state tells
/// which release runs.
pub(crate) fn creates_trigger(flavor: Flavor, tool_version: &str) -> Option<bool> {
    match flavor {
        Flavor::Terraform => Some(false),
        Flavor::OpenTofu => Some(VersionClause::parse(tool_version)?.bound() >= [1, 12, 0]),
    }
}
