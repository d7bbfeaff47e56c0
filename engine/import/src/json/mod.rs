//! Reads the output of `show -json` for a plan or a state, from Terraform 0.12 on.
//!
//! To save memory, no tree of the whole document is built. One pass finds the entries, and each is parsed alone.

mod changes;
mod checks;
mod dependencies;
mod expressions;
mod implied;
mod objects;
mod outline;
pub(crate) mod trim;
mod values;

use std::collections::BTreeMap;
use std::sync::Arc;

use ecow::{EcoString, eco_format};
use planscope_address::ResourceMode;
use planscope_plan::{Action, CaveatKind, Flavor, FrontEnd, ImportFormat, Mode, Variable};
use planscope_syntax::Diagnostic;
use planscope_workspace::detect::document_start;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use self::dependencies::StateDependencies;
use self::implied::ImpliedDeclarations;
use self::objects::{OutputJson, StateValues};
use self::outline::ConfigurationJson;
use self::values::{MaskedJson, ValueCache};
use crate::builder::PlanBuilder;
use crate::raw::{self, JsonResult, JsonStr, Members};
use crate::{InputFile, flavor, masking, state};

type List<'a> = Option<Vec<&'a RawValue>>;

#[derive(Deserialize)]
struct ShowJson<'a> {
    format_version: Option<EcoString>,
    terraform_version: Option<EcoString>,
    #[serde(borrow)]
    variables: Option<BTreeMap<JsonStr<'a>, OutputJson<'a>>>,
    planned_values: Option<PlannedValues<'a>>,
    resource_drift: List<'a>,
    resource_changes: List<'a>,
    deferred_changes: List<'a>,
    output_changes: Option<Members<'a>>,
    action_invocations: List<'a>,
    deferred_action_invocations: List<'a>,
    prior_state: Option<PriorState<'a>>,
    configuration: Option<ConfigurationJson<'a>>,
    checks: List<'a>,
    applyable: Option<IgnoredAny>,
    complete: Option<bool>,
    errored: Option<bool>,
    /// Present only in a state.
    values: Option<StateValues<'a>>,
    planscope: Option<PlanExtension>,
}

#[derive(Deserialize)]
struct PlannedValues<'a> {
    #[serde(borrow)]
    outputs: Option<BTreeMap<JsonStr<'a>, OutputJson<'a>>>,
}

#[derive(Deserialize)]
struct PriorState<'a> {
    #[serde(borrow)]
    values: Option<StateValues<'a>>,
}

/// The top-level `planscope` member, in plan JSON that planscope wrote.
#[derive(Deserialize)]
struct PlanExtension {
    flavor: Option<EcoString>,
    assumptions: Option<Vec<IgnoredAny>>,
    imported: Option<IgnoredAny>,
}

struct JsonReader<'a> {
    input: InputFile<'a>,
    values: ValueCache<'a>,
    dependencies: StateDependencies<'a>,
    block_names: FxHashMap<Vec<EcoString>, Arc<[EcoString]>>,
    warnings: Vec<Diagnostic>,
}

pub(crate) fn read(input: InputFile<'_>, format: ImportFormat) -> JsonResult<PlanBuilder> {
    let mut document: ShowJson = raw::read(input, input.json())?;
    let (values, dependencies, block_names, warnings) = Default::default();
    let mut reader = JsonReader { input, values, dependencies, block_names, warnings };
    let mut builder = PlanBuilder::new(format, input);
    let checks = document.checks.take().into_iter().flatten().map(|raw| checks::read(input, raw));
    builder.plan.checks = checks.collect::<Result<_, _>>()?;
    let major = document.format_version.as_deref().and_then(|version| version.split('.').next());
    let (is_early, is_later) = (major == Some("0"), major.is_some_and(|major| !["0", "1"].contains(&major)));
    match format {
        ImportFormat::State => reader.state(document, &mut builder)?,
        _ => reader.plan(document, is_early, &mut builder)?,
    }
    if is_later {
        let detail = "Its format is newer than those that planscope knows, so parts of it may be misread.";
        reader.warnings.push(Diagnostic::warning("Unknown format version", detail));
    }
    if reader.values.is_cut {
        let detail = "Parts that lie more than 100 levels deep are not read, and are shown as sensitive.";
        reader.warnings.push(Diagnostic::warning("A value is nested too deeply", detail));
    }
    builder.plan.diagnostics.extend(reader.warnings.into_iter().chain(second_document(input)));
    Ok(builder)
}

