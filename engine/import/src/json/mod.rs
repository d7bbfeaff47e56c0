//! What `show -json` prints for a plan or a state, from Terraform 0.12 on.
//!
//! No tree of the whole document is ever built. One pass finds its entries, and each is then read by itself.

mod changes;
mod checks;
mod expressions;
mod implied;
mod objects;
mod outline;
pub(crate) mod raw;
pub(crate) mod trim;
mod values;

use std::collections::BTreeMap;
use std::sync::Arc;

use ecow::{EcoString, eco_format};
use planscope_config::address::Mode as ResourceMode;
use planscope_plan::{Action, Caveat, ImportFormat, Mode, Tool, Variable};
use planscope_syntax::Diagnostic;
use planscope_terraform::flavor_of;
use planscope_workspace::detect::document_start;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use self::implied::Implied;
use self::objects::{Output, StateValues};
use self::outline::Outline;
use self::raw::{Members, Text};
pub(crate) use self::values::block_names;
use self::values::{Values, Written};
use crate::draft::Draft;
use crate::recorded::Recorded;
use crate::{Input, secrets, state, tools};

type List<'a> = Option<Vec<&'a RawValue>>;

#[derive(Deserialize)]
struct Document<'a> {
    format_version: Option<EcoString>,
    terraform_version: Option<EcoString>,
    #[serde(borrow)]
    variables: Option<BTreeMap<Text<'a>, Output<'a>>>,
    planned_values: Option<PlannedValues<'a>>,
    resource_drift: List<'a>,
    resource_changes: List<'a>,
    deferred_changes: List<'a>,
    output_changes: Option<Members<'a>>,
    action_invocations: List<'a>,
    deferred_action_invocations: List<'a>,
    prior_state: Option<PriorState<'a>>,
    configuration: Option<Outline<'a>>,
    checks: List<'a>,
    applyable: Option<IgnoredAny>,
    complete: Option<bool>,
    errored: Option<bool>,
    /// Only a state has these.
    values: Option<StateValues<'a>>,
    planscope: Option<Own>,
}

#[derive(Deserialize)]
struct PlannedValues<'a> {
    #[serde(borrow)]
    outputs: Option<BTreeMap<Text<'a>, Output<'a>>>,
}

#[derive(Deserialize)]
struct PriorState<'a> {
    #[serde(borrow)]
    values: Option<StateValues<'a>>,
}

/// What planscope adds to the plans that it writes itself.
#[derive(Deserialize)]
struct Own {
    flavor: Option<EcoString>,
    assumptions: Option<Vec<IgnoredAny>>,
    imported: Option<IgnoredAny>,
}

struct Reader<'a> {
    input: Input<'a>,
    values: Values<'a>,
    recorded: Recorded<'a>,
    block_names: FxHashMap<Vec<EcoString>, Arc<[EcoString]>>,
    warnings: Vec<Diagnostic>,
}

pub(crate) fn read(input: Input<'_>, format: ImportFormat) -> Result<Draft, Diagnostic> {
    let start = document_start(input.text).unwrap_or_default();
    let mut document: Document = raw::read(input, &input.text[start..])?;
    let (values, recorded, block_names, warnings) = Default::default();
    let mut reader = Reader { input, values, recorded, block_names, warnings };
    let mut draft = Draft::new(format, input);
    let checks = document.checks.take().into_iter().flatten().map(|raw| checks::read(input, raw));
    draft.plan.checks = checks.collect::<Result<_, _>>()?;
    let major = document.format_version.as_deref().and_then(|version| version.split('.').next());
    let (is_early, is_later) = (major == Some("0"), major.is_some_and(|major| !["0", "1"].contains(&major)));
    match format {
        ImportFormat::State => reader.state(document, &mut draft)?,
        _ => reader.plan(document, is_early, &mut draft)?,
    }
    if is_later {
        let detail = "Its format is newer than those that planscope knows, so parts of it may be misread.";
        reader.warnings.push(Diagnostic::warning("Unknown format version", detail));
    }
    if reader.values.is_cut {
        let detail = "Parts that lie more than 100 levels deep are not read, and are shown as sensitive.";
        reader.warnings.push(Diagnostic::warning("A value is nested too deeply", detail));
    }
    draft.plan.diagnostics.extend(reader.warnings.into_iter().chain(second_document(input, start)));
    Ok(draft)
}

