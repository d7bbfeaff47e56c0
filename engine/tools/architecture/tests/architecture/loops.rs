use std::collections::BTreeMap;

use petgraph::algo::tarjan_scc;
use petgraph::graphmap::DiGraphMap;
use walkdir::WalkDir;

use crate::imports::{Path, imports};
use crate::support::{crates, repository};

#[test]
fn no_files_import_each_other_but_a_parent_and_its_children() {
    let mut report = String::new();
    for folder in crates().into_iter().map(|it| it.folder) {
        let src = repository().join(&folder).join("src");
        let files = WalkDir::new(&src).into_iter().flatten().map(|entry| entry.into_path());
        let sources = files.filter(|path| path.extension().is_some_and(|it| it == "rs")).map(|path| {
            (path.strip_prefix(&src).unwrap().display().to_string(), std::fs::read_to_string(path).unwrap())
        });
        report.extend(loops(sources).iter().map(|edges| format!("{folder}: {edges}\n")));
    }
    assert!(report.is_empty(), "Move the shared type below its users:\n{report}");
}

#[test]
fn a_loop_is_found_through_re_exports_and_macros() {
    let sources = [
        ("lib.rs", "mod a; mod b; mod c; pub use a::{A as First}; pub use c::C;"),
        ("a/mod.rs", "mod child; use child::Child; fn f() { view! { crate::b::B } }"),
        ("a/child.rs", "use super::A;"),
        ("b.rs", "use crate::{C, First};"),
        ("c.rs", "mod tests { use crate::b::B; }"),
    ];
    assert_eq!(loops(sources.map(|(path, text)| (path.into(), text.into()))), ["a -> b, b -> a"]);
}

/// The imports within each group of files that import each other. Takes each file's path from `src`, and its text.
fn loops(sources: impl IntoIterator<Item = (String, String)>) -> Vec<String> {
    let module = |path: &str| {
        let segments = path.trim_end_matches(".rs").split(['/', '\\']).map(String::from);
        segments.filter(|name| !["lib", "main", "mod"].contains(&name.as_str())).collect()
    };
    let mut by_module = BTreeMap::<Path, String>::new();
    for (path, text) in sources {
        by_module.entry(module(&path)).or_default().push_str(&text);
    }
    let imports = imports(&by_module);
    let edges = imports.iter().flat_map(|(from, imported)| imported.iter().map(move |to| (from, to)));
    let graph: DiGraphMap<&Path, ()> =
        edges.filter(|(from, to)| !from.starts_with(to) && !to.starts_with(from)).collect();
    let describe = |group: Vec<&Path>| {
        let edges = graph.all_edges().filter(|(from, to, ())| group.contains(from) && group.contains(to));
        edges
            .map(|(from, to, ())| format!("{} -> {}", from.join("/"), to.join("/")))
            .collect::<Vec<_>>()
            .join(", ")
    };
    tarjan_scc(&graph).into_iter().filter(|group| group.len() > 1).map(describe).collect()
}
