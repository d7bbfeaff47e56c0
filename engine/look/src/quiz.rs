//! The wording of a lesson's questions and answers.

use planscope_protocol::{Ask, Dialect, Question};

/// After an address, it names the removal of an object and not its replacement: `aws_vpc.a (destroy)`.
pub const DESTROY_SUFFIX: &str = " (destroy)";

/// What a question of a newer planscope says in place of its prompt.
pub const UNKNOWN_QUESTION: &str = "This question needs a newer planscope.";

/// The question, as prose.
pub fn prompt(question: &Question, dialect: Dialect) -> String {
    let (one, other, words) = (question.subject(0), question.subject(1), dialect.words());
    match question.ask {
        Ask::First => "Which of these runs first?".into(),
        Ask::Last => "Which of these runs last?".into(),
        Ask::Order => format!("In which order do `{one}` and `{other}` run?"),
        Ask::Action => format!("What happens to `{one}`?"),
        Ask::Count => format!("How many {}s are {}?", words.instance, action_phrase(one, dialect)),
        Ask::Known if other.is_empty() => format!("When is `{one}` read?"),
        Ask::Known => format!("When is the `{other}` of `{one}` known?"),
        Ask::Rounds => (words.quiz.rounds_question)(one),
        Ask::Skipped => format!("If `{one}` fails, what happens to `{other}`?"),
        Ask::Unknown => UNKNOWN_QUESTION.into(),
    }
}

/// Each answer as a lesson file writes it, and as prose. Empty if the answer is a number.
pub fn choices(question: &Question, dialect: Dialect) -> Vec<(String, String)> {
    let owned = |choices: &[(&str, &str)]| {
        choices.iter().map(|&(word, label)| (word.to_owned(), label.to_owned())).collect()
    };
    let words = &dialect.words().quiz;
    match question.ask {
        Ask::First | Ask::Last => {
            let names = question.about.iter().map(|name| name.trim()).filter(|name| !name.is_empty());
            names.map(|name| (name.to_owned(), format!("`{name}`"))).collect()
        }
        Ask::Order => owned(&[
            ("before", &format!("`{}` goes first", question.subject(0))),
            ("after", &format!("`{}` goes first", question.subject(1))),
            ("together", "Neither waits for the other"),
        ]),
        Ask::Action => {
            words.actions.iter().map(|&(word, phrase)| (word.into(), format!("It is {phrase}"))).collect()
        }
        Ask::Known => owned(&[("plan", words.known_in_plan), ("apply", words.known_in_apply)]),
        Ask::Skipped => owned(&[("runs", "It still runs"), ("skipped", "It is skipped")]),
        Ask::Count | Ask::Rounds | Ask::Unknown => Vec::new(),
    }
}

/// The sentence that states `answer` to the question.
pub fn statement(question: &Question, answer: &str, dialect: Dialect) -> String {
    let (one, other, words) = (question.subject(0), question.subject(1), dialect.words());
    let phrase = |action| action_phrase(action, dialect);
    match (question.ask, answer) {
        (Ask::First, _) => format!("`{answer}` waits for none of the others."),
        (Ask::Last, _) => format!("None of the others waits for `{answer}`."),
        (Ask::Order, "before") => format!("`{other}` waits for `{one}`."),
        (Ask::Order, "after") => format!("`{one}` waits for `{other}`."),
        (Ask::Order, _) => format!("`{one}` and `{other}` can run at the same time."),
        (Ask::Action, _) => format!("`{one}` is {}.", phrase(answer)),
        (Ask::Count, "0") => format!("{} {}.", words.quiz.none_are, phrase(one)),
        (Ask::Count, "1") => format!("One {} is {}.", words.instance, phrase(one)),
        (Ask::Count, _) => format!("{answer} {}s are {}.", words.instance, phrase(one)),
        (Ask::Known, _) => (words.quiz.known_answer)(one, other, answer == "plan"),
        (Ask::Rounds, "1") => (words.quiz.rounds_answer)(one, "one round"),
        (Ask::Rounds, _) => (words.quiz.rounds_answer)(one, &format!("{answer} rounds")),
        (Ask::Skipped, "runs") => format!("If `{one}` fails, `{other}` still runs."),
        (Ask::Skipped, _) => format!("If `{one}` fails, `{other}` is skipped."),
        (Ask::Unknown, _) => UNKNOWN_QUESTION.into(),
    }
}

/// The labels of the fields in which a lesson's author fills in [`Question::about`].
pub fn subject_labels(ask: Ask) -> &'static [&'static str] {
    match ask {
        Ask::First | Ask::Last => &["Choice 1", "Choice 2", "Choice 3", "Choice 4"],
        Ask::Order => &["Address", "Other address"],
        Ask::Action => &["Address"],
        Ask::Count => &["Action"],
        Ask::Known => &["Address", "Attribute"],
        Ask::Rounds => &["Parallelism"],
        Ask::Skipped => &["What fails", "Other address"],
        Ask::Unknown => &[],
    }
}

/// What completes "It is …" for the action with this name.
fn action_phrase(action: &str, dialect: Dialect) -> &str {
    dialect.words().quiz.actions.iter().find(|entry| entry.0 == action).map_or(action, |entry| entry.1)
}
