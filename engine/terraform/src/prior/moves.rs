//! Gives prior objects their new addresses, following `moved` blocks and any `count` that was added or removed.

use planscope_address::{AbsInstance, InstanceKey, ModuleInstance, ModuleStep, Resource};
use planscope_config::{Configuration, Repetition};
use planscope_eval::Flavor;
use planscope_syntax::Diagnostic;
use rustc_hash::FxHashSet;

use super::PriorObject;
use super::index::MoveIndex;
use super::statements::{Statement, in_order};

/// Moves the objects, and returns a warning for each `moved` block whose destination is taken.
pub(crate) fn apply(
    configuration: &Configuration,
    statements: &[Statement<'_>],
    objects: &mut [PriorObject],
) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    let inhabited: FxHashSet<&ModuleInstance> = objects.iter().map(|object| &object.address.module).collect();
    let implied = objects.iter().enumerate().filter_map(|(number, object)| {
        Some((number, implied_move(configuration, statements, &inhabited, &object.address)?))
    });
    let implied: Vec<_> = implied.collect();
    if implied.is_empty() && statements.is_empty() {
        return warnings;
    }
    let mut index = MoveIndex::new(statements, objects);
    relocate(objects, &mut index, implied, None, &mut warnings);

    // A module may move before or after the things inside it, so repeat until nothing moves. Each statement
    // is tried once on each object.
    let mut tried = FxHashSet::default();
    loop {
        let tries = tried.len();
        for (position, statement) in statements.iter().enumerate() {
            let destinations = index.candidates(statement).into_iter().filter_map(|number| {
                let destination = statement.moved.destination(statement.module, &objects[number].address)?;
                tried.insert((position, number)).then_some((number, destination))
            });
            let destinations = destinations.collect();
            relocate(objects, &mut index, destinations, Some(statement), &mut warnings);
        }
        if tried.len() == tries {
            return warnings;
        }
    }
}

/// Moves each object whose destination is free. `destinations` pairs an object's position with its new address.
fn relocate(
    objects: &mut [PriorObject],
    index: &mut MoveIndex<'_>,
    destinations: Vec<(usize, AbsInstance)>,
    statement: Option<&Statement<'_>>,
    warnings: &mut Vec<Diagnostic>,
) {
    // Check all destinations first, so that objects which move together do not block each other.
    let taken: Vec<bool> = destinations.iter().map(|(_, to)| index.is_taken(to, statement)).collect();
    for ((number, destination), is_taken) in destinations.into_iter().zip(taken) {
        let object = &mut objects[number];
        if !is_taken {
            index.relocate(number, &object.address, &destination);
            let origin = std::mem::replace(&mut object.address, destination);
            object.previous_address.get_or_insert(origin);
        } else if let Some(statement) = statement {
            let detail =
                format!("{} stays where it is, because {destination} is taken already.", object.address);
            let hint = "It will be destroyed unless you give it another address.";
            warnings.push(
                Diagnostic::warning("Object not moved", detail).at(statement.moved.header).with_hint(hint),
            );
        }
    }
}

/// The move that `count` implies. Adding `count` to a block moves its object to index 0, and removing `count`
/// moves it back, unless a `moved` block mentions the block. OpenTofu does the same for a module call that
/// has objects of its own.
fn implied_move(
    configuration: &Configuration,
    statements: &[Statement<'_>],
    inhabited: &FxHashSet<&ModuleInstance>,
    address: &AbsInstance,
) -> Option<AbsInstance> {
    let mut node = configuration.root();
    let (mut old, mut module) = (ModuleInstance::default(), Vec::new());
    for step in address.module.steps() {
        old = old.child(step.name.clone(), step.key.clone());
        let key = node.module.calls.get(&step.name).and_then(|call| implied_key(&call.repetition, &step.key));
        let key = key.filter(|_| {
            configuration.flavor == Flavor::OpenTofu
                && inhabited.contains(&old)
                && !is_mentioned(statements, &old, None)
        });
        module.push(ModuleStep { key: key.unwrap_or_else(|| step.key.clone()), ..step.clone() });
        node = &configuration[node.child(&step.name)?];
    }
    let resource = node.module.resources.get(&address.resource);
    let key = (resource.and_then(|resource| implied_key(&resource.repetition, &address.key)))
        .filter(|_| !is_mentioned(statements, &address.module, Some(&address.resource)))
        .unwrap_or_else(|| address.key.clone());
    let destination =
        AbsInstance { module: module.into_iter().collect(), resource: address.resource.clone(), key };
    (destination != *address).then_some(destination)
}

/// The new address of each module instance, after the `moved` blocks or else an added or removed `count`.
pub(crate) fn moved_modules<'a>(
    configuration: &Configuration,
    modules: impl ExactSizeIterator<Item = &'a ModuleInstance>,
) -> Vec<ModuleInstance> {
    // Errors in the statements are dropped here, because moving the objects reports them.
    let statements = if modules.len() == 0 { Vec::new() } else { in_order(configuration, &mut Vec::new()) };
    let destination = |module: &ModuleInstance| {
        // The statements are applied twice, since a module may move before or after the one around it.
        let moved = statements.iter().chain(&statements).fold(module.clone(), |module, statement| {
            statement.moved.module_destination(statement.module, &module).unwrap_or(module)
        });
        if moved == *module { implied_module_move(configuration, module) } else { moved }
    };
    modules.map(destination).collect()
}

/// The new address of a closed module's instance, after OpenTofu's moves for each added or removed `count`.
pub(crate) fn implied_module_move(configuration: &Configuration, module: &ModuleInstance) -> ModuleInstance {
    let mut node = Some(configuration.root()).filter(|_| configuration.flavor == Flavor::OpenTofu);
    let moved = |step: &ModuleStep| {
        let call = node.and_then(|node| node.module.calls.get(&step.name));
        let key = call.and_then(|call| implied_key(&call.repetition, &step.key));
        node = node.and_then(|node| Some(&configuration[node.child(&step.name)?]));
        ModuleStep { key: key.unwrap_or_else(|| step.key.clone()), ..step.clone() }
    };
    module.steps().iter().map(moved).collect()
}

fn implied_key(repetition: &Repetition, key: &InstanceKey) -> Option<InstanceKey> {
    match (repetition, key) {
        (Repetition::Count(_), InstanceKey::None) => Some(InstanceKey::Int(0)),
        (Repetition::Single | Repetition::Enabled(_), InstanceKey::Int(0)) => Some(InstanceKey::None),
        _ => None,
    }
}

/// Whether a statement's `from` or `to` names the resource or, if that is `None`, anything in the module instance.
fn is_mentioned(statements: &[Statement<'_>], module: &ModuleInstance, resource: Option<&Resource>) -> bool {
    statements.iter().any(|statement| {
        [&statement.moved.from.target, &statement.moved.to.target].iter().any(|end| {
            let is_whole_call = end.resource().is_none() && statement.moved.moves_all_instances();
            (resource.is_none() || end.resource() == resource)
                && module.is_instance_of(&statement.module.join(&end.module().path()))
                && (is_whole_call || module.steps().ends_with(end.module().steps()))
        })
    })
}
