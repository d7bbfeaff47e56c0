//! Calls of modules whose files are not here, or are here for one side only.

use planscope_plan::{BlindSpotKind, Mode, ModuleEdit, NodeKind};
use planscope_terraform::Options;

use crate::support::{place, plan, plan_edit, state, unseen};

const SHOP: &str = r#"
resource "terraform_data" "key" { triggers_replace = "one" }
module "db" {
  source  = "acme/database/aws"
  version = "1.0.0"
  key     = terraform_data.key.id
  zones   = ["a", "b"]
  size    = 10
}
locals { url = "db://${module.db.host}" }
resource "terraform_data" "app" { input = local.url }
resource "terraform_data" "bystander" { input = terraform_data.app.id }
"#;

const LONE: &str = "module \"db\" {\n source = \"acme/database/aws\"\n size = 10\n}\nlocals { x = 1 }\n";

fn edited(before: &str, old: &str, new: &str) -> Vec<String> {
    unseen(&plan_edit(before, old, new, &Options::default()))
}

#[test]
fn an_untouched_call_is_no_blind_spot() {
    for (old, new) in
        [("size    = 10", "size = 5 * 2 # gigabytes"), (r#"["a", "b"]"#, r#"tolist(["a", "b"])"#)]
    {
        assert_eq!(edited(SHOP, old, new), [""; 0]);
    }
}

#[test]
fn an_edited_call_is_one_and_marks_its_nearest_users() {
    let edits =
        [("= 10", "= 20"), ("1.0.0", "2.0.0"), ("database", "cluster"), ("size ", "extra = null\nsize ")];
    for (old, new) in edits {
        assert_eq!(edited(SHOP, old, new), ["module_changed module.db", "MayChange app"], "{new}");
    }
    let plan = plan_edit(SHOP, "= 10", "= 20", &Options::default());
    let spot = &plan.blind_spots[0];
    let differing: Vec<_> =
        spot.diff().into_iter().filter(|it| it.diff.is_notable()).map(|it| it.name).collect();
    assert_eq!(differing, ["size"]);
    assert_eq!(place(&plan, spot.argument("size")), "main.tf:7");
    assert_eq!(*spot.dependents, ["terraform_data.app"]);
}

#[test]
fn an_input_that_turns_unknown_is_an_edit() {
    let expected = ["module_changed module.db", "MayChange app", "DeleteThenCreate key"];
    assert_eq!(edited(SHOP, "\"one\"", "\"two\""), expected);
}

#[test]
fn each_instance_that_comes_or_goes_is_one() {
    assert_eq!(unseen(&plan(LONE)), ["module_added module.db"]);
    assert_eq!(edited(LONE, "size", "count = 0\nsize"), ["module_removed module.db"]);
    let counted = LONE.replace("size", "for_each = toset([\"a\", \"b\"])\nsize");
    assert_eq!(
        edited(&counted, "\"b\"", "\"c\""),
        [r#"module_removed module.db["b"]"#, r#"module_added module.db["c"]"#]
    );
}

#[test]
fn a_rename_destroys_unless_a_moved_block_says_otherwise() {
    let renamed = plan_edit(LONE, "\"db\"", "\"store\"", &Options::default());
    assert_eq!(unseen(&renamed), ["module_removed module.db", "module_added module.store"]);
    let offer = ModuleEdit::Removed { renamed_to: Some(planscope_plan::Address::parse("module.store")) };
    assert_eq!(renamed.blind_spots[0].kind, BlindSpotKind::Module(offer));

    // What uses its outputs stays as it is.
    let after = SHOP.replace("\"db\"", "\"store\"").replace("module.db", "module.store");
    let moved =
        format!("{after}\nmoved {{\n from = module.db\n to = module.store\n}}\n#- before/main.tf\n{SHOP}");
    assert_eq!(unseen(&plan(&moved)), ["module_moved module.store"]);
}

#[test]
fn a_removed_block_may_keep_what_it_holds() {
    let forget = "removed {\n from = module.db\n lifecycle { destroy = false }\n}";
    assert_eq!(
        unseen(&plan(&format!("{forget}\n#- before/main.tf\n{LONE}"))),
        ["module_forgotten module.db"]
    );
}

#[test]
fn a_removed_call_is_destroyed_between_its_users_and_what_it_used() {
    let plan = plan(&format!("locals {{}}\n#- before/main.tf\n{SHOP}"));
    let graph = &plan.apply_graph;
    let (module, node) = graph.nodes().find(|(_, node)| node.kind == NodeKind::RemoteModule).unwrap();
    assert_eq!(node.name, "module.db (destroy)");
    let earlier: Vec<_> = graph.waits_for(module).map(|edge| graph.node(edge.to).name.as_str()).collect();
    let later: Vec<_> = graph.holds_up(module).map(|edge| graph.node(edge.from).name.as_str()).collect();
    assert_eq!(earlier, ["terraform_data.app (destroy)"]);
    assert_eq!(later, ["terraform_data.key (destroy)"]);
}

#[test]
fn blocks_and_options_that_reach_inside_are_edits() {
    let import = "import {\n to = module.db.aws_db_instance.this\n id = \"shop\"\n}\nlocals";
    assert_eq!(edited(LONE, "locals", import), ["module_changed module.db"]);
    let replace = Options { replace: vec!["module.db.aws_db_instance.this".into()], ..Options::default() };
    assert_eq!(unseen(&plan_edit(LONE, "x", "x", &replace)), ["module_changed module.db"]);
    let destroy = Options { mode: Mode::Destroy, ..Options::default() };
    assert_eq!(unseen(&plan_edit(LONE, "x", "x", &destroy)), ["module_removed module.db"]);
}

#[test]
fn a_partial_plan_takes_a_call_in_or_leaves_it_out() {
    let with = |targets: &[&str], excludes: &[&str]| {
        let [targets, excludes] = [targets, excludes].map(|it| it.iter().map(|it| it.to_string()).collect());
        unseen(&plan_edit(SHOP, "= 10", "= 20", &Options { targets, excludes, ..Options::default() }))
    };
    assert_eq!(with(&["module.db"], &[]), ["module_changed module.db"]);
    assert_eq!(with(&["terraform_data.app"], &[]), ["module_changed module.db", "MayChange app"]);
    assert_eq!(with(&["terraform_data.key"], &[]), [""; 0]);
    assert_eq!(with(&[], &["module.db"]), [""; 0]);
    assert_eq!(with(&[], &["terraform_data.app"]), ["module_changed module.db"]);
}

#[test]
fn against_a_state_its_objects_are_not_compared_or_are_destroyed() {
    let state = state(&[("module.db.terraform_data.disk", r#"{"attributes": {"id": "d"}}"#)]);
    let against = |after: &str| unseen(&plan(&format!("{after}{state}")));
    assert_eq!(against(LONE), ["module_not_compared module.db"]);
    assert_eq!(against(&LONE.replace("size", "count = 1\nsize")), ["module_not_compared module.db[0]"]);
    assert_eq!(against(&LONE.replace("size", "count = 0\nsize")), ["Delete module.db.disk"]);
    assert_eq!(against("locals {}"), ["Delete module.db.disk"]);
    let doubtful = "data \"acme_flag\" \"off\" {}\n".to_owned()
        + &LONE.replace("size", "count = data.acme_flag.off.on ? 0 : 1\nsize");
    assert_eq!(against(&doubtful), ["module_perhaps_removed module.db[0]"]);
}

fn installed(side: &str, source: &str, version: &str) -> String {
    format!(
        r#"#- {side}.terraform/modules/modules.json
        {{"Modules": [{{"Key": "db", "Source": "{source}", "Version": "{version}", "Dir": ".terraform/modules/db"}}]}}
        #- {side}.terraform/modules/db/main.tf
        variable "size" {{}}
        resource "terraform_data" "disk" {{ input = var.size }}
        output "host" {{ value = "h" }}
        "#
    )
}

#[test]
fn a_copy_that_serves_one_side_invents_no_change() {
    let call = |version: &str| {
        format!(
            "module \"db\" {{\n source = \"acme/database/aws\"\n version = \"{version}\"\n size = 1\n}}\n"
        ) + "resource \"terraform_data\" \"app\" { triggers_replace = module.db.host }\n"
    };
    let bump = |old: &str, new: &str, side: &str, copy: &str| {
        let copy = installed(side, "registry.opentofu.org/acme/database/aws", copy);
        unseen(&plan(&format!("{}#- before/main.tf\n{}{copy}", call(new), call(old))))
    };
    let one_sided = ["module_on_one_side module.db", "MayChange app"];
    assert_eq!(bump("1.0.0", "2.0.0", "both/", "2.0.0"), one_sided);
    assert_eq!(bump("1.0.0", "2.0.0", "both/", "1.0.0"), one_sided);
    assert_eq!(bump(">= 1.0", ">= 2.0", "both/", "2.0.0"), ["module_stale module.db"]);
    assert_eq!(bump("1.0.0", "1.0.0", "", "1.0.0"), [""; 0]);
    assert_eq!(bump("1.0.0", "1.0.0", "before/", "1.0.0"), [""; 0]);
}

#[test]
fn a_copy_serves_only_the_package_and_subfolder_that_it_is() {
    let is_read = |source: &str| {
        let copy = installed("", "git::https://github.com/acme/parts.git//db?ref=v1", "");
        !plan(&format!("module \"db\" {{\n source = \"{source}\"\n size = 1\n}}\n{copy}")).changes.is_empty()
    };
    assert!(is_read("github.com/acme/parts//db?ref=v1"));
    assert!(is_read("github.com/acme/parts/db?ref=v1"));
    assert!(!is_read("github.com/acme/parts//cache?ref=v1"));
    assert!(!is_read("github.com/fork/parts//db?ref=v1"));
}

#[test]
fn inputs_that_look_secret_are_masked() {
    let plan = plan(
        "module \"db\" {\n source = \"git::https://me:hunter2@example.com/db.git\"\n master_password = \"hunter2\"\n env = [{ name = \"DB_PASSWORD\", value = \"hunter2\" }]\n dsn = \"Host=a;Password=hunter2\"\n}",
    );
    assert!(!format!("{:?}", plan.blind_spots[0].diff()).contains("hunter2"));
}
