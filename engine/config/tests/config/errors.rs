//! Each line of these fixtures that ends in `# !` must draw a diagnostic, and no other line may.

use std::collections::BTreeSet;

use planscope_eval::Flavor;

use crate::fixture::Loaded;

const RESOURCES: &str = include_str!("fixtures/resources.txt");
const DECLARATIONS: &str = include_str!("fixtures/declarations.txt");
const MODULES: &str = include_str!("fixtures/modules.txt");
const TERRAFORM: &str = include_str!("fixtures/terraform.txt");

#[track_caller]
fn report(fixture: &str, flavor: Flavor) -> String {
    let report = Loaded::new(fixture, flavor).report();
    let (mut file, mut number, mut marked) = ("main.tf", 0, BTreeSet::new());
    for line in fixture.lines() {
        (file, number) = line.strip_prefix("#- ").map_or((file, number + 1), |next| (next, 0));
        marked.extend(line.ends_with("# !").then(|| format!("{file}:{number}")));
    }
    let places =
        report.lines().filter(|line| !line.starts_with(' ')).filter_map(|line| line.split(' ').nth(2));
    assert_eq!(places.map(String::from).collect::<BTreeSet<_>>(), marked, "{report}");
    report
}

#[test]
fn resources() {
    insta::assert_snapshot!(report(RESOURCES, Flavor::OpenTofu));
}

#[test]
fn declarations() {
    insta::assert_snapshot!(report(DECLARATIONS, Flavor::OpenTofu));
}

#[test]
fn modules() {
    insta::assert_snapshot!(report(MODULES, Flavor::OpenTofu));
}

#[test]
fn terraform() {
    insta::assert_snapshot!(report(TERRAFORM, Flavor::Terraform));
}

/// Half-typed input is the normal case in an editor.
#[test]
fn losing_any_word_gives_diagnostics_that_point_into_the_files() {
    for fixture in [RESOURCES, DECLARATIONS, MODULES, TERRAFORM] {
        let words: Vec<&str> = fixture.split_inclusive([' ', '\n']).collect();
        for lost in (0..words.len()).filter(|&index| !words[index].trim().is_empty()) {
            let damaged = [&words[..lost], &words[lost + 1..]].concat().concat();
            let loaded = Loaded::new(&damaged, Flavor::OpenTofu);
            assert!(
                loaded.diagnostics.iter().filter_map(|it| it.span).all(|span| loaded.holds(span)),
                "{damaged}"
            );
        }
    }
}

#[test]
fn the_language_has_one_edition() {
    let fixture = "terraform { language = TF2021 }\nterraform { language = \"TF2021\" } # !\nterraform { language = TF2038 } # !";
    assert_eq!(report(fixture, Flavor::OpenTofu).matches("The only edition is TF2021").count(), 2);
}
