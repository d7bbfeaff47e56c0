//! Lists a template's declarations as written, and the macro calls in them. Macros and `aws cloudformation package`
//! read this form, and not the evaluated one.

use std::collections::BTreeMap;

use ecow::{EcoString, eco_format};
use planscope_syntax::Span;
use planscope_syntax::json::{Kind, Node};

use crate::decode::transforms::FUNCTION;
use crate::tree::scalar;

/// The sections whose members have addresses of their own.
const DIVIDED: [&str; 5] = ["Parameters", "Mappings", "Conditions", "Resources", "Outputs"];

/// A member of one of the `DIVIDED` sections, or any other section as a whole.
pub(super) struct RawDeclaration<'a> {
    pub(super) section: &'a str,
    pub(super) name: &'a str,
    pub(super) header: Span,
    pub(super) body: &'a Node,
}

/// A use of a macro: an entry of `Transform`, or of an `Fn::Transform`.
pub(super) struct MacroCall<'a> {
    pub(super) name: EcoString,
    pub(super) node: &'a Node,
}

/// The template's declarations, by address.
pub(super) fn declarations(root: &Node) -> BTreeMap<EcoString, RawDeclaration<'_>> {
    let mut found = BTreeMap::new();
    for (key, body) in root.members() {
        let section = key.value.as_str();
        if !DIVIDED.contains(&section) {
            found
                .insert(key.value.clone(), RawDeclaration { section, name: section, header: key.span, body });
            continue;
        }
        for (key, body) in body.members() {
            let name = key.value.as_str();
            // A resource's address is its logical id, unless a section has that name.
            let is_plain = section == "Resources" && name != FUNCTION && root.get(name).is_none();
            let address = if is_plain { name.into() } else { eco_format!("{section}.{name}") };
            found.insert(address, RawDeclaration { section, name, header: key.span, body });
        }
    }
    found
}

impl<'a> RawDeclaration<'a> {
    /// Whether the declaration is itself a list of macro calls. Those macros receive all of its siblings.
    pub(super) fn is_call(&self) -> bool {
        self.name == FUNCTION || self.section == "Transform"
    }

    pub(super) fn calls(&self) -> Vec<MacroCall<'a>> {
        let lists = match self.is_call() {
            true => vec![self.body],
            false => self.objects().into_iter().filter_map(|object| object.get(FUNCTION)).collect(),
        };
        let calls = lists.into_iter().flat_map(Node::one_or_many).map(|node| {
            let name = scalar(node.get("Name").unwrap_or(node)).unwrap_or(FUNCTION.into());
            MacroCall { name, node }
        });
        calls.collect()
    }

    /// Every object in the declaration, at any depth.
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
