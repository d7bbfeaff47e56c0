//! The addresses in a model that plan options can name.

use super::model::{Kind, Module};

/// Every managed instance.
pub(super) fn instances(module: &Module) -> Vec<String> {
    let mut found = Vec::new();
    for (position, block) in module.blocks.iter().enumerate() {
        for suffix in module.shape(position).suffixes() {
            let address = block.address() + &suffix;
            match &block.kind {
                Kind::Managed(_) => found.push(address),
                Kind::Call(child) => found.extend(within(&address, instances(child))),
                _ => {}
            }
        }
    }
    found
}

/// The address of every resource, data source and module call, and of each of their instances.
pub(super) fn targets(module: &Module) -> Vec<String> {
    let mut found = Vec::new();
    for (position, block) in module.blocks.iter().enumerate().filter(|(_, block)| block.has_instances()) {
        found.push(block.address());
        for suffix in module.shape(position).suffixes() {
            let address = block.address() + &suffix;
            if let Kind::Call(child) = &block.kind {
                found.extend(within(&address, targets(child)));
            }
            found.push(address);
        }
    }
    found
}

fn within(module: &str, addresses: Vec<String>) -> impl Iterator<Item = String> {
    addresses.into_iter().map(move |address| format!("{module}.{address}"))
}
