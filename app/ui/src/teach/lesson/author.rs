//! The form in which a teacher writes a lesson. It holds no answers: the engine works those out.

use leptos::prelude::*;
use planscope_look::{Dialect, quiz};
use planscope_protocol::{Ask, Category, Goal, LessonStep, Question, ViewState};

use super::LessonSession;
use super::grading::warning;
use super::question_form::{field, new_goal, question_row, replace_task};
use crate::parts::{choice, icon, prose};

const SOLUTION_FAILS: &str =
    "The step's solution no longer reaches its goals, so learners are not offered it.";

/// Edits the document's lesson, or starts one from the view on show.
pub(super) fn open(session: LessonSession) {
    let document = session.page.document;
    if document.lesson.read_untracked().is_none() {
        // The Undo of a lesson that was just closed would replace this one.
        session.page.notices.withdraw_undo();
        let view = ViewState { selection: None, ..document.view.get_untracked() };
        let steps = vec![LessonStep { view, ..LessonStep::default() }];
        session.edit(|lesson| (lesson.title, lesson.steps) = ("My lesson".into(), steps));
        session.index.set(0);
    }
    session.write();
}

pub(super) fn title(session: LessonSession) -> AnyView {
    let title = session.read(|lesson| lesson.title.clone());
    field("Title", title, "", move |text| session.edit(|lesson| lesson.title = text))
}

pub(super) fn form(session: LessonSession) -> AnyView {
    let page = session.page;
    // The fields are drawn anew only when they change in kind or number, so that typing keeps its focus.
    let shape = Memo::new(move |_| {
        let goal_asks = |step: &LessonStep| step.goals.iter().map(|goal| goal.ask).collect::<Vec<_>>();
        let asks = session.step.get().map(|step| (goal_asks(&step), step.predict.map(|it| it.ask)));
        (session.index.get(), session.read(|lesson| lesson.steps.len()), asks)
    });
    let fields = move |_| untrack(|| session.step.get().map(|step| step_form(session, step)));
    let names = move || {
        let view = page.planner.view();
        let names = view.changes.resources.iter().take(200).flat_map(|change| {
            let old = (change.action.category() == Category::Replace)
                .then(|| change.address.clone() + quiz::DESTROY_SUFFIX);
            std::iter::once(change.address.clone()).chain(old)
        });
        names.map(|name| view! { <option value=name></option> }).collect_view()
    };
    view! {
        <div class="lesson-text author">
            <For each=move || [shape.get()] key=Clone::clone children=fields />
            <datalist id="addresses">{names}</datalist>
            <datalist id="actions">{Dialect::Terraform.words().quiz.actions.iter().map(|&(word, _)| view! { <option value=word></option> }).collect_view()}</datalist>
        </div>
        <footer>
            <button class="button primary" on:click=move |_| session.try_out()>"Try it"</button>
            <button class="button" on:click=move |_| session.add_step()>"Add a step"</button>
            <button class="plain" hidden={move || shape.read().1 < 2} on:click=move |_| session.remove_step()>"Remove this step"</button>
        </footer>
    }
    .into_any()
}

