use insta::assert_snapshot;
use planscope_explain::{index_shifts, moves};
use planscope_plan::Totals;

use crate::support::Scenario;

fn fixes(fixture: &str) -> String {
    moves(&Scenario::new(fixture).plan).into_iter().filter_map(|it| it.explanation.fix).collect()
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