impl<'a> Reader<'a> {
    fn plan(
        &mut self,
        mut document: Document<'a>,
        is_early: bool,
        draft: &mut Draft,
    ) -> Result<(), Diagnostic> {
        let each = |list: &mut List<'a>| list.take().into_iter().flatten();
        draft.entries.reserve_exact(document.resource_changes.as_ref().map_or(0, Vec::len));
        for raw in each(&mut document.resource_changes) {
            draft.entries.push(self.resource_change(raw)?);
        }
        for raw in each(&mut document.resource_drift) {
            draft.imported.drift.push(self.resource_change(raw)?.change);
        }
        for raw in each(&mut document.deferred_changes) {
            draft.imported.deferred.push(self.deferred_change(raw)?);
        }
        for raw in each(&mut document.action_invocations) {
            draft.plan.invocations.push(self.invocation(raw)?);
        }
        for raw in each(&mut document.deferred_action_invocations) {
            let detail = "This invocation is put off to a later plan, and is not shown.";
            self.warnings.push(Diagnostic::warning("Deferred action", detail).at(self.input.span(raw.get())));
        }
        let prior = document.prior_state.take().and_then(|state| state.values).unwrap_or_default();
        self.prior_state(&prior, draft)?;
        // The prior state that planscope writes has no dependencies, which does not mean that there were none.
        if document.planscope.is_some() {
            draft.entries.iter_mut().for_each(|entry| entry.dependencies = None);
        }
        describe(&document, is_early, draft);

        if let Some(outline) = document.configuration {
            draft.outline =
                outline::read(self.input, outline, flavor_of(draft.plan.tool), &Implied::by(draft))?;
        }
        let declared = draft.outline.as_ref().map(|outline| &outline.root().module);
        draft.imported.declares_variables = declared.is_some();
        let planned = document.planned_values.and_then(|values| values.outputs);
        for (name, raw) in document.output_changes.into_iter().flatten() {
            let sides = [&prior.outputs, &planned].into_iter().flatten();
            let is_sensitive = sides.filter_map(|outputs| outputs.get(&name)).any(|output| output.sensitive)
                || declared.and_then(|module| module.outputs.get(&*name)).is_some_and(|it| it.sensitive);
            draft.plan.outputs.push(self.output_change(&name, raw, is_sensitive)?);
        }
        for (name, given) in document.variables.into_iter().flatten() {
            // Without its declaration, a variable may well be sensitive.
            let is_open =
                declared.and_then(|module| module.variables.get(&*name)).is_some_and(|it| !it.sensitive);
            let sensitive = (!is_open).then_some(RawValue::TRUE);
            let name = EcoString::from(&*name);
            let value = self.values.read(Written { value: given.value, unknown: None, sensitive }, &name);
            draft.plan.variables.push(Variable { name, value });
        }
        draft.recorded = std::mem::take(&mut self.recorded.blocks);
        if is_early {
            secrets::mask_by_name(draft);
        }
        Ok(())
    }

    /// Tells each change what its old object depended on, and keeps the objects that have no change.
    fn prior_state(&mut self, prior: &StateValues<'a>, draft: &mut Draft) -> Result<(), Diagnostic> {
        draft.sort();
        let mut reads = Vec::new();
        prior.each_object(self.input, |address, object, span| {
            let key = (&address, object.deposed_key.as_deref());
            match draft.entries.binary_search_by(|it| (&it.address, it.change.deposed.as_deref()).cmp(&key)) {
                Ok(index) => draft.entries[index].dependencies = Some(self.recorded.list(object.depends_on)),
                Err(_) => reads.push(self.unchanged(address, object, span)),
            }
        })?;
        reads.sort_by(|a, b| a.address.cmp(&b.address));
        draft.plan.reads = reads.into_iter().map(|entry| entry.change).collect();
        Ok(())
    }

