//! The literals of JSON and YAML: states, plans, templates, parameter files and JSON configurations.

use planscope_syntax::json::{Kind, Node};
use planscope_value::{PAIR_NAMES, PAIR_VALUES};
use rustc_hash::FxHashSet;

use crate::literal::{Cause, Form, Literal, Reason};
use crate::names::{Names, by_name};

/// The keys under which inputs are declared or given.
const INPUT_SECTIONS: [&str; 3] = ["variable", "variables", "Parameters"];
/// The keys that hold the value of whatever their object describes.
const VALUE_KEYS: [&str; 5] = ["default", "Default", "value", "Value", "constant_value"];
/// A plan's values, and the keys of the trees that mark their sensitive parts.
const MASKS: [(&str, &str); 3] =
    [("before", "before_sensitive"), ("after", "after_sensitive"), ("values", "sensitive_values")];

fn entries(node: &Node) -> impl Iterator<Item = (&str, &Node)> {
    let entries = if let Kind::Object(entries) = &node.kind { &entries[..] } else { &[] };
    entries.iter().map(|(key, value)| (key.value.as_str(), value))
}

fn items(node: &Node) -> &[Node] {
    if let Kind::Array(items) = &node.kind { items } else { &[] }
}

fn get<'a>(node: &'a Node, wanted: &str) -> Option<&'a Node> {
    entries(node).find(|(key, _)| *key == wanted).map(|(_, value)| value)
}

fn scalar(node: &Node) -> Option<&str> {
    match &node.kind {
        Kind::String(text) => Some(&text.value),
        Kind::Number(text) => Some(text),
        Kind::Null | Kind::Bool(_) | Kind::Array(_) | Kind::Object(_) => None,
    }
}

fn is_flagged(node: &Node) -> bool {
    ["sensitive", "ephemeral", "NoEcho"].iter().filter_map(|flag| get(node, flag)).any(|flag| {
        flag.kind == Kind::Bool(true) || scalar(flag).is_some_and(|word| word.eq_ignore_ascii_case("true"))
    })
}

pub(crate) fn declared(root: &Node) -> Vec<String> {
    let module = get(root, "configuration").and_then(|it| get(it, "root_module")).unwrap_or(root);
    let inputs = INPUT_SECTIONS.iter().filter_map(|section| get(module, section)).flat_map(entries);
    inputs.filter(|(_, input)| is_flagged(input)).map(|(name, _)| name.to_owned()).collect()
}

/// `offset` is where the document starts in its file.
pub(crate) fn literals(root: &Node, offset: usize, is_variable_file: bool, names: &Names) -> Vec<Literal> {
    let mut walk = Walk { names, offset, is_variable_file, marked: FxHashSet::default(), found: Vec::new() };
    walk.visit(root, &Place { holds_inputs: true, ..Place::default() }, None);
    walk.found
}

struct Walk<'a> {
    names: &'a Names,
    offset: usize,
    is_variable_file: bool,
    /// Where the nodes start that a state or a plan marks sensitive.
    marked: FxHashSet<u32>,
    found: Vec<Literal>,
}

#[derive(Default)]
struct Place<'a> {
    key: &'a str,
    /// Whether the key is the name of a variable or a parameter.
    is_input: bool,
    holds_inputs: bool,
}

impl Walk<'_> {
    fn visit(&mut self, node: &Node, place: &Place<'_>, cause: Option<&Cause>) {
        let marked = self.marked.contains(&node.span.start).then(|| Cause::new(Reason::Marked, place.key));
        let cause = marked.as_ref().or(cause);
        let inner = cause.filter(|cause| cause.reaches_parts());
        let range = node.span.range().start + self.offset..node.span.range().end + self.offset;
        match &node.kind {
            Kind::String(text) => self.found.push(Literal::new(range, &text.value, Form::Quoted, cause)),
            Kind::Number(text) => self.found.push(Literal::new(range, text, Form::Bare, inner)),
            Kind::Array(items) => items.iter().for_each(|item| self.visit(item, place, inner)),
            Kind::Object(_) => self.object(node, place, inner),
            Kind::Null | Kind::Bool(_) => {}
        }
    }

    fn object(&mut self, node: &Node, place: &Place<'_>, cause: Option<&Cause>) {
        self.note_marks(node);
        let pair_name = PAIR_NAMES.iter().find_map(|key| scalar(get(node, key)?));
        let is_resource = get(node, "mode").is_some() && get(node, "type").is_some();
        for (key, value) in entries(node) {
            // These name things. With a stand-in for one, the names would no longer match.
            let is_name = is_resource || matches!(key, "Ref" | "Type" | "DependsOn" | "index_key");
            if (is_name && scalar(value).is_some()) || key == "sensitive_attributes" {
                continue;
            }
            let own = match pair_name {
                Some(name) if PAIR_VALUES.contains(&key) => self.names.input(name),
                _ if VALUE_KEYS.contains(&key) && is_flagged(node) => {
                    Some(Cause::new(Reason::Declared, place.key))
                }
                _ if VALUE_KEYS.contains(&key) && place.is_input => self.names.input(place.key),
                _ if VALUE_KEYS.contains(&key) => by_name(place.key),
                // Elsewhere an object under an input's name is its declaration.
                _ if place.holds_inputs && (self.is_variable_file || scalar(value).is_some()) => {
                    self.names.input(key)
                }
                _ => by_name(key),
            };
            let inner =
                Place { key, is_input: place.holds_inputs, holds_inputs: INPUT_SECTIONS.contains(&key) };
            self.visit(value, &inner, cause.or(own.as_ref()));
        }
    }

    fn note_marks(&mut self, node: &Node) {
        for (values, mask) in MASKS {
            if let Some((values, mask)) = get(node, values).zip(get(node, mask)) {
                self.mask(values, mask);
            }
        }
        let Some((attributes, paths)) = get(node, "attributes").zip(get(node, "sensitive_attributes")) else {
            return;
        };
        for path in items(paths) {
            let target = items(path).iter().try_fold(attributes, |at, step| {
                let key = get(step, "value")?;
                let key = scalar(get(key, "value").unwrap_or(key))?;
                // A value of no fixed type is stored beside its type.
                [Some(at), get(at, "value")]
                    .into_iter()
                    .flatten()
                    .find_map(|at| get(at, key).or_else(|| items(at).get(key.parse::<usize>().ok()?)))
            });
            let target = target.map(|it| get(it, "type").and(get(it, "value")).unwrap_or(it));
            self.marked.extend(target.map(|target| target.span.start));
        }
    }

    fn mask(&mut self, value: &Node, mask: &Node) {
        if mask.kind == Kind::Bool(true) {
            self.marked.insert(value.span.start);
        }
        items(value).iter().zip(items(mask)).for_each(|(value, mask)| self.mask(value, mask));
        for (key, mask) in entries(mask) {
            if let Some(value) = get(value, key) {
                self.mask(value, mask);
            }
        }
    }
}
