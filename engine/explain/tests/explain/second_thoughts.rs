use insta::assert_snapshot;
use planscope_explain::index_shifts;
use planscope_plan::Totals;

use crate::support::Scenario;

fn fixes(fixture: &str) -> String {
    Scenario::new(fixture)
        .explainer()
        .moves()
        .iter()
        .map(|it| it.explanation.moved_blocks.join("\n"))
        .collect()
}

const TO_FOR_EACH: &str = r#"
res a {
  «count = 2|for_each = toset(["x", "y"])»
  input = «["y", "x"][count.index]|each.key»
}"#;

#[test]
fn the_offered_blocks_leave_nothing_to_destroy() {
    let fixtures = [
        "res «a|b» { input = 1 }\nres user { input = res.«a|b».id }",
        "res «a|b» {\n count = 3\n}",
        "res «a|c» { input = 1 }\nres «b|d» { input = 2 }",
        "res a {\n«|for_each = toset([\"k\"])»\n}",
        "«res a { input = 1 }|module \"m\" { source = \"./m\" }»\n#- m/main.tf\nres a { input = 1 }",
        "module «m|n» { source = \"./m\" }\n#- m/main.tf\nres a {}\nres b { input = res.a.id }",
        "res a {\n«count = 1|for_each = toset([\"q\\\"$${x}\"])»\n}",
        "module «m|n» {\nsource = \"./m\"\ncount = 2\n}\n#- m/main.tf\nres a {}",
        "module m {\nsource = \"./m\"\n«|for_each = toset([\"k\"])»\n}\n#- m/main.tf\nres a {}\nres b { input = 1 }",
        "module m {\nsource = \"./m\"\nfor_each = toset([\"«x|y»\", \"z\"])\n}\n#- m/main.tf\nres a { input = 1 }",
        "module m { source = \"./m\" }\n«|module n { source = \"./n\" }»\n#- m/main.tf\n«res a { input = 1 }|»\n#- n/main.tf\nres a { input = 1 }",
        TO_FOR_EACH,
    ];
    for fixture in fixtures {
        assert!(Scenario::new(fixture).plan.totals().remove > 0, "{fixture}");
        let fixed = Scenario::new(&format!("«|{}»{fixture}", fixes(fixture))).plan;
        assert_eq!((fixed.totals(), fixed.has_errors()), (Totals::default(), false), "{fixture}");
    }
}

#[test]
fn a_renamed_module_needs_one_block() {
    let fixture = "module «m|n» { source = \"./m\" }\n#- m/main.tf\nres a {}\nres b { count = 2 }\n\
                   module inner { source = \"../i\" }\n#- i/main.tf\nres c { input = 1 }";
    assert_eq!(fixes(fixture), "moved {\n  from = module.m\n  to   = module.n\n}\n");
}

#[test]
fn a_switch_to_for_each_pairs_instances_by_their_values() {
    assert_snapshot!(Scenario::new(TO_FOR_EACH).why("res.a[0]"));
}

#[test]
fn instances_are_paired_as_the_references_between_them_say() {
    let repeated = "«count = 3|for_each = toset([\"c\", \"a\", \"b\"])»";
    let (zone, key) = ("«[\"c\", \"a\", \"b\"][count.index]|each.key»", "«count.index|each.key»");
    let block =
        |name, settings: &str| format!("res {name} {{\n{repeated}\ntriggers_replace = {settings}\n}}\n");
    let subnets = block("subnet", zone);
    let servers = block("server", &format!("res.subnet[{key}].id"));
    let addresses = block("address", &format!("upper(res.server[{key}].id)"));
    // Only what refers to the keys tells them apart.
    let keys = block("key", "1") + &block("user", &format!("[{zone}, res.key[{key}].id]"));
    let modules = format!(
        "module m {{\nsource = \"./m\"\n{repeated}\nsubnet = res.subnet[{key}].id\n}}\n\
         #- m/main.tf\nvariable subnet {{}}\nres same {{}}\nres server {{ triggers_replace = var.subnet }}"
    );
    for fixture in [format!("{subnets}{servers}{addresses}"), keys, format!("{subnets}{modules}")] {
        let fixed = Scenario::new(&format!("«|{}»{fixture}", fixes(&fixture))).plan;
        assert_eq!((fixed.totals(), fixed.has_errors()), (Totals::default(), false), "{fixture}");
        let scenario = Scenario::new(&fixture);
        let advice: Vec<_> = scenario.explainer().moves().iter().map(|it| it.explanation.clone()).collect();
        assert!(!scenario.read(&advice).contains("only paired in order"), "{fixture}");
    }
}

