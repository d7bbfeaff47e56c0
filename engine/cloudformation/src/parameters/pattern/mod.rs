//! Matches `AllowedPattern`, which AWS runs as a Java regular expression.
//!
//! Patterns for passwords and bucket names use look-ahead. The small regex libraries lack it, and the others would
//! add much to the page's download. This matcher tracks the set of positions that a match may have reached, so it
//! never backtracks.

mod parse;

use std::collections::BTreeSet;

/// The number of positions that one match may visit.
const MAX_STEPS: usize = 2_000_000;

pub(super) struct Pattern {
    root: PatternNode,
    /// Whether the pattern uses a Unicode category. Only the ASCII part of each is implemented.
    has_categories: bool,
}

enum PatternNode {
    Character(CharClass),
    Start,
    End,
    Boundary { is_wanted: bool },
    Sequence(Vec<PatternNode>),
    Choice(Vec<PatternNode>),
    Repeat { body: Box<PatternNode>, min: usize, max: usize },
    Look { body: Box<PatternNode>, is_behind: bool, is_wanted: bool },
}

enum CharClass {
    Range(char, char),
    Test(fn(&char) -> bool),
    Not(Box<CharClass>),
    Any(Vec<CharClass>),
    All(Vec<CharClass>),
    AnyCase(Box<CharClass>),
}

impl CharClass {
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
    /// Whether the whole of `text` matches. `None` if that needs too many steps or a non-ASCII category.
    pub(super) fn matches(&self, text: &str) -> Option<bool> {
        if self.has_categories && !text.is_ascii() {
            return None;
        }
        let mut matcher = Matcher { text: text.chars().collect(), steps: MAX_STEPS };
        Some(matcher.ends(&self.root, Positions::from([0]))?.contains(&matcher.text.len()))
    }
}

type Positions = BTreeSet<usize>;

struct Matcher {
    text: Vec<char>,
    steps: usize,
}

impl Matcher {
    /// The positions where `node` can end, if it starts at any of `starts`. `None` once the steps are used up.
    fn ends(&mut self, node: &PatternNode, starts: Positions) -> Option<Positions> {
        if starts.is_empty() {
            return Some(starts);
        }
        self.steps = self.steps.checked_sub(starts.len())?;
        let text = &self.text;
        let kept = |test: &dyn Fn(usize) -> bool| {
            starts.iter().copied().filter(|&at| test(at)).collect::<Positions>()
        };
        Some(match node {
            PatternNode::Character(class) => {
                kept(&|at| text.get(at).is_some_and(|&it| class.holds(it))).iter().map(|at| at + 1).collect()
            }
            PatternNode::Start => kept(&|at| at == 0),
            PatternNode::End => kept(&|at| matches!(text[at..], [] | ['\n'])),
            PatternNode::Boundary { is_wanted } => kept(&|at| {
                (text[..at].last().is_some_and(is_word) != text.get(at).is_some_and(is_word)) == *is_wanted
            }),
            PatternNode::Sequence(parts) => {
                parts.iter().try_fold(starts, |positions, part| self.ends(part, positions))?
            }
            PatternNode::Choice(options) => {
                let mut ends = Positions::new();
                for option in options {
                    ends.extend(self.ends(option, starts.clone())?);
                }
                ends
            }
            PatternNode::Repeat { body, min, max } => self.repeat(body, *min, *max, starts)?,
            PatternNode::Look { body, is_behind, is_wanted } => {
                let mut ends = Positions::new();
                for at in starts {
                    let is_found = match is_behind {
                        true => self.ends(body, (0..=at).collect())?.contains(&at),
                        false => !self.ends(body, Positions::from([at]))?.is_empty(),
                    };
                    ends.extend((is_found == *is_wanted).then_some(at));
                }
                ends
            }
        })
    }

    fn repeat(
        &mut self,
        body: &PatternNode,
        min: usize,
        max: usize,
        mut latest: Positions,
    ) -> Option<Positions> {
        let mut ends = Positions::new();
        for count in 0..=max {
            if count >= min {
                latest.retain(|&at| ends.insert(at));
            }
            if latest.is_empty() || count == max {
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