impl<'a> JsonReader<'a> {
    fn plan(
        &mut self,
        mut document: ShowJson<'a>,
        is_early: bool,
        builder: &mut PlanBuilder,
    ) -> JsonResult<()> {
        let each = |list: &mut List<'a>| list.take().into_iter().flatten();
        builder.entries.reserve_exact(document.resource_changes.as_ref().map_or(0, Vec::len));
        for raw in each(&mut document.resource_changes) {
            builder.entries.push(self.resource_change(raw)?);
        }
        for raw in each(&mut document.resource_drift) {
            builder.imported.drift.push(self.resource_change(raw)?.change);
        }
        for raw in each(&mut document.deferred_changes) {
            builder.imported.deferred.push(self.deferred_change(raw)?);
        }
        for raw in each(&mut document.action_invocations) {
            builder.plan.invocations.push(self.invocation(raw)?);
        }
        for raw in each(&mut document.deferred_action_invocations) {
            let detail = "This invocation is put off to a later plan, and is not shown.";
            self.warnings.push(Diagnostic::warning("Deferred action", detail).at(self.input.span(raw.get())));
        }
        let prior = document.prior_state.take().and_then(|state| state.values).unwrap_or_default();
        self.prior_state(&prior, builder)?;
        // planscope's own exports omit dependencies from the prior state, so an empty list there means nothing.
        if document.planscope.is_some() {
            builder.entries.iter_mut().for_each(|entry| entry.dependencies = None);
        }
        describe(&document, is_early, builder);

        if let Some(outline) = document.configuration {
            builder.outline =
                outline::read(self.input, outline, builder.plan.flavor(), &ImpliedDeclarations::by(builder))?;
        }
        let declared = builder.outline.as_ref().map(|outline| &outline.root().module);
        builder.imported.declares_variables = declared.is_some();
        let planned = document.planned_values.and_then(|values| values.outputs);
        for (name, raw) in document.output_changes.into_iter().flatten() {
            let sides = [&prior.outputs, &planned].into_iter().flatten();
            let is_sensitive = sides.filter_map(|outputs| outputs.get(&name)).any(|output| output.sensitive)
                || declared.and_then(|module| module.outputs.get(&*name)).is_some_and(|it| it.sensitive);
            builder.plan.outputs.push(self.output_change(&name, raw, is_sensitive)?);
        }
        for (name, given) in document.variables.into_iter().flatten() {
            // A variable whose declaration is not in the file may be sensitive, so it is masked.
            let is_open =
                declared.and_then(|module| module.variables.get(&*name)).is_some_and(|it| !it.sensitive);
            let sensitive = (!is_open).then_some(RawValue::TRUE);
            let name = EcoString::from(&*name);
            let value = self.values.read(MaskedJson { value: given.value, unknown: None, sensitive }, &name);
            builder.plan.variables.push(Variable { name, value });
        }
        builder.dependency_blocks = std::mem::take(&mut self.dependencies.blocks);
        if is_early {
            masking::mask_by_name(builder);
        }
        Ok(())
    }

    /// Gives each change the dependencies of its old object. Objects with no change go to the plan's `reads`.
    fn prior_state(&mut self, prior: &StateValues<'a>, builder: &mut PlanBuilder) -> JsonResult<()> {
        builder.sort();
        let mut reads = Vec::new();
        prior.each_object(self.input, |address, object, span| {
            let key = (&address, object.deposed_key.as_deref());
            match builder.entries.binary_search_by(|it| (&it.address, it.change.deposed.as_deref()).cmp(&key))
            {
                Ok(index) => {
                    builder.entries[index].dependencies = Some(self.dependencies.list(object.depends_on))
                }
                Err(_) => reads.push(self.unchanged(address, object, span)),
            }
        })?;
        reads.sort_by(|a, b| a.address.cmp(&b.address));
        builder.plan.reads = reads.into_iter().map(|entry| entry.change).collect();
        Ok(())
    }

