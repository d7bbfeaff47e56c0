//! `AllowedPattern`, which AWS runs as a regular expression of Java's.
//!
//! Patterns for passwords and bucket names look ahead, which the small regex libraries cannot do, and those that
//! can would add much to the page's download. This keeps the set of places that a match may have reached, so it
//! never backtracks.

mod parse;

use std::collections::BTreeSet;

/// The most places that one check may visit.
const MAX_STEPS: usize = 2_000_000;

pub(super) struct Pattern {
    root: Node,
    /// Whether it names a Unicode category, of which only the ASCII part is known here.
    has_categories: bool,
}

enum Node {
    Character(Class),
    Start,
    End,
    Boundary { is_wanted: bool },
    Sequence(Vec<Node>),
    Choice(Vec<Node>),
    Repeat { body: Box<Node>, least: usize, most: usize },
    Look { body: Box<Node>, is_behind: bool, is_wanted: bool },
}

enum Class {
    Range(char, char),
    Test(fn(&char) -> bool),
    Not(Box<Class>),
    Any(Vec<Class>),
    All(Vec<Class>),
    AnyCase(Box<Class>),
}

impl Class {
    fn holds(&self, character: char) -> bool {
        match self {
            Self::Range(first, last) => (*first..=*last).contains(&character),
            Self::Test(test) => test(&character),
            Self::Not(class) => !class.holds(character),
            Self::Any(classes) => classes.iter().any(|class| class.holds(character)),
            Self::All(classes) => classes.iter().all(|class| class.holds(character)),
            Self::AnyCase(class) => {
                class.holds(character.to_ascii_lowercase()) || class.holds(character.to_ascii_uppercase())
            }
        }
    }
}

impl Pattern {
    /// Whether the whole of `text` matches. `None` if that cannot be told here.
    pub(super) fn matches(&self, text: &str) -> Option<bool> {
        if self.has_categories && !text.is_ascii() {
            return None;
        }
        let mut run = Run { text: text.chars().collect(), steps: MAX_STEPS };
        Some(run.ends(&self.root, Places::from([0]))?.contains(&run.text.len()))
    }
}

type Places = BTreeSet<usize>;

struct Run {
    text: Vec<char>,
    steps: usize,
}

impl Run {
    /// Where `node` can end, if it starts at any of `starts`. `None` once the steps are used up.
    fn ends(&mut self, node: &Node, starts: Places) -> Option<Places> {
        if starts.is_empty() {
            return Some(starts);
        }
        self.steps = self.steps.checked_sub(starts.len())?;
        let text = &self.text;
        let kept =
            |test: &dyn Fn(usize) -> bool| starts.iter().copied().filter(|&at| test(at)).collect::<Places>();
        Some(match node {
            Node::Character(class) => {
                kept(&|at| text.get(at).is_some_and(|&it| class.holds(it))).iter().map(|at| at + 1).collect()
            }
            Node::Start => kept(&|at| at == 0),
            Node::End => kept(&|at| matches!(text[at..], [] | ['\n'])),
            Node::Boundary { is_wanted } => kept(&|at| {
                (text[..at].last().is_some_and(is_word) != text.get(at).is_some_and(is_word)) == *is_wanted
            }),
            Node::Sequence(parts) => parts.iter().try_fold(starts, |places, part| self.ends(part, places))?,
            Node::Choice(options) => {
                let mut ends = Places::new();
                for option in options {
                    ends.extend(self.ends(option, starts.clone())?);
                }
                ends
            }
            Node::Repeat { body, least, most } => self.repeat(body, *least, *most, starts)?,
            Node::Look { body, is_behind, is_wanted } => {
                let mut ends = Places::new();
                for at in starts {
                    let is_found = match is_behind {
                        true => self.ends(body, (0..=at).collect())?.contains(&at),
                        false => !self.ends(body, Places::from([at]))?.is_empty(),
                    };
                    ends.extend((is_found == *is_wanted).then_some(at));
                }
                ends
            }
        })
    }

    fn repeat(&mut self, body: &Node, least: usize, most: usize, mut latest: Places) -> Option<Places> {
        let mut ends = Places::new();
        for count in 0..=most {
            if count >= least {
                latest.retain(|&at| ends.insert(at));
            }
            if latest.is_empty() || count == most {
                break;
            }
            latest = self.ends(body, latest)?;
        }
        Some(ends)
    }
}

fn is_word(character: &char) -> bool {
    character.is_ascii_alphanumeric() || *character == '_'
}
