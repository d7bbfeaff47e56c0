//! The form in which a teacher writes a lesson. It holds no answers: the engine works those out.

use leptos::prelude::*;
use planscope_protocol::{ACTION_WORDS, Ask, Goal, Question, Step, ViewState};

use super::Course;
use crate::parts::{choice, icon_button, prose};
use crate::teach::name_of;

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

/// Edits the document's lesson, or starts one from the view on show.
pub(super) fn open(course: Course) {
    let document = course.page.document;
    if document.lesson.read_untracked().is_none() {
        let view = ViewState { selection: None, ..document.view.get_untracked() };
        course.edit(|lesson| {
            (lesson.title, lesson.steps) = ("My lesson".into(), vec![Step { view, ..Step::default() }])
        });
        course.index.set(0);
    } else if !course.is_editing.get_untracked() {
        // Otherwise the link would hold the files as the teacher's own trial left them.
        course.restore_files();
    }
    course.solved.write().clear();
    course.answer.set(None);
    course.is_editing.set(true);
}

pub(super) fn title(course: Course) -> AnyView {
    let title = course.read(|lesson| lesson.title.clone());
    field("Title", title, "", move |text| course.edit(|lesson| lesson.title = text))
}

pub(super) fn form(course: Course) -> AnyView {
    let page = course.page;
    // The fields are drawn anew only when they change in kind or number, so that typing keeps its focus.
    let shape = Memo::new(move |_| {
        let asks = course.step.get().map(|step| {
            (
                step.predict.map(|question| question.ask),
                step.goals.iter().map(|goal| goal.ask).collect::<Vec<_>>(),
            )
        });
        (course.index.get(), course.read(|lesson| lesson.steps.len()), asks)
    });
    let fields = move |_| untrack(|| course.step.get().map(|step| step_form(course, step)));
    let add = move |_| {
        let index =
            untrack(|| course.read(|lesson| lesson.steps.len())).min(course.index.get_untracked() + 1);
        course.edit(|lesson| lesson.steps.insert(index, Step::default()));
        course.go(index);
    };
    let remove = move |_| {
        let index = course.index.get_untracked();
        course.edit(|lesson| drop(lesson.steps.remove(index)));
        course.go(index.saturating_sub(1));
    };
    let names = move || {
        let view = page.planner.view();
        let names = view.changes.resources.iter().take(200).flat_map(|change| {
            let old =
                (change.action.log_name() == "replace").then(|| format!("{} (destroy)", change.address));
            std::iter::once(change.address.clone()).chain(old)
        });
        names.map(|name| view! { <option value=name></option> }).collect_view()
    };
    view! {
        <div class="lesson-text author">
            <For each=move || [shape.get()] key=Clone::clone children=fields />
            <datalist id="addresses">{names}</datalist>
            <datalist id="actions">{ACTION_WORDS.map(|(word, _)| view! { <option value=word></option> })}</datalist>
        </div>
        <footer>
            <button class="button primary" on:click=move |_| course.begin()>"Try it"</button>
            <button class="button" on:click=add>"Add a step"</button>
            <button class="plain" hidden={move || shape.read().1 < 2} on:click=remove>"Remove this step"</button>
        </footer>
    }
    .into_any()
}

fn step_form(course: Course, step: Step) -> AnyView {
    let (is_predict, is_fix) = (step.predict.is_some(), step.predict.is_none() && !step.goals.is_empty());
    let kind = |label: &'static str, is_chosen: bool, predict: Option<Question>, goals: Vec<Goal>| {
        choice(label, Signal::stored(is_chosen), move || {
            if !is_chosen {
                course.edit_step(|step| (step.predict, step.goals) = (predict.clone(), goals.clone()));
            }
        })
    };
    let rows = match &step.predict {
        Some(question) => vec![question_row(course, None, question)],
        None => (0..)
            .zip(&step.goals)
            .map(|(index, goal)| question_row(course, Some(index), &goal.question()))
            .collect(),
    };
    let add_goal = move |_| course.edit_step(|step| step.goals.push(new_goal(Ask::Action)));
    let feedback = step.is_graded().then(|| view! {
        <div class="fields">
            {field("Hint", step.hint.clone(), "", move |text| course.edit_step(|step| step.hint = text))}
            {field("Explanation, once solved", step.explanation.clone(), "", move |text| course.edit_step(|step| step.explanation = text))}
        </div>
    });
    view! {
        <textarea
            aria-label="Note" rows="2" placeholder="What should the learner notice? Backticks make `code`."
            prop:value=step.text.clone()
            on:input=move |event| course.edit_step(|step| step.text = event_target_value(&event))
        />
        <div class="fields">
            <div class="segmented" role="group" aria-label="Kind of step">
                {kind("Note only", !is_predict && !is_fix, None, Vec::new())}
                {kind("Predict", is_predict, Some(Question::default()), Vec::new())}
                {kind("Fix", is_fix, None, vec![new_goal(Ask::Action)])}
            </div>
            {is_fix.then(|| view! { <button class="plain" on:click=add_goal>"Add a goal"</button> })}
            {spotlight(course)}
        </div>
        {rows}
        {feedback}
        <p class="quiet" role="status">{move || prose(&preview(course))}</p>
    }
    .into_any()
}