    fn state(&mut self, document: ShowJson<'a>, builder: &mut PlanBuilder) -> JsonResult<()> {
        let values = document.values.unwrap_or_default();
        values.each_object(self.input, |address, object, span| {
            let is_tainted = object.tainted;
            let entry = self.unchanged(address, object, span);
            builder.plan.diagnostics.extend(is_tainted.then(|| state::tainted(&entry)));
            builder.entries.push(entry);
        })?;
        let outputs = values.outputs.iter().flatten();
        builder.plan.outputs = outputs.map(|(name, output)| self.unchanged_output(name, output)).collect();
        builder.dependency_blocks = std::mem::take(&mut self.dependencies.blocks);
        state::finish(builder, document.terraform_version);
        Ok(())
    }
}

/// Works out which tool made the plan, in which mode, and whether it is complete.
fn describe(document: &ShowJson<'_>, is_early: bool, builder: &mut PlanBuilder) {
    let version = document.terraform_version.clone();
    let extension = document.planscope.as_ref();
    let flavor = match extension.and_then(|extension| extension.flavor.as_deref()) {
        Some("terraform") => Some(Flavor::Terraform),
        Some(_) => Some(Flavor::OpenTofu),
        // Terraform has written these two keys since 1.8, and OpenTofu never has.
        None if document.applyable.is_some() || document.complete.is_some() => Some(Flavor::Terraform),
        None => {
            let is_recent = flavor::release(version.as_deref()) >= Some((1, 8));
            flavor::guess(builder, version.as_deref()).or(is_recent.then_some(Flavor::OpenTofu))
        }
    };
    builder.plan.front_end = FrontEnd::Terraform(flavor.unwrap_or_default());
    builder.imported.version = version.filter(|_| flavor.is_some() && extension.is_none());

    // In a normal plan every destroy of a current object has a reason, so destroys with none mean destroy mode.
    let mut managed =
        builder.entries.iter().filter(|entry| entry.address.resource.mode == ResourceMode::Managed);
    let has_current = managed.clone().any(|entry| entry.change.deposed.is_none());
    let states_reasons = !is_early && document.format_version.is_some();
    if states_reasons
        && has_current
        && managed.all(|it| it.change.action == Action::Delete && it.change.reason.is_none())
    {
        builder.plan.mode = Mode::Destroy;
    }

    if let Some(extension) = extension.filter(|extension| extension.imported.is_none()) {
        let count = extension.assumptions.as_ref().map_or(0, Vec::len);
        let sentence = eco_format!(
            "planscope made this plan, and not the real tool. The file lists the assumptions that it rests on: {count}."
        );
        builder.add_caveat(CaveatKind::MadeByPlanscope, sentence);
    }
    if document.errored == Some(true) {
        let sentence =
            "Planning failed, so this holds only the changes up to the error and cannot be applied.";
        builder.add_caveat(CaveatKind::Errored, sentence);
    } else if document.complete == Some(false) {
        builder.plan.is_partial = true;
        let sentence = "The plan targets or defers some resources, so another will be needed after it.";
        builder.add_caveat(CaveatKind::Incomplete, sentence);
    }
}

/// A warning if another document follows the first, as when Terragrunt prints one plan after another.
fn second_document(input: InputFile<'_>) -> Option<Diagnostic> {
    let start = input.span(input.json()).start as usize;
    let starts = input.text[start + 1..].match_indices("\n{").map(|(offset, _)| start + 2 + offset);
    let next = starts.take(1).find(|&offset| document_start(&input.text[offset..]).is_some())?;
    let line = input.text[..next].matches('\n').count() + 1;
    let detail = eco_format!("Only the first is read. Another starts at or after line {line}.");
    let warning = Diagnostic::warning("The file holds several documents", detail)
        .at(input.span(&input.text[next..=next]));
    Some(warning.with_hint("Save each to a file of its own."))
}
