//! The names and arrows of a DOT graph, each with its place.
//!
//! The DOT parsers on offer give no places and nothing of a graph that is cut short, and this needs
//! no attributes.

use std::iter::Peekable;
use std::ops::Range;

/// An arrow between two groups stands for an edge from each node to each, so few bytes can make many.
const MOST_GROUP_EDGES: usize = 1_000_000;

#[derive(Default)]
pub(super) struct Digraph {
    /// Every mention of a node, in order.
    pub(super) nodes: Vec<(String, Range<usize>)>,
    /// Each as the places in `nodes` of its tail and its head.
    pub(super) edges: Vec<(usize, usize)>,
    /// Where reading ended, if that is before the graph does.
    pub(super) stops_at: Option<Range<usize>>,
}

#[derive(PartialEq)]
enum Token {
    Quoted(String),
    Word(String),
    Arrow,
    Mark(char),
}

/// Reads from the keyword `digraph` to the brace that closes the graph.
pub(super) fn parse(text: &str) -> Digraph {
    let mut graph = Digraph::default();
    let mut tokens = Tokens { text, at: 0 }.peekable();
    // For each open brace: where its nodes start, and the tails of an arrow that leads to it.
    let mut groups: Vec<(usize, Range<usize>)> = Vec::new();
    // The node, list or group that was read last, and the one before it if an arrow lies between them.
    let (mut operand, mut tails) = (0..0, 0..0);
    let (mut in_attributes, mut previous, mut last) = (false, Token::Mark(';'), 0..0);
    let mut spare_edges = MOST_GROUP_EDGES;
    while let Some((token, place)) = tokens.next() {
        let (count, mut heads) = (graph.nodes.len(), 0..0);
        match &token {
            Token::Mark(mark @ ('[' | ']')) => in_attributes = *mark == '[',
            _ if in_attributes => {}
            Token::Mark('{') => {
                let tails = std::mem::take(&mut tails);
                groups.push((
                    count,
                    if matches!(previous, Token::Mark(_)) || !operand.is_empty() { 0..0 } else { tails },
                ));
            }
            Token::Mark('}') => {
                let Some((first, own_tails)) = groups.pop().filter(|_| !groups.is_empty()) else {
                    return graph;
                };
                (operand, tails, heads) = (first..count, own_tails, first..count);
            }
            Token::Arrow => tails = std::mem::take(&mut operand),
            Token::Quoted(name) | Token::Word(name)
                if !groups.is_empty() && is_node(&previous, &token, &mut tokens) =>
            {
                let is_listed = previous == Token::Mark(',');
                if !is_listed && previous != Token::Arrow {
                    tails = 0..0;
                }
                graph.nodes.push((name.clone(), place.clone()));
                (operand, heads) =
                    (if is_listed { operand.start } else { count }..count + 1, count..count + 1);
            }
            _ => {}
        }
        let Some(spare) = spare_edges.checked_sub(tails.len().saturating_mul(heads.len()).saturating_sub(1))
        else {
            return Digraph { stops_at: Some(place), ..graph };
        };
        spare_edges = spare;
        if !tails.is_empty() {
            graph.edges.extend(heads.flat_map(|head| tails.clone().map(move |tail| (tail, head))));
        }
        (previous, last) = (token, place);
    }
    Digraph { stops_at: Some(last), ..graph }
}

/// Whether a name is that of a node, and no keyword, setting, port or subgraph.
fn is_node(previous: &Token, token: &Token, rest: &mut Peekable<Tokens<'_>>) -> bool {
    let is_keyword = |token: &Token, keywords: &[&str]| matches!(token, Token::Word(word) if keywords.iter().any(|it| it.eq_ignore_ascii_case(word)));
    !matches!(previous, Token::Mark('=' | ':'))
        && rest.peek().is_none_or(|(next, _)| *next != Token::Mark('='))
        && !is_keyword(previous, &["subgraph"])
        && !is_keyword(token, &["subgraph", "graph", "node", "edge"])
}

struct Tokens<'a> {
    text: &'a str,
    at: usize,
}

impl Iterator for Tokens<'_> {
    type Item = (Token, Range<usize>);

    fn next(&mut self) -> Option<Self::Item> {
        let mut rest = self.text[self.at..].trim_start();
        while let Some((_, end)) =
            [("//", "\n"), ("#", "\n"), ("/*", "*/")].iter().find(|it| rest.starts_with(it.0))
        {
            rest = rest.split_once(end)?.1.trim_start();
        }
        let unsigned =
            rest.strip_prefix('-').filter(|it| it.starts_with(|c: char| c.is_ascii_digit() || c == '.'));
        let word = rest.len()
            - unsigned
                .unwrap_or(rest)
                .trim_start_matches(|c: char| c.is_alphanumeric() || c == '_' || c == '.')
                .len();
        let (token, length) = match rest.chars().next()? {
            '"' => quoted(rest)?,
            '<' => markup(rest)?,
            _ if rest.starts_with("->") => (Token::Arrow, 2),
            _ if word > 0 => (Token::Word(rest[..word].to_owned()), word),
            mark => (Token::Mark(mark), mark.len_utf8()),
        };
        let start = self.text.len() - rest.len();
        self.at = start + length;
        Some((token, start..self.at))
    }
}

/// One string, or several with `+` between them.
///
/// Graphviz breaks a long name with a backslash. Any other line break in one was put there by a terminal.
fn quoted(text: &str) -> Option<(Token, usize)> {
    let (mut name, mut chars) = (String::new(), text.char_indices().skip(1).peekable());
    loop {
        match chars.next()? {
            (at, '"') => {
                let more = text[at + 1..].trim_start().strip_prefix('+');
                if !more.is_some_and(|it| it.trim_start().starts_with('"')) {
                    return Some((Token::Quoted(name), at + 1));
                }
                chars.find(|&(_, c)| c == '"');
            }
            (_, '\n') => {}
            (_, '\\') => {
                chars.next_if(|&(_, c)| c == '\n');
                match chars.next_if(|&(_, c)| c == '"' || c == '\\') {
                    Some((_, escaped)) => name.push(escaped),
                    None if text[..chars.peek()?.0].ends_with('\\') => name.push('\\'),
                    None => {}
                }
            }
            (_, other) => name.push(other),
        }
    }
}

/// An HTML string, whose angle brackets come in pairs.
fn markup(text: &str) -> Option<(Token, usize)> {
    let mut depth = 0_isize;
    let end = text.bytes().position(|byte| {
        depth += isize::from(byte == b'<') - isize::from(byte == b'>');
        depth == 0
    })?;
    Some((Token::Quoted(text[1..end].to_owned()), end + 1))
}