    fn state(&mut self, document: Document<'a>, draft: &mut Draft) -> Result<(), Diagnostic> {
        let values = document.values.unwrap_or_default();
        values.each_object(self.input, |address, object, span| {
            let is_tainted = object.tainted;
            let entry = self.unchanged(address, object, span);
            draft.plan.diagnostics.extend(is_tainted.then(|| state::tainted(&entry)));
            draft.entries.push(entry);
        })?;
        let outputs = values.outputs.iter().flatten();
        draft.plan.outputs = outputs.map(|(name, output)| self.unchanged_output(name, output)).collect();
        draft.recorded = std::mem::take(&mut self.recorded.blocks);
        state::finish(draft, document.terraform_version);
        Ok(())
    }
}

/// Which tool made the plan, in which mode, and whether it is all there.
fn describe(document: &Document<'_>, is_early: bool, draft: &mut Draft) {
    let version = document.terraform_version.clone();
    let own = document.planscope.as_ref();
    let tool = match own.and_then(|own| own.flavor.as_deref()) {
        Some("terraform") => Some(Tool::Terraform),
        Some(_) => Some(Tool::OpenTofu),
        // Terraform has written these since 1.8, and OpenTofu never has.
        None if document.applyable.is_some() || document.complete.is_some() => Some(Tool::Terraform),
        None => {
            let is_recent = tools::release(version.as_deref()) >= Some((1, 8));
            tools::guess(draft, version.as_deref()).or(is_recent.then_some(Tool::OpenTofu))
        }
    };
    draft.plan.tool = tool.unwrap_or_default();
    draft.imported.version = version.filter(|_| tool.is_some() && own.is_none());

    // Outside a destroy plan, each destroy of a current object has a reason.
    let mut managed =
        draft.entries.iter().filter(|entry| entry.address.resource.mode == ResourceMode::Managed);
    let has_current = managed.clone().any(|entry| entry.change.deposed.is_none());
    let states_reasons = !is_early && document.format_version.is_some();
    if states_reasons
        && has_current
        && managed.all(|it| it.change.action == Action::Delete && it.change.reason.is_none())
    {
        draft.plan.mode = Mode::Destroy;
    }

    let mut caveat = |name, sentence| draft.imported.caveats.push(Caveat::Other { name, sentence });
    if let Some(own) = own.filter(|own| own.imported.is_none()) {
        let count = own.assumptions.as_ref().map_or(0, Vec::len);
        let sentence = eco_format!(
            "planscope made this plan, and not the real tool. The file lists the assumptions that it rests on: {count}."
        );
        caveat("made_by_planscope", sentence);
    }
    if document.errored == Some(true) {
        caveat(
            "errored",
            "Planning failed, so this holds only the changes up to the error and cannot be applied.".into(),
        );
    } else if document.complete == Some(false) {
        draft.plan.is_partial = true;
        caveat(
            "incomplete",
            "The plan targets or defers some resources, so another will be needed after it.".into(),
        );
    }
}

/// Terragrunt and the like print one plan after another.
fn second_document(input: Input<'_>, start: usize) -> Option<Diagnostic> {
    let starts = input.text[start + 1..].match_indices("\n{").map(|(offset, _)| start + 2 + offset);
    let next = starts.take(1).find(|&offset| document_start(&input.text[offset..]).is_some())?;
    let line = input.text[..next].matches('\n').count() + 1;
    let detail = eco_format!("Only the first is read. Another starts at or after line {line}.");
    let warning = Diagnostic::warning("The file holds several documents", detail)
        .at(input.span(&input.text[next..=next]));
    Some(warning.with_hint("Save each to a file of its own."))
}
