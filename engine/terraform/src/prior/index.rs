//! Finds the objects that a `moved` block may apply to without scanning all objects. Scanning would be
//! quadratic, because changing a block from `count` to `for_each` takes one `moved` block for each instance.

use std::collections::BTreeSet;

use planscope_address::{AbsInstance, AbsResource, ModuleInstance, Target};
use rustc_hash::FxHashMap;

use super::PriorObject;
use super::statements::{Statement, modules_along, without_key};

pub(super) struct MoveIndex<'s> {
    /// For each statement's `from`, the positions of the objects that have ever had an address that it may name.
    named: FxHashMap<&'s Target, BTreeSet<usize>>,
    /// How many objects each module instance, resource and instance holds.
    occupants: FxHashMap<Destination, usize>,
}

/// What must be empty for a move to happen. It is as wide as what the statement moves.
#[derive(PartialEq, Eq, Hash)]
enum Destination {
    Module(ModuleInstance),
    Resource(AbsResource),
    Instance(AbsInstance),
}

impl<'s> MoveIndex<'s> {
    pub(super) fn new(statements: &[Statement<'s>], objects: &[PriorObject]) -> Self {
        let named = statements.iter().map(|it| (&it.moved.from.target, BTreeSet::new())).collect();
        let mut index = Self { named, occupants: FxHashMap::default() };
        objects.iter().enumerate().for_each(|(number, object)| index.add(number, &object.address));
        index
    }

    /// The positions of all the objects that the statement moves, and perhaps of some others.
    pub(super) fn candidates(&self, statement: &Statement<'s>) -> Vec<usize> {
        self.named.get(&statement.moved.from.target).into_iter().flatten().copied().collect()
    }

    /// Whether the destination of a move is occupied. `statement` is `None` for a move that `count` implies.
    pub(super) fn is_taken(&self, address: &AbsInstance, statement: Option<&Statement<'_>>) -> bool {
        let [module, resource, instance] = places(address);
        let place = match statement.map(|statement| statement.moved) {
            Some(moved) if matches!(moved.to.target, Target::Module(_)) => module,
            Some(moved) if moved.moves_all_instances() => resource,
            _ => instance,
        };
        self.occupants.get(&place).is_some_and(|&count| count > 0)
    }

    pub(super) fn relocate(&mut self, number: usize, from: &AbsInstance, to: &AbsInstance) {
        for place in places(from) {
            self.occupants.entry(place).and_modify(|count| *count -= 1);
        }
        self.add(number, to);
    }

    fn add(&mut self, number: usize, address: &AbsInstance) {
        for place in places(address) {
            *self.occupants.entry(place).or_default() += 1;
        }
        // A statement's addresses are relative to its module, which may be any module on the way to the object.
        let steps = address.module.steps();
        for start in 0..=steps.len() {
            let relative =
                AbsInstance { module: steps[start..].iter().cloned().collect(), ..address.clone() };
            let modules = modules_along(&relative.module);
            for name in modules.into_iter().chain([Target::Instance(relative)]) {
                for name in [without_key(&name), name] {
                    self.named.get_mut(&name).map(|objects| objects.insert(number));
                }
            }
        }
    }
}

fn places(address: &AbsInstance) -> [Destination; 3] {
    [
        Destination::Module(address.module.clone()),
        Destination::Resource(address.containing_resource()),
        Destination::Instance(address.clone()),
    ]
}
