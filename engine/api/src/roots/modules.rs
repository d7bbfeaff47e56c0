//! Root modules, and the files that each may read.

use std::collections::BTreeSet;

use planscope_syntax::{FileId, json};
use planscope_workspace::kind::{self, LOCK_FILE, MODULE_MANIFEST, STATE_FILE};
use planscope_workspace::{File, FileKind, Root, RootFiles, RootKind, is_within, relative_path, split_path};

use super::mentions::Mentions;
use super::outline::{Follows, Literal, Outline};
use super::tree::{Tree, below, folder_of, folders_above, lies_under};

/// The folders that keep a state, the one that holds all the others, and those that no other calls.
pub(super) fn roots(tree: &Tree<'_>) -> Vec<Root> {
    let own: Vec<&str> =
        tree.modules.keys().copied().filter(|folder| !lies_under(folder, ".terraform")).collect();
    let top = own.first().filter(|first| own.iter().all(|other| is_within(other, first)));
    let (mut certain, mut called) = (BTreeSet::from_iter(top.copied()), BTreeSet::new());
    for &folder in &own {
        let outline = Outline::of_files(tree, tree.module(folder));
        called.extend(outline.module_sources.iter().flat_map(|source| modules_named(tree, folder, source)));
        certain.extend((outline.has_backend || tree.has(&below(folder, STATE_FILE))).then_some(folder));
    }
    let is_library = |folder: &str| lies_under(folder, "modules") || lies_under(folder, attachments());
    let keeping = |is_kept: &dyn Fn(&str) -> bool| -> Vec<&str> {
        own.iter().copied().filter(|folder| certain.contains(folder) || is_kept(folder)).collect()
    };
    let likely = keeping(&|folder| !called.contains(folder) && !is_library(folder));
    let uncalled = keeping(&|folder| !called.contains(folder));
    let folders = [likely, uncalled].into_iter().find(|folders| !folders.is_empty()).unwrap_or(own);
    let root = |path: &str| Root {
        path: path.into(),
        kind: RootKind::Module { file_count: tree.module(path).len() },
    };
    folders.into_iter().map(root).collect()
}

pub(super) fn files_of(tree: &Tree<'_>, root: &str) -> RootFiles {
    let mut mentions = Mentions::default();
    let folders = reachable_modules(tree, root, &mut mentions);
    let others: Vec<&str> = (tree.files.iter().map(|file| file.path.as_str()))
        .filter(|path| {
            FileKind::of_any_case(path) != FileKind::Configuration && !kind::is_state_or_backup(path)
        })
        .collect();
    let those = |is_kept: &dyn Fn(&str) -> bool| -> Vec<&str> {
        others.iter().copied().filter(|path| is_kept(path)).collect()
    };

    let is_near =
        |folder: &str| folder == root || (folder_of(folder) == root && tree.module(folder).is_empty());
    let variables =
        those(&|path| FileKind::of_any_case(path) == FileKind::Variables && is_near(folder_of(path)));
    mentions.add(&Outline::of_files(tree, &variables), root, root);
    for path in those(&|path| mentions.names(path)) {
        if let Some(template) = tree.text(path).and_then(Outline::of_template) {
            mentions.add(&template, folder_of(path), root);
        }
    }
    // A namesake in the folder of another root is not this one's.
    let is_in_reach = |path: &str| {
        nearest_module(tree, path)
            .is_none_or(|owner| folders.iter().any(|it| it == owner) || is_within(root, owner))
    };
    let is_guess = |path: &str| {
        (folder_of(path) == root && kind::is_common_data(path))
            || (mentions.has_end_of(path) && is_in_reach(path))
            || (mentions.has_suffix_of(path) && is_within(path, root) && is_in_reach(path))
    };
    let data = those(&|path| mentions.names(path) || (mentions.computes_paths && is_guess(path)));
    let from_init = [LOCK_FILE, MODULE_MANIFEST, kind::SCHEMAS_FILE].map(|path| below(root, path));
    let from_init = those(&|path| from_init.iter().any(|it| it == path));
    let callees = folders.iter().skip(1).flat_map(|folder| tree.module(folder)).copied().collect();

    let mut taken = BTreeSet::new();
    let needed = [tree.module(root).to_vec(), variables, callees, data, from_init, broken_links(tree, root)];
    let needed = needed.into_iter().flatten().filter(|path| taken.insert(*path));
    let mut files: Vec<_> = needed.map(|path| (path.to_owned(), relative_path(root, path))).collect();
    let plans =
        those(&|path| folder_of(path) == root && kind::may_be_saved_plan(path) && !taken.contains(path));

    let selected = tree.text(&below(root, ".terraform/environment")).map(str::trim);
    let workspace_name = selected.filter(|name| !matches!(*name, "" | "default"));
    let state =
        workspace_name.map_or(STATE_FILE.into(), |name| format!("terraform.tfstate.d/{name}/{STATE_FILE}"));
    files.extend(
        Some(below(root, &state)).filter(|path| tree.has(path)).map(|path| (path, STATE_FILE.into())),
    );
    RootFiles {
        files,
        possible_plans: plans.into_iter().map(String::from).collect(),
        workspace_name: workspace_name.map(String::from),
    }
}