fn step_form(session: LessonSession, step: LessonStep) -> AnyView {
    let (is_predict, is_fix) = (step.predict.is_some(), step.is_fix());
    let kind = |label: &'static str, is_chosen: bool, predict: Option<Question>, goals: Vec<Goal>| {
        let report = if is_predict { "Removed the step's question." } else { "Removed the step's goals." };
        let choose = move || {
            if !is_chosen {
                replace_task(session, report, is_predict || is_fix, |step| {
                    // A question is about the files that its author sees, unless they say otherwise.
                    (step.predict, step.goals, step.fresh) =
                        (predict.clone(), goals.clone(), predict.is_some());
                    (step.solution, step.solution_fails) = (Vec::new(), false);
                });
            }
        };
        choice(label, move || is_chosen, choose)
    };
    let goal_row = |(index, goal): (usize, &Goal)| question_row(session, Some(index), &goal.question());
    let rows = match &step.predict {
        Some(question) => vec![question_row(session, None, question)],
        None => step.goals.iter().enumerate().map(goal_row).collect(),
    };
    let add_goal = move |_| session.edit_step(|step| step.goals.push(new_goal(Ask::Action)));
    let feedback = step.is_graded().then(|| view! {
        <div class="fields">
            {field("Hint", step.hint.clone(), "", move |text| session.edit_step(|step| step.hint = text))}
            {field("Explanation, once solved", step.explanation.clone(), "", move |text| session.edit_step(|step| step.explanation = text))}
        </div>
    });
    view! {
        <textarea
            aria-label="Note" rows="2" placeholder="What should the learner notice? Backticks make `code`."
            prop:value=step.text.clone()
            on:input=move |event| session.edit_step(|step| step.text = event_target_value(&event))
        />
        <div class="fields">
            <div class="segmented" role="group" aria-label="Kind of step">
                {kind("Note only", !is_predict && !is_fix, None, Vec::new())}
                {kind("Predict", is_predict, Some(Question::default()), Vec::new())}
                {kind("Fix", is_fix, None, vec![new_goal(Ask::Action)])}
            </div>
            {is_fix.then(|| view! { <button class="plain" on:click=add_goal>"Add a goal"</button> })}
            {starting_files(session)}
            {spotlight(session)}
        </div>
        {rows}
        <div role="status">{move || preview(session)}</div>
        {feedback}
    }
    .into_any()
}

/// The choice of whether a step starts from the solution of the Fix step before it. `None` if there is no
/// such step.
fn starting_files(session: LessonSession) -> Option<AnyView> {
    let fix =
        session.read(|lesson| lesson.steps.iter().take(session.index.get()).rposition(LessonStep::is_fix))?;
    let is_fresh = move || session.step.read().as_ref().is_some_and(|step| step.fresh);
    let choose = move |event| session.edit_step(|step| step.fresh = event_target_value(&event) == "fresh");
    let select = view! {
        <select aria-label="Files of this step" on:change=choose>
            <option value="solved" prop:selected=move || !is_fresh()>{format!("Files: with step {} solved", fix + 1)}</option>
            <option value="fresh" prop:selected=is_fresh>"Files: as they are now"</option>
        </select>
    };
    Some(select.into_any())
}

fn spotlight(session: LessonSession) -> AnyView {
    let (page, state) = (session.page, session.page.document.view);
    let light = move |_| {
        let name = untrack(|| page.planner.details()).map(|details| details.name.clone());
        let mut state = state.write();
        state.spotlight.extend(name);
        state.selection = None;
    };
    let lights_off = move |_| {
        let restore =
            |step: &mut LessonStep, old: &LessonStep| step.view.spotlight.clone_from(&old.view.spotlight);
        session.drop_from_step("Switched the lights off.", |step| step.view.spotlight.clear(), restore);
        state.write().spotlight.clear();
    };
    view! {
        <button class="button" disabled=move || page.planner.details().is_none() on:click=light>"Light up the selected card"</button>
        <button class="plain" hidden=move || state.read().spotlight.is_empty() on:click=lights_off>"Lights off"</button>
    }
    .into_any()
}

/// Tells the author what the learner will see, or what is wrong with the step.
fn preview(session: LessonSession) -> AnyView {
    let mistake =
        session.grade.get().zip(session.source()).and_then(|(grade, source)| warning(grade, source));
    let solution_fails = || session.step.read().as_ref().is_some_and(|step| step.solution_fails);
    if let Some(doubt) = mistake.as_deref().or_else(|| solution_fails().then_some(SOLUTION_FAILS)) {
        return view! { <p class="doubt">{icon("warning")}<span>{prose(doubt)}</span></p> }.into_any();
    }
    let text = match session.step.get().and_then(|step| step.predict) {
        Some(question) => format!("The learner is asked: {} The engine grades the answer.", quiz::prompt(&question, Dialect::Terraform)),
        None => "The step keeps the tab and the player as you leave them. Share gives the link to the whole lesson.".into(),
    };
    view! { <p class="quiet">{prose(&text)}</p> }.into_any()
}
