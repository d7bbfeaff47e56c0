mod host;
mod properties;

use planscope_page_model::client::{ClientEvent, EngineStatus, StopReason, Subject, Task};
use planscope_protocol::{Outcome, Phase, Query, Reply, Tab, View};

use host::{Host, text_of, workspace};

fn requested(host: &Host) -> Vec<&str> {
    host.requests.iter().map(|request| request.workspace.after[0].text.as_str()).collect()
}

#[test]
fn the_first_plan_waits_until_the_worker_has_loaded() {
    let mut host = Host::default();
    host.open("a");
    host.wait(0.0);
    assert_eq!((&host.status, requested(&host)), (&EngineStatus::Busy(Task::Starting), vec![]));
    host.load_worker();
    assert_eq!((&host.status, requested(&host)), (&EngineStatus::Busy(Task::Planning), vec!["a"]));
    host.settle();
    assert_eq!((&host.status, text_of(&host.shown)), (&EngineStatus::Idle, "a"));
}

#[test]
fn a_prebuilt_plan_is_painted_before_a_worker_starts_and_warms_up() {
    let mut host = Host::default();
    host.open("a");
    host.handle(ClientEvent::Prebuilt(
        Box::new(workspace("a")),
        Box::new(View { outcome: Outcome::Planned, ..View::default() }),
    ));
    host.wait(100.0);
    assert_eq!((&host.status, text_of(&host.shown), host.worker), (&EngineStatus::Idle, "a", None));

    host.handle(ClientEvent::PrebuiltPainted);
    host.load_worker();
    assert_eq!((requested(&host), host.has_engine), (vec!["a"], false));
    host.edit_and_wait("b");
    host.answer();
    assert_eq!((requested(&host), text_of(&host.shown), host.has_engine), (vec!["b"], "a", true));
    host.answer();
    assert_eq!(text_of(&host.shown), "b");
}

#[test]
fn edits_during_a_run_lead_to_one_more_plan() {
    let mut host = Host::showing("a");
    for text in ["b", "c", "d"] {
        host.edit_and_wait(text);
    }
    assert_eq!(requested(&host), ["b"]);
    host.answer();
    assert_eq!((text_of(&host.shown), requested(&host)), ("b", vec![]), "the picture has a frame to itself");
    host.wait(16.0);
    assert_eq!(requested(&host), ["d"]);
    host.settle();
    assert_eq!(host.workers_started, 1);
}

#[test]
fn the_pause_after_an_edit_grows_with_the_time_of_the_last_plan() {
    for (planning_ms, pause_ms) in [(160.0, 40.0), (30_000.0, 400.0)] {
        let mut host = Host::showing("a");
        host.edit_and_wait("b");
        host.wait(planning_ms);
        host.answer();
        host.edit("c");
        host.wait(pause_ms - 1.0);
        assert!(host.requests.is_empty());
        host.wait(1.0);
        assert_eq!(requested(&host), ["c"]);
    }
}

#[test]
fn an_answer_to_an_earlier_request_is_dropped() {
    let mut host = Host::showing("a");
    host.edit_and_wait("b");
    let earlier = host.requests[0].id - 1;
    host.reply(earlier, Reply::View(Box::default()));
    host.reply(earlier, Reply::Failed("Too late.".into()));
    assert_eq!((&host.status, text_of(&host.latest)), (&EngineStatus::Busy(Task::Planning), "a"));
}

#[test]
fn a_broken_text_leaves_the_last_good_plan_to_be_explored() {
    let mut host = Host::showing("good");
    host.edit("bad!");
    host.settle();
    host.change_view(|view| view.tab = Tab::Changes);
    assert_eq!(requested(&host), ["good"]);
    host.settle();
    assert_eq!((text_of(&host.shown), text_of(&host.latest)), ("good", "bad!"));
    assert_eq!(host.shown.as_ref().unwrap().state.tab, Tab::Changes);

    host.open("another bad!");
    host.settle();
    assert_eq!(text_of(&host.shown), "another bad!", "a good plan belongs to its own document");
}

#[test]
fn a_worker_that_is_busy_with_an_outdated_text_is_replaced() {
    let mut host = Host::showing("a");
    host.edit_and_wait("slow");
    host.wait(5000.0);
    host.edit_and_wait("b");
    host.wait(499.0);
    host.edit_and_wait("c");
    assert_eq!(host.workers_started, 1);
    host.wait(1.0);
    host.load_worker();
    assert_eq!((host.workers_started, requested(&host)), (2, vec!["c"]));
}

