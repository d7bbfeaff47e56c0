//! What is particular to CloudFormation: the parameter form, and the wording of questions.

use serde::{Deserialize, Serialize};

use crate::{Ask, Place, Question};

/// One row of the parameter form.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Parameter {
    pub name: String,
    pub type_name: String,
    pub description: Option<String>,
    /// Empty if any value may be typed.
    pub allowed_values: Vec<String>,
    pub no_echo: bool,
    /// `None` for a side that does not declare it. Otherwise what an empty field stands for, if that may be shown.
    pub before: Option<String>,
    pub after: Option<String>,
    pub place: Option<Place>,
}

/// The words of [`crate::ACTION_WORDS`] that a change set has, and what is said of a resource.
const STACK_ACTION_WORDS: [(&str, &str); 6] = [
    ("none", "left as it is"),
    ("create", "added"),
    ("update", "modified in place"),
    ("replace", "replaced"),
    ("delete", "removed and deleted"),
    ("forget", "removed but retained"),
];

/// The question in CloudFormation's words, where those differ.
impl Question {
    pub fn stack_prompt(&self) -> String {
        match self.ask {
            Ask::Count => format!("How many resources are {}?", stack_phrase(self.subject(0))),
            Ask::Rounds => "How many rounds does the deployment take?".into(),
            _ => self.prompt(),
        }
    }

    pub fn stack_choices(&self) -> Vec<(String, String)> {
        match self.ask {
            Ask::Action => {
                STACK_ACTION_WORDS.map(|(word, phrase)| (word.into(), format!("It is {phrase}"))).into()
            }
            Ask::Known => [("plan", "In the change set"), ("apply", "Only during the deployment")]
                .map(|(word, label)| (word.into(), label.into()))
                .into(),
            _ => self.choices(),
        }
    }

    /// The answer `word` as a sentence. `None` if it is the same as for Terraform.
    pub fn stack_statement(&self, word: &str) -> Option<String> {
        let (one, other) = (self.subject(0), self.subject(1));
        Some(match (self.ask, word) {
            (Ask::Action, _) => format!("`{one}` is {}.", stack_phrase(word)),
            (Ask::Count, "1") => format!("One resource is {}.", stack_phrase(one)),
            (Ask::Count, _) => format!("{word} resources are {}.", stack_phrase(one)),
            (Ask::Known, "plan") => format!("The change set has the `{other}` of `{one}`."),
            (Ask::Known, _) => format!("The `{other}` of `{one}` is known only during the deployment."),
            (Ask::Rounds, "1") => "The deployment takes one round.".into(),
            (Ask::Rounds, _) => format!("The deployment takes {word} rounds."),
            _ => return None,
        })
    }
}

fn stack_phrase(word: &str) -> &str {
    STACK_ACTION_WORDS.iter().find(|entry| entry.0 == word).map_or(word, |entry| entry.1)
}
