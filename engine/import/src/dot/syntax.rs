//! Parses the nodes and edges of a DOT graph, with their positions in the text.
//!
//! Existing DOT parsers give no positions, and nothing at all for a truncated graph. Attributes are skipped.

use std::iter::Peekable;
use std::ops::Range;

/// `{a b} -> {c d}` makes an edge for every pair, so a short text could otherwise make a huge graph.
const MAX_GROUP_EDGES: usize = 1_000_000;

#[derive(Default)]
pub(super) struct Digraph {
    /// Every mention of a node, in order.
    pub(super) nodes: Vec<(String, Range<usize>)>,
    /// Each edge as the indexes in `nodes` of its tail and its head.
    pub(super) edges: Vec<(usize, usize)>,
    /// Where parsing stopped, if that was before the closing brace.
    pub(super) stops_at: Option<Range<usize>>,
}

#[derive(PartialEq)]
enum Token {
    Quoted(String),
    Word(String),
    Arrow,
    Symbol(char),
}

/// Reads from the keyword `digraph` to the brace that closes the graph.
pub(super) fn parse(text: &str) -> Digraph {
    let mut graph = Digraph::default();
    let mut tokens = Tokens { text, at: 0 }.peekable();
    // For each open brace: the index of its first node, and the tails of the arrow that leads to it.
    let mut groups: Vec<(usize, Range<usize>)> = Vec::new();
    // `operand` is the node, list or group that was read last. `tails` is the one before it, across an arrow.
    let (mut operand, mut tails) = (0..0, 0..0);
    let (mut in_attributes, mut previous, mut last) = (false, Token::Symbol(';'), 0..0);
    let mut spare_edges = MAX_GROUP_EDGES;
    while let Some((token, range)) = tokens.next() {
        let (count, mut heads) = (graph.nodes.len(), 0..0);
        match &token {
            Token::Symbol(symbol @ ('[' | ']')) => in_attributes = *symbol == '[',
            _ if in_attributes => {}
            Token::Symbol('{') => {
                let tails = std::mem::take(&mut tails);
                groups.push((
                    count,
                    if matches!(previous, Token::Symbol(_)) || !operand.is_empty() { 0..0 } else { tails },
                ));
            }
            Token::Symbol('}') => {
                let Some((first, own_tails)) = groups.pop().filter(|_| !groups.is_empty()) else {
                    return graph;
                };
                (operand, tails, heads) = (first..count, own_tails, first..count);
            }
            Token::Arrow => tails = std::mem::take(&mut operand),
            Token::Quoted(name) | Token::Word(name)
                if !groups.is_empty() && is_node(&previous, &token, &mut tokens) =>
            {
                let is_listed = previous == Token::Symbol(',');
                if !is_listed && previous != Token::Arrow {
                    tails = 0..0;
                }
                graph.nodes.push((name.clone(), range.clone()));
                (operand, heads) =
                    (if is_listed { operand.start } else { count }..count + 1, count..count + 1);
            }
            _ => {}
        }
        let Some(spare) = spare_edges.checked_sub(tails.len().saturating_mul(heads.len()).saturating_sub(1))
        else {
            return Digraph { stops_at: Some(range), ..graph };
        };
        spare_edges = spare;
        if !tails.is_empty() {
            graph.edges.extend(heads.flat_map(|head| tails.clone().map(move |tail| (tail, head))));
        }
        (previous, last) = (token, range);
    }
    Digraph { stops_at: Some(last), ..graph }
}

/// Whether `token` names a node, rather than a keyword, setting, port or subgraph.
fn is_node(previous: &Token, token: &Token, rest: &mut Peekable<Tokens<'_>>) -> bool {
    let is_keyword = |token: &Token, keywords: &[&str]| matches!(token, Token::Word(word) if keywords.iter().any(|it| it.eq_ignore_ascii_case(word)));
    !matches!(previous, Token::Symbol('=' | ':'))
        && rest.peek().is_none_or(|(next, _)| *next != Token::Symbol('='))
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
            symbol => (Token::Symbol(symbol), symbol.len_utf8()),
        };
        let start = self.text.len() - rest.len();
        self.at = start + length;
        Some((token, start..self.at))
    }
}

/// Reads one quoted string, or several joined by `+`.
///
/// Line breaks are dropped: Graphviz wraps a long name with a backslash, and a terminal wraps it with none.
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

/// Reads an HTML string, which ends where its angle brackets balance.
fn markup(text: &str) -> Option<(Token, usize)> {
    let mut depth = 0_isize;
    let end = text.bytes().position(|byte| {
        depth += isize::from(byte == b'<') - isize::from(byte == b'>');
        depth == 0
    })?;
    Some((Token::Quoted(text[1..end].to_owned()), end + 1))
}
