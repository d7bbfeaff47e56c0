//! Playing the apply, and what failures leave.

use planscope_protocol::{CheckStatus, DisplayKind, FailurePoint, JobStatus, Play, PlayState};

use crate::page::Page;

const FAN: &str = r#"
resource "terraform_data" "a" {}
resource "terraform_data" "b" {
  count = 3
  input = terraform_data.a.id
}
resource "terraform_data" "alone" {}"#;

fn play(page: &mut Page, parallelism: u32, failing: &[(&str, FailurePoint)]) -> Play {
    let failing = failing.iter().map(|&(name, fault)| (format!("terraform_data.{name}"), fault)).collect();
    page.state.play = Some(PlayState { parallelism, failing });
    page.view().teaching.play.unwrap()
}

fn fate(play: &Play, verb: &str, name: &str) -> JobStatus {
    play.jobs.iter().find(|job| job.label == format!("{verb} `terraform_data.{name}`")).unwrap().status
}

fn replaced(extra: &str) -> Page {
    let config = |version| {
        format!(
            "resource \"terraform_data\" \"a\" {{\ntriggers_replace = {version}\n{extra}\n}}
            resource \"terraform_data\" \"b\" {{ input = terraform_data.a.id }}"
        )
    };
    Page::changing(&config(1), &config(2))
}

#[test]
fn parallelism_shortens_the_apply_down_to_its_longest_chain() {
    let mut page = Page::new(FAN);
    let rounds = [0, 1, 2, 10].map(|parallelism| play(&mut page, parallelism, &[]).rounds);
    assert_eq!(rounds, [5, 5, 3, 2]);
    let play = play(&mut page, 1, &[]);
    assert_eq!((play.chain_rounds, play.chain[0].as_str()), (2, "terraform_data.a"));
}

#[test]
fn an_unknown_becomes_the_value_that_it_waited_for() {
    let play = play(&mut Page::new(FAN), 10, &[]);
    let learned = |name| play.unknowns.iter().find(|learned| learned.name == name).unwrap();
    let (id, input) = (learned("terraform_data.a.id"), learned("terraform_data.b[0].input"));
    assert_eq!((id.time, input.time), (Some(1), Some(1)));
    assert_eq!(id.value.as_ref().unwrap().kind, DisplayKind::Assumed);
    assert_eq!(id.value, input.value);
}

#[test]
fn a_sensitive_unknown_stays_masked() {
    let config = r#"resource "terraform_data" "a" {}
        resource "terraform_data" "b" { input = sensitive("hunter2-${terraform_data.a.id}") }"#;
    let play = play(&mut Page::new(config), 10, &[]);
    let input = play.unknowns.iter().find(|learned| learned.name == "terraform_data.b.input").unwrap();
    assert_eq!(input.value.as_ref().unwrap().kind, DisplayKind::Sensitive);
}

#[test]
fn a_check_that_planning_could_not_decide_is_decided_at_the_end() {
    let config = r#"resource "terraform_data" "a" { input = "blue" }
        check "colour" {
          assert {
            condition     = terraform_data.a.output == "green"
            error_message = "Not green."
          }
        }"#;
    let mut page = Page::new(config);
    assert_eq!(page.view().changes.checks[0].status, CheckStatus::Unknown);
    let check = play(&mut page, 10, &[]).checks.remove(0);
    assert_eq!((check.status, check.messages[0].text.as_str()), (CheckStatus::Fail, "Not green."));
}

#[test]
fn a_failure_skips_what_waits_for_it_and_nothing_else() {
    let play = play(&mut Page::new(FAN), 1, &[("a", FailurePoint::Operation)]);
    let fates = ["a", "b[2]", "alone"].map(|name| fate(&play, "create", name));
    assert_eq!((fates, play.rounds), ([JobStatus::Failed, JobStatus::Skipped, JobStatus::Done], 2));
}

#[test]
fn a_failed_provisioner_leaves_the_new_object_tainted_and_the_old_one_deposed() {
    let mut page = replaced(
        "lifecycle { create_before_destroy = true }\nprovisioner \"local-exec\" { command = \"x\" }",
    );
    let tainted = play(&mut page, 10, &[("a", FailurePoint::Provisioner)]);
    assert_eq!(
        (fate(&tainted, "create", "a"), fate(&tainted, "destroy", "a")),
        (JobStatus::Tainted, JobStatus::Deposed)
    );
    let refused = play(&mut page, 10, &[("a", FailurePoint::Operation)]);
    assert_eq!(
        (fate(&refused, "create", "a"), fate(&refused, "destroy", "a")),
        (JobStatus::Failed, JobStatus::Skipped)
    );
}

#[test]
fn on_failure_continue_lets_the_apply_go_on() {
    let mut page = replaced("provisioner \"local-exec\" {\ncommand = \"x\"\non_failure = continue\n}");
    let play = play(&mut page, 10, &[("a", FailurePoint::Provisioner)]);
    assert_eq!(
        (fate(&play, "create", "a"), fate(&play, "update", "b")),
        (JobStatus::Tolerated, JobStatus::Done)
    );
}

#[test]
fn a_replacement_that_destroys_first_can_leave_nothing() {
    let play = play(&mut replaced(""), 10, &[("a", FailurePoint::Operation)]);
    assert!(play.aftermath[0].text.starts_with("The old `terraform_data.a` is gone"));
}

#[test]
fn each_on_failure_of_an_action_has_its_own_result() {
    let result = |event: &str, on_failure: &str| {
        let mut page = Page::new(&format!(
            "action \"acme_ping\" \"first\" {{}}
            action \"acme_ping\" \"hello\" {{}}
            resource \"terraform_data\" \"a\" {{
              lifecycle {{
                action_trigger {{
                  events  = [{event}]
                  actions = [action.acme_ping.first, action.acme_ping.hello]
                  {on_failure}
                }}
              }}
            }}
            resource \"terraform_data\" \"b\" {{ input = terraform_data.a.id }}"
        ));
        let failing = [("action.acme_ping.hello".to_owned(), FailurePoint::default())].into();
        page.state.play = Some(PlayState { failing, ..PlayState::default() });
        let play = page.view().teaching.play.unwrap();
        let action = |name| play.jobs.iter().find(|job| job.label.contains(name)).unwrap();
        assert_eq!(action("first").status, JobStatus::Done);
        let dependent = action("terraform_data.b");
        assert!(dependent.status != JobStatus::Skipped || dependent.end == action("hello").end);
        [action("hello").status, fate(&play, "create", "a"), dependent.status]
    };
    use JobStatus::{Done, Failed, Skipped, Tainted, Tolerated};
    assert_eq!(result("after_create", "on_failure = halt"), [Failed, Done, Skipped]);
    assert_eq!(result("after_create", "on_failure = taint"), [Failed, Tainted, Skipped]);
    assert_eq!(result("after_create", "on_failure = continue"), [Tolerated, Done, Done]);
    assert_eq!(result("before_create", ""), [Failed, Skipped, Skipped]);
    // As Terraform 1.15.5 applies it.
    assert_eq!(result("after_create", ""), [Failed, Done, Done]);
}

#[test]
fn a_tainted_object_is_replaced_and_one_that_does_not_exist_is_a_warning() {
    let mut page = Page::changing(FAN, FAN);
    page.workspace.settings.taint = vec!["terraform_data.alone".into(), "terraform_data.gone".into()];
    assert_eq!(page.ids(), ["terraform_data.alone (destroy)", "terraform_data.alone"]);
    assert_eq!(page.view().diagnostics[0].summary, "Nothing to taint");
}
