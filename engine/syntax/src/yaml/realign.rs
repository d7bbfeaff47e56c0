//! Indents the continuation lines inside brackets and quotes, as YAML 1.2 requires.
//!
//! The real tools let those lines start in any column, and pasted JSON often does, but the parser used here refuses
//! that. Leading spaces on such a line have no meaning, so adding some changes no value.

/// A copy of a text with spaces added. Its line numbers are unchanged.
pub struct Realigned {
    pub text: String,
    /// For each run of added spaces: its end in `text`, and its offset in the original.
    runs: Vec<(usize, usize)>,
}

impl Realigned {
    /// Returns `None` if no line needs more indentation, or if the text would grow to over eight times its size.
    pub fn of(original: &str) -> Option<Self> {
        let (mut text, mut runs, mut copied) = (String::new(), Vec::new(), 0);
        for Flow { start, end, indent } in flows(original) {
            for (line_break, _) in original[start..end].match_indices('\n') {
                let line = start + line_break + 1;
                let rest = &original[line..];
                let missing = indent.saturating_sub(spaces(rest));
                if missing == 0 || rest.starts_with(['\r', '\n']) || starts_document(rest) {
                    continue;
                }
                if text.len() + missing > 8 * original.len() {
                    return None;
                }
                text.push_str(&original[copied..line]);
                text.extend(std::iter::repeat_n(' ', missing));
                runs.push((text.len(), line));
                copied = line;
            }
        }
        (!runs.is_empty()).then(|| Self { text: text + &original[copied..], runs })
    }

    /// Maps an offset in `text` to the offset in the original.
    pub(super) fn origin(&self, offset: usize) -> usize {
        let passed = self.runs.partition_point(|&(end, _)| end <= offset);
        let (end, original) = self.runs[..passed].last().copied().unwrap_or_default();
        (original + offset - end).min(self.runs.get(passed).map_or(usize::MAX, |&(_, next)| next))
    }
}

/// An outermost value in brackets or quotes.
struct Flow {
    start: usize,
    end: usize,
    /// The indentation that its continuation lines need.
    indent: usize,
}

fn flows(text: &str) -> Vec<Flow> {
    let (mut found, mut at) = (Vec::new(), 0);
    // `indent` is one more than the column of the key or dash whose value comes next.
    let mut indent = 0;
    let mut is_in_text = false;
    while at < text.len() {
        let (line, rest) = (at, &text[at..]);
        is_in_text &= spaces(rest) >= indent || this_line(rest).trim().is_empty();
        let mut node = None;
        while !is_in_text {
            at = text.len() - text[at..].trim_start_matches([' ', '\t']).len();
            let rest = &text[at..];
            let is_alone = rest.as_bytes().get(1).is_none_or(u8::is_ascii_whitespace);
            let column = *node.get_or_insert(at - line);
            match rest.as_bytes() {
                [] | [b'\r' | b'\n' | b'#' | b'%', ..] => break,
                [b'-' | b'?' | b':', ..] if is_alone => (indent, node, at) = (column + 1, None, at + 1),
                [b'!' | b'&', ..] => at += rest.find([' ', '\t', '\r', '\n']).unwrap_or(rest.len()),
                _ if at == line && starts_document(rest) => (indent, node, at) = (0, None, at + 3),
                [b'|' | b'>', ..] => is_in_text = true,
                [b'[' | b'{' | b'"' | b'\'', ..] => {
                    let Some(length) = flow_length(rest) else { return found };
                    found.push(Flow { start: at, end: at + length, indent });
                    at += length;
                }
                _ => match key_length(rest) {
                    Some(length) => at += length,
                    None => is_in_text = true,
                },
            }
        }
        at += this_line(&text[at..]).len();
    }
    found
}

fn this_line(text: &str) -> &str {
    text.split_inclusive('\n').next().unwrap_or_default()
}

fn spaces(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

fn starts_document(line: &str) -> bool {
    line.strip_prefix("---").is_some_and(|rest| rest.chars().next().is_none_or(char::is_whitespace))
}

/// The length of the unquoted key that `text` starts with, up to its colon. `None` if it is not a key.
fn key_length(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let is_blank = |at: usize| bytes.get(at).is_none_or(u8::is_ascii_whitespace);
    let end = (1..bytes.len()).find(|&at| match bytes[at] {
        b':' => is_blank(at + 1),
        b'#' => is_blank(at - 1),
        other => other == b'\n',
    })?;
    (bytes[end] == b':').then_some(end)
}

/// The length of the bracketed or quoted value that `text` starts with. `None` if it never closes.
fn flow_length(text: &str) -> Option<usize> {
    let (mut depth, mut is_in_plain, mut previous) = (0_usize, false, b' ');
    let mut bytes = text.bytes().enumerate().peekable();
    loop {
        let (mut at, byte) = bytes.next()?;
        let next = bytes.peek().map_or(b' ', |&(_, next)| next);
        match byte {
            b'"' | b'\'' if !is_in_plain => loop {
                let (end, inner) = bytes.next()?;
                if byte == b'"' && inner == b'\\' {
                    bytes.next();
                } else if inner == byte && bytes.next_if(|it| byte == b'\'' && it.1 == byte).is_none() {
                    at = end;
                    break;
                }
            },
            b'#' if previous.is_ascii_whitespace() => while bytes.next_if(|it| it.1 != b'\n').is_some() {},
            b'!' | b'&' if !is_in_plain => {
                while bytes.next_if(|it| !b" \t\r\n,[]{}".contains(&it.1)).is_some() {}
            }
            b'[' | b'{' => (depth, is_in_plain) = (depth + 1, false),
            b']' | b'}' => (depth, is_in_plain) = (depth.checked_sub(1)?, false),
            b',' => is_in_plain = false,
            b':' if !is_in_plain || next.is_ascii_whitespace() => is_in_plain = false,
            _ => is_in_plain |= !byte.is_ascii_whitespace(),
        }
        if depth == 0 {
            return Some(at + 1);
        }
        previous = byte;
    }
}
