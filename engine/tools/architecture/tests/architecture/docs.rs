use std::collections::{BTreeMap, BTreeSet};

use crate::support::{crates, repository};

fn read(page: &str) -> String {
    std::fs::read_to_string(repository().join("docs").join(page)).unwrap()
}

/// Each row of the tables of crates, in order: the crate's folder, and what it is said to use.
fn documented_crates() -> Vec<(String, BTreeSet<String>)> {
    let page = read("architecture.md");
    let tables = page.split("| Crate | Job | Uses |\n|---|---|---|\n").skip(1);
    let rows = tables.flat_map(|table| table.lines().take_while(|line| line.starts_with('|')));
    rows.map(|row| {
        let cells: Vec<_> = row.split('|').map(str::trim).collect();
        (cells[1].trim_matches('`').into(), cells[3].split_terminator(", ").map(String::from).collect())
    })
    .collect()
}

#[test]
fn each_crate_uses_exactly_what_the_page_says() {
    let mut documented = BTreeMap::from_iter(documented_crates());
    for it in crates() {
        assert_eq!(documented.remove(&it.folder), Some(it.uses), "{} in docs/architecture.md", it.folder);
    }
    assert_eq!(documented, BTreeMap::new(), "These crates do not exist.");
}

#[test]
fn a_crate_uses_only_those_listed_before_it() {
    let mut listed = BTreeSet::new();
    for (folder, uses) in documented_crates() {
        assert!(uses.is_subset(&listed), "{folder} uses {:?}", uses.difference(&listed));
        listed.insert(folder.rsplit('/').next().unwrap().to_owned());
    }
}

#[test]
fn only_api_joins_the_front_ends_to_what_reads_a_plan() {
    let front_ends = ["eval", "config", "providers", "terraform", "cloudformation", "import"];
    for it in crates().iter().filter(|it| !it.folder.starts_with("engine/tools/")) {
        let name = it.folder.rsplit('/').next().unwrap();
        let used = front_ends.iter().find(|front_end| it.uses.contains(**front_end));
        // `measure` writes the packs of `providers`, and reads no plan.
        assert!(
            used.is_none() || ["api", "measure"].contains(&name) || front_ends.contains(&name),
            "{name} uses {used:?}"
        );
    }
}

#[test]
fn the_paths_that_the_docs_name_exist() {
    let mut missing = Vec::new();
    for page in std::fs::read_dir(repository().join("docs")).unwrap() {
        let name = page.unwrap().file_name().into_string().unwrap();
        let text = if name.ends_with(".md") { read(&name) } else { continue };
        let is_path = |code: &&str| ["engine/", "app/", "public/"].iter().any(|top| code.starts_with(top));
        // A capital letter or a star marks a placeholder, as in `packs/NAME.pack`.
        let is_literal = |code: &&str| !code.contains(|it: char| it.is_uppercase() || "* ".contains(it));
        let paths = text.split('`').filter(is_path).filter(is_literal);
        missing
            .extend(paths.filter(|path| !repository().join(path).exists()).map(|it| format!("{name}: {it}")));
    }
    assert_eq!(missing, [""; 0]);
}
