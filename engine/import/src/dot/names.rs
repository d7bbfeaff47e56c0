//! What the name of a node says about it: `[root] module.net.aws_vpc.main (expand)`.

use planscope_plan::{Node, NodeKind, ResourceMode, paths};
use planscope_syntax::Span;

/// The name without the prefix of the older style, and that split into the address and the remark in brackets.
pub(super) fn parts(name: &str) -> (&str, &str, &str) {
    let name = name.strip_prefix("[root] ").unwrap_or(name);
    let split = name.strip_suffix(')').and_then(|rest| rest.rsplit_once(" ("));
    let (address, remark) = split.unwrap_or((name, ""));
    (name, address, remark)
}

/// `None` for a node that only joins the ends of the graph, and orders nothing.
pub(super) fn node(name: &str, span: Span) -> Option<Node> {
    let (name, address, remark) = parts(name);
    let is_module =
        |prefix: &&str| paths::without_keys(prefix).split('.').step_by(2).all(|it| it == "module");
    // A provider's source has dots only inside its quotes.
    let module =
        paths::module_prefixes(address).take_while(is_module).last().filter(|_| address.contains('.'));
    let local = module.map_or(address, |module| paths::without_module(address, module));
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
    // A module's start and end lie in its parent.
    let module = match kind {
        NodeKind::ModuleStart | NodeKind::ModuleEnd => {
            paths::module_prefixes(address).filter(|it| *it != address).last()
        }
        _ => module,
    };
    // Nothing else tells the two halves of a replacement apart.
    let is_removal = ["destroy", "forget", "orphan"].iter().any(|word| remark.starts_with(word));
    let address = if is_removal && matches!(kind, NodeKind::Block { .. }) { name } else { address };
    Some(Node {
        name: name.into(),
        address: address.into(),
        module: module.unwrap_or_default().into(),
        kind,
        span: Some(span),
    })
}
