//! Decides the action for one instance of a managed resource: create, update, replace or nothing.

use planscope_address::ResourceMode;
use planscope_config::IgnoreChanges;
use planscope_plan::{self as plan, Action, AssumptionKind, Change, ChangeReason};
use planscope_providers::{self as providers, InstanceRequest, Planned as Proposal};
use planscope_syntax::{Diagnostic, Span};
use planscope_value::{Path, PathStep, Type, Value};

use super::other_version::{doubt_other_edits, upgraded};
use super::replace_triggers::ForcedReplacement;
use super::resources::{ResourceInstance, open_elements};
use super::{Walk, ignore_changes, unknown};
use crate::declarations::{Declaration, DeclarationId, Declarations};
use crate::guesses::without_guesses;
use crate::prior::PriorObject;

/// The key of the assumption behind every stand-in that a simulated apply makes up.
pub(super) const EXISTING: &str = "existing objects";

impl Walk<'_> {
    /// Plans the instance, and returns the value that references to it see.
    pub(super) fn managed(&mut self, subject: &ResourceInstance<'_>, config: Value) -> Value {
        if !self.plans_changes() {
            return self.take_prior_value(subject);
        }
        let prior = self.prior.take(&subject.address);
        let provider = self.provider_config(subject);
        let is_prior_recorded = prior.as_ref().is_some_and(|object| object.source.is_none());
        let request = InstanceRequest { is_prior_recorded, ..subject.request(&config, &provider) };
        let mut planned = self.planned_instance(subject, prior.as_ref(), &config);
        let change = &mut planned.change;
        if prior.is_none() {
            self.import(subject, request, change);
        }
        if let Some(other) = prior.as_ref().and_then(|object| object.other_version.as_ref()) {
            change.before = upgraded(subject, other, &change.before, request);
        }
        let forced = self.forced_replacement(subject, prior.as_ref());
        let is_incomplete = self.failed[subject.block.id.index()] && !config.is_wholly_known();
        if change.before.is_null() {
            change.action = Action::Create;
            // The real tools report a trigger that fires even when there is nothing to replace.
            change.reason = forced.sure.filter(|reason| matches!(reason, ChangeReason::Triggered { .. }));
            change.after = self.propose(subject, None, request).value;
        } else if is_incomplete && prior.as_ref().is_some_and(|object| object.is_incomplete) {
            // With an error on both sides, there are no values that could differ.
            (change.action, change.after) = (Action::NoOp, change.before.clone());
        } else {
            self.update_or_replace(subject, request, forced, prior.as_ref(), change);
            prior.iter().for_each(|object| self.note_coincidence(subject, object, &config, change));
        }
        let value = match self.is_simulation() {
            true => self.apply(subject, prior.as_ref(), change, request, is_incomplete),
            false => with_edited_blocks_open(subject, change),
        };
        self.add_change(planned);
        self.with_added_attributes(subject, prior.as_ref(), value)
    }

    fn import(&mut self, subject: &ResourceInstance<'_>, request: InstanceRequest<'_>, change: &mut Change) {
        let Some(wanted) = subject.block.imports.get(&subject.address) else { return };
        match self.import_object(&request, wanted, &subject.block.resource_type) {
            Ok(object) => {
                change.assumptions.extend(object.deep_marks().assumptions());
                change.importing = Some(wanted.import.clone());
                change.before = object;
            }
            Err(error) => self.report_for(subject, [error]),
        }
    }

    /// Why the instance is replaced whatever its arguments say: a trigger, a taint or `--replace`, in that order.
    fn forced_replacement(
        &mut self,
        subject: &ResourceInstance<'_>,
        prior: Option<&PriorObject>,
    ) -> ForcedReplacement {
        let triggers = &subject.block.resource.lifecycle.replace_triggered_by;
        let triggered = match self.fired_trigger(triggers, subject.module, subject.place()) {
            Ok(triggered) => triggered,
            Err(_) if subject.repeat.is_ghost => ForcedReplacement::default(),
            Err(error) => {
                self.report_for(subject, [error]);
                ForcedReplacement::default()
            }
        };
        let tainted = prior.filter(|object| object.tainted).map(|_| ChangeReason::Tainted);
        let requested = || self.request.replace.contains(&subject.address).then_some(ChangeReason::Requested);
        ForcedReplacement { sure: triggered.sure.or(tainted).or_else(requested), ..triggered }
    }

    fn update_or_replace(
        &mut self,
        subject: &ResourceInstance<'_>,
        request: InstanceRequest<'_>,
        forced: ForcedReplacement,
        prior: Option<&PriorObject>,
        change: &mut Change,
    ) {
        let (block, config) = (subject.block, request.config);
        let lifecycle = &block.resource.lifecycle;
        let before = &change.before;
        let mut proposal = match lifecycle.ignore_changes.as_ref() {
            _ if prior.is_some_and(|object| object.tainted) => unchanged(before),
            Some(IgnoreChanges::All) => unchanged(before),
            Some(IgnoreChanges::Paths(paths)) => {
                let config = &ignore_changes::restore(config, before, paths, change.has_schema);
                self.propose(subject, Some(before), InstanceRequest { config, ..request })
            }
            None => self.propose(subject, Some(before), request),
        };
        let mut doubts = self
            .doubt_replacement(subject, prior, (before, &proposal.value), &proposal.replace_paths)
            .filter(|_| forced.sure.is_none())
            .inspect(|_| proposal.replace_paths.clear())
            .unwrap_or_default();
        change.reason = forced
            .sure
            .or_else(|| (!proposal.replace_paths.is_empty()).then_some(ChangeReason::CannotUpdate));
        change.replace_paths = proposal.replace_paths;
        if change.reason.is_none() {
            // A change of sensitivity alone is an update too, as it must be written to the state.
            let is_same =
                proposal.value == *before && proposal.value.sensitive_paths() == before.sensitive_paths();
            doubts.extend(proposal.may_replace.into_iter().map(may_replace));
            doubts.extend(forced.doubt.map(|doubt| plan::MayReplace { path: Path::attribute("id"), doubt }));
            if prior.is_some_and(PriorObject::is_of_unknown_version) {
                doubt_other_edits(before, &proposal.value, config, &mut doubts);
            }
            change.action = if is_same && doubts.is_empty() { Action::NoOp } else { Action::Update };
            let may_be_no_change =
                || is_same || self.may_be_unchanged(&subject.plan_address, before, &proposal.value);
            if change.action == Action::Update && may_be_no_change() {
                let grounds = proposal.value.deep_marks().union(&before.deep_marks()).without_secrecy();
                self.doubts.updates.insert(subject.plan_address.text().clone(), grounds);
            }
            change.may_replace = doubts;
            change.after = proposal.value;
            return;
        }
        // The new object is planned from nothing, so `ignore_changes` does not apply to it.
        change.after = self.propose(subject, None, request).value;
        change.action = if lifecycle.forgets() {
            Action::CreateThenForget
        } else if self.creates_first[block.id.index()].is_some() {
            Action::CreateThenDelete
        } else {
            Action::DeleteThenCreate
        };
    }

    fn propose(
        &mut self,
        subject: &ResourceInstance<'_>,
        prior: Option<&Value>,
        request: InstanceRequest<'_>,
    ) -> Proposal {
        let plan =
            |config: &Value| subject.block.resource_type.plan(&InstanceRequest { config, ..request }, prior);
        let mut proposal = plan(request.config);
        if proposal.errors.iter().any(Diagnostic::is_error)
            && let Some(certain) = without_guesses(request.config)
        {
            // Keep only the errors that remain whatever the stand-ins stand for.
            proposal.errors = plan(&certain).errors;
        }
        self.report_for(subject, std::mem::take(&mut proposal.errors));
        proposal
    }

    /// Simulates the apply: fills the object's unknowns with stand-ins, and adds it to the resulting state.
    fn apply(
        &mut self,
        subject: &ResourceInstance<'_>,
        prior: Option<&PriorObject>,
        change: &Change,
        request: InstanceRequest<'_>,
        is_incomplete: bool,
    ) -> Value {
        let (block, config) = (subject.block, request.config);
        let replacements =
            prior.map_or(0, |object| object.replacements + u32::from(change.action.is_replace()));
        let assumption = self.assumptions.note(EXISTING, AssumptionKind::Existing, None);
        let value = block.resource_type.simulate_apply(&request, &change.after, replacements, assumption);
        let Some(provider) = self.resolve_provider(subject).map(|it| it.address) else { return value };
        let vertex = self.generation.vertex(block.id);
        let creates_first = self.creates_first[block.id.index()];
        self.results.applied.push(PriorObject {
            create_before_destroy: creates_first.is_some(),
            create_before_destroy_span: creates_first,
            skip_destroy: block.resource.lifecycle.forgets(),
            replacements,
            guessed_config: (!config.deep_marks().is_exact()).then(|| config.clone()),
            expansion_marks: self.expansion_marks(subject),
            is_incomplete,
            source: Some(block.source.clone()),
            ..PriorObject::new(subject.address.clone(), provider, value.clone(), vertex)
        });
        value
    }

    /// Warns of each address to replace that names no instance.
    pub(super) fn check_replace_requests(&mut self) {
        let requests = self.context.request.replace.iter();
        for address in requests.filter(|address| address.resource.mode == ResourceMode::Managed) {
            let id = self.declarations.find_resource(&address.config());
            if id.and_then(|id| self.changes.of_block(id, &address.module, Some(&address.key))).is_none() {
                let warning =
                    Diagnostic::warning("Nothing to replace", format!("The plan has no instance {address}."));
                let hint = "Name one instance as the plan shows it, with its key if it has one.";
                self.results.diagnostics.push(warning.with_hint(hint));
            }
        }
    }
}

