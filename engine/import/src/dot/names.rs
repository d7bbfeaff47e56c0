//! Interprets the name of a node, such as `[root] module.net.aws_vpc.main (expand)`.

use ecow::eco_format;
use planscope_plan::{Address, Item, Node, NodeKind, ResourceMode, Suffix};
use planscope_syntax::Span;

/// Splits `[root] a.b (expand)` into the name `a.b (expand)`, the address `a.b` and the remark `expand`.
pub(super) fn parts(name: &str) -> (&str, &str, &str) {
    let name = name.strip_prefix("[root] ").unwrap_or(name);
    let split = name.strip_suffix(')').and_then(|rest| rest.rsplit_once(" ("));
    let (address, remark) = split.unwrap_or((name, ""));
    (name, address, remark)
}

/// `None` for a node such as `root`, which only joins the ends of the graph and orders nothing.
pub(super) fn node(name: &str, span: Span) -> Option<Node> {
    let (name, address, remark) = parts(name);
    let mut address = Address::parse(address);
    let local = address.local();
    let block = |mode| NodeKind::Block { mode, changes: [].into() };
    let kind = match local.split(['.', '[']).next().unwrap_or_default() {
        "root" if local == "root" => return None,
        "meta" => return None,
        "provider" | "provisioner" if remark == "close" => return None,
        "module" if remark == "close" => NodeKind::ModuleEnd,
        "module" => NodeKind::ModuleStart,
        "provider" | "provisioner" => NodeKind::Provider,
        "var" => NodeKind::Variable,
        "local" => NodeKind::Local,
        "output" => NodeKind::Output,
        "(execute checks)" => NodeKind::CheckGate,
        "data" => block(ResourceMode::Data),
        "ephemeral" => block(ResourceMode::Ephemeral),
        "action" => block(ResourceMode::Action),
        _ => block(ResourceMode::Managed),
    };
    // A removal keeps its remark, because nothing else tells the two halves of a replacement apart.
    let is_removal = ["destroy", "forget", "orphan"].iter().any(|word| remark.starts_with(word));
    if is_removal && matches!(kind, NodeKind::Block { .. }) {
        address = address.module().child(Item::Other(eco_format!("{local} ({remark})")));
    }
    let suffix = match remark {
        "expand" => Suffix::Expand,
        _ if is_removal || remark.is_empty() => Suffix::None,
        _ => Suffix::Other(eco_format!(" ({remark})")),
    };
    Some(Node { name: name.into(), address, suffix, kind, span: Some(span) })
}
