//! Plans data sources and ephemeral resources. Each is read during the plan if possible, and otherwise during
//! the apply.

use std::borrow::Cow;
use std::cell::Cell;

use ecow::EcoString;
use planscope_address::{Item, ResourceMode};
use planscope_eval::{AbsentFile, Scope, file_sha256, list_files};
use planscope_plan::{Action, Address, AssumptionKind, BlindSpot, BlindSpotKind, Change, ChangeReason};
use planscope_providers::{DataFiles, InstanceRequest, ReadResult};
use planscope_syntax::{Diagnostic, FileUse, Files, Severity, Span, join_path};
use planscope_value::{Marks, Path, Value, convert};

use super::Walk;
use super::resources::ResourceInstance;
use crate::guesses::with_secrets_guessed;
use crate::prior::PriorObject;

impl Walk<'_> {
    /// Plans the instance, and returns the value that references to it see.
    pub(super) fn data(&mut self, subject: &ResourceInstance<'_>, config: Value) -> Value {
        let block = subject.block;
        let (stored, previous_address) = self.take_stored(subject);
        let provider = self.provider_config(subject);
        let request = subject.request(&config, &provider);
        let deferral = if !config.is_wholly_known() {
            Some(ChangeReason::ConfigUnknown)
        } else {
            self.pending_change(&block.awaited, subject.module).filter(|_| !self.is_simulation())
        };
        let awaited = match &deferral {
            Some(ChangeReason::DependencyPending { cause, .. }) => Some(cause.text()),
            _ => config.first_origin().filter(|_| self.doubts.may_be_known(&config)).map(|it| &it.address),
        };
        if let Some(grounds) = awaited.and_then(|awaited| self.doubts.updates.get(awaited)).cloned() {
            self.doubts.updates.insert(subject.plan_address.text().clone(), grounds);
        }
        let mut unchecked = None;
        let result =
            deferral.is_none().then(|| self.read(subject, &request, stored.as_ref(), &mut unchecked));
        if let Some(path) = unchecked.filter(|_| self.plans_changes()) {
            let path = if config.holds_secret() { "its source".into() } else { path };
            let (kind, address) = (BlindSpotKind::UncomparedArchive { path }, subject.plan_address.clone());
            self.results.blind_spots.push(BlindSpot::new(address, kind, Some(block.resource.header)));
        }
        let result = result.and_then(|result| result.map_err(|error| self.refuse_read(subject, error)).ok());
        let value = result.unwrap_or_else(|| block.resource_type.deferred_read(&request));

        let mut planned =
            self.planned_instance(subject, None, &config.clone().with_marks(&value.deep_marks()));
        let change = &mut planned.change;
        change.previous_address = previous_address;
        if block.resource.address.mode == ResourceMode::Ephemeral {
            (change.action, change.reason) = (Action::Open, deferral);
            if self.plans_changes() {
                self.add_change(planned);
            }
            return value.ephemeral();
        }
        if self.is_simulation() {
            self.keep_result(subject, &value);
        }
        change.after = value.clone();
        if deferral.is_none() && value.is_wholly_known() {
            self.reads.push((subject.address.clone(), Change { before: value.clone(), ..change.clone() }));
        }
        change.reason = deferral.or(block.resource.check.as_ref().map(|_| ChangeReason::CheckNested));
        if change.reason.is_some() && self.plans_changes() {
            change.action = Action::Read;
            if change.reason == Some(ChangeReason::CheckNested) {
                planned.vertex = self.results.lineage.add_independent();
            }
            self.add_change(planned);
        }
        value
    }

    /// Takes the instance's result from the prior state, with its previous address if it has moved.
    fn take_stored(&mut self, subject: &ResourceInstance<'_>) -> (Option<PriorObject>, Option<Address>) {
        let Some(object) = self.prior.take(&subject.address) else { return (None, None) };
        let previous_address =
            object.previous_address.clone().filter(|previous| *previous != subject.address);
        // A simulated result is dropped: it is a stand-in, which this side makes again from its own arguments.
        (object.source.is_none().then_some(object), previous_address.as_ref().map(Address::from))
    }

    /// Stores the result in the simulated state, where moves and partial plans expect to find it.
    fn keep_result(&mut self, subject: &ResourceInstance<'_>, value: &Value) {
        let vertex = self.results.lineage.add_independent();
        let Some(provider) = self.resolve_provider(subject) else { return };
        let object = PriorObject::new(subject.address.clone(), provider.address, value.clone(), vertex);
        self.results.applied.push(PriorObject { source: Some(subject.block.source.clone()), ..object });
    }

    /// Reads the data source. The result comes from the user, the state, the provider's own rule, or else a stand-in.
    fn read(
        &self,
        subject: &ResourceInstance<'_>,
        request: &InstanceRequest<'_>,
        stored: Option<&PriorObject>,
        unchecked_path: &mut Option<EcoString>,
    ) -> Result<Value, Diagnostic> {
        let block = subject.block;
        let key = self.assumptions.key_of_read(&subject.plan_address, &self.declarations[block.id].address);
        self.assumptions.note_arguments(&subject.plan_address, key, request.config);
        let mut assume =
            || self.assumptions.note(key, AssumptionKind::DataSource, Some(block.resource.header));
        let config = &self.with_absent_file_assumed(subject, request.config);
        let scope = self.scope(subject.place());
        let files =
            WatchedFiles { scope: &scope, header: block.resource.header, met_withheld: Cell::new(false) };
        let mut read_with = |config: &Value| {
            let request = &InstanceRequest { config, ..*request };
            let mut read = |stored| block.resource_type.read(request, &files, stored, &mut assume);
            let ReadResult { value: result, written, unchecked, .. } =
                read(stored.map(|object| &object.value))?;
            self.values.written_files.borrow_mut().extend(written);
            *unchecked_path = unchecked;
            let added = stored.map(PriorObject::added_by_upgrade).filter(|names| !names.is_empty());
            let Some(added) = added else { return Ok(result) };
            // The stored result is from a version that lacked these attributes.
            let fresh = read(None)?.value;
            Ok(result.map_children(&mut |step, part| {
                step.name()
                    .filter(|it| added.contains(it))
                    .and_then(|it| fresh.get(it))
                    .unwrap_or(part)
                    .clone()
            }))
        };
        let read = read_with(config).or_else(|error: Diagnostic| {
            // The read may have failed only on a stand-in for a secret, so try again with a placeholder.
            let guessed = with_secrets_guessed(config).and_then(|it| convert(&it, &config.ty()).ok());
            guessed.and_then(|config| read_with(&config).ok()).ok_or(error)
        });
        let value = match (self.assumptions.given(key), read) {
            (Some(given), read) => {
                let base = read.unwrap_or_else(|_| {
                    let deferred = block.resource_type.deferred_read(request);
                    block.resource_type.simulate_apply(request, &deferred, 0, assume())
                });
                let id = assume();
                let refuse = |detail| {
                    let detail = format!("The value given for {key} does not fit: {detail}.");
                    let error = Diagnostic::error("Invalid assumption", detail)
                        .with_hint("Give an object with some of its attributes, such as { id = \"…\" }.");
                    // Record the value although it does not fit, and keep it as secret as one that fits.
                    let given = if base.holds_secret() { given.clone().sensitive() } else { given.clone() };
                    self.assumptions.record(id, &given);
                    self.assumptions.refuse(id, &error);
                    error
                };
                overlay(&base, given).map_err(refuse)?.assuming(id)
            }
            (None, read) => read?,
        };
        let value = self.through_alias(subject, value);
        if let Some(id) = self.assumptions.find(key) {
            self.assumptions.record(id, &value);
            if files.met_withheld.get() {
                self.assumptions.mark_withheld(id);
            }
        }
        Ok(value)
    }

    /// The arguments, with the file's path marked as a guess if the file is missing and assumed to be built later.
    fn with_absent_file_assumed(&self, subject: &ResourceInstance<'_>, config: &Value) -> Value {
        let assumed = || {
            let argument = Path::attribute(subject.block.resource_type.file_argument()?);
            let name = config.at(&argument)?;
            let path = &join_path("", name.as_str()?);
            let file =
                AbsentFile { path, is_secret: name.holds_secret(), span: subject.block.resource.header };
            let scope = self.scope(subject.place());
            let id = scope.files().read(path).is_none().then(|| scope.assume_file(&file))??;
            Some(config.mark_at(&argument, &Marks::stand_in(path).union(&Marks::assuming(id))))
        };
        assumed().unwrap_or_else(|| config.clone())
    }

    /// Marks a made-up result with its provider's alias. Another configuration may be another account, where
    /// the same query gets another answer.
    fn through_alias(&self, subject: &ResourceInstance<'_>, result: Value) -> Value {
        let alias = self.resolve_provider(subject).and_then(|provider| provider.address.alias);
        let Some(marks) = alias.filter(|_| result.is_provisional()).map(|it| Marks::approximation(&it))
        else {
            return result;
        };
        result.map_children(&mut |_, part| {
            if part.is_provisional() { part.clone().with_marks(&marks) } else { part.clone() }
        })
    }

    /// Reports a read that failed. Inside a check it is only a warning, and the read is tried again during the apply.
    fn refuse_read(&mut self, subject: &ResourceInstance<'_>, error: Diagnostic) {
        let module = self.declarations[subject.block.id].module;
        let name = subject.block.resource.check.as_ref();
        let Some((name, check)) =
            name.and_then(|name| Some((name, self.declarations.find(module, Item::Check(name.clone()))?)))
        else {
            return self.report_for(subject, [error]);
        };
        self.fail_check(check, subject.module, name, error.detail.clone());
        self.report_for(subject, [Diagnostic { severity: Severity::Warning, ..error }]);
    }
}

