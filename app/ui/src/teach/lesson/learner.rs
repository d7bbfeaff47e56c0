//! A step as a learner sees it: its text, the verdict, help, and the buttons that lead on.

use leptos::html;
use leptos::prelude::*;
use leptos::task::spawn_local;
use planscope_page_model::lesson::FilesSource;
use planscope_protocol::{GradeItem, LessonStep};

use super::LessonSession;
use crate::browser;
use crate::parts::{icon, place_link, prose};
use crate::state::lessons;

pub(super) fn body(session: LessonSession) -> AnyView {
    // On a small screen the text scrolls. A step is read from its top, and a new verdict must be seen.
    let text = NodeRef::<html::Div>::new();
    let progress = Memo::new(move |_| (session.index.get(), session.is_solved()));
    let scroll = move |&(index, is_solved): &(usize, bool), last: Option<&(usize, bool)>, _| match last {
        Some(&(same, _)) if same == index && is_solved => browser::scroll_to(".lesson-text .solved"),
        _ => text.get_untracked().into_iter().for_each(|text| text.set_scroll_top(0)),
    };
    Effect::watch(move || progress.get(), scroll, false);
    let step = move || session.step.get().map(|step| untrack(|| step_text(session, step)));
    view! {
        <div class="lesson-text" tabindex="0" aria-live="polite" node_ref=text>{step}</div>
        {footer(session)}
    }
    .into_any()
}

fn step_text(session: LessonSession, step: LessonStep) -> AnyView {
    let (is_fix, is_predict) = (step.is_fix(), step.predict.is_some());
    let text = prose(&step.text);
    let step = StoredValue::new(step);
    let findings = move || session.grade.get().unwrap_or_default().items.iter().map(finding).collect_view();
    let is_solved = Memo::new(move |_| session.is_solved());
    let verdict = move || {
        is_solved.get().then(|| view! {
        <p class="solved" data-tone="check">
            {icon("check")}<span><strong>{if is_fix { "Fixed. " } else { "Right. " }}</strong>{prose(&step.read_value().explanation)}</span>
        </p>
    })
    };
    let aid = move || {
        match is_solved.get() {
        false if is_fix && session.page.document.is_read_only => {
            view! { <p>"This step is solved by editing. Choose “Open to edit” to try it."</p> }.into_any()
        }
        false if is_fix => help(session, step),
        false if is_predict && session.is_peeking.get() => {
            view! { <p><button class="link" on:click=move |_| session.is_peeking.set(false)>"Back to the question"</button></p> }.into_any()
        }
        _ => ().into_any(),
    }
    };
    view! { <p>{text}</p>{about_files(session, is_fix)}{verdict}{aid}<ul class="findings">{findings}</ul> }
        .into_any()
}

/// A note for when the open files hold the lesson's solution, lack an earlier fix, or differ from those that
/// the step's text refers to.
fn about_files(session: LessonSession, is_fix: bool) -> AnyView {
    let lesson_run = session.page.document.progress.lesson_run;
    let state = Memo::new(move |_| {
        let is_ahead = lesson_run.read().edits.get(&session.index.get()).is_some_and(|it| it.is_ahead);
        (session.source(), session.is_edited(), is_ahead)
    });
    let reset = move || {
        Some(view! { <button class="link edits" on:click=move |_| session.reset_step()>"Put the step's files back"</button> }.into_any())
    };
    let line = move || {
        let (text, action) = match state.get() {
            (Some(FilesSource::Unsolved(fix)), ..) => (
                format!("This step goes on from the solution of step {}.", fix + 1),
                Some(way_to(session, fix)),
            ),
            (.., true) => (
                "These files lack the fix of an earlier step, as you began them before it.".to_owned(),
                reset(),
            ),
            (_, true, _) if !is_fix => {
                ("This step speaks of the files without your edits.".to_owned(), reset())
            }
            (Some(FilesSource::LessonsSolution(fix)), false, _) => {
                (format!("These files hold the lesson's solution of step {}.", fix + 1), None)
            }
            _ => return None,
        };
        Some(view! { <p class="help"><span>{text}</span>{action}</p> })
    };
    line.into_any()
}

