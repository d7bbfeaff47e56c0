//! Parses JSON into a tree with spans. Unlike a general-purpose parser, it keeps repeated keys, and numbers as
//! written.

use ecow::{EcoString, eco_format};

use crate::hcl::{self, Expr};
use crate::{Diagnostic, FileId, MAX_NESTING, Span};

#[derive(Debug, Clone, PartialEq)]
pub struct Node {
    pub kind: Kind,
    pub span: Span,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Kind {
    Null,
    Bool(bool),
    /// The number as written, with its sign.
    Number(EcoString),
    String(Text),
    Array(Vec<Node>),
    /// The members in source order.
    Object(Vec<(Text, Node)>),
}

impl Node {
    /// The keys and values of an object. Any other node has none.
    pub fn members(&self) -> &[(Text, Node)] {
        if let Kind::Object(members) = &self.kind { members } else { &[] }
    }

    /// The value of an object's first member with this key.
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.members().iter().find(|(name, _)| name.value == key).map(|(_, value)| value)
    }

    /// The elements of an array. Any other node counts as an array of itself.
    pub fn one_or_many(&self) -> &[Node] {
        if let Kind::Array(elements) = &self.kind { elements } else { std::slice::from_ref(self) }
    }
}

/// A string with its escapes resolved.
#[derive(Debug, Clone, PartialEq)]
pub struct Text {
    pub value: EcoString,
    /// Includes the quotes.
    pub span: Span,
    /// For each escape, the offset after it in `value` and in the file.
    escapes: Vec<(usize, usize)>,
}

impl Text {
    /// A string that was not read from JSON. `span` locates it as a whole, but not the offsets inside it.
    pub fn new(value: impl Into<EcoString>, span: Span) -> Self {
        Self { value: value.into(), span, escapes: Vec::new() }
    }

    /// Parses the string as an HCL template, with spans in the JSON file.
    pub fn to_template(&self) -> (Expr, Vec<Diagnostic>) {
        let (expr, errors) =
            hcl::Parser::new(&self.value, self.span.file, &|at| self.locate(at)).whole_template();
        (Expr { span: self.span, ..expr }, errors)
    }

    /// Parses the string as an HCL expression, with spans in the JSON file.
    pub fn to_expression(&self) -> (Expr, Vec<Diagnostic>) {
        hcl::Parser::new(&self.value, self.span.file, &|at| self.locate(at)).whole_expression()
    }

    fn locate(&self, offset: usize) -> usize {
        let before = &self.escapes[..self.escapes.partition_point(|&(in_value, _)| in_value <= offset)];
        let (in_value, in_file) = before.last().copied().unwrap_or((0, self.span.start as usize + 1));
        in_file + offset - in_value
    }
}

/// Parses a whole file. It stops at the first error.
pub fn parse(text: &str, file: FileId) -> Result<Node, Diagnostic> {
    let mut parser = Parser { text, file, position: 0 };
    let node = parser.node(1)?;
    match parser.peek() {
        None => Ok(node),
        Some(_) => Err(parser.expected("the end of the file")),
    }
}

struct Parser<'a> {
    text: &'a str,
    file: FileId,
    position: usize,
}

