//! Builds both graphs for changes that a real tool decided, with the planner's own passes. Nothing is evaluated.

use std::rc::Rc;
use std::sync::Arc;

use planscope_address::{AbsInstance, ConfigResource, ResourceMode};
use planscope_config::Configuration;
use planscope_config::address::ProviderSource;
use planscope_plan::{Action, Change, ChangeReason, Check, CheckStatus, Plan};
use planscope_syntax::{Diagnostic, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::declarations::{DeclarationId, Declarations, Kind};
use crate::filter::Filter;
use crate::graphs::apply::{self, Decisions};
use crate::graphs::cycles;
use crate::graphs::plan::PlanGraph;
use crate::lineage::{Lineage, VertexId};
use crate::outcome::{PlannedChange, numbered, provisioners, source_block};
use crate::walk::inherit_create_before_destroy;

/// A change that was read from a real tool's output.
pub struct GivenChange {
    pub address: AbsInstance,
    pub change: Change,
    /// The blocks that the old object depended on, as positions in [`order`]'s `recorded`. With `None`, the
    /// object is assumed to depend on what its block refers to.
    pub dependencies: Option<Rc<[u32]>>,
    /// Whether the real tool said which half of a replacement runs first. If not, the configuration decides.
    pub knows_halves: bool,
}

/// Sets the plan's changes and graphs, and returns an error for each cycle. `changes` must be sorted by address.
pub fn order(
    configuration: &Configuration,
    changes: Vec<GivenChange>,
    recorded: &[ConfigResource],
    plan: &mut Plan,
) -> Vec<Diagnostic> {
    // The real tool accepted the configuration, so any error here comes only from the parts that are missing.
    let declarations = Declarations::new(configuration, &mut Vec::new());
    let graph = PlanGraph::new(&declarations);
    let selected = vec![true; declarations.len()];
    let mut lineage = Lineage::default();
    let creates_first = inherit_create_before_destroy(&declarations, &selected);
    let mut planned = place(&declarations, changes, recorded, &creates_first, &mut lineage);
    infer_late_destroys(&lineage, &mut planned);

    put_check_blocks_first(&declarations, &mut plan.checks);
    for output in &mut plan.outputs {
        output.span = configuration.root().module.outputs.get(&output.name).map(|it| it.span).or(output.span);
    }
    plan.provisioners = provisioners(&declarations);
    plan.plan_graph = graph.finish(configuration.flavor, &selected, &planned);
    let mut loops = cycles::report(&plan.plan_graph);
    if loops.is_empty() {
        let decisions = Decisions {
            planned: &planned,
            invocations: &plan.invocations,
            lineage: &lineage,
            selected: &selected,
            filter: &Filter::Everything,
        };
        plan.apply_graph = apply::build(&declarations, &decisions, &mut Vec::new());
        loops = cycles::report(&plan.apply_graph);
    }
    // A late destroy is listed only if the `create_before_destroy` behind it is in the configuration.
    let late = numbered(&planned).filter(|(_, it)| it.destroys_late && it.change.action.destroys());
    plan.late_destroys = late.filter_map(|(id, it)| Some((id, Some(it.late_span?)))).collect();
    plan.changes = planned.into_iter().map(|planned| planned.change).collect();
    loops
}

/// Finds each change's block, provider and vertex in the lineage.
fn place(
    declarations: &Declarations<'_>,
    changes: Vec<GivenChange>,
    recorded: &[ConfigResource],
    creates_first: &[Option<Span>],
    lineage: &mut Lineage,
) -> Vec<PlannedChange> {
    let generation = lineage.add_configuration(declarations);
    let independent = lineage.add_independent();
    let blocks = lineage.add_blocks(recorded);
    let mut lists: FxHashMap<Rc<[u32]>, VertexId> = FxHashMap::default();
    let mut sources = FxHashMap::default();
    let mut providers: FxHashMap<_, DeclarationId> = FxHashMap::default();
    for (id, resource) in declarations.resources() {
        if let Some(provider) =
            declarations[id].provider().filter(|_| resource.provider.local.alias.is_none())
        {
            providers.entry(resource.provider.source.name.as_str()).or_insert(provider);
        }
    }

    let place = |GivenChange { address, mut change, dependencies, knows_halves }| {
        let declaration = declarations.find_resource(&address.config());
        if let Some((id, resource)) = declaration.and_then(|id| Some((id, declarations[id].resource()?))) {
            change.block =
                Some(sources.entry(id).or_insert_with(|| Arc::new(source_block(resource))).clone());
        }
        let vertex = match dependencies.filter(|_| address.resource.mode == ResourceMode::Managed) {
            _ if change.reason == Some(ChangeReason::CheckNested) => independent,
            Some(list) => *lists.entry(list).or_insert_with_key(|list| lineage.add_recorded(list, &blocks)),
            None => declaration.map_or(independent, |id| generation.vertex(id)),
        };
        let provider = match declaration {
            Some(id) => declarations[id].provider(),
            None => ProviderSource::parse(&change.provider, declarations.configuration.flavor)
                .ok()
                .and_then(|source| providers.get(source.name.as_str()).copied()),
        };
        let late_span = declaration.and_then(|id| creates_first[id.index()]);
        if !knows_halves && late_span.is_some() && change.action == Action::DeleteThenCreate {
            change.action = Action::CreateThenDelete;
        }
        let destroys_late = change.action == Action::CreateThenDelete || change.deposed.is_some();
        PlannedChange { change, address, declaration, provider, vertex, destroys_late, late_span }
    };
    changes.into_iter().map(place).collect()
}

/// Infers `create_before_destroy` for objects that are only destroyed, which no real plan states. An object
/// has the setting if its block has, or if an object with the setting depended on it.
fn infer_late_destroys(lineage: &Lineage, planned: &mut [PlannedChange]) {
    let replaced = planned.iter().filter(|it| it.change.action == Action::CreateThenDelete);
    let blocks: FxHashSet<DeclarationId> = replaced.filter_map(|it| it.declaration).collect();
    for it in planned.iter_mut() {
        let is_set = it.late_span.is_some() || it.declaration.is_some_and(|id| blocks.contains(&id));
        it.destroys_late |= is_set && !it.change.action.is_replace();
    }
    let late = planned.iter().filter(|it| it.destroys_late && it.change.deposed.is_none());
    let behind = lineage.dependencies_of(late.map(|it| it.vertex).collect());
    for it in planned.iter_mut().filter(|it| it.change.action == Action::Delete) {
        it.destroys_late |= behind.contains(&it.address.config());
    }
}

/// Puts the check blocks first and in the order of their declarations, which is how the graphs number them.
fn put_check_blocks_first(declarations: &Declarations<'_>, checks: &mut Vec<Check>) {
    let (blocks, others): (Vec<_>, Vec<_>) = checks.drain(..).partition(Check::is_block);
    let mut stated: std::collections::BTreeMap<_, _> =
        blocks.into_iter().map(|check| (check.address.clone(), check)).collect();
    for (_, declaration) in declarations.iter() {
        let Kind::Check(block) = declaration.kind else { continue };
        let unstated = || Check {
            address: declaration.address.clone(),
            status: CheckStatus::Unknown,
            conditions: 0,
            instances: Vec::new(),
            span: block.header,
        };
        let check = stated.remove(&declaration.address).unwrap_or_else(unstated);
        checks.push(Check { span: block.header, conditions: block.asserts.len(), ..check });
    }
    checks.extend(stated.into_values().chain(others));
}
