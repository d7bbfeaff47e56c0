use insta::assert_snapshot;
use planscope_plan::{Action, ChangeReason, ImportFormat, OnFailure, RunOutcome, StatedReason};

use crate::support::*;

#[test]
fn a_plan_log_has_its_changes_and_admits_what_it_lacks() {
    let plan = read(PLAN_LOG);
    assert_eq!(plan.imported().unwrap().format, ImportFormat::PlanLog);
    assert_snapshot!(outline(&plan));
}

#[test]
fn an_apply_log_has_its_times_and_failures() {
    assert_snapshot!(outline(&read(APPLY_LOG)));
}

#[test]
fn the_apply_of_a_saved_plan_has_the_actions_that_it_ran() {
    assert_snapshot!(outline(&read(include_str!("samples/actions-apply.jsonl"))));
}

#[test]
fn unfamiliar_words_are_kept_as_unknown() {
    let plan = read(
        &PLAN_LOG.replace(r#""action":"update"}"#, r#""action":"warp"}"#).replace("cannot_update", "whim"),
    );
    let of = |name: &str| {
        plan.changes.iter().find(|it| it.address.name() == name).map(|it| (it.action, it.reason.clone()))
    };
    let stated = |reason| Some(ChangeReason::Stated(reason));
    assert_eq!(of("rich"), Some((Action::Unknown, stated(StatedReason::UnfamiliarAction("warp".into())))));
    assert_eq!(of("swap"), Some((Action::DeleteThenCreate, stated(StatedReason::Unfamiliar("whim".into())))));
}

#[test]
fn a_log_that_is_cut_short_says_where() {
    let cut = &APPLY_LOG[..APPLY_LOG.find("time_sleep.network: Creation complete").unwrap()];
    let plan = read(cut);
    assert_eq!(problems(&plan), [(cut.lines().count() as u32, "The plan is cut short")]);
    let replay = plan.imported().unwrap().replay.as_ref().unwrap();
    let unseen = replay.runs.iter().filter(|run| run.ending == RunOutcome::Unseen);
    let unseen: Vec<_> = unseen.map(|run| run.address.as_str()).collect();
    assert_eq!((replay.is_whole, unseen), (false, vec!["time_sleep.network"]));
}

#[test]
fn a_damaged_message_is_reported() {
    let plan =
        read(&PLAN_LOG.replace(r#"terraform_data.rich: Plan to update","#, "terraform_data.rich: Plan"));
    let summaries = Vec::from_iter(problems(&plan).into_iter().map(|it| it.1));
    assert_eq!(summaries, ["Damaged message", "The changes do not add up to the plan's own counts"]);
}

#[test]
fn a_plan_and_then_its_apply_are_one() {
    let plan = read(&format!("{PLAN_LOG}{APPLY_LOG}"));
    assert_eq!(addresses(&plan), addresses(&read(APPLY_LOG)));
    assert!(plan.imported().unwrap().replay.is_some());
}

#[test]
fn messages_that_jq_spread_out_or_gathered_are_read() {
    let messages: Vec<serde_json::Value> =
        PLAN_LOG.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let spread: String = messages.iter().map(|message| format!("{message:#}\n")).collect();
    for text in
        [spread, serde_json::to_string_pretty(&messages).unwrap(), serde_json::to_string(&messages).unwrap()]
    {
        assert_eq!(outline(&read(&text)), outline(&read(PLAN_LOG)));
    }
}

#[test]
fn what_a_failing_action_does_is_read_in_the_real_spelling() {
    let log = include_str!("samples/actions-apply.jsonl")
        .replace(r#""actions_index":"#, r#""on_failure":"ActionOnFailureTaint","actions_index":"#);
    assert_eq!(read(&log).invocations[0].trigger.as_ref().unwrap().on_failure, OnFailure::Taint);
}
