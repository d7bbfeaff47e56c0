//! Reads the names that come back from the page, a link or a lesson: a selection, a fold key or an address.

use planscope_look::quiz::DESTROY_SUFFIX;
use planscope_plan::{Address, Item, Node};

/// Ends the fold key that stands for all instances of a module call: `module.a[*]`.
pub(crate) const ALL_INSTANCES: &str = "[*]";

/// A name, parsed once so that it can be compared with many nodes.
pub(crate) struct Name<'a> {
    pub(crate) text: &'a str,
    /// What the name says without [`ALL_INSTANCES`].
    pub(crate) address: Address,
    is_whole_call: bool,
}

impl<'a> Name<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        let call = text.strip_suffix(ALL_INSTANCES);
        Self { text, address: Address::parse(call.unwrap_or(text)), is_whole_call: call.is_some() }
    }

    /// Whether this names a module that holds `node`, at any depth.
    pub(crate) fn holds(&self, node: &Node) -> bool {
        let name_of = if self.is_whole_call { Address::block_text } else { Address::as_str };
        node.address.module().ancestors().any(|module| self.address == name_of(module))
    }
}

pub(crate) fn without_destroy_suffix(name: &str) -> &str {
    name.strip_suffix(DESTROY_SUFFIX).unwrap_or(name)
}

/// The two lines of a card. `module.a.data.http.site[0]` gives `data.http` and `site[0]`.
pub(crate) fn caption_and_title(address: &Address) -> (&str, &str) {
    if let Item::Other(label) = address.item() {
        return label.rsplit_once('.').unwrap_or(("", label));
    }
    let title_start = address.local_block().len().saturating_sub(address.name().len());
    let (caption, title) = address.local().split_at_checked(title_start).unwrap_or(("", address));
    (caption.trim_end_matches('.'), title)
}
