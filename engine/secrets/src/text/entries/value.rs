//! Finds where an entry's value ends. This is done on demand, since few values are named like secrets.

use crate::rules::is_word;
use crate::text::quoted::quoted;
use crate::text::template::sequence_length;
use crate::text::{range_of, start_of};

/// Only this many bytes are read of a value that may be the name in a name-value pair.
const MAX_NAME_LENGTH: usize = 128;

pub(super) struct ValueStart {
    pub(super) start: usize,
    pub(super) style: Style,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    Quoted,
    /// Ends at the next white space, as in a shell.
    Word,
    /// Like `Word`, inside `{…}` or `[…]`, where a comma or a closing bracket ends it too.
    InBrackets,
    /// Follows a colon in the middle of a line, so it may just be prose.
    InSentence,
    /// Runs to the end of the line, as in YAML and INI.
    Line,
    /// The following lines that are indented further than the key, as after YAML's `|`.
    Block {
        indent: usize,
    },
    Heredoc,
    /// Ends at the closing XML tag.
    Element,
    /// An object or a list, which has entries of its own.
    Nested,
}

impl ValueStart {
    pub(super) fn quoted<'a>(&self, text: &'a str) -> Option<&'a str> {
        (self.style == Style::Quoted).then(|| quoted(&text[self.start..]))?
    }

    /// The value's first word or quoted string, for use as the name in a name-value pair.
    pub(super) fn word<'a>(&self, text: &'a str) -> Option<&'a str> {
        let near = start_of(&text[self.start..], MAX_NAME_LENGTH);
        quoted(near).or_else(|| near.split([' ', '\r', '\n', ',', '}']).next())
    }

    /// The whole value. `None` if it is a container, or code that computes the value.
    pub(super) fn whole<'a>(&self, text: &'a str) -> Option<&'a str> {
        let rest = &text[self.start..];
        let bare = match self.style {
            Style::Nested => return None,
            Style::Quoted => return quoted(rest),
            Style::Element => return rest.split('<').next().map(str::trim),
            Style::Block { indent } => {
                let is_inside =
                    |line: &str| line.trim().is_empty() || line.len() - line.trim_start().len() > indent;
                return lines_below(rest, is_inside);
            }
            Style::Heredoc => {
                let marker = word(rest, &[]).trim_matches(['<', '-', '\'', '"']);
                return lines_below(rest, |line| line.split_whitespace().next() != Some(marker));
            }
            _ if is_code(rest) => return None,
            Style::Word => first_setting(word(rest, &[])),
            Style::InBrackets => word(rest, b",}]"),
            Style::InSentence => Some(word(rest, &[])).filter(|it| !it.split(['\'', ',']).all(is_word))?,
            Style::Line => {
                let line = rest.lines().next()?.split(" #").next()?.trim_end();
                // A text of one line with several words after the colon, such as a description, is prose rather
                // than a document.
                if text.contains('\n') || !line.contains(' ') { line } else { return None }
            }
        };
        Some(bare.trim_end_matches([';', ',']))
    }
}

/// Whether the text starts with a call, a YAML tag or alias, or a reference to a resource's attribute.
fn is_code(text: &str) -> bool {
    let name = &text[..text.bytes().take_while(|it| it.is_ascii_lowercase() || b"_.".contains(it)).count()];
    let after = text.as_bytes().get(name.len());
    let is_attribute =
        name.split('.').count() > 2 && name.split('.').next().is_some_and(|it| it.contains('_'));
    let is_tag = ["!Ref ", "!Sub ", "!GetAtt ", "!If ", "!ImportValue ", "!vault "]
        .iter()
        .any(|it| text.starts_with(it));
    let is_alias = text.strip_prefix(['*', '&']).is_some_and(|it| is_word(word(it, &[])));
    is_tag
        || is_alias
        || is_attribute
        || text.starts_with("$(")
        || text.starts_with('`')
        || after == Some(&b'(')
}

/// The text up to white space or one of `ends`. An interpolation counts as part of the word, whatever it holds.
fn word<'a>(text: &'a str, ends: &[u8]) -> &'a str {
    let (bytes, mut at) = (text.as_bytes(), 0);
    while bytes
        .get(at)
        .is_some_and(|byte| !byte.is_ascii_whitespace() && *byte != 0x1b && !ends.contains(byte))
    {
        at += match bytes[at..] {
            [b'$', b'{', ..] => sequence_length(&text[at..]).unwrap_or(bytes.len() - at),
            [b'\\', b' ', ..] => 2,
            _ => 1,
        };
    }
    &text[..at]
}

/// Cuts a word before its next `;name=` or `&name=`, which ends a value in a query or connection string.
fn first_setting(word: &str) -> &str {
    let is_name = |name: &str| {
        !name.is_empty() && name.bytes().all(|it| it.is_ascii_alphabetic() || b"_-".contains(&it))
    };
    let mut later = word.split([';', '&']).skip(1);
    let next = later.find(|part| {
        is_name(part.split('=').next().unwrap_or(part)) && (part.contains('=') || is_word(part))
    });
    next.map_or(word, |next| &word[..range_of(word, next).start - 1])
}

/// The lines after the first, up to the first one that fails `is_inside`.
fn lines_below(text: &str, is_inside: impl Fn(&str) -> bool) -> Option<&str> {
    let below = text.split_once('\n')?.1;
    let length = below.split_inclusive('\n').take_while(|line| is_inside(line)).map(str::len).sum();
    Some(below[..length].trim())
}
