//! What a tool printed, recovered from what a terminal, a CI service or a wrapper made of it.

mod colour;
mod comments;
mod prefix;
mod records;
mod stamps;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

use self::colour::Escape;
use self::stamps::Stamped;

/// No terminal or log viewer wraps at fewer columns.
const MIN_WRAP_WIDTH: usize = 40;

/// One line, without colours, timestamps and prefixes.
#[derive(Debug, Clone)]
pub struct Line<'a> {
    pub text: Cow<'a, str>,
    /// Which of several runs that share the log printed it, such as a Terragrunt unit. Empty for none.
    pub unit: Cow<'a, str>,
    /// The line's bytes in the input. If `text` is borrowed, they are exactly the bytes of `text`.
    pub range: Range<usize>,
    /// Whether no line is wider, so that a terminal may have wrapped it.
    pub is_full: bool,
}

pub fn lines(text: &str) -> Vec<Line<'_>> {
    let escape = Escape::of(text);
    let mut lines: Vec<Line<'_>> = Vec::new();
    let mut widths = Vec::new();
    let (has_records, mut unended) = (text.contains("\"msg\":"), BTreeMap::new());
    for (content, range) in comments::rejoined_lines(text) {
        // The pieces of a record are placed by their offsets, which a rejoined line has lost.
        let may_be_record = has_records && matches!(content, Cow::Borrowed(_));
        if let Some(pieces) = may_be_record.then(|| records::read(&content)).flatten() {
            pieces.into_iter().for_each(|piece| add_piece(&mut lines, &mut unended, piece, range.start));
            widths.resize(lines.len(), 0);
            continue;
        }
        let plain = match content {
            Cow::Borrowed(content) => escape.strip(content),
            Cow::Owned(content) => escape.strip(&content).into_owned().into(),
        };
        let mut line = Line { text: plain, unit: "".into(), range, is_full: false };
        let width = line.text.chars().count();
        let Stamped { length, unit, continues } = stamps::read(&line.text);
        // GitHub's setup actions repeat all the output as debug messages.
        let is_echo =
            line.text[..length].contains("##[debug]") || line.text[length..].starts_with("::debug::");
        line.cut(if is_echo { line.text.len() } else { length }, unit);
        // A carriage return makes a terminal write over what came before.
        line.cut(line.text.rfind('\r').map_or(0, |at| at + 1), None);
        // Web pages pad with no-break spaces. In a string the tools write them as an escape.
        if line.text.contains('\u{a0}') {
            line.text = line.text.replace('\u{a0}', " ").into();
        }
        match lines.last_mut().filter(|_| continues) {
            Some(last) => {
                last.text.to_mut().push_str(&line.text);
                last.range.end = line.range.end;
            }
            None => {
                widths.push(width);
                lines.push(line);
            }
        }
    }
    prefix::remove(&mut lines);
    mark_wrapped(&mut lines, &widths);
    lines
}

/// Adds a piece of the log record at `offset`. `unended` has, for each unit, the index of its unfinished line.
fn add_piece(
    lines: &mut Vec<Line<'_>>,
    unended: &mut BTreeMap<String, usize>,
    piece: records::Piece,
    offset: usize,
) {
    let range = offset + piece.range.start..offset + piece.range.end;
    let index = unended.remove(&piece.unit).unwrap_or(lines.len());
    if index == lines.len() {
        let (text, unit) = (String::new().into(), piece.unit.clone().into());
        lines.push(Line { text, unit, range: range.clone(), is_full: false });
    }
    lines[index].text.to_mut().push_str(&Escape::REAL.strip(&piece.text));
    lines[index].range.end = range.end;
    unended.extend((!piece.ends_line).then_some((piece.unit, index)));
}

/// The text with only its colour codes removed.
pub fn without_colours(text: &str) -> String {
    let escape = Escape::of(text);
    text.split_inclusive('\n').map(|line| escape.strip(line)).collect()
}

fn mark_wrapped(lines: &mut [Line<'_>], widths: &[usize]) {
    let widest = widths.iter().copied().max().unwrap_or(0).max(MIN_WRAP_WIDTH);
    let is_wrapped = widths.iter().filter(|&&width| width == widest).count() > 1;
    for (index, &width) in widths.iter().enumerate() {
        lines[index].is_full = width == widest;
        // The rest of a wrapped line has no prefix of its own. A space at the break may have been trimmed.
        if is_wrapped && index > 0 && widths[index - 1] + 1 >= widest && lines[index].unit.is_empty() {
            lines[index].unit = lines[index - 1].unit.clone();
        }
    }
}

impl Line<'_> {
    /// Drops the first `length` bytes. `unit` is the range within them that holds the unit's name.
    fn cut(&mut self, length: usize, unit: Option<Range<usize>>) {
        match &mut self.text {
            Cow::Borrowed(text) => {
                if let Some(unit) = unit {
                    self.unit = Cow::Borrowed(&text[unit]);
                }
                *text = &text[length..];
                self.range.start += length;
            }
            Cow::Owned(text) => {
                if let Some(unit) = unit {
                    self.unit = text[unit].to_owned().into();
                }
                text.drain(..length);
            }
        }
    }
}

/// The lines of each unit, in the order in which the units first appear.
pub fn by_unit(lines: Vec<Line<'_>>) -> Vec<Vec<Line<'_>>> {
    let mut places = BTreeMap::new();
    let mut units: Vec<Vec<Line<'_>>> = Vec::new();
    for line in lines {
        let place = *places.entry(line.unit.clone()).or_insert(units.len());
        units.resize_with(units.len().max(place + 1), Vec::new);
        units[place].push(line);
    }
    units
}

/// Lines as one text, for a parser that does not go by lines.
pub struct Joined<'a> {
    pub text: String,
    lines: &'a [Line<'a>],
    starts: Vec<usize>,
}

impl<'a> Joined<'a> {
    pub fn new(lines: &'a [Line<'a>], separator: &str) -> Self {
        let (mut text, mut starts) = (String::new(), Vec::new());
        for line in lines {
            starts.push(text.len());
            text.extend([&line.text, separator]);
        }
        Self { text, lines, starts }
    }

    /// Where each line starts in `text`.
    pub fn starts(&self) -> &[usize] {
        &self.starts
    }

    /// Where a part of `text` lies in the input. In a line that had colours, that is all of the line.
    pub fn origin(&self, part: Range<usize>) -> Range<usize> {
        let find = |offset: usize, is_end: bool| {
            let reached = self.starts.partition_point(|&start| start + usize::from(is_end) <= offset);
            let Some(line) = self.lines.get(reached.saturating_sub(1)) else { return 0 };
            match line.text {
                Cow::Borrowed(text) => {
                    line.range.start + (offset - self.starts[reached.saturating_sub(1)]).min(text.len())
                }
                Cow::Owned(_) if is_end => line.range.end,
                Cow::Owned(_) => line.range.start,
            }
        };
        let start = find(part.start, false);
        start..find(part.end, true).max(start)
    }
}
