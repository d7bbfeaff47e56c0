//! Which folders are roots, and which files each brings along.

use planscope_api::Engine;
use planscope_protocol::{Query, Reply, Request};
use planscope_workspace::{ListedFile, Listing, Root};

/// Answers as a host does, and gives the final reply with the paths that the engine asked for.
fn ask(fixture: &str, root: Option<&Root>) -> (Reply, Vec<String>) {
    let mut files = planscope_fixture::files(fixture);
    files.sort();
    let listed = files.iter().map(|(path, text)| ListedFile {
        path: path.clone(),
        size: text.len() as u64,
        is_broken_link: false,
    });
    let mut listing = Listing { files: listed.collect(), ..Listing::default() };
    loop {
        let query = Query::Folder { listing: listing.clone(), root: root.cloned() };
        let request = Request::new(Default::default(), query);
        let paths = match Engine::default().answer(&request).reply {
            Reply::NeedFiles(paths) => paths,
            reply => return (reply, listing.texts.into_keys().collect()),
        };
        for path in paths {
            let text = files.iter().find(|file| file.0 == path).map(|file| file.1.clone());
            assert_eq!(listing.texts.insert(path, text), None, "a file is asked for once");
        }
    }
}

/// Each root, with the names that its files get in the workspace.
fn opened(fixture: &str) -> Vec<String> {
    let Reply::Roots(roots) = ask(fixture, None).0 else { return Vec::new() };
    let describe = |root: &Root| {
        let Reply::RootFiles(found) = ask(fixture, Some(root)).0 else { return String::new() };
        let names: Vec<String> = found.files.into_iter().map(|(_, name)| name).collect();
        format!("{}: {}", root.path, names.join(" "))
    };
    roots.iter().map(describe).collect()
}

const REPOSITORY: &str = r#"#- dev/main.tf.json
{"module": {"net": {"source": "../net"}}}
#- prod/main.tf
/* module "old" { source = "../modules/unused" } */
module "net" { source = "../net" }
#- prod/prod.tfvars
policy = "policy.json"
#- prod/policy.json
{}
#- prod/key.pem
{}
#- prod/.terraform/environment
blue
#- prod/terraform.tfstate.d/blue/terraform.tfstate
{}
#- net/main.tf
locals { all = [templatefile("${path.module}/a.tftpl", {}), fileset(path.module, "rules/*.json")] }
#- net/a.tftpl
${file("${path.module}/b.sh")}
#- net/b.sh
#- net/unused.sh
#- net/rules/one.json
#- modules/unused/main.tf
locals { text = "backend \"s3\" {" }
#- modules/dns/main.tf
terraform {
  backend "s3" {}
}"#;

#[test]
fn a_root_keeps_a_state_or_is_not_called_and_brings_what_it_names() {
    let net = "../net/main.tf ../net/a.tftpl ../net/b.sh ../net/rules/one.json";
    assert_eq!(
        opened(REPOSITORY),
        [
            format!("dev: main.tf.json {net}"),
            "modules/dns: main.tf".to_owned(),
            format!("prod: main.tf prod.tfvars {net} policy.json terraform.tfstate"),
        ]
    );
}

#[test]
fn only_configuration_files_are_read_to_find_the_roots() {
    let (_, asked) = ask(REPOSITORY, None);
    assert_eq!(asked.len(), 5);
    assert!(asked.iter().all(|path| path.contains("main.tf")), "{asked:?}");
}

#[test]
fn a_module_with_syntax_errors_brings_its_files() {
    let broken = r#"#- a/main.tf
resource "terraform_data" "a" { input = = }
module "b" {
  source = "../b"
  text   = file("x.txt")
#- a/x.txt
#- b/main.tf
locals {}"#;
    assert_eq!(opened(broken), ["a: main.tf ../b/main.tf x.txt"]);
}

#[test]
fn templates_are_roots_where_there_is_no_module() {
    let stacks =
        "#- a/stack.yaml\nResources:\n#- a/params.json\n{}\n#- b.template\nResources:\n#- package.json\n{}";
    assert_eq!(opened(stacks), ["a/stack.yaml: stack.yaml params.json", "b.template: b.template"]);
    assert_eq!(opened(&format!("{stacks}\n#- c/main.tf\n")), ["c: main.tf"]);
}

#[test]
fn a_root_brings_the_folder_that_it_archives() {
    let files = "\n#- src/lib/handler.py\n#- notes/todo.py";
    let written = r#"data "archive_file" "a" { source_dir = "${path.module}/src" }"#;
    let computed = "locals { code = \"./src\" }\ndata \"archive_file\" \"a\" { source_dir = local.code }";
    for main in [written, computed] {
        assert_eq!(opened(&format!("{main}{files}")), [": main.tf src/lib/handler.py"]);
    }
}

#[test]
fn a_root_that_archives_its_own_folder_brings_all_of_it() {
    let files = "\n#- a.py\n#- lib/b.py";
    for folder in [
        "path.module",
        r#""${path.module}""#,
        r#""${path.root}/""#,
        r#"".""#,
        "abspath(path.root)",
        "local.here",
    ] {
        let main = format!(
            "locals {{ here = path.module }}\ndata \"archive_file\" \"a\" {{ source_dir = {folder} }}"
        );
        assert_eq!(opened(&format!("{main}{files}")), [": main.tf a.py lib/b.py"], "{folder}");
    }
}

#[test]
fn a_pattern_in_the_modules_own_folder_brings_the_files_that_it_can_reach() {
    let all = "a.py lib/b.py src/c.py";
    for (pattern, files) in [
        ("*.py", "a.py"),
        ("lib/*", "lib/b.py"),
        ("l*/*", "lib/b.py"),
        ("**/*.py", all),
        ("{lib,src}/*", all),
    ] {
        let main = format!("locals {{ code = fileset(path.module, \"{pattern}\") }}");
        let opened = opened(&format!("{main}\n#- a.py\n#- lib/b.py\n#- src/c.py"));
        assert_eq!(opened, [format!(": main.tf {files}")], "{pattern}");
    }
}

#[test]
fn a_computed_path_brings_what_its_parts_name_and_no_more() {
    let noise = r#"
        variable "name" { default = "site" }
        output "noise" { value = [split(".", "1.2"), "${var.name}/${var.name}", "${var.arn}/*/*", "/"] }
    "#;
    for (code, files) in [
        (r#"locals { a = fileset(var.name, "**") }"#, "site/a.png"),
        (r#"locals { a = filemd5("build/${var.name}.zip") }"#, "build/site.zip"),
        (r#"locals { a = filemd5("${var.name}.zip") }"#, "build/site.zip"),
        ("module \"m\" {\n  source_path = \"${path.module}/site\"\n  path = \"/\"\n}", "site/a.png"),
    ] {
        let tree = format!("{code}{noise}\n#- build/site.zip\n#- other/b.png\n#- site/a.png");
        assert_eq!(opened(&tree), [format!(": main.tf {files}")], "{code}");
    }
}