fn new_goal(ask: Ask) -> Goal {
    let is = Question { ask, about: Vec::new() }.choices().into_iter().next().map(|(word, _)| word);
    Goal { ask, about: Vec::new(), is: is.unwrap_or_default() }
}

/// The step's question or, with an index, one of its goals.
fn question_row(course: Course, goal: Option<usize>, question: &Question) -> AnyView {
    let ask = question.ask;
    let set_ask = move |event| {
        let Some(&(ask, _)) = ASKS.iter().find(|(_, label)| *label == event_target_value(&event)) else {
            return;
        };
        course.edit_step(|step| match goal.and_then(|index| step.goals.get_mut(index)) {
            Some(goal) => *goal = new_goal(ask),
            None => step.predict = Some(Question { ask, about: Vec::new() }),
        });
    };
    let subject = |(slot, &label): (usize, &&'static str)| {
        let list = match (ask, slot) {
            (Ask::Count, _) => "actions",
            (Ask::Rounds, _) | (Ask::Known, 1) => "",
            _ => "addresses",
        };
        field(label, question.subject(slot).to_owned(), list, move |text| {
            course.edit_step(|step| {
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
        <div class="fields">
            <select aria-label="Question" on:change=set_ask>
                {ASKS.map(|(other, label)| view! { <option selected={other == ask}>{label}</option> })}
            </select>
            {ask.subjects().iter().enumerate().map(subject).collect_view()}
            {goal.map(|index| wanted_answer(course, index))}
        </div>
    }
    .into_any()
}

fn wanted_answer(course: Course, index: usize) -> AnyView {
    let goal = Memo::new(move |_| {
        course.step.get().and_then(|step| step.goals.get(index).cloned()).unwrap_or_default()
    });
    let set = move |text: String| {
        course.edit_step(|step| step.goals.get_mut(index).map(|goal| goal.is = text).unwrap_or_default())
    };
    let options = move || {
        let goal = goal.get();
        let option = |(word, label): (String, String)| {
            let is_chosen = word == goal.is;
            view! { <option selected=is_chosen value=word>{label.replace('`', "")}</option> }
        };
        let unset =
            goal.is.is_empty().then(|| view! { <option selected disabled>"Choose the result"</option> });
        (unset, goal.question().choices().into_iter().map(option).collect_view())
    };
    let wanted = match goal.get_untracked() {
        Goal { ask: Ask::Count | Ask::Rounds, is, .. } => field("Wanted result", is, "", set),
        _ => view! { <select aria-label="Wanted result" on:change=move |event| set(event_target_value(&event))>{options}</select> }.into_any(),
    };
    let remove = move || course.edit_step(|step| drop(step.goals.remove(index)));
    (wanted, icon_button("close", "Remove this goal", remove)).into_any()
}

fn spotlight(course: Course) -> AnyView {
    let (page, state) = (course.page, course.page.document.view);
    let light = move |_| {
        let name = untrack(|| page.planner.details()).map(|details| name_of(&details));
        let mut state = state.write();
        state.spotlight.extend(name);
        state.selection = None;
    };
    view! {
        <button class="button" disabled=move || page.planner.details().is_none() on:click=light>"Light up the selected card"</button>
        <button class="plain" hidden=move || state.read().spotlight.is_empty() on:click=move |_| state.write().spotlight.clear()>"Lights off"</button>
    }
    .into_any()
}

/// Prose: what the learner will get, or what is wrong with it.
fn preview(course: Course) -> String {
    let grade = course.grade.get().unwrap_or_default();
    match (course.step.get().and_then(|step| step.predict), grade.problem) {
        (_, Some(problem)) => problem,
        (Some(question), None) => format!("The learner is asked: {} The engine grades the answer.", question.prompt()),
        (None, None) if grade.passed => "These files reach the goals already, so there is nothing to fix.".into(),
        (None, None) => "The step keeps the tab and the player as you leave them. Share gives the link to the whole lesson.".into(),
    }
}

fn field(label: &'static str, value: String, list: &'static str, set: impl Fn(String) + 'static) -> AnyView {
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
