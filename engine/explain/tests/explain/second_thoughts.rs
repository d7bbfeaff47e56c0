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
        TO_FOR_EACH,
    ];
    for fixture in fixtures {
        assert!(Scenario::new(fixture).plan.totals().remove > 0, "{fixture}");
        let fixed = Scenario::new(&format!("«|{}»{fixture}", fixes(fixture))).plan;
        assert_eq!((fixed.totals(), fixed.has_errors()), (Totals::default(), false), "{fixture}");
    }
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
