//! A plan lists each file that it read, and whether it used the contents or only a hash.

use planscope_plan::{FileUse, Plan};
use planscope_providers::Catalog;
use planscope_syntax::MemoryFiles;
use planscope_terraform::{Inputs, Options, Prior, PriorCache, Session, plan_in};

use crate::support::{place, plan, plan_with, summary};

fn reads(plan: &Plan) -> Vec<String> {
    assert!(!plan.has_errors(), "{}", summary(plan));
    let lines = plan.file_reads.iter().map(|read| {
        let usage = match &read.usage {
            FileUse::Digest { function, value } => format!("{function} {value:.8}"),
            usage => format!("{usage:?}"),
        };
        format!("{:?} {} {} {usage}", read.side, read.path, place(plan, Some(read.span)))
    });
    lines.collect()
}

#[test]
fn each_kind_of_use_is_told_apart() {
    let files = r#"
        output "a" { value = file("./a.txt") }
        output "b" { value = [filemd5("b.txt"), fileexists("absent"), try(file("absent"), "")] }
        output "c" { value = md5(("${file("b.txt")}")) }
        output "d" { value = sha1(filebase64("b.txt")) }
        output "e" { value = md5(trimspace(file("a.txt"))) }
        output "f" { value = [fileexists("b.txt"), fileset("keys", "*.pem")] }
        output "g" { value = templatefile("t.tftpl", {}) }
        data "local_file" "h" { filename = "a.txt" }
        #- a.txt
        #- b.txt
b
        #- keys/one.pem
        #- keys/notes.md
        #- t.tftpl
        ${filesha256("b.txt")}
        #- unread.txt"#;
    assert_eq!(
        reads(&plan(files)),
        [
            "After a.txt main.tf:1 Content",
            "After a.txt main.tf:5 Content",
            "After a.txt main.tf:8 Content",
            "After b.txt main.tf:2 filemd5 3b5d5c37",
            "After b.txt main.tf:3 md5(file) 3b5d5c37",
            "After b.txt main.tf:4 sha1(filebase64) e030fbb4",
            "After b.txt main.tf:6 Name",
            "After b.txt main.tf:7 filesha256 02638299",
            "After keys/one.pem main.tf:6 Name",
            "After t.tftpl main.tf:7 Content",
        ]
    );
}

#[test]
fn a_hash_around_a_file_gives_what_the_two_calls_give_apart() {
    for hash in ["md5", "sha1", "sha256", "sha512", "base64sha256", "base64sha512"] {
        for read in ["file", "filebase64"] {
            let plan = plan(&format!(
                "locals {{ content = {read}(\"a\") }}
                 output \"same\" {{ value = {hash}({read}(\"a\")) == {hash}(local.content) }}
                 output \"secret\" {{ value = issensitive({hash}({read}(sensitive(\"a\")))) }}
                 #- a\ne\u{301}"
            ));
            assert_eq!(
                summary(&plan),
                "Create output.same = true\nCreate output.secret = true\n",
                "{hash} {read}"
            );
        }
    }
    let absent = plan(r#"output "a" { value = md5(file("absent")) }"#);
    assert_eq!(absent.diagnostics[0].detail, r#"file() finds no file at "absent"."#);
}

#[test]
fn blocks_that_are_not_planned_read_files_too_and_many_instances_read_once() {
    let fixture = r#"
        resource "terraform_data" "off" {
          count = 0
          input = file("off.txt")
        }
        resource "terraform_data" "other" { input = file("other.txt") }
        resource "terraform_data" "many" {
          count = 3
          input = file("many.txt")
        }
        #- off.txt
        #- other.txt
        #- many.txt"#;
    let options = Options { targets: vec!["terraform_data.many".into()], ..Options::default() };
    assert_eq!(
        reads(&plan_with(fixture, &options)),
        [
            "After many.txt main.tf:8 Content",
            "After off.txt main.tf:3 Content",
            "After other.txt main.tf:5 Content"
        ]
    );
}

#[test]
fn what_the_loader_and_a_local_remote_state_read_is_listed() {
    let files = r#"
        module "m" { source = trimspace(file("source.txt")) }
        data "terraform_remote_state" "net" {
          backend = "local"
          config  = { path = "net.tfstate" }
        }
        #- source.txt
        ./m
        #- m/main.tf
        #- net.tfstate
        {"outputs": {}}
        #- .terraform/modules/modules.json
        {"Modules": []}"#;
    assert_eq!(
        reads(&plan(files)),
        [
            "After .terraform/modules/modules.json - Content",
            "After net.tfstate main.tf:2 Content",
            "After source.txt main.tf:1 Content",
        ]
    );
}

#[test]
fn a_remembered_before_keeps_its_reads() {
    let side = |name: &str| -> MemoryFiles {
        [("main.tf", format!("locals {{ a = file(\"{name}\") }}")), (name, String::new())]
            .into_iter()
            .collect()
    };
    let (before, after, mut cache) = (side("old"), side("new"), PriorCache::default());
    let (catalog, options) = (&Catalog::embedded(), &Options::default());
    let inputs = Inputs { files: &after, prior: Prior::Before(&before), catalog, options };
    for _ in 0..2 {
        let plan = plan_in(&inputs, Session { cache: Some(&mut cache), ..Session::default() });
        assert_eq!(reads(&plan), ["Before old main.tf:1 Content", "After new main.tf:1 Content"]);
    }
}
