//! Every lesson that ships can be completed, and none is solved before the learner acts.

use std::collections::BTreeSet;
use std::fs::read_to_string;
use std::path::Path;

use planscope_page_model::lesson::{LessonRun, LessonSteps};
use planscope_protocol::{Ask, Attempt, File, Goal, Grade, LessonStep, Query, Question, Reply};
use serde_json::Value;

use crate::page::Page;

pub(crate) fn open(folder: &Path, entry: &Value) -> Page {
    let side = |side: &str| {
        let paths = entry[side].as_array().into_iter().flatten().filter_map(Value::as_str);
        paths.map(|path| File::new(path, read_to_string(folder.join(side).join(path)).unwrap())).collect()
    };
    let mut page = Page::default();
    (page.workspace.before, page.workspace.after) = (side("before"), side("after"));
    page
}

fn grade(page: &mut Page, attempt: Attempt) -> Grade {
    match page.ask(Query::Grade(attempt)) {
        Reply::Grade(grade) => grade,
        other => panic!("no grade: {other:?}"),
    }
}

pub(crate) fn load_packs(page: &mut Page) {
    page.fetch_packs();
}

fn right_answers(page: &mut Page, question: &Question) -> Vec<String> {
    let mut words: Vec<String> = planscope_look::quiz::choices(question, Default::default())
        .into_iter()
        .map(|(word, _)| word)
        .collect();
    if words.is_empty() {
        words.extend((0..20).map(|number| number.to_string()));
    }
    words.retain(|word| grade(page, Attempt::Predict(question.clone(), Some(word.clone()))).passed);
    words
}

/// Returns the right answer, if the step asks for one.
fn complete(page: &mut Page, step: &LessonStep) -> Option<String> {
    page.state = step.view.clone();
    load_packs(page);
    for name in &step.view.spotlight {
        page.state.spotlight = vec![name.clone()];
        assert!(!page.view().teaching.spotlight.is_empty(), "{name} is not drawn: {}", step.text);
    }
    if let Some(passes) = page.view().teaching.passes {
        assert_eq!(passes.at.is_some(), step.view.passes.at.is_some(), "{}", step.text);
    }
    if !step.goals.is_empty() {
        assert!(!grade(page, Attempt::Fix(step.goals.clone())).passed, "already solved: {}", step.text);
        page.workspace = step.solved(page.workspace.clone()).unwrap();
        load_packs(page);
        let grade = grade(page, Attempt::Fix(step.goals.clone()));
        assert!(grade.passed, "{grade:?} {:?}", page.view().diagnostics);
    }
    Some(right_answers(page, step.predict.as_ref()?).join(" or "))
}

/// Each lesson's folder, files and steps.
fn shipped() -> Vec<(String, Page, Vec<LessonStep>)> {
    let root = Path::new("../../public/lessons");
    let index: Vec<Value> = serde_json::from_str(&read_to_string(root.join("index.json")).unwrap()).unwrap();
    let read = |entry: &Value| {
        let name = entry["folder"].as_str().unwrap();
        let steps = read_to_string(root.join(name).join("steps.json")).unwrap();
        (name.to_owned(), open(&root.join(name), entry), serde_json::from_str(&steps).unwrap())
    };
    index.iter().map(read).collect()
}

#[test]
fn every_lesson_can_be_completed_with_the_answers_that_its_text_explains() {
    let mut key = String::new();
    for (name, mut page, steps) in shipped() {
        assert!(steps.iter().any(LessonStep::is_graded), "{name} asks nothing");
        let answers: Vec<String> = steps.iter().filter_map(|step| complete(&mut page, step)).collect();
        key += format!("{name}: {}", answers.join(", ")).trim_end();
        key.push('\n');
    }
    assert_eq!(key, read_to_string("../../app/e2e/lesson-answers.txt").unwrap());
}