/// The planned value for references. Without a schema, an edited block replaces the stored one and has only
/// what was written, so it is made to answer for any other attribute with an unknown.
fn with_edited_blocks_open(subject: &ResourceInstance<'_>, change: &Change) -> Value {
    if change.has_schema || change.after.rest().is_some() {
        return change.after.clone();
    }
    let is_block = |path: &&Path| {
        path.first().and_then(PathStep::name).is_some_and(|name| change.block_names.contains(name))
    };
    let edited = change.may_replace.iter().map(|doubt| &doubt.path).filter(is_block);
    edited.fold(change.after.clone(), |object, path| {
        object.update_at(path, &mut |blocks| {
            open_elements(blocks, unknown(Type::Dynamic, &subject.plan_address))
        })
    })
}

fn unchanged(prior: &Value) -> Proposal {
    Proposal { value: prior.clone(), replace_paths: Vec::new(), may_replace: Vec::new(), errors: Vec::new() }
}

fn may_replace((path, doubt): (Path, providers::Doubt)) -> plan::MayReplace {
    let doubt = match doubt {
        providers::Doubt::NoPack => plan::Doubt::NoPack,
        providers::Doubt::NotMeasured => plan::Doubt::NotMeasured,
        providers::Doubt::Conditional => plan::Doubt::Conditional,
    };
    plan::MayReplace { path, doubt }
}

/// For each declaration, the span of the `create_before_destroy` that applies to it.
///
/// The setting spreads to everything that a resource depends on. Otherwise the old dependency would have to be
/// destroyed before its replacement is created, yet stay until the old dependent is destroyed, which comes last.
pub(crate) fn inherit_create_before_destroy(
    declarations: &Declarations<'_>,
    selected: &[bool],
) -> Vec<Option<Span>> {
    let own = |(id, declaration): (DeclarationId, &Declaration<'_>)| {
        declaration.resource()?.lifecycle.create_before_destroy.filter(|_| selected[id.index()])
    };
    let mut settings: Vec<_> = declarations.iter().map(own).collect();
    let mut pending = Vec::from_iter(declarations.ids().filter(|id| settings[id.index()].is_some()));
    while let Some(id) = pending.pop() {
        for used in declarations[id].prerequisites() {
            if settings[used.target.index()].is_none() {
                settings[used.target.index()] = settings[id.index()];
                pending.push(used.target);
            }
        }
    }
    settings
}