impl<'a> Parser<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.position..]
    }

    fn peek(&mut self) -> Option<u8> {
        self.position += self.rest().bytes().take_while(|byte| b" \t\r\n".contains(byte)).count();
        self.rest().bytes().next()
    }

    fn eat(&mut self, symbol: &str) -> bool {
        let found = self.peek().is_some() && self.rest().starts_with(symbol);
        self.position += if found { symbol.len() } else { 0 };
        found
    }

    fn error(&self, detail: impl Into<EcoString>) -> Diagnostic {
        let length = self.rest().chars().next().map_or(0, char::len_utf8);
        let span = Span::new(self.file, self.position, self.position + length);
        Diagnostic::error("Invalid JSON", detail).at(span)
    }

    fn expected(&self, wanted: &str) -> Diagnostic {
        let error = self.error(eco_format!("Expected {wanted} here."));
        match self.rest().as_bytes() {
            [] => error.with_hint("The file stops early. Was some of it left out?"),
            [b'/' | b'#', ..] => error.with_hint("JSON has no comments."),
            [b'\'', ..] => error.with_hint("JSON strings are written in double quotes."),
            [b']' | b'}', ..] if self.text[..self.position].trim_end().ends_with(',') => {
                error.with_hint("JSON allows no comma after the last item.")
            }
            _ => error,
        }
    }

    fn node(&mut self, depth: usize) -> Result<Node, Diagnostic> {
        let next = self.peek();
        if depth > MAX_NESTING {
            let detail = eco_format!("Arrays and objects may go at most {MAX_NESTING} levels deep.");
            return Err(self.error(detail).with_hint("Look for brackets that are never closed."));
        }
        let start = self.position;
        let kind = match next {
            Some(b'"') => Kind::String(self.string()?),
            Some(b'-' | b'0'..=b'9') => Kind::Number(self.number()?),
            Some(b'[') => Kind::Array(self.items("]", |parser| parser.node(depth + 1))?),
            Some(b'{') => Kind::Object(self.items("}", |parser| parser.member(depth + 1))?),
            _ if self.eat("null") => Kind::Null,
            _ if self.eat("true") => Kind::Bool(true),
            _ if self.eat("false") => Kind::Bool(false),
            _ => return Err(self.expected("a value")),
        };
        Ok(Node { kind, span: Span::new(self.file, start, self.position) })
    }

    fn items<T>(
        &mut self,
        closer: &str,
        item: impl Fn(&mut Self) -> Result<T, Diagnostic>,
    ) -> Result<Vec<T>, Diagnostic> {
        self.position += 1;
        let mut items = Vec::new();
        while !self.eat(closer) {
            if !items.is_empty() && !self.eat(",") {
                return Err(self.expected(&format!("\",\" or \"{closer}\"")));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn member(&mut self, depth: usize) -> Result<(Text, Node), Diagnostic> {
        if self.peek() != Some(b'"') {
            return Err(self.expected("a key in double quotes"));
        }
        let key = self.string()?;
        if !self.eat(":") {
            return Err(self.expected("\":\" after the key"));
        }
        Ok((key, self.node(depth)?))
    }

    fn number(&mut self) -> Result<EcoString, Diagnostic> {
        let length = self.rest().bytes().take_while(|byte| b"0123456789+-.eE".contains(byte)).count();
        let text = &self.rest()[..length];
        let digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
        let unsigned = text.strip_prefix('-').unwrap_or(text);
        let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, "0"));
        let exponent = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
        if ![whole, fraction, exponent].into_iter().all(digits) || (whole.starts_with('0') && whole != "0") {
            return Err(self.error("This is not a number as JSON writes them."));
        }
        self.position += length;
        Ok(text.into())
    }

    fn string(&mut self) -> Result<Text, Diagnostic> {
        let start = self.position;
        self.position += 1;
        let (mut value, mut escapes) = (EcoString::new(), Vec::new());
        loop {
            let plain =
                self.rest().bytes().take_while(|&byte| byte != b'"' && byte != b'\\' && byte >= b' ').count();
            value.push_str(&self.rest()[..plain]);
            self.position += plain;
            match self.rest().bytes().next() {
                Some(b'"') => break,
                Some(b'\\') => {
                    let (character, length) =
                        escape(self.rest()).ok_or_else(|| self.error("JSON has no such escape."))?;
                    value.push(character);
                    self.position += length;
                    escapes.push((value.len(), self.position));
                }
                _ => return Err(self.expected("a closing quote, or an escape such as \\n or \\t,")),
            }
        }
        self.position += 1;
        Ok(Text { value, span: Span::new(self.file, start, self.position), escapes })
    }
}

/// The character that the escape at the start of `text` stands for, and the escape's length.
fn escape(text: &str) -> Option<(char, usize)> {
    let unit = |at: usize| {
        let hex = text.get(at..at + 6)?.strip_prefix("\\u").filter(|hex| !hex.starts_with('+'))?;
        u16::from_str_radix(hex, 16).ok()
    };
    let character = match text.as_bytes().get(1)? {
        b'u' => {
            let decoded = char::decode_utf16([unit(0)?].into_iter().chain(unit(6))).next()?;
            let character = decoded.unwrap_or(char::REPLACEMENT_CHARACTER);
            return Some((character, 6 * character.len_utf16()));
        }
        &byte @ (b'"' | b'\\' | b'/') => char::from(byte),
        b'b' => '\u{8}',
        b'f' => '\u{c}',
        b'n' => '\n',
        b'r' => '\r',
        b't' => '\t',
        _ => return None,
    };
    Some((character, 2))
}
