//! Reads a Terraform address of any kind, from a user or from an imported file.

use planscope_syntax::hcl::{self, TraversalStep};

use super::Address;
use crate::{Cursor, InstanceKey, Item};

impl Address {
    /// Reads any text, and prints it back unchanged. What is no known kind of address becomes [`Item::Other`].
    pub fn parse(text: &str) -> Self {
        if text.is_empty() {
            return Self::ROOT_MODULE;
        }
        match Self::parse_start(text) {
            Some((address, rest)) if rest.is_empty() => address.spelled(text),
            Some((address, _)) => {
                let is_module = matches!(address.item(), Item::Module(_));
                let module = if is_module { &address } else { address.module() };
                module.child(Item::Other(module.strip_from(text).into())).spelled(text)
            }
            None => Self::label(text),
        }
    }

    /// Reads the address that `text` starts with, and gives the steps after it: `aws_vpc.a[0].tags` is the
    /// instance `aws_vpc.a[0]` and the step `.tags`.
    pub fn parse_start(text: &str) -> Option<(Self, Vec<TraversalStep>)> {
        let traversal = hcl::parse_traversal(text)?;
        let mut cursor = Cursor::new(&traversal, "Invalid address");
        let module = Self::from(&cursor.modules().ok()?);
        let rest = cursor.rest();
        match item(&mut cursor) {
            Some((item, key)) => Some((module.instance(item, key), cursor.rest().to_vec())),
            None => (!module.is_root_module()).then(|| (module, rest.to_vec())),
        }
    }
}

fn item(cursor: &mut Cursor<'_>) -> Option<(Item, InstanceKey)> {
    let named = [
        ("var", Item::Variable as fn(_) -> Item),
        ("local", Item::Local),
        ("output", Item::Output),
        ("check", Item::Check),
    ];
    if let Some((_, make)) = named.into_iter().find(|(keyword, _)| cursor.eat(keyword)) {
        return Some((make(cursor.name()?), InstanceKey::None));
    }
    if cursor.eat("provider") {
        let source = cursor.key().ok()?.as_string()?.clone();
        return Some((Item::Provider { source, alias: cursor.name() }, InstanceKey::None));
    }
    let resource = if cursor.eat("action") { cursor.action() } else { cursor.resource() };
    Some((Item::Resource(resource.ok()?), cursor.key().ok()?))
}
