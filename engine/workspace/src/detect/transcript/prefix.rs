//! Removes line prefixes of unknown form. A prefix is whatever stands before a phrase that the tools print at the margin.

use super::Line;

const AT_MARGIN: [&str; 9] = [
    "Terraform will perform the following",
    "OpenTofu will perform the following",
    "Terraform used the selected providers",
    "OpenTofu used the selected providers",
    "No changes. Your infrastructure",
    "No changes. Infrastructure is",
    "Changes to Outputs:",
    "{\"@level\"",
    "digraph ",
];
/// A prefix that fewer lines share is only the start of a sentence.
const MIN_LINES: usize = 3;
const MAX_PREFIXES: usize = 64;
const MAX_PREFIX_BYTES: usize = 200;

struct Prefix {
    sample: String,
    /// Whether it names one of several runs, as `vpc | ` does. Otherwise it is a time or a line number.
    is_name: bool,
}

pub(super) fn remove(lines: &mut [Line<'_>]) {
    let mut prefixes: Vec<Prefix> = Vec::new();
    for line in lines.iter() {
        let is_new = |_: &Prefix| prefixes.iter().all(|known| known.length_in(&line.text).is_none());
        if prefixes.len() < MAX_PREFIXES {
            prefixes.extend(Prefix::of(&line.text).filter(is_new));
        }
    }
    prefixes.retain(|prefix| {
        lines.iter().filter_map(|line| prefix.length_in(&line.text)).nth(MIN_LINES - 1).is_some()
    });
    for line in lines {
        if let Some((prefix, length)) = prefixes.iter().find_map(|it| Some((it, it.length_in(&line.text)?))) {
            line.cut(length, None);
            if prefix.is_name && line.unit.is_empty() {
                line.unit = prefix.sample.trim_matches(|c: char| !c.is_alphanumeric()).to_owned().into();
            }
        }
    }
}

impl Prefix {
    fn of(line: &str) -> Option<Self> {
        let sample = &line[..AT_MARGIN.iter().filter_map(|words| line.find(words)).min()?];
        let has_letters = sample.contains(char::is_alphabetic);
        // Indented words, and those in a string, belong to a value.
        let is_value = sample.contains('{')
            || sample.matches('"').count() % 2 == 1
            || (has_letters && sample.starts_with(' '));
        let is_comment = sample.starts_with(['#', '/']) && !sample.contains(char::is_alphanumeric);
        let has_time = sample
            .as_bytes()
            .windows(3)
            .any(|it| it[1] == b':' && it[0].is_ascii_digit() && it[2].is_ascii_digit());
        let is_prefix =
            !sample.trim().is_empty() && sample.len() <= MAX_PREFIX_BYTES && !is_value && !is_comment;
        is_prefix.then(|| Self { sample: sample.to_owned(), is_name: has_letters && !has_time })
    }

    /// How many bytes of `line` the prefix covers. On an otherwise empty line, its trailing spaces may be missing.
    fn length_in(&self, line: &str) -> Option<usize> {
        let (sample, line) = (self.sample.as_bytes(), line.as_bytes());
        let number = |text: &[u8]| {
            let padding = text.iter().take_while(|&&byte| byte == b' ').count();
            let digits = text[padding..].iter().take_while(|byte| byte.is_ascii_digit()).count();
            (digits > 0 && !self.is_name).then_some(padding + digits)
        };
        let (mut read, mut covered) = (0, 0);
        while read < sample.len() {
            if let Some(length) = number(&sample[read..]) {
                (read, covered) = (read + length, covered + number(&line[covered..])?);
            } else if line.get(covered) == Some(&sample[read]) {
                (read, covered) = (read + 1, covered + 1);
            } else {
                return (covered == line.len() && sample[read..].trim_ascii().is_empty()).then_some(covered);
            }
        }
        Some(covered)
    }
}