/// The root, and then each module that it may call. Their strings are added to `mentions`.
fn reachable_modules(tree: &Tree<'_>, root: &str, mentions: &mut Mentions) -> Vec<String> {
    let attached = below(root, attachments());
    let attached =
        tree.modules.keys().filter(|folder| folder_of(folder) == attached).map(|it| it.to_string());
    let mut folders: Vec<String> =
        [root.to_owned()].into_iter().chain(attached).chain(installed(tree, root)).collect();
    let mut seen = BTreeSet::new();
    folders.retain(|folder| seen.insert(folder.clone()));
    let mut next = 0;
    while let Some(folder) = folders.get(next).cloned() {
        let outline = Outline::of_files(tree, tree.module(&folder));
        mentions.add(&outline, &folder, root);
        // A `source` may take its path from a local or a variable, so any string counts.
        let named = outline.literals.iter().flat_map(|literal| modules_named(tree, &folder, literal));
        folders.extend(named.map(String::from).filter(|folder| seen.insert(folder.clone())));
        next += 1;
    }
    folders
}

/// The modules that a string in `folder` names by a relative path. `"./x/${y}"` names all that are in `x`.
fn modules_named<'a>(tree: &Tree<'a>, folder: &str, literal: &Literal) -> Vec<&'a str> {
    let is_relative = matches!(literal.text.split(['/', '\\']).next(), Some("." | ".."));
    if literal.follows != Follows::Nothing || !is_relative {
        return Vec::new();
    }
    let mut named: Vec<&str> = if literal.is_last {
        Vec::from_iter(tree.modules.get_key_value(&*below(folder, &literal.text)).map(|(path, _)| *path))
    } else {
        let parent = below(folder, folder_of(&literal.text));
        tree.modules.keys().copied().filter(|path| folder_of(path) == parent).collect()
    };
    named.retain(|path| *path != folder);
    named
}

/// The folders of the modules that `init` installed.
fn installed(tree: &Tree<'_>, root: &str) -> Vec<String> {
    let manifest =
        tree.text(&below(root, MODULE_MANIFEST)).and_then(|text| json::parse(text, FileId::NONE).ok());
    let entries = manifest.iter().filter_map(|it| it.get("Modules")).flat_map(json::Node::one_or_many);
    let folder = |entry: &json::Node| match &entry.get("Dir")?.kind {
        json::Kind::String(folder) => Some(below(root, &folder.value)),
        _ => None,
    };
    entries.filter_map(folder).collect()
}

/// The broken links in or above the root that may stand for a folder of modules. The host reports them as left out.
fn broken_links<'a>(tree: &Tree<'a>, root: &str) -> Vec<&'a str> {
    let links = tree.files.iter().filter(|file| file.is_broken_link).map(|file| file.path.as_str());
    let is_on_the_way = |path: &str| is_within(root, folder_of(path)) || is_within(path, root);
    links.filter(|path| !split_path(path).1.contains('.') && is_on_the_way(path)).collect()
}

fn nearest_module<'a>(tree: &Tree<'_>, path: &'a str) -> Option<&'a str> {
    folders_above(path).find(|folder| !tree.module(folder).is_empty())
}

/// The name of the folder that holds the files of remote modules.
fn attachments() -> &'static str {
    File::ATTACHED.trim_end_matches('/')
}