#[test]
fn a_switch_to_for_each_is_offered_although_a_tag_changes() {
    let fixture = |settings: &str| {
        format!(
            "res a {{\n«count = 2|for_each = toset([\"y\", \"x\"])»\n\
             input = {{ Name = \"a-${{«count.index|each.key»}}\" }}\n{settings}\n}}"
        )
    };
    let by_zone = fixture("triggers_replace = «[\"y\", \"x\"][count.index]|each.key»");
    assert!(
        fixes(&by_zone)
            .starts_with("moved {\n  from = terraform_data.a[0]\n  to   = terraform_data.a[\"y\"]")
    );
    assert!(Scenario::new(&by_zone).why("res.a").contains("still has 2 to update in place"));
    assert!(Scenario::new(&fixture("")).why("res.a").contains("only paired in order"));
}

#[test]
fn a_second_rename_goes_on_from_the_first() {
    let fixture = "res «a|c» { input = 1 }\n«|moved {\nfrom = res.a\nto = res.b\n}»";
    assert_eq!(fixes(fixture), "moved {\n  from = terraform_data.b\n  to   = terraform_data.c\n}\n");
}

#[test]
fn blocks_that_would_not_help_are_not_offered() {
    let replaced_anyway = "res a {\n«count = 1|for_each = toset([\"x\"])»\ntriggers_replace = «1|2»\n}";
    assert_eq!(fixes(replaced_anyway), "");
    let conflicting = "res «a|c» { input = 1 }\n«|moved {\nfrom = res.older\nto = res.c\n}»";
    assert_eq!(fixes(conflicting), "");
}

#[test]
fn a_move_is_offered_for_what_must_not_be_destroyed() {
    let fixture = TO_FOR_EACH.replace("  input", "  lifecycle { prevent_destroy = true }\n  input");
    assert!(Scenario::new(&fixture).plan.has_errors());
    assert!(!Scenario::new(&format!("«|{}»{fixture}", fixes(&fixture))).plan.has_errors());
}

#[test]
fn unlike_or_ambiguous_objects_are_not_paired() {
    assert_eq!(fixes("res «a|b» { input = «1|2» }"), "");
    assert_eq!(fixes("res «a|c» { input = 1 }\nres «b|d» { input = 1 }"), "");
    assert_eq!(fixes("res a { for_each = toset([\"«x|y»\"]) }"), "");
}

#[test]
fn an_item_taken_from_the_middle_of_a_list_shifts_the_rest() {
    let shifts = |names: &str| {
        let fixture = format!(
            "locals {{ names = [{names}] }}\nres a {{\ncount = length(local.names)\ntriggers_replace = local.names[count.index]\n}}"
        );
        let scenario = Scenario::new(&fixture);
        scenario.read(&index_shifts(&scenario.plan))
    };
    assert_snapshot!(shifts("1, «2,|» 3, 4"));
    assert!(shifts("«|0,» 1, 2").contains("inserted into a list"));
    assert_eq!(shifts("1, 2«, 3|»") + &shifts("1, «2|5»«, 3|»"), "");
}

#[test]
fn instances_that_nothing_tells_apart_are_paired_with_a_warning() {
    let is_guess = |fixture: &str| Scenario::new(fixture).why("res.a").contains("only paired in order");
    assert!(is_guess("res a {\n«count = 2|for_each = toset([\"x\", \"y\"])»\ninput = 1\n}"));
    assert!(!is_guess(TO_FOR_EACH));
    assert!(!is_guess("res «a|b» {\ncount = 2\ninput = 1\n}"));
}

#[test]
fn a_move_does_not_claim_that_edited_instances_are_the_same() {
    let fixture = "module «m|n» { source = \"./m\" }\n#- m/main.tf\nres a { input = 1 }\n\
                   resource \"random_id\" \"b\" {\nbyte_length = «4|8»\nprefix = \"p\"\nkeepers = { a = 1 }\n}\n\
                   resource \"null_resource\" \"c\" { triggers = { a = 1 } }";
    let why = Scenario::new(fixture).why("module.m");
    assert!(why.contains("some settings differ, as in `module.n.random_id.b`"), "{why}");
}

#[test]
fn a_switch_from_count_is_not_told_as_an_edit_of_for_each() {
    let why = Scenario::new(TO_FOR_EACH).why("res.a[\"x\"]");
    assert!(why.contains("You switched `res.a` from `count` to `for_each`."), "{why}");
}