#[test]
fn every_lesson_has_the_same_answers_in_shuffled_orders() {
    for (name, mut page, all) in shipped() {
        let given = page.workspace.clone();
        let in_order: Vec<Option<String>> = all.iter().map(|step| complete(&mut page, step)).collect();
        for seed in 0..12 {
            let mut order: Vec<usize> = (0..all.len()).collect();
            fastrand::Rng::with_seed(seed).shuffle(&mut order);
            let (mut run, mut solved) = (LessonRun::of(given.clone()), BTreeSet::new());
            for &index in &order {
                page.workspace = run.files(LessonSteps { all: &all, solved: &solved }, index).unwrap();
                assert_eq!(
                    complete(&mut page, &all[index]),
                    in_order[index],
                    "{name}, in the order {order:?}"
                );
                solved.extend(all[index].is_graded().then_some(index));
                run.keep(LessonSteps { all: &all, solved: &solved }, index, page.workspace.clone());
            }
        }
    }
}

#[test]
fn a_mistake_in_a_goal_is_named() {
    let mut page = Page::new("resource \"terraform_data\" \"server\" { count = 1 }");
    let cases: [(Ask, &[&str], &str, Option<&str>); 10] = [
        (Ask::Action, &["terraform_data.server"], "delete", None),
        (Ask::Order, &["terraform_data.server[0]", "terraform_data.server (destroy)"], "before", None),
        (Ask::Action, &["terraform_data.sever"], "none", Some("Did you mean `terraform_data.server`?")),
        (Ask::Action, &["terraform_data.server[4]"], "none", Some("no `terraform_data.server[4]`")),
        (Ask::Skipped, &["terraform_data.server", "db"], "runs", Some("no `db`. Check the address.")),
        (Ask::Order, &["terraform_data.server"], "before", Some("lacks an address")),
        (Ask::Known, &["terraform_data.server", "inptu"], "plan", Some("no attribute `inptu`")),
        (Ask::Count, &["destroy"], "1", Some("`destroy` is no action")),
        (Ask::Count, &["delete"], "one", Some("must be a whole number")),
        (Ask::Rounds, &["0"], "2", Some("The parallelism")),
    ];
    for (ask, about, is, wanted) in cases {
        let goal = Goal { ask, about: about.iter().map(|&it| it.into()).collect(), is: is.into() };
        let problem = grade(&mut page, Attempt::Fix(vec![goal])).problem;
        match (wanted, &problem) {
            (Some(wanted), Some(problem)) => assert!(problem.contains(wanted), "{problem}"),
            _ => assert_eq!(problem.as_deref(), wanted, "{about:?}"),
        }
    }
}

#[test]
fn a_question_about_something_that_is_not_there_says_so() {
    let question = Question { ask: Ask::Action, about: vec!["terraform_data.b".into()] };
    let grade =
        grade(&mut Page::new("resource \"terraform_data\" \"bb\" {}"), Attempt::Predict(question, None));
    assert_eq!(grade.problem.as_deref(), Some("This plan has no `terraform_data.b`."));
}

#[test]
fn an_answer_about_a_replacement_says_which_copy_it_means() {
    let text = |version| {
        format!(
            "resource \"terraform_data\" \"a\" {{ triggers_replace = {version} }}
             resource \"terraform_data\" \"b\" {{ input = terraform_data.a.id }}"
        )
    };
    let mut page = Page::new(&text(2));
    page.workspace.before = vec![File::new("main.tf", text(1))];
    let about = vec!["terraform_data.a".to_owned(), "terraform_data.b".to_owned()];
    let given = Some(about[0].clone());
    let findings = grade(&mut page, Attempt::Predict(Question { ask: Ask::First, about }, given)).items;
    assert_eq!(
        findings.iter().map(|it| it.reason.text.as_str()).collect::<Vec<_>>(),
        [
            "`terraform_data.a` waits for none of the others.",
            "Here `terraform_data.a` is the new copy. The old one goes in a step of its own."
        ]
    );
}
