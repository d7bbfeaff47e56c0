//! Builds a plan's graphs from the best configuration at hand: the user's files, or the outline in plan JSON.

use std::collections::BTreeSet;

use ecow::eco_format;
use planscope_address::ResourceMode;
use planscope_config::{Callee, Configuration, LoadOptions, ModuleId, load};
use planscope_plan::{Action, Caveat, CaveatKind, NodeKind, Plan};
use planscope_syntax::{Diagnostic, Files, Side};
use planscope_terraform::{GivenChange, order};
use planscope_vocabulary::first_of;

use crate::builder::PlanBuilder;
use crate::unordered;

/// Whether the caller wants the plan's graphs.
#[derive(Clone, Copy)]
pub enum Graphs<'a> {
    /// `source` is the configuration that the plan was made from, if the user has it.
    Build { source: Option<&'a dyn Files> },
    /// The graphs may be left empty. They take a third of the memory of a large plan.
    Skip,
}

/// Moves the changes into the plan, builds its graphs, and adds a caveat for each way in which the order may be
/// wrong. It does nothing if the reader has built the graphs itself.
pub(crate) fn add_graphs(builder: &mut PlanBuilder, graphs: Graphs<'_>) {
    if !builder.plan.plan_graph.passes().is_empty() {
        return;
    }
    builder.sort();
    let (mut entries, outline) = (std::mem::take(&mut builder.entries), builder.outline.take());
    let PlanBuilder { plan, imported, dependency_blocks, .. } = builder;
    let source = if let Graphs::Build { source } = graphs { source } else { None };
    // One set of source files cannot describe several plans.
    let loaded = source.filter(|_| !imported.has(CaveatKind::SeveralPlans)).and_then(|files| {
        let loaded = load_source(plan, files, outline.as_ref(), &entries);
        loaded.map_err(|warning| plan.diagnostics.push(warning)).ok()
    });
    let mut caveats = Vec::new();
    let configuration = match (loaded, outline) {
        (Some((configuration, outlined)), _) => {
            caveats.extend(outlined_modules(&outlined));
            configuration
        }
        (None, Some(outline)) => {
            let sentence = "Edges may be missing or wrong: plan JSON leaves out local values, dynamic blocks, conditions \
                            and lifecycle settings. The source files complete them.";
            caveats.push(Caveat::new(CaveatKind::EdgesMayBeMissing, sentence));
            outline
        }
        (None, None) => {
            plan.changes.extend(entries.into_iter().map(|entry| entry.change));
            unordered::add_graphs(plan);
            let sentence = "This format does not say what waits for what, so the order is not known.";
            return imported.caveats.insert(0, Caveat::new(CaveatKind::NoOrder, sentence));
        }
    };
    caveats.extend(destroy_caveat(&entries));
    let knows_halves = !imported.has(CaveatKind::ReplacementOrder);
    imported.caveats.retain(|caveat| caveat.kind != CaveatKind::ReplacementOrder);
    if matches!(graphs, Graphs::Skip) {
        plan.changes = entries.into_iter().map(|entry| entry.change).collect();
        imported.caveats.splice(..0, caveats);
        return;
    }
    entries.iter_mut().for_each(|entry| entry.knows_halves = knows_halves);
    let loops = order(&configuration, entries, dependency_blocks, plan);
    plan.diagnostics.extend(loops.into_iter().map(|error| {
        let hint = "Something that the file leaves out may break this loop, or the source may be of another \
                    version than the plan.";
        let warning = Diagnostic::warning("Loop in the rebuilt order", error.detail).at(error.span);
        Diagnostic { labels: error.labels, ..warning.with_hint(hint) }
    }));
    if caveats.iter().all(|caveat| caveat.kind != CaveatKind::EdgesMayBeMissing) {
        caveats.extend(undeclared(plan));
    }
    imported.caveats.splice(..0, caveats);
}

