//! `moved`, `import` and `removed` blocks.

use insta::assert_snapshot;
use planscope_terraform::Options;

use crate::support::{plan, plan_with, summary};

#[test]
fn moves_chain_and_cross_modules() {
    let files = r#"
        #- before/main.tf
        resource "terraform_data" "oldest" {}
        resource "terraform_data" "counted" {}
        #- main.tf
        resource "terraform_data" "counted" { count = 1 }
        module "app" { source = "./m" }
        moved {
          from = terraform_data.older
          to = module.app.terraform_data.inner
        }
        moved {
          from = terraform_data.oldest
          to = terraform_data.older
        }
        #- m/main.tf
        resource "terraform_data" "inner" {}
        "#;
    assert_snapshot!(summary(&plan(files)), @r"
    NoOp counted[0] | from counted
    NoOp module.app.inner | from oldest
    Assumed existing objects for []
    ");
}

#[test]
fn a_move_to_a_taken_address_is_skipped_with_a_warning() {
    let files = r#"
        #- before/main.tf
        resource "terraform_data" "old" {}
        #- both/main.tf
        resource "terraform_data" "new" {}
        #- main.tf
        moved {
          from = terraform_data.old
          to = terraform_data.new
        }
        "#;
    assert_snapshot!(summary(&plan(files)), @r"
    NoOp new
    Delete old | Its block is no longer in the configuration.
    Warning at main.tf:2: Object not moved: old stays where it is, because new is taken already.
      It will be destroyed unless you give it another address.
    Assumed existing objects for []
    ");
}

#[test]
fn a_loop_of_moves_is_an_error() {
    let files = "
        moved {
          from = terraform_data.a
          to = terraform_data.b
        }
        moved {
          from = terraform_data.b
          to = terraform_data.a
        }
        ";
    assert_snapshot!(summary(&plan(files)), @r"
    Error at main.tf:1: Moved blocks form a loop: Each moves an object on from where another puts it, so it has no final address.
      Remove the move that leads back.
    ");
}

#[test]
fn a_removed_block_forgets() {
    let files = r#"
        #- before/main.tf
        resource "terraform_data" "kept" {}
        #- main.tf
        removed {
          from = terraform_data.kept
          lifecycle { destroy = false }
        }
        "#;
    assert_snapshot!(summary(&plan(files)), @r"
    Forget kept | Its block is no longer in the configuration.
    Assumed existing objects for []
    ");
}

#[test]
fn an_import_starts_from_the_existing_object() {
    let files = r#"
        resource "terraform_data" "same" {}
        resource "terraform_data" "changed" { input = 1 }
        import {
          for_each = ["a"]
          to = terraform_data.same
          id = each.value
        }
        import {
          to = terraform_data.changed
          id = "b"
        }
        "#;
    assert_snapshot!(summary(&plan(files)), @r"
    Update changed | importing b
    NoOp same | importing a
    ");
}

#[test]
fn an_import_needs_a_block() {
    let files = r#"
        import {
          to = terraform_data.missing
          id = "a"
        }
        "#;
    assert_snapshot!(summary(&plan(files)), @r"
    Error at main.tf:1: Import target does not exist: The configuration has no missing to import into.
      Write the resource block, or have it written with --generate-config-out=FILE.
    ");
}

#[test]
fn a_generated_block_holds_nothing_made_up() {
    let options = Options { generate_config: true, ..Options::default() };
    let generated = |to: &str, id: &str| {
        let plan = plan_with(&format!("import {{\nto = {to}\nid = \"{id}\"\n}}"), &options);
        plan.changes[0].importing.clone().unwrap().generated_config.unwrap()
    };
    assert!(generated("random_integer.port", "5,1,9").contains("max     = 9"));
    let bucket = generated("aws_s3_bucket.logs", "logs");
    assert!(
        bucket.contains("null # only the real object has it") && !bucket.contains("logging {"),
        "{bucket}"
    );
}

#[test]
fn a_data_source_keeps_its_stand_in_when_its_module_moves() {
    let files = r#"
        module "«old|new»" { source = "./server" }
        «|moved {
          from = module.old
          to   = module.new
        }»
        #- server/main.tf
        data "aws_ami" "image" { owners = ["amazon"] }
        resource "aws_instance" "it" { ami = data.aws_ami.image.id }
        "#;
    let summary = summary(&plan(files));
    assert!(summary.contains("NoOp module.new.aws_instance.it | from module.old"), "{summary}");
}