/// The files as a data source sees them. It records which ones are read, and whether one was withheld.
struct WatchedFiles<'a> {
    scope: &'a dyn Scope,
    header: Span,
    met_withheld: Cell<bool>,
}

impl Files for WatchedFiles<'_> {
    fn read(&self, path: &str) -> Option<Cow<'_, [u8]>> {
        let bytes = self.scope.files().read(path);
        if bytes.is_some() {
            self.scope.note_read(path, self.header, FileUse::Content);
        } else if self.scope.withheld_files().is_some_and(|withheld| withheld.contains(path)) {
            self.scope.note_read(path, self.header, FileUse::Name);
            self.met_withheld.set(true);
        }
        bytes
    }

    fn peek(&self, path: &str) -> Option<Cow<'_, [u8]>> {
        self.scope.files().peek(path)
    }

    fn list(&self, folder: &str) -> Option<Vec<String>> {
        list_files(folder, self.scope)
    }
}

impl DataFiles for WatchedFiles<'_> {
    fn sha256(&self, path: &str) -> Option<EcoString> {
        file_sha256(path, self.scope, self.header)
    }

    fn is_edited(&self, path: &str) -> bool {
        self.scope.is_edited_file(path)
    }
}

/// Returns `base` with the attributes of `given` in place of its own.
fn overlay(base: &Value, given: &Value) -> Result<Value, String> {
    let mut attributes = base.as_attributes().cloned().unwrap_or_default();
    for (name, value) in given.as_attributes().ok_or("it is not an object")? {
        let value = match (attributes.get(name), base.rest()) {
            (Some(old), _) if old.is_placeholder() || old.ty().attributes().is_some() => value.clone(),
            (Some(old), _) => {
                let converted = convert(value, &old.ty()).map_err(|error| format!("for {name}, {error}"))?;
                if old.is_sensitive() { converted.sensitive() } else { converted }
            }
            (None, Some(_)) => value.clone(),
            (None, None) => return Err(format!("there is no attribute {name}")),
        };
        attributes.insert(name.clone(), value);
    }
    Ok(match base.rest() {
        Some(rest) => Value::open_object(attributes, rest.clone()),
        None => Value::object(attributes),
    })
}