pub(super) fn way_to(session: LessonSession, index: usize) -> AnyView {
    view! { <button class="link" on:click=move |_| session.go(index)>{format!("Go to step {}", index + 1)}</button> }.into_any()
}

fn finding(finding: &GradeItem) -> AnyView {
    let holds = finding.holds;
    view! {
        <li class:holds=holds>
            <span class="tick" role="img" aria-label=if holds { "True:" } else { "Not yet true:" }>{holds.then(|| icon("check"))}</span>
            <span>{prose(&finding.reason.text)}" "{place_link(finding.reason.place.as_ref())}</span>
        </li>
    }
    .into_any()
}

fn help(session: LessonSession, step: StoredValue<LessonStep>) -> AnyView {
    let (page, shows_hint) = (session.page, RwSignal::new(false));
    let (has_hint, has_solution) = step.with_value(|step| (!step.hint.is_empty(), step.has_solution()));
    let solve = move |_| {
        let index = session.index.get_untracked();
        match untrack(|| page.document.read_lesson_run(|run, steps| run.solution(steps, index))) {
            Some(solved) => {
                page.edit_with_undo("The files now hold the lesson's solution.", |it| *it = solved)
            }
            None => page.notices.warn("The solution does not fit these files. Press Start again first."),
        }
    };
    let show_hint = move |_| {
        shows_hint.set(true);
        browser::scroll_to(".lesson-text .hints");
    };
    view! {
        <p class="help hints">
            <button class="link" hidden=move || !has_hint || shows_hint.get() on:click=show_hint>"Give me a hint"</button>
            <span hidden=move || !shows_hint.get()>{prose(&step.read_value().hint)}</span>
            <button class="link edits" hidden=move || !has_solution || (has_hint && !shows_hint.get()) on:click=solve>"Show the solution"</button>
        </p>
    }
    .into_any()
}

/// The Next button keeps its space while hidden, so that "Start again" never moves under the pointer.
fn footer(session: LessonSession) -> AnyView {
    let next_lesson = RwSignal::new(None::<String>);
    if let Some(folder) = session.read(|lesson| lesson.folder.clone()) {
        spawn_local(async move {
            let next = lessons::list().await.into_iter().skip_while(|lesson| lesson.folder != folder).nth(1);
            next_lesson.try_set(next.map(|lesson| lessons::link(&lesson.folder)));
        });
    }
    let is_open =
        move || session.step.read().as_ref().is_some_and(LessonStep::is_graded) && !session.is_solved();
    let target = Memo::new(move |_| match session.is_last() {
        true => session.first_open().filter(|open| *open != session.index.get()),
        false => Some(session.index.get() + 1),
    });
    let label = move || match target.get() {
        Some(index) if session.is_last() => format!("Finish step {}", index + 1),
        _ if is_open() => "Skip".to_owned(),
        _ => "Next".to_owned(),
    };
    let is_complete = Memo::new(move |_| session.is_complete());
    let lesson_link = move |class: &'static str, at_end: bool| {
        let link = next_lesson.get().filter(|_| is_complete.get() && session.is_last() == at_end)?;
        Some(view! { <a class=class href=link>"Next lesson"</a> })
    };
    view! {
        <footer>
            <div class="onward">
                <button
                    class="button" class:primary=move || !is_open() hidden=move || target.read().is_none()
                    on:click=move |_| target.get_untracked().into_iter().for_each(|index| session.go(index))
                >
                    {label}
                </button>
                {move || lesson_link("button primary", true)}
            </div>
            <button class="plain restart" on:click=move |_| session.start_again()>"Start again"</button>
            <p class="complete" role="status">
                {move || is_complete.get().then(|| view! { <strong>"Lesson complete"</strong> })}
                {move || lesson_link("link", false)}
            </p>
        </footer>
    }
    .into_any()
}
