//! The strip across the page that holds the lesson, whichever pane is on show.

use leptos::prelude::*;
use leptos::task::spawn_local;
use planscope_protocol::{Finding, Step};

use super::{Course, author, course};
use crate::parts::{aria, icon, icon_button, place_link, prose};
use crate::state::lessons;

#[component]
pub(crate) fn LessonBand() -> impl IntoView {
    let course = course();
    let document = course.page.document;
    // Each lesson that is opened gets a new band.
    let opened = Memo::new(move |_| document.lesson.read().as_ref().map(|_| document.generation.get()));
    move || opened.get().map(|_| untrack(|| band(course)))
}

fn band(course: Course) -> AnyView {
    let count = Memo::new(move |_| course.read(|lesson| lesson.steps.len()));
    let dot = move |index: usize| {
        view! {
            <button
                aria-label=format!("Step {}", index + 1)
                aria-pressed=move || aria(course.index.get() == index)
                class:solved=move || course.solved.read().contains(&index)
                on:click=move |_| course.go(index)
            >
                {index + 1}
            </button>
        }
    };
    let is_editing = Memo::new(move |_| course.is_editing.get());
    let title = move || course.read(|lesson| lesson.title.clone());
    // A new step, or the verdict on this one, is there to be read.
    let (is_folded, progress) =
        (course.player.has_room, Memo::new(move |_| (course.index.get(), course.is_solved())));
    Effect::new(move || progress.with(|_| is_folded.set(false)));
    view! {
        <section class="lesson" class:folded=is_folded aria-label="Lesson">
            <header>
                {move || if is_editing.get() { untrack(|| author::title(course)) } else { view! { <h2>{title}</h2> }.into_any() }}
                <nav class="steps" aria-label="Steps">{move || (0..count.get()).map(dot).collect_view()}</nav>
            </header>
            {move || if is_editing.get() { untrack(|| author::form(course)) } else { untrack(|| reading(course)) }}
            <button
                class="icon-button fold-lesson" aria-label="The lesson's text"
                aria-expanded=move || aria(!is_folded.get())
                on:click=move |_| is_folded.update(|is_folded| *is_folded = !*is_folded)
            >
                {icon("chevron")}
            </button>
            {icon_button("close", "Close the lesson", move || course.close())}
        </section>
    }
    .into_any()
}

fn reading(course: Course) -> AnyView {
    let restart = move |_| match untrack(|| course.read(|lesson| lesson.folder.clone())) {
        Some(folder) => lessons::open(course.page, folder),
        None => {
            course.restore_files();
            course.begin();
        }
    };
    view! {
        <div class="lesson-text" tabindex="0" aria-live="polite">{move || course.step.get().map(|step| step_text(course, step))}</div>
        <footer>
            {onward(course)}
            <button class="plain" on:click=restart>"Start again"</button>
        </footer>
    }
    .into_any()
}

fn step_text(course: Course, step: Step) -> AnyView {
    let (is_fix, is_predict) = (step.predict.is_none() && !step.goals.is_empty(), step.predict.is_some());
    let text = prose(&step.text);
    let step = StoredValue::new(step);
    let findings = move || {
        let findings = course.grade.get().map(|grade| grade.findings).unwrap_or_default();
        let is_stale = course.page.planner.is_stale();
        findings.iter().map(|found| finding(found, is_stale)).collect_view()
    };
    let is_solved = Memo::new(move |_| course.is_solved());
    let outcome = move || {
        match is_solved.get() {
        true => view! {
            <p class="solved" data-tone="check">
                {icon("check")}<span><strong>{if is_fix { "Fixed. " } else { "Right. " }}</strong>{prose(&step.read_value().explanation)}</span>
            </p>
        }
        .into_any(),
        false if is_fix && course.page.document.is_read_only => {
            view! { <p>"This step is solved by editing. Choose “Open to edit” to try it."</p> }.into_any()
        }
        false if is_fix => help(course, step),
        false if is_predict && course.is_peeking.get() => {
            view! { <p><button class="link" on:click=move |_| course.is_peeking.set(false)>"Back to the question"</button></p> }.into_any()
        }
        false => ().into_any(),
    }
    };
    view! { <p>{text}</p><ul class="findings">{findings}</ul>{outcome} }.into_any()
}

/// While the text is broken, the grade is of an earlier text, so nothing counts as reached.
fn finding(finding: &Finding, is_stale: bool) -> AnyView {
    let holds = finding.holds && !is_stale;
    view! {
        <li class:holds=holds>
            <span class="tick" role="img" aria-label=if holds { "True:" } else { "Not yet true:" }>{holds.then(|| icon("check"))}</span>
            <span>{prose(&finding.reason.text)}" "{place_link(finding.reason.place.as_ref())}</span>
        </li>
    }
    .into_any()
}

fn help(course: Course, step: StoredValue<Step>) -> AnyView {
    let (page, shows_hint) = (course.page, RwSignal::new(false));
    let (has_hint, has_solution) = step.with_value(|step| (!step.hint.is_empty(), !step.solution.is_empty()));
    // The learner's own attempt may be in the way, so the edits start from the lesson's files.
    let solve = move |_| {
        let (mut workspace, index) = (course.original.get_value(), course.index.get_untracked());
        let steps = untrack(|| course.read(|lesson| lesson.steps.clone()));
        let fits: Vec<bool> = (steps.iter().take(index + 1))
            .map(|step| step.solution.iter().all(|edit| edit.apply(&mut workspace).is_some()))
            .collect();
        if fits.last() != Some(&true) {
            return page.notices.warn("The solution does not fit these files. Press Start again first.");
        }
        let previous = page.document.edit(|current| std::mem::replace(current, workspace));
        page.notices.tell("The files now hold the lesson's solution.", Some(previous));
    };
    view! {
        <p class="help">
            <button class="link" hidden=move || !has_hint || shows_hint.get() on:click=move |_| shows_hint.set(true)>"Give me a hint"</button>
            <span hidden=move || !shows_hint.get()>{prose(&step.read_value().hint)}</span>
            <button class="link edits" hidden=move || !has_solution || (has_hint && !shows_hint.get()) on:click=solve>"Show the solution"</button>
        </p>
    }
    .into_any()
}

/// The button that leads on: to the next step, to one that is still open, or to the next lesson.
fn onward(course: Course) -> AnyView {
    let next_lesson = RwSignal::new(None::<String>);
    if let Some(folder) = course.read(|lesson| lesson.folder.clone()) {
        spawn_local(async move {
            let next = lessons::list().await.into_iter().skip_while(|lesson| lesson.folder != folder).nth(1);
            next_lesson.try_set(next.map(|lesson| lessons::link(&lesson.folder)));
        });
    }
    let is_open = move || course.step.read().as_ref().is_some_and(Step::is_graded) && !course.is_solved();
    let target = Memo::new(move |_| match course.is_last() {
        true => course.first_open().filter(|open| *open != course.index.get()),
        false => Some(course.index.get() + 1),
    });
    let label = move || match target.get() {
        Some(index) if course.is_last() => format!("Finish step {}", index + 1),
        _ if is_open() => "Skip".to_owned(),
        _ => "Next".to_owned(),
    };
    view! {
        <button
            class="button" class:primary=move || !is_open() hidden=move || target.read().is_none()
            on:click=move |_| target.get_untracked().into_iter().for_each(|index| course.go(index))
        >
            {label}
        </button>
        {move || course.is_complete().then(|| view! {
            <strong class="complete">"Lesson complete"</strong>
            {next_lesson.get().map(|link| view! { <a class="button primary" href=link>"Next lesson"</a> })}
        })}
    }
    .into_any()
}
