//! The grammar of one line of an attribute diff. Indentation carries no meaning here, because
//! pull-request comments move the signs and web pages drop leading spaces.

use ecow::EcoString;
use planscope_plan::{Diff, DiffAction, DiffShape, Masked, Sensitivity};
use planscope_value::{Number, Origin};

pub(super) enum DiffLine {
    Row(Row),
    /// `# (3 unchanged blocks hidden)`
    Hidden {
        count: u32,
        are_blocks: bool,
    },
    /// Any other comment.
    Comment(String),
}

pub(super) struct Row {
    pub(super) action: DiffAction,
    /// The column where the text after the sign starts.
    pub(super) column: usize,
    pub(super) key: RowKey,
    /// The closing bracket at the start of the line.
    pub(super) closes: Option<Bracket>,
    /// The values on the line: two for `"a" -> "b"`.
    pub(super) values: Vec<DiffShape>,
    /// The opening bracket at the end of the line.
    pub(super) opens: Option<Bracket>,
    pub(super) forces_replacement: bool,
}

#[derive(Clone, PartialEq)]
pub(super) enum RowKey {
    /// An element of a list.
    None,
    Attribute(EcoString),
    Quoted(EcoString),
    /// A nested block's type, and its label if it has one.
    Block(EcoString, Option<EcoString>),
}

impl RowKey {
    pub(super) fn name(&self) -> Option<EcoString> {
        let (Self::Attribute(name) | Self::Quoted(name) | Self::Block(name, _)) = self else { return None };
        Some(name.clone())
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Bracket {
    Brace,
    Square,
    Json,
    Heredoc,
}

/// `None` for a line that is not a whole row of a diff. `within` is the enclosing bracket: an element needs a
/// trailing comma, except inside `jsonencode`.
pub(super) fn parse(line: &str, within: Bracket) -> Option<DiffLine> {
    let text = line.trim();
    if let Some(comment) = text.strip_prefix('#') {
        return Some(hidden(comment.trim()).unwrap_or_else(|| DiffLine::Comment(comment.to_owned())));
    }
    let (action, text) = match text.split_once(' ') {
        Some((word, rest)) => sign(word).map_or((DiffAction::Unchanged, text), |it| (it, rest.trim_start())),
        None => (DiffAction::Unchanged, text),
    };
    let column = line.trim_end().len() - text.len();
    let closers =
        [("}", Bracket::Brace), ("]", Bracket::Square), (")", Bracket::Json), ("EOT", Bracket::Heredoc)];
    let (key, mut rest) = key(text).unwrap_or((RowKey::None, text));
    let closer = closers.iter().find(|(closer, _)| key == RowKey::None && text.starts_with(closer));
    rest = &rest[closer.map_or(0, |(closer, _)| closer.len())..];
    let closes = closer.map(|&(_, bracket)| bracket);
    let mut row =
        Row { action, column, key, closes, values: Vec::new(), opens: None, forces_replacement: false };
    let (mut wants_value, mut has_comma) = (closes.is_none(), false);
    loop {
        rest = rest.trim_start();
        let forcing = ["# forces replacement", "# whitespace changes force replacement"];
        if let Some(after) = forcing.iter().find_map(|comment| rest.strip_prefix(comment)) {
            (row.forces_replacement, rest) = (true, after);
        } else if let Some(after) = rest.strip_prefix("# whitespace changes") {
            rest = after;
        } else if wants_value {
            (wants_value, rest) = (false, row.take_value(rest)?);
        } else if let Some(after) = rest.strip_prefix("->").filter(|_| row.opens.is_none()) {
            (wants_value, rest) = (true, after);
        } else if let Some(after) = rest.strip_prefix(',') {
            (has_comma, rest) = (true, after);
        } else {
            let is_bare =
                row.key == RowKey::None && row.closes.is_none() && row.opens.is_none() && !has_comma;
            return (rest.is_empty() && (!is_bare || within == Bracket::Json)).then_some(DiffLine::Row(row));
        }
    }
}

/// Atlantis writes `!` for `~`, so that Markdown's diff highlighting colours the line.
pub(super) fn sign(word: &str) -> Option<DiffAction> {
    match word {
        "+" => Some(DiffAction::Created),
        "-" => Some(DiffAction::Removed),
        "~" | "!" | "!~" | "-/+" | "+/-" => Some(DiffAction::Updated),
        _ => None,
    }
}

fn hidden(comment: &str) -> Option<DiffLine> {
    let (count, noun) = comment.strip_prefix('(')?.strip_suffix(" hidden)")?.split_once(" unchanged ")?;
    Some(DiffLine::Hidden { count: count.parse().ok()?, are_blocks: noun.starts_with("block") })
}

fn key(text: &str) -> Option<(RowKey, &str)> {
    if let Some((name, rest)) = quoted(text) {
        return match rest.trim_start().strip_prefix('=') {
            Some(value) => Some((RowKey::Quoted(name), value)),
            None => rest.starts_with(" {").then_some((RowKey::Block(name, None), rest)),
        };
    }
    let end = text.find(|c: char| c.is_ascii() && !c.is_ascii_alphanumeric() && c != '_' && c != '-')?;
    let (name, rest) = (&text[..end], text[end..].strip_prefix(' ').filter(|_| end > 0)?.trim_start());
    if let Some(value) = rest.strip_prefix('=') {
        return Some((RowKey::Attribute(name.into()), value));
    }
    let (label, rest) = quoted(rest).map_or((None, rest), |(label, rest)| (Some(label), rest.trim_start()));
    (rest.starts_with('{') || rest.starts_with("(known")).then(|| (RowKey::Block(name.into(), label), rest))
}

impl Row {
    /// Consumes a value or an opening bracket, and returns the rest of the text.
    fn take_value<'a>(&mut self, text: &'a str) -> Option<&'a str> {
        if let Some((shape, rest)) = value(text) {
            self.values.push(shape);
            return Some(rest);
        }
        let openers = [
            ("{", Bracket::Brace),
            ("[", Bracket::Square),
            ("jsonencode(", Bracket::Json),
            ("<<-EOT", Bracket::Heredoc),
            ("<<~EOT", Bracket::Heredoc),
        ];
        let (opener, bracket) = openers.into_iter().find(|(opener, _)| text.starts_with(opener))?;
        self.opens = Some(bracket);
        Some(&text[opener.len()..])
    }
}

