//! Java's syntax for regular expressions, without back-references, possessive repeats and most flags.

use super::{CharClass, Pattern, PatternNode, is_word};

const MAX_DEPTH: usize = 32;
const MAX_LENGTH: usize = 8192;

impl Pattern {
    /// `None` for a pattern that is malformed or uses unsupported syntax.
    pub(in crate::parameters) fn parse(text: &str) -> Option<Self> {
        let mut parser = Parser { rest: text, depth: 0, ignores_case: false, has_categories: false };
        let root = (text.len() <= MAX_LENGTH).then(|| parser.choice())??;
        parser.rest.is_empty().then_some(Self { root, has_categories: parser.has_categories })
    }
}

struct Parser<'a> {
    rest: &'a str,
    depth: usize,
    ignores_case: bool,
    has_categories: bool,
}

impl<'a> Parser<'a> {
    fn eat(&mut self, start: &str) -> bool {
        self.rest.strip_prefix(start).map(|rest| self.rest = rest).is_some()
    }

    fn next(&mut self) -> Option<char> {
        let character = self.rest.chars().next()?;
        self.rest = &self.rest[character.len_utf8()..];
        Some(character)
    }

    fn until(&mut self, end: char) -> Option<&'a str> {
        let (text, rest) = self.rest.split_once(end)?;
        self.rest = rest;
        Some(text)
    }

    fn nested<T>(&mut self, parse: fn(&mut Self) -> Option<T>) -> Option<T> {
        self.depth += 1;
        let parsed = (self.depth <= MAX_DEPTH).then(|| parse(self))?;
        self.depth -= 1;
        parsed
    }

    fn choice(&mut self) -> Option<PatternNode> {
        let mut options = Vec::new();
        loop {
            let mut parts = Vec::new();
            while !self.rest.is_empty() && !self.rest.starts_with(['|', ')']) {
                let atom = self.atom()?;
                parts.push(self.repeated(atom)?);
            }
            options.push(PatternNode::Sequence(parts));
            if !self.eat("|") {
                return Some(PatternNode::Choice(options));
            }
        }
    }

    fn repeated(&mut self, atom: PatternNode) -> Option<PatternNode> {
        if !self.rest.starts_with(['*', '+', '?', '{']) {
            return Some(atom);
        }
        let (min, max) = match self.next()? {
            '*' => (0, usize::MAX),
            '+' => (1, usize::MAX),
            '?' => (0, 1),
            _ => {
                let bounds = self.until('}')?;
                let (min, max) = bounds.split_once(',').unwrap_or((bounds, bounds));
                (min.parse().ok()?, if max.is_empty() { usize::MAX } else { max.parse().ok()? })
            }
        };
        // A reluctant quantifier matches the same texts as a greedy one.
        self.eat("?");
        (min <= max).then(|| PatternNode::Repeat { body: Box::new(atom), min, max })
    }

    fn atom(&mut self) -> Option<PatternNode> {
        let class = match self.next()? {
            '(' => return self.group(),
            '^' => return Some(PatternNode::Start),
            '$' => return Some(PatternNode::End),
            '*' | '+' | '?' | '{' => return None,
            '.' => CharClass::Test(|it| !matches!(it, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}')),
            '[' => self.nested(Self::class)?,
            '\\' if self.eat("A") => return Some(PatternNode::Start),
            '\\' if self.eat("Z") || self.eat("z") => return Some(PatternNode::End),
            '\\' if self.eat("b") => return Some(PatternNode::Boundary { is_wanted: true }),
            '\\' if self.eat("B") => return Some(PatternNode::Boundary { is_wanted: false }),
            '\\' => self.escape()?,
            character => self.cased(CharClass::Range(character, character)),
        };
        Some(PatternNode::Character(class))
    }

    fn group(&mut self) -> Option<PatternNode> {
        if self.eat("?i)") {
            self.ignores_case = true;
            return Some(PatternNode::Sequence(Vec::new()));
        }
        let outer_case = self.ignores_case;
        let looks = [("?=", false, true), ("?!", false, false), ("?<=", true, true), ("?<!", true, false)];
        let look = looks.into_iter().find(|(opening, ..)| self.eat(opening));
        if look.is_none() {
            if self.eat("?<") {
                self.until('>')?;
            } else if !self.eat("?:") {
                self.ignores_case |= self.eat("?i:");
            }
        }
        let body = self.nested(Self::choice).filter(|_| self.eat(")"))?;
        self.ignores_case = outer_case;
        Some(match look {
            Some((_, is_behind, is_wanted)) => {
                PatternNode::Look { body: Box::new(body), is_behind, is_wanted }
            }
            None => body,
        })
    }

    /// Parses a character class after its `[`. A `]` that comes first is a literal.
    fn class(&mut self) -> Option<CharClass> {
        let is_negated = self.eat("^");
        let (mut operands, mut members) = (Vec::new(), Vec::new());
        while members.is_empty() || !self.eat("]") {
            if !members.is_empty() && self.eat("&&") {
                operands.push(CharClass::Any(std::mem::take(&mut members)));
            } else if self.eat("[") {
                members.push(self.nested(Self::class)?);
            } else {
                members.push(self.range()?);
            }
        }
        operands.push(CharClass::Any(members));
        Some(negated(CharClass::All(operands), is_negated))
    }

    fn range(&mut self) -> Option<CharClass> {
        let class = match self.member()? {
            CharClass::Range(first, _)
                if !self.rest.starts_with("-]") && !self.rest.starts_with("-[") && self.eat("-") =>
            {
                let CharClass::Range(last, _) = self.member()? else { return None };
                (first <= last).then_some(CharClass::Range(first, last))?
            }
            class => class,
        };
        Some(self.cased(class))
    }

    fn member(&mut self) -> Option<CharClass> {
        match self.next()? {
            '\\' => self.escape(),
            character => Some(CharClass::Range(character, character)),
        }
    }

    fn cased(&self, class: CharClass) -> CharClass {
        if self.ignores_case { CharClass::AnyCase(Box::new(class)) } else { class }
    }

    /// Parses an escape after its backslash.
    fn escape(&mut self) -> Option<CharClass> {
        let letter = self.next()?;
        let test = |test| Some(negated(CharClass::Test(test), letter.is_ascii_uppercase()));
        let character = match letter {
            'd' | 'D' => return test(char::is_ascii_digit),
            'w' | 'W' => return test(is_word),
            's' | 'S' => return test(is_space),
            'p' | 'P' => return test(self.category()?),
            't' => '\t',
            'n' => '\n',
            'r' => '\r',
            'f' => '\u{c}',
            'x' => self.code(2)?,
            'u' => self.code(4)?,
            _ if letter.is_ascii_alphanumeric() => return None,
            _ => letter,
        };
        Some(CharClass::Range(character, character))
    }

    fn code(&mut self, length: usize) -> Option<char> {
        let (digits, rest) = self.rest.split_at_checked(length)?;
        self.rest = rest;
        char::from_u32(u32::from_str_radix(digits, 16).ok()?)
    }

    fn category(&mut self) -> Option<fn(&char) -> bool> {
        let name = self.eat("{").then(|| self.until('}'))??;
        // The longer names are POSIX's, which are ASCII only.
        self.has_categories |= name.len() <= 2;
        Some(match name {
            "L" | "Alpha" => char::is_ascii_alphabetic,
            "Ll" | "Lower" => char::is_ascii_lowercase,
            "Lu" | "Upper" => char::is_ascii_uppercase,
            "N" | "Nd" | "Digit" => char::is_ascii_digit,
            "Cc" | "C" | "Cntrl" => char::is_ascii_control,
            "Z" | "Zs" => |it| *it == ' ',
            "S" => |it| is_symbol(it),
            "P" => |it| it.is_ascii_punctuation() && !is_symbol(it),
            "M" => |_| false,
            "Alnum" => char::is_ascii_alphanumeric,
            "Punct" => char::is_ascii_punctuation,
            "Graph" => char::is_ascii_graphic,
            "Print" => |it| it.is_ascii_graphic() || *it == ' ',
            "XDigit" => char::is_ascii_hexdigit,
            "Space" => is_space,
            "ASCII" => char::is_ascii,
            _ => return None,
        })
    }
}

fn negated(class: CharClass, is_negated: bool) -> CharClass {
    if is_negated { CharClass::Not(Box::new(class)) } else { class }
}

fn is_space(character: &char) -> bool {
    matches!(character, ' ' | '\t'..='\r')
}

fn is_symbol(character: &char) -> bool {
    "$+<=>^`|~".contains(*character)
}
