use leptos::prelude::*;
use planscope_look::quiz;
use planscope_page_model::lesson::FilesSource;
use planscope_protocol::{Ask, Question};

use super::learner::way_to;
use super::{LessonSession, session};
use crate::parts::{aria, prose};
use crate::state::Pane;

/// Covers the plan while there is something to predict, as the plan would give the answer away.
#[component]
pub(crate) fn Quiz() -> impl IntoView {
    let session = session();
    let question = Memo::new(move |_| {
        let is_open = !(session.is_solved() || session.is_peeking.get() || session.is_writing.get());
        session.step.get().filter(|_| is_open)?.predict
    });
    move || question.get().map(|question| quiz(session, &question))
}

fn quiz(session: LessonSession, question: &Question) -> AnyView {
    let response = move || {
        let grade = session.grade.get()?;
        let text = match grade.problem {
            Some(problem) => problem,
            None if grade.passed || session.answer.read().is_none() => return None,
            None => format!("Not quite. {}", session.step.get()?.hint),
        };
        Some(prose(&text))
    };
    let dialect = crate::parts::dialect();
    let (prompt, choices) = (quiz::prompt(question, dialect), quiz::choices(question, dialect));
    let (ask, source) = (question.ask, Memo::new(move |_| session.source()));
    // A question cannot be answered while the page lacks the files that it is about.
    let answers = move || {
        match source.get() {
        None if session.read(|lesson| lesson.folder.is_some()) => view! { <p>"The lesson's files have not loaded yet."</p> }.into_any(),
        None => view! { <p>"This link holds its sender's edits, and the question is about the files without them. Ask for a link to the lesson's start."</p> }.into_any(),
        Some(FilesSource::Unsolved(fix)) => view! { <p>{format!("This question is about the files with step {} solved. ", fix + 1)}{way_to(session, fix)}</p> }.into_any(),
        _ if ask == Ask::Unknown => ().into_any(),
        _ if choices.is_empty() => number_field(session),
        _ => choices.iter().map(|(word, label)| option(session, word.clone(), label)).collect_view().into_any(),
    }
    };
    view! {
        <div class="quiz" role="group" aria-label="Question">
            <p class="kind">"Predict"</p>
            <h2>{prose(&prompt)}</h2>
            <div class="answers" class:many={question.ask == Ask::Action}>{answers}</div>
            <p class="response" role="status">{response}</p>
            <div class="ways">
                <button class="link narrow-only" on:click=move |_| session.page.panes.show(Pane::Source)>"Read the files"</button>
                <button class="link" on:click=move |_| session.is_peeking.set(true)>"Look at the plan first"</button>
            </div>
        </div>
    }
    .into_any()
}

fn option(session: LessonSession, word: String, label: &str) -> AnyView {
    let (given, chosen) = (word.clone(), Some(word.clone()));
    view! {
        <button
            data-answer=word
            aria-pressed=move || aria(*session.answer.read() == chosen)
            on:click=move |_| session.answer.set(Some(given.clone()))
        >
            {prose(label)}
        </button>
    }
    .into_any()
}

fn number_field(session: LessonSession) -> AnyView {
    let typed = RwSignal::new(String::new());
    let submit = move |event: leptos::ev::SubmitEvent| {
        event.prevent_default();
        session.answer.set(typed.read_untracked().trim().parse::<u32>().ok().map(|it| it.to_string()));
    };
    view! {
        <form on:submit=submit>
            <input
                type="text" inputmode="numeric" pattern=" *[0-9]{1,9} *" required title="A whole number" aria-label="Your answer" placeholder="A number"
                prop:value=typed
                on:input=move |event| typed.set(event_target_value(&event))
            />
            <button class="button primary">"Answer"</button>
        </form>
    }
    .into_any()
}
