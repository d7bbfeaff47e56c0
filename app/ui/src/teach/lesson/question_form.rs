//! The fields of a step's question, or of one of its goals.

use leptos::prelude::*;
use planscope_look::{Dialect, quiz};
use planscope_protocol::{Ask, Goal, LessonStep, Question};

use super::LessonSession;
use crate::parts::icon_button;

const ASKS: [(Ask, &str); 8] = [
    (Ask::First, "Which runs first"),
    (Ask::Last, "Which runs last"),
    (Ask::Order, "The order of two"),
    (Ask::Action, "The action of one"),
    (Ask::Count, "How many have an action"),
    (Ask::Known, "When it is known"),
    (Ask::Rounds, "How many rounds"),
    (Ask::Skipped, "What a failure skips"),
];

pub(super) fn new_goal(ask: Ask) -> Goal {
    let choices = quiz::choices(&Question { ask, about: Vec::new() }, Dialect::Terraform);
    Goal { ask, about: Vec::new(), is: choices.first().map(|(word, _)| word.clone()).unwrap_or_default() }
}

/// The fields of the step's question, or of the goal with the index `goal`.
pub(super) fn question_row(session: LessonSession, goal: Option<usize>, question: &Question) -> AnyView {
    let ask = question.ask;
    let set_ask = move |event| {
        let Some(&(ask, _)) = ASKS.iter().find(|(_, label)| *label == event_target_value(&event)) else {
            return;
        };
        let step = session.step.get_untracked().unwrap_or_default();
        let old = goal.map_or(step.predict, |index| step.goals.get(index).map(Goal::question));
        let is_filled = old.is_some_and(|old| !old.about.is_empty());
        let change = |step: &mut LessonStep| match goal.and_then(|index| step.goals.get_mut(index)) {
            Some(goal) => *goal = new_goal(ask),
            None => step.predict = Some(Question { ask, about: Vec::new() }),
        };
        replace_task(session, "Changed the question, and emptied its fields.", is_filled, change);
    };
    let subject = |(slot, &label): (usize, &&'static str)| {
        let list = match (ask, slot) {
            (Ask::Count, _) => "actions",
            (Ask::Rounds, _) | (Ask::Known, 1) => "",
            _ => "addresses",
        };
        field(label, question.subject(slot).to_owned(), list, move |text| {
            session.edit_step(|step| {
                let about = match goal {
                    Some(index) => step.goals.get_mut(index).map(|goal| &mut goal.about),
                    None => step.predict.as_mut().map(|question| &mut question.about),
                };
                if let Some(about) = about {
                    about.resize(about.len().max(slot + 1), String::new());
                    about[slot] = text;
                }
            });
        })
    };
    view! {
        <div class="fields task">
            <select aria-label="Question" on:change=set_ask>
                {ASKS.map(|(other, label)| view! { <option selected={other == ask}>{label}</option> })}
            </select>
            {quiz::subject_labels(ask).iter().enumerate().map(subject).collect_view()}
            {goal.map(|index| wanted_answer(session, index))}
        </div>
    }
    .into_any()
}

fn wanted_answer(session: LessonSession, index: usize) -> AnyView {
    let goal = Memo::new(move |_| {
        session.step.get().and_then(|step| step.goals.get(index).cloned()).unwrap_or_default()
    });
    let set = move |text: String| {
        session.edit_step(|step| step.goals.get_mut(index).map(|goal| goal.is = text).unwrap_or_default())
    };
    let options = move || {
        let goal = goal.get();
        let option = |(word, label): (String, String)| {
            let is_chosen = word == goal.is;
            view! { <option selected=is_chosen value=word>{label.replace('`', "")}</option> }
        };
        let unset =
            goal.is.is_empty().then(|| view! { <option selected disabled>"Choose the result"</option> });
        (unset, quiz::choices(&goal.question(), Dialect::Terraform).into_iter().map(option).collect_view())
    };
    let wanted = match goal.get_untracked() {
        Goal { ask: Ask::Count | Ask::Rounds, is, .. } => field("Wanted result", is, "", set),
        _ => view! { <select aria-label="Wanted result" on:change=move |event| set(event_target_value(&event))>{options}</select> }.into_any(),
    };
    let restore = move |step: &mut LessonStep, old: &LessonStep| {
        let at = index.min(step.goals.len());
        step.goals.splice(at..at, old.goals.get(index).cloned());
    };
    let remove =
        move || session.drop_from_step("Removed the goal.", |step| drop(step.goals.remove(index)), restore);
    (wanted, icon_button("close", "Remove this goal", remove)).into_any()
}

pub(super) fn field(
    label: &'static str,
    value: String,
    list: &'static str,
    set: impl Fn(String) + 'static,
) -> AnyView {
    let set: Box<dyn Fn(String)> = Box::new(set);
    view! {
        <input
            type="text" aria-label=label placeholder=label autocomplete="off" value=value
            list=(!list.is_empty()).then_some(list)
            on:input=move |event| set(event_target_value(&event))
        />
    }
    .into_any()
}

/// Replaces the step's question or goals, with an Undo if the author had filled anything in.
pub(super) fn replace_task(
    session: LessonSession,
    report: &str,
    is_filled: bool,
    change: impl FnOnce(&mut LessonStep),
) {
    let restore = |step: &mut LessonStep, old: &LessonStep| {
        (step.predict, step.goals, step.fresh) = (old.predict.clone(), old.goals.clone(), old.fresh);
        (step.solution, step.solution_fails) = (old.solution.clone(), old.solution_fails);
    };
    if is_filled { session.drop_from_step(report, change, restore) } else { session.edit_step(change) }
}
