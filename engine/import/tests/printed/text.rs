use insta::assert_snapshot;
use planscope_plan::{Action, Mode};

use crate::support::*;

const SMALL: &str = r#"Terraform will perform the following actions:

  # a_b.c will be created
  + resource "a_b" "c" {
      + id = (known after apply)
    }

Plan: 1 to add, 0 to change, 0 to destroy.
"#;

#[test]
fn a_plan_keeps_its_diffs_drift_and_outputs() {
    assert_snapshot!(outline(&read(PLAN)));
}

#[test]
fn the_format_of_0_12_is_read() {
    let plan = read(OLD_PLAN);
    assert_snapshot!(outline(&plan));
    assert_eq!(plan.changes[1].after.get("tags").unwrap().to_json().to_string(), r#"{"Name":"b"}"#);
}

#[test]
fn actions_belong_to_the_change_above_them() {
    assert_snapshot!(outline(&read(include_str!("samples/actions-plan.txt"))));
}

#[test]
fn each_note_gives_its_reason() {
    assert_snapshot!(outline(&read(
        r#"OpenTofu will perform the following actions:
  # data.a_b.later will be read during apply
  # (depends on a resource or a module with changes pending)
  # a_b.old has moved to a_b.new["x y"]
  # a_b.gone will be destroyed
  # (because a_b.was was moved to a_b.gone, which is not in configuration)
  # module.m[0].a_b.c will be destroyed
  # (because module.m[0] is not in configuration)
  # a_b.odd will be destroyed
  # (because the moon is full)
  # a_b.taken will be updated in-place
  # (imported from "x,y")
  # a_b.kept will no longer be managed by Terraform, but will not be destroyed
  # (destroy = false is set in the configuration)
  # a_b.forced will be replaced, as requested
+/- resource "a_b" "forced" {}
  # a_b.future will be teleported
  ? resource "a_b" "future" {}
Plan: 1 to import, 1 to add, 1 to change, 4 to destroy.
"#
    )));
}

#[test]
fn a_failed_apply_has_its_changes_and_its_error() {
    let plan = read(APPLY);
    assert_eq!(addresses(&plan), addresses(&read(PLAN)));
    let [error] = &plan.diagnostics[..] else { panic!("{:?}", problems(&plan)) };
    assert_eq!((error.is_error(), error.address.as_deref()), (true, Some("terraform_data.broken")));
    assert!(error.detail.contains("exit status 3. Output: no route to host"), "{}", error.detail);
    assert!(error.detail.contains("main.tf line 33"), "{}", error.detail);
}

#[test]
fn an_error_alone_is_a_failed_plan() {
    let plain = "$ tofu plan\n\nError: Bad\n\n  on main.tf line 4:\n   4: x\n\nIt is\nbad.\n\nError: Process completed with exit code 1.\n";
    let plan = read(plain);
    assert_eq!(problems(&plan), [(3, "Bad")]);
    assert_eq!(plan.diagnostics[0].detail, "It is bad.\n\nThe tool points to main.tf line 4.");
    assert_eq!(problems(&read(&format!("{SMALL}\nError: Terraform exited with code 2.\n"))), []);
}

#[test]
fn the_apply_of_a_saved_plan_lists_what_it_started() {
    let plan = read(
        "a_b.c: Creating...\na_b.c (deposed object 1f): Destroying... [id=1]\na_b.d: Modifying... [id=2]\n",
    );
    assert_eq!(
        Vec::from_iter(plan.changes.iter().map(|it| it.action)),
        [Action::CreateThenDelete, Action::Update]
    );
    assert!(caveats(&plan).contains(&"only_started"));
}

#[test]
fn a_plan_with_no_changes_is_one() {
    let plan = read("No changes. Your infrastructure still matches the configuration.\n");
    assert_eq!((plan.mode, plan.changes.len(), problems(&plan)), (Mode::RefreshOnly, 0, vec![]));
}

#[test]
fn wherever_it_is_cut_short_it_says_so() {
    let text = without_colours(PLAN);
    let (start, end) = (text.find("  # local_file.note has").unwrap(), text.find("to destroy.").unwrap());
    for cut in (start..end).step_by(13).filter(|&cut| text.is_char_boundary(cut)) {
        let plan = read(&text[..cut]);
        assert_eq!(
            Vec::from_iter(problems(&plan).iter().map(|it| it.1)),
            ["The plan is cut short"],
            "at {cut}"
        );
    }
    assert_eq!(problems(&read(&SMALL[..SMALL.find("after").unwrap()])), [(5, "The plan is cut short")]);
}

#[test]
fn counts_that_disagree_and_lines_that_are_lost_are_reported() {
    let plan = read(&SMALL.replace("1 to add", "3 to add").replace("      + id", "<stray>\n      + id"));
    let expected = [
        (5, "Part of the plan was not understood"),
        (9, "The changes do not add up to the plan's own counts"),
    ];
    assert_eq!((problems(&plan), caveats(&plan)[0]), (expected.to_vec(), "incomplete"));
}

#[test]
fn interleaved_units_become_modules() {
    let line = |line| {
        format!(
            "10:00:00.1 STDOUT [live/vpc] tofu: {line}\n10:00:00.2 INFO   Waiting\n10:00:00.3 STDOUT [db] tofu: {line}\n"
        )
    };
    let plan = read(&SMALL.lines().map(line).collect::<String>());
    assert_eq!(
        (addresses(&plan), problems(&plan)),
        (vec!["module.db.a_b.c", "module.live-vpc.a_b.c"], vec![])
    );
    assert!(caveats(&plan).contains(&"several_plans"));
}

#[test]
fn a_comment_with_two_projects_has_two_plans() {
    let project = |name| {
        format!(
            "### 1. dir: `{name}` workspace: `default`\n```diff\n{SMALL}```\nPlan: 1 to add, 0 to change, 0 to destroy.\n"
        )
    };
    let plan = read(&["dev", "prod"].map(project).concat());
    assert_eq!((addresses(&plan), problems(&plan)), (vec!["module.dev.a_b.c", "module.prod.a_b.c"], vec![]));
}

#[test]
fn a_plan_that_is_printed_twice_counts_once() {
    assert_eq!(addresses(&read(&SMALL.repeat(2))), ["a_b.c"]);
    let two = read(&format!("{SMALL}{}", SMALL.replace("a_b.c", "a_b.c[0]")));
    assert_eq!(addresses(&two), ["module.plan-1.a_b.c", "module.plan-2.a_b.c[0]"]);
}

#[test]
fn endless_nesting_is_survived() {
    let plan = read(&SMALL.replace("      + id", &format!("{}+ id", "+ a = {\n".repeat(20_000))));
    assert_eq!((plan.changes.len(), plan.diagnostics.len()), (1, 1));
}

#[test]
fn blocks_that_are_not_known_yet_are_not_one_block() {
    let plan = read(&SMALL.replace("id = (known", "rule (known"));
    assert!(!plan.changes[0].after.get("rule").unwrap().is_known());
}
