//! Reads a Terraform address of any kind, from a user or from an imported file.

use planscope_syntax::FileId;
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

    /// Each string key in `text`, as an instance of what stands before it. A key may be a secret, so this also reads
    /// what [`Self::parse`] can only keep as a label, such as `module.a[*].b.c["x"] (destroy)`.
    pub fn keyed_in(mut text: &str) -> Vec<Self> {
        let (mut block, mut found) = (String::new(), Vec::new());
        while let Some((name, rest)) = text.split_once('[') {
            block.push_str(name);
            let quoted = leading_string(rest).unwrap_or_default();
            if !quoted.is_empty() {
                let parsed = hcl::parse_expression(quoted, FileId::NONE).0;
                let key = parsed.as_str().cloned().unwrap_or_else(|| quoted.trim_matches('"').into());
                found.push(
                    Self::ROOT_MODULE.instance(Item::Other(block.as_str().into()), InstanceKey::String(key)),
                );
            }
            text = rest[quoted.len()..].split_once(']').map_or("", |(_, after)| after);
        }
        found
    }
}

/// The quoted string that `text` starts with, quotes included. One that is never closed runs to the end.
fn leading_string(text: &str) -> Option<&str> {
    let mut is_escaped = false;
    let end = text.strip_prefix('"')?.find(|it| {
        let is_end = it == '"' && !is_escaped;
        is_escaped = it == '\\' && !is_escaped;
        is_end
    });
    Some(end.map_or(text, |end| &text[..end + 2]))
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