/// Parses a value that ends on the same line.
fn value(text: &str) -> Option<(DiffShape, &str)> {
    let Some(inner) = text.strip_prefix("jsonencode(") else { return plain_value(text) };
    let (content, rest) = plain_value(inner)?;
    Some((DiffShape::Json(Box::new(Diff::new(DiffAction::Unchanged, content))), rest.strip_prefix(')')?))
}

fn plain_value(text: &str) -> Option<(DiffShape, &str)> {
    if let Some((string, rest)) = quoted(text) {
        return Some((DiffShape::String(string), rest));
    }
    let length = match text.as_bytes() {
        [b'{', b'}', ..] | [b'[', b']', ..] => 2,
        [b'(', ..] => text.find(')')? + 1,
        _ => text.find([' ', ',', ')']).unwrap_or(text.len()),
    };
    let shape = match &text[..length] {
        "{}" => DiffShape::Object(Vec::new()),
        "[]" => DiffShape::List(Vec::new()),
        "null" => DiffShape::Null,
        "(known after apply)" => DiffShape::Unknown(Origin::default()),
        "(sensitive value)" | "(sensitive)" => masked(Sensitivity::Kept, false),
        // A remark such as `(write-only attribute)`, or the stars with which CI hides a secret.
        word if word.starts_with('(') || word == "***" => DiffShape::Literal(word.into()),
        word if matches!(word, "true" | "false") || Number::parse(word).is_some() => {
            DiffShape::Literal(word.into())
        }
        _ => return None,
    };
    Some((shape, &text[length..]))
}

/// Parses a string quoted as Go's `%q` does it, and returns the rest of the text too.
pub(super) fn quoted(text: &str) -> Option<(EcoString, &str)> {
    let mut rest = text.strip_prefix('"')?;
    let mut string = EcoString::new();
    loop {
        let end = rest.find(['"', '\\'])?;
        string.push_str(&rest[..end]);
        let mut after = rest[end + 1..].chars();
        if rest[end..].starts_with('"') {
            return Some((string, after.as_str()));
        }
        let letter = after.next()?;
        let digits = [('x', 2), ('u', 4), ('U', 8)].iter().find(|it| it.0 == letter).map_or(0, |it| it.1);
        string.push(match letter {
            'x' | 'u' | 'U' => char::from_u32(u32::from_str_radix(after.as_str().get(..digits)?, 16).ok()?)?,
            'a' => '\x07',
            'b' => '\x08',
            'f' => '\x0c',
            'n' => '\n',
            'r' => '\r',
            't' => '\t',
            'v' => '\x0b',
            other => other,
        });
        rest = &after.as_str()[digits..];
    }
}

pub(super) fn masked(sensitivity: Sensitivity, value_changes: bool) -> DiffShape {
    DiffShape::Masked(Masked { sensitivity, value_changes })
}