#[test]
fn a_worker_that_hangs_is_stopped_until_the_next_edit() {
    let mut host = Host::showing("a");
    host.edit_and_wait("b");
    host.wait(45_000.0);
    host.change_view(|view| view.tab = Tab::Changes);
    assert_eq!((&host.status, host.worker), (&EngineStatus::Stopped(StopReason::TimedOut), None));
    host.edit("c");
    host.settle();
    assert_eq!(text_of(&host.shown), "c");
}

#[test]
fn a_worker_that_never_loads_is_stopped() {
    let mut host = Host::default();
    host.open("a");
    host.wait(45_000.0);
    assert_eq!(host.status, EngineStatus::Stopped(StopReason::TimedOut));
}

#[test]
fn a_worker_that_dies_is_replaced_once_between_answers() {
    let mut host = Host::showing("a");
    for text in ["b", "c"] {
        host.edit_and_wait(text);
        host.kill_worker();
        host.settle();
        assert_eq!(text_of(&host.shown), text);
    }
    host.edit_and_wait("fatal");
    host.kill_worker();
    host.load_worker();
    host.kill_worker();
    assert_eq!((&host.status, host.worker), (&EngineStatus::Stopped(StopReason::Crashed), None));
}

#[test]
fn packs_and_phases_show_as_progress_until_the_final_reply() {
    let mut host = Host::default();
    host.open("a");
    host.wait(0.0);
    host.load_worker();
    let (id, packs) = (host.requests[0].id, vec!["aws".to_owned()]);
    host.reply(id, Reply::NeedPacks(packs.clone()));
    assert_eq!(host.status, EngineStatus::Busy(Task::LoadingPacks(packs)));
    host.reply(id, Reply::Working(Phase::Drawing));
    assert_eq!((&host.status, host.has_engine), (&EngineStatus::Busy(Task::Phase(Phase::Drawing)), false));
    host.reply(id, Reply::Failed("No pack.".into()));
    assert_eq!(host.status, EngineStatus::Stopped(StopReason::Failed("No pack.".into())));
}

#[test]
fn questions_take_turns_and_each_is_about_its_own_subject() {
    let mut host = Host::showing("good");
    host.edit("bad!");
    let shown = host.ask(Subject::Shown);
    host.change_view(|view| view.selection = Some("node".into()));
    let (text, files) = (host.ask(Subject::Text), host.ask(Subject::Files(Box::new(workspace("other")))));
    for _ in 0..4 {
        host.wait(16.0);
        host.answer();
    }
    assert_eq!((host.outcomes.len(), host.detailed.as_deref()), (2, Some("node")));
    host.settle();
    let expected = [(text, "bad!"), (files, "other"), (shown, "good")];
    assert_eq!(host.outcomes, expected.map(|(id, text)| (id, Some(text.to_owned()))));
}

#[test]
fn the_details_of_the_selection_are_asked_for_once_for_each_plan() {
    let mut host = Host::showing("a");
    host.change_view(|view| view.selection = Some("node".into()));
    assert_eq!(host.requests[0].query, Query::Details { node: "node".into() });
    host.answer();
    assert_eq!(host.status, EngineStatus::Idle);
    host.edit("b");
    host.settle();
    assert_eq!(host.detailed.as_deref(), Some("node"));
}

#[test]
fn a_question_outlives_its_worker() {
    let mut host = Host::showing("a");
    let id = host.ask(Subject::Text);
    host.kill_worker();
    host.settle();
    assert_eq!(host.outcomes, [(id, Some("a".into()))]);
}

#[test]
fn a_withdrawn_question_is_not_sent_and_its_reply_goes_to_nobody() {
    let mut host = Host::showing("a");
    let [sent, queued] = [Subject::Shown, Subject::Shown].map(|subject| host.ask(subject));
    let wanted = host.ask(Subject::Files(Box::new(workspace("wanted"))));
    host.handle(ClientEvent::Withdrawn(sent));
    host.handle(ClientEvent::Withdrawn(queued));
    host.answer();
    host.answer();
    assert_eq!(host.outcomes, [(sent, None), (queued, None), (wanted, Some("wanted".into()))]);
    assert_eq!(host.status, EngineStatus::Idle);
}

#[test]
fn cancelling_fails_the_open_questions_and_resuming_plans_the_text() {
    let mut host = Host::showing("a");
    host.edit_and_wait("b");
    let open = host.ask(Subject::Shown);
    host.handle(ClientEvent::Cancelled);
    let (refused, waiting) = (host.ask(Subject::Text), host.ask(Subject::Shown));
    assert_eq!((&host.status, host.worker), (&EngineStatus::Stopped(StopReason::Cancelled), None));
    assert_eq!(host.outcomes, [(open, None), (refused, None)]);
    host.handle(ClientEvent::Resumed);
    host.settle();
    assert_eq!(host.outcomes.last(), Some(&(waiting, Some("b".into()))));
}
