//! The pair of a destroy and a create, which every stage of finding moves works with.

use planscope_plan::{Address, Change, InstanceKey};

/// A destroy, and the create that seems to be the same object.
pub(super) type Pair<'a> = (&'a Change, &'a Change);

/// A block or module that one `moved` block moves with all its instances, with its old and its new address.
#[derive(Clone, Copy)]
pub(super) enum MovedUnit<'a> {
    Block(&'a str, &'a str),
    Module(&'a Address, &'a Address),
}

/// The keys of the modules around a change, from the inside out.
pub(super) fn module_keys(change: &Change) -> impl Iterator<Item = &InstanceKey> {
    change.address.module().ancestors().map(Address::key).filter(|key| !key.is_none())
}

/// Whether a module around the instance gets another key.
pub(super) fn changes_module_key((old, new): Pair<'_>) -> bool {
    module_keys(old).ne(module_keys(new))
}

/// Whether the instance, or a module around it, gets another key.
pub(super) fn is_rekeyed(pair @ (old, new): Pair<'_>) -> bool {
    old.address.key() != new.address.key() || changes_module_key(pair)
}
