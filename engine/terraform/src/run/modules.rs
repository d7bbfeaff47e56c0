//! Lists the remote modules of both sides in the plan, and finds the calls that get another version.

use std::collections::{BTreeMap, BTreeSet};

use ecow::{EcoString, eco_format};
use planscope_config::{Configuration, ModuleNode};
use planscope_plan::{Address, BlindSpotKind, ModuleBump, Plan, RemoteModule};
use planscope_syntax::{Diagnostic, FileId, Side, Span};
use planscope_workspace::remote::{CopyKind, ModuleCopy, VersionConstraint};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::prior::calls::PriorCalls;
use crate::walk::Evaluated;

/// Adds a side's remote modules, with a warning for each package that the host failed to fetch.
pub fn list_modules(configuration: &Configuration, plan: &mut Plan) {
    let mut warned = FxHashSet::default();
    for remote in &configuration.remote_modules {
        let Some((call, source)) =
            configuration.call(&remote.path).and_then(|it| Some((it, it.source.as_ref()?)))
        else {
            continue;
        };
        let (package, constraint) = (&remote.request.package, &remote.request.constraint);
        if let Err(Some(cause)) = &remote.copy
            && warned.insert((package, constraint))
        {
            let detail = eco_format!("{} stays closed. {cause}", package.name());
            plan.diagnostics.push(Diagnostic::warning("Module not fetched", detail).at(call.header));
        }
        let caller = remote.path.parent().and_then(|path| configuration.find(&path));
        plan.modules.push(RemoteModule {
            side: configuration.side,
            address: (&remote.path).into(),
            source: remote.source.clone(),
            request: remote.request.clone(),
            copy: remote.copy.clone(),
            is_nested: caller.is_some_and(|caller| caller.package.is_some()),
            span: call.span,
            source_span: source.span,
            version_span: call.version.as_ref().map(|version| version.span),
        });
    }
}

/// Adds the bumps to a plan that has its modules and its blind spots.
pub(super) fn add_bumps(before: &Evaluated, after: &Configuration, plan: &mut Plan) {
    let calls = PriorCalls::new(&before.values.calls, after).0;
    let old_paths: BTreeMap<_, _> = calls.iter().map(|(new, (old, _))| (new.path(), old.path())).collect();
    let before = &before.configuration;
    let on = |side| -> FxHashMap<&Address, &RemoteModule> {
        plan.modules.iter().filter(|it| it.side == side).map(|it| (&it.address, it)).collect()
    };
    let (old_calls, new_calls) = (on(Side::Before), on(Side::After));
    let stale = plan.blind_spots.iter().filter(|spot| spot.kind == BlindSpotKind::StaleModule);
    let stale: FxHashSet<&Address> = stale.map(|spot| &spot.address).collect();
    let bump = |node: &ModuleNode| {
        let address: Address = node.origin.as_ref().map(|_| (&node.path).into())?;
        let old_path = old_paths.get(&node.path).unwrap_or(&node.path);
        let (old, new) = (old_calls.get(&Address::from(old_path))?, new_calls.get(&address)?);
        let (from, to) = revisions(old, new).filter(|_| !stale.contains(&address))?;
        let old_node = before.find(old_path)?;
        let (was, is) = (&old_node.module, &node.module);
        let is_set = |name: &EcoString| {
            before.caller(old_node.id).is_some_and(|(_, it)| it.arguments.contains_key(name))
        };
        let removed = was.variables.iter().filter(|(name, _)| !is.variables.contains_key(*name));
        let mut removed_inputs: Vec<_> = removed.map(|(name, it)| (name.clone(), it.header)).collect();
        removed_inputs.sort_by_key(|(name, _)| !is_set(name));
        let required = is.variables.iter().filter(|(name, it)| {
            it.default.is_none() && was.variables.get(*name).is_none_or(|old| old.default.is_some())
        });
        let outputs = was.outputs.iter().filter(|(name, _)| !is.outputs.contains_key(*name));
        Some(ModuleBump {
            address,
            from,
            to,
            span: new.version_span.filter(|_| old.source == new.source).unwrap_or(new.source_span),
            before_range: open_range(old),
            is_written_alike: old_node.origin == node.origin,
            files: files_within(before, old_node).into_iter().chain(files_within(after, node)).collect(),
            removed_inputs,
            required_inputs: required.map(|(name, it)| (name.clone(), it.header)).collect(),
            removed_outputs: outputs.map(|(name, it)| (name.clone(), it.header)).collect(),
        })
    };
    let bumps: Vec<_> = after.modules.iter().filter_map(|node| Some((node, bump(node)?))).collect();
    blame_bumps(after, &bumps, &mut plan.diagnostics);
    plan.bumps = bumps.into_iter().map(|(_, bump)| bump).collect();
}

