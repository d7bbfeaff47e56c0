//! Finds the roots in a folder that the user opened, and the files that each of them needs.
//!
//! The engine starts with only the folder's listing. It goes as far as it can, and then names the files that it must
//! read to go further. The host adds their texts to the listing and asks again.

mod mentions;
mod modules;
mod outline;
mod templates;
mod tree;

use planscope_protocol::Reply;
use planscope_workspace::{Listing, Root, RootKind};

use self::tree::Tree;

/// Lists the roots or, given one of them, its files. Templates count only in a folder that has no module.
pub(crate) fn answer(listing: &Listing, root: Option<&Root>) -> Reply {
    let tree = Tree::new(listing);
    let reply = match root {
        None => {
            let modules = modules::roots(&tree);
            Reply::Roots(if modules.is_empty() { templates::roots(&tree) } else { modules })
        }
        Some(Root { path, kind: RootKind::Module { .. } }) => {
            Reply::RootFiles(modules::files_of(&tree, path))
        }
        Some(Root { path, kind: RootKind::Template }) => Reply::RootFiles(templates::files_of(&tree, path)),
    };
    let missing = tree.into_missing();
    if missing.is_empty() { reply } else { Reply::NeedFiles(missing) }
}
