//! A template as macros and packaging see it: declarations as they are written, and the calls in them.

use std::collections::BTreeMap;

use ecow::{EcoString, eco_format};
use planscope_syntax::Span;
use planscope_syntax::json::{Kind, Node};

use crate::template::document::{items, member, members, scalar};
use crate::template::transforms::FUNCTION;

/// The sections whose members have addresses of their own.
const DIVIDED: [&str; 5] = ["Parameters", "Mappings", "Conditions", "Resources", "Outputs"];

/// A member of one of those sections, or any other section as a whole.
pub(super) struct Declaration<'a> {
    pub(super) section: &'a str,
    pub(super) name: &'a str,
    pub(super) header: Span,
    pub(super) body: &'a Node,
}

/// A use of a macro: an entry of `Transform`, or of an `Fn::Transform`.
pub(super) struct Call<'a> {
    pub(super) name: EcoString,
    pub(super) node: &'a Node,
}

/// By address.
pub(super) fn declarations(root: &Node) -> BTreeMap<EcoString, Declaration<'_>> {
    let mut found = BTreeMap::new();
    for (key, body) in members(root) {
        let section = key.value.as_str();
        if !DIVIDED.contains(&section) {
            found.insert(key.value.clone(), Declaration { section, name: section, header: key.span, body });
            continue;
        }
        for (key, body) in members(body) {
            let name = key.value.as_str();
            // A resource goes by its logical id, unless a section has that name.
            let is_plain = section == "Resources" && name != FUNCTION && member(root, name).is_none();
            let address = if is_plain { name.into() } else { eco_format!("{section}.{name}") };
            found.insert(address, Declaration { section, name, header: key.span, body });
        }
    }
    found
}

impl<'a> Declaration<'a> {
    /// Whether it is itself a list of calls, whose macros are given all that stands beside it.
    pub(super) fn is_call(&self) -> bool {
        self.name == FUNCTION || self.section == "Transform"
    }

    pub(super) fn calls(&self) -> Vec<Call<'a>> {
        let lists = match self.is_call() {
            true => vec![self.body],
            false => self.objects().into_iter().filter_map(|object| member(object, FUNCTION)).collect(),
        };
        let calls = lists.into_iter().flat_map(items).map(|node| {
            let name = scalar(member(node, "Name").unwrap_or(node)).unwrap_or(FUNCTION.into());
            Call { name, node }
        });
        calls.collect()
    }

    /// Every object in it, at any depth.
    pub(super) fn objects(&self) -> Vec<&'a Node> {
        let (mut found, mut pending) = (Vec::new(), vec![self.body]);
        while let Some(node) = pending.pop() {
            match &node.kind {
                Kind::Array(items) => pending.extend(items),
                Kind::Object(members) => {
                    found.push(node);
                    pending.extend(members.iter().map(|(_, value)| value));
                }
                _ => {}
            }
        }
        found
    }
}