/// How to name what each side has. `None` if they have the same.
fn revisions(old: &RemoteModule, new: &RemoteModule) -> Option<(String, String)> {
    let (was, is) = (old.copy.as_deref().ok()?, new.copy.as_deref().ok()?);
    let place = |it: &RemoteModule| match it.request.subfolder.as_str() {
        "" => it.request.package.name(),
        subfolder => format!("{}//{subfolder}", it.request.package.name()),
    };
    let revision = |it: &RemoteModule, copy: &ModuleCopy| {
        let written = it.request.constraint.as_deref().filter(|_| matches!(copy.kind, CopyKind::Attached));
        let named = copy.resolved.version.as_deref().or(written).or(it.request.package.reference());
        named.map(String::from)
    };
    let commit = |copy: &ModuleCopy| copy.resolved.short_commit().map(String::from);
    let (from, to) = (revision(old, was), revision(new, is));
    let commits = commit(was).zip(commit(is));
    if !place(old).eq_ignore_ascii_case(&place(new)) {
        let named = |it, revision: Option<String>| {
            revision.map_or(place(it), |revision| format!("{}@{revision}", place(it)))
        };
        return Some((named(old, from), named(new, to)));
    }
    match commits {
        Some((old, new)) if old == new => None,
        Some(commits) if from == to => Some(commits),
        _ if from == to => None,
        _ => Some((from.or_else(|| commit(was))?, to.or_else(|| commit(is))?)),
    }
}

/// The versions that a call allows, if it allows several and nothing was installed to tell which it has.
fn open_range(module: &RemoteModule) -> Option<String> {
    module.fetched()?.resolved.version.as_ref()?;
    let range = module.request.constraint.as_deref().unwrap_or(">= 0");
    VersionConstraint::parse(range).is_some_and(|it| !it.is_exact()).then(|| range.to_owned())
}

fn files_within(configuration: &Configuration, top: &ModuleNode) -> BTreeSet<FileId> {
    let (mut files, mut nodes) = (BTreeSet::new(), vec![top]);
    while let Some(node) = nodes.pop() {
        files.extend(&node.module.files);
        nodes.extend(node.callees.keys().filter_map(|call| Some(&configuration[node.child(call)?])));
    }
    files
}

/// Rewords the errors about a call's arguments, so that they name the version as the cause.
fn blame_bumps(after: &Configuration, bumps: &[(&ModuleNode, ModuleBump)], diagnostics: &mut [Diagnostic]) {
    // An error is known by its span and that of its first label.
    let mut details: BTreeMap<(Span, Option<Span>), EcoString> = BTreeMap::new();
    for (node, ModuleBump { from, to, removed_inputs, required_inputs, .. }) in bumps {
        let Some((_, call)) = after.caller(node.id) else { continue };
        for (name, argument) in
            removed_inputs.iter().filter_map(|(name, _)| call.arguments.get_key_value(name))
        {
            let detail = eco_format!("The input \"{name}\" was removed: {from} has it, and {to} does not.");
            details.insert((argument.name.span, None), detail);
        }
        for (name, declaration) in required_inputs {
            let detail =
                eco_format!("The input \"{name}\" became required: {to} needs it, and {from} does not.");
            details.insert((call.header, Some(*declaration)), detail);
        }
    }
    for error in diagnostics.iter_mut().filter(|diagnostic| diagnostic.is_error()) {
        let key = error.span.map(|span| (span, error.labels.first().map(|label| label.span)));
        if let Some(detail) = key.and_then(|key| details.get(&key)) {
            error.detail = detail.clone();
        }
    }
}
