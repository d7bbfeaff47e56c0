//! Why-chains and the player, on change sets.

use planscope_protocol::{FailurePoint, JobStatus, Play, PlayState, Tab};

use crate::page::Page;

const STACK: &str = r#"---
Transform: AWS::LanguageExtensions
Parameters:
  Stage: {Type: String, Default: dev}
  Teams: {Type: CommaDelimitedList, Default: red}
Mappings:
  Names:
    dev: {Queue: jobs, Days: 7}
    prod: {Queue: work, Days: 7}
Conditions:
  IsProd: !Equals [!Ref Stage, prod]
  IsWatched: !Not [!Not [!Condition IsProd]]
Resources:
  Queue:
    Type: AWS::SQS::Queue
    Properties:
      QueueName: !FindInMap [Names, !Ref Stage, Queue]
  Url:
    Type: AWS::SSM::Parameter
    Properties: {Value: !Ref Queue}
  Alarm: {Type: AWS::SNS::Topic, Condition: IsWatched, DeletionPolicy: Retain}
  Logs:
    Type: AWS::Logs::LogGroup
    Properties: {RetentionInDays: !FindInMap [Names, dev, Days]}
  Box:
    Type: AWS::EC2::Instance
    Properties:
      SecurityGroupIds: [a, c]
      UserData:
        Fn::Base64: !Sub |
          echo ${AWS::StackName}
          install one
  Files: {Type: AWS::S3::Bucket}
  Fn::ForEach::Topics: [Team, !Ref Teams, {"Topic${Team}": {Type: AWS::SNS::Topic}}]
Outputs:
  Address: {Value: !Ref Queue}
"#;

fn page(before: &str, after: &str) -> Page {
    let mut page = Page::changing(before, after);
    page.engine.add_pack(include_bytes!("../../../providers/packs/cloudformation.pack").to_vec()).unwrap();
    page
}

fn edited(from: &str, to: &str) -> Page {
    page(STACK, &STACK.replacen(from, to, 1))
}

/// Each step with its line.
fn why(page: &mut Page, name: &str) -> String {
    let details = page.details(name);
    let answers = details.explanations.iter().flat_map(|answer| answer.steps.iter().chain(&answer.advice));
    let lines = details.why.iter().chain(answers).map(|step| {
        let place = step.place.as_ref().map(|place| format!(" @{:?} {}", place.side, place.line));
        format!("  {}{}\n", step.text, place.unwrap_or_default())
    });
    format!("{name}\n{}", lines.collect::<String>())
}

#[test]
fn chains_lead_back_to_the_edit_or_the_parameter() {
    let mut staged = edited("Default: dev", "Default: prod");
    let mut defaulted = page(STACK, STACK);
    defaulted.workspace.settings.stack.before_parameters.insert("Stage".into(), "prod".into());
    let told = [
        why(&mut staged, "Url"),
        why(&mut staged, "Alarm"),
        why(&mut staged, "Outputs.Address"),
        why(&mut defaulted, "Alarm"),
        why(&mut page(STACK, STACK), "Alarm"),
        why(&mut edited("Stage, prod", "Stage, dev"), "Alarm"),
        why(&mut edited("Condition: IsWatched, ", ""), "Alarm"),
        why(&mut edited("Days: 7", "Days: 30"), "Logs"),
        why(&mut edited("install one", "install two"), "Box"),
        why(&mut edited("[a, c]", "[a, b, c]"), "Box"),
        why(&mut edited("Default: red", "Default: blue"), "Topicred"),
        why(&mut edited("Files:", "Media:"), "Files"),
    ];
    insta::assert_snapshot!(told.concat());
}

#[test]
fn a_secret_key_does_not_point_at_its_entry() {
    let before = STACK.replace("Default: dev", "Default: dev, NoEcho: true");
    let told = why(&mut page(&before, &before.replace("jobs", "tasks")), "Queue");
    assert!(!told.contains("dev") && !told.contains("jobs") && !told.contains("tasks"), "{told}");
}

#[test]
fn values_are_written_as_in_a_template() {
    let added =
        "SecurityGroupIds: ['${a}']\n      KeyName: ''\n      Tenancy: \"a\\nb\"\n      Affinity: '{}'";
    let mut page = page(STACK, &STACK.replace("SecurityGroupIds: [a, c]", added).replace(" one", " two"));
    page.state.tab = Tab::Changes;
    let box_diff = crate::page::diff(&page.details("Box").change.unwrap().diff);
    insta::assert_snapshot!(box_diff + &page.details("Mappings.Names").value.unwrap().text);
}

fn play(mut page: Page, failing: &str) -> Play {
    page.state.play =
        Some(PlayState { parallelism: 1, failing: [(failing.into(), FailurePoint::default())].into() });
    page.view().teaching.play.unwrap()
}

fn story(play: &Play) -> String {
    let jobs = play
        .jobs
        .iter()
        .map(|job| format!("{} at {}: {:?}, undone at {:?}\n", job.label, job.start, job.status, job.undo));
    let aftermath = play.aftermath.iter().map(|reason| format!("{}\n", reason.text));
    jobs.chain(aftermath).chain([format!("{} rounds\n\n", play.rounds)]).collect()
}

#[test]
fn a_failure_rolls_the_stack_back() {
    let update =
        page(STACK, &STACK.replace("Default: dev", "Default: prod").replacen("Days: 7", "Days: 1", 1));
    let creation = page(
        "",
        "Resources:\n  A: {Type: AWS::SNS::Topic}\n  B: {Type: AWS::SNS::Topic, DependsOn: A}\n  C: {Type: AWS::SNS::Topic, DependsOn: B}",
    );
    insta::assert_snapshot!(story(&play(update, "Url")) + &story(&play(creation, "C")));
}

#[test]
fn a_deletion_that_fails_rolls_nothing_back_even_if_nothing_else_changes() {
    let play = play(edited("  Files: {Type: AWS::S3::Bucket}\n", ""), "Files (delete)");
    assert_eq!((play.jobs[0].status, play.aftermath.len()), (JobStatus::Tolerated, 0));
}

#[test]
fn without_the_clean_up_pass_a_deletion_comes_too_early() {
    let mut page = edited("Default: dev", "Default: prod");
    page.state.tab = Tab::Passes;
    page.state.passes.off.insert("clean-up".into());
    let races = page.view().teaching.passes.unwrap().races;
    assert!(
        races.iter().any(|race| race.reason.text == "`Queue` may be deleted before `Url` is updated."),
        "{races:?}"
    );
}