/// Loads the user's files. Also returns the paths of the modules that they lack and that were filled in from the
/// outline. The error is a warning that says why the files cannot be used.
fn load_source(
    plan: &mut Plan,
    files: &dyn Files,
    outline: Option<&Configuration>,
    entries: &[GivenChange],
) -> Result<(Configuration, Vec<String>), Diagnostic> {
    let unused = |detail: &str| Diagnostic::warning("The source files are not used", detail);
    let options = LoadOptions { flavor: plan.flavor(), ..LoadOptions::default() };
    let (mut configuration, problems) = load(files, Side::After, &mut plan.sources, &options);
    plan.file_reads.clone_from(&configuration.file_reads);
    planscope_terraform::list_modules(&configuration, plan);
    if configuration.root().module.files.is_empty() {
        return Err(
            unused("There is no .tf or .tofu file among them.").with_hint("Add those of the root module.")
        );
    }
    if configuration.has_syntax_errors {
        let span = problems.iter().find(|problem| problem.is_error()).and_then(|error| error.span);
        return Err(unused("One of them has an error.")
            .at(span)
            .with_hint("Correct it, or remove the file."));
    }
    let outlined = outline.map(|outline| graft(&mut configuration, outline)).unwrap_or_default();
    let lacks_block = |entry: &&GivenChange| {
        let change = &entry.change;
        let is_generated = change.importing.as_ref().is_some_and(|import| import.generated_config.is_some());
        let needs_block = !matches!(change.action, Action::Delete | Action::Forget | Action::NoOp);
        needs_block && !is_generated && configuration.resource(&entry.address.config()).is_none()
    };
    match entries.iter().find(lacks_block) {
        Some(entry) => {
            let hint = "Add all the files that the plan was made from, with those of its modules.";
            Err(unused(&format!("The plan changes {}, which they do not declare.", entry.address))
                .with_hint(hint))
        }
        None => Ok((configuration, outlined)),
    }
}

/// Copies from the outline each module whose files are missing, and returns the paths of the outermost ones.
fn graft(configuration: &mut Configuration, outline: &Configuration) -> Vec<String> {
    let mut grafted = Vec::new();
    let mut pending = vec![(ModuleId::ROOT, ModuleId::ROOT, false)];
    while let Some((own, outlined, is_grafted)) = pending.pop() {
        for name in configuration[own].module.clone().calls.keys() {
            let Some(child) = outline[outlined].child(name) else { continue };
            pending.push(match configuration[own].callees.get(name) {
                Some(&Callee::Loaded(id)) => (id, child, false),
                _ => {
                    grafted.extend((!is_grafted).then(|| outline[child].path.to_string()));
                    (configuration.add_callee(own, name, outline[child].module.clone()), child, true)
                }
            });
        }
    }
    grafted
}

fn outlined_modules(modules: &[String]) -> Option<Caveat> {
    let names = first_of(modules, 1);
    let sentence = eco_format!("Edges may be missing within {names}, whose source files are not here.");
    (!modules.is_empty()).then(|| Caveat::new(CaveatKind::SourceIsPartial, sentence))
}

fn undeclared(plan: &Plan) -> Option<Caveat> {
    let nodes = plan.plan_graph.nodes().map(|(_, node)| node);
    let missing = nodes.filter(|node| matches!(node.kind, NodeKind::Missing | NodeKind::RemoteModule));
    let missing = Vec::from_iter(missing.map(|node| &node.address).collect::<BTreeSet<_>>());
    let names = first_of(&missing, 1);
    let sentence = eco_format!("Edges may be missing: the source files do not say what {names} depends on.");
    (!missing.is_empty()).then(|| Caveat::new(CaveatKind::SourceIsPartial, sentence))
}

/// The order of destroys comes from the state, and no plan format includes all of the state.
fn destroy_caveat(entries: &[GivenChange]) -> Option<Caveat> {
    let managed = || entries.iter().filter(|entry| entry.address.resource.mode == ResourceMode::Managed);
    let has = |test: fn(&GivenChange) -> bool| managed().any(test);
    let sentence = if has(|entry| entry.change.action.destroys() && entry.dependencies.is_none()) {
        "The order of destroys may differ: the file does not say what the old objects depended on, so they are \
         taken to have depended on what their blocks do now."
    } else if has(|entry| entry.change.action == Action::Delete && entry.change.deposed.is_none())
        && has(|entry| entry.change.action.creates() || entry.change.action == Action::Update)
    {
        "A destroy may run later than drawn: the file does not say which removed objects had \
         create_before_destroy."
    } else {
        return None;
    };
    Some(Caveat::new(CaveatKind::DestroyOrder, sentence))
}
