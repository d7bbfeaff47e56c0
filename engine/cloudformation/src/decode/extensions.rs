//! The part of `AWS::LanguageExtensions` that rewrites the tree: `Fn::ForEach`, and names computed by functions.

use std::collections::BTreeSet;

use ecow::{EcoString, eco_format};
use planscope_plan::Section;
use planscope_syntax::Diagnostic;
use planscope_syntax::json::{Kind, Node, Text};
use planscope_value::Value;

use super::lower::Lowerer;
use super::transforms::LOOP;
use crate::evaluate::{Dependency, Evaluator, Scope};
use crate::template::{LoopList, Loops};
use crate::tree::{literal, scalar};

/// The limit on what loops may generate, counted as bytes of text plus `NODE_COST` for each node.
const MAX_EXPANSION: usize = 16 << 20;
const NODE_COST: usize = 32;

/// One iteration of a loop.
struct Binding {
    name: EcoString,
    identifier: EcoString,
    item: EcoString,
}

pub(super) struct Expander<'a, 'c> {
    lowerer: Lowerer<'a, 'c>,
    scope: &'a Scope,
    /// The loops around the current node, outermost first.
    bindings: Vec<Binding>,
    pub(super) loops: Loops,
    written: usize,
}

impl<'a, 'c> Expander<'a, 'c> {
    pub(super) fn new(lowerer: Lowerer<'a, 'c>, scope: &'a Scope) -> Self {
        Self { lowerer, scope, bindings: Vec::new(), loops: Loops::default(), written: 0 }
    }

    pub(super) fn node(&mut self, node: &Node) -> Node {
        self.written += NODE_COST;
        let kind = match &node.kind {
            Kind::Array(items) => Kind::Array(items.iter().map(|item| self.node(item)).collect()),
            Kind::Object(members) => match members.as_slice() {
                [(key, argument)] if matches!(key.value.as_str(), "Ref" | "Fn::GetAtt" | "Fn::Sub") => {
                    self.reference(key, argument)
                }
                _ => Kind::Object(self.object(members)),
            },
            Kind::String(text) => {
                self.written += text.value.len();
                node.kind.clone()
            }
            scalar => scalar.clone(),
        };
        Node { kind, span: node.span }
    }

    fn object(&mut self, members: &[(Text, Node)]) -> Vec<(Text, Node)> {
        let mut expanded = Vec::new();
        self.add_members(members, &mut expanded);
        let mut taken = BTreeSet::new();
        expanded.retain(|(key, _)| {
            let is_new = taken.insert(key.value.clone());
            if !is_new {
                let detail = eco_format!(
                    "A loop gives \"{}\" more than once. Put its identifier in the key.",
                    key.value
                );
                self.lowerer.context.error("Invalid Fn::ForEach", detail, key.span);
            }
            is_new
        });
        expanded
    }

    fn add_members(&mut self, members: &[(Text, Node)], expanded: &mut Vec<(Text, Node)>) {
        for (key, value) in members {
            if key.value.starts_with(LOOP) {
                self.repeat(key, value, expanded);
            } else {
                let key = self.substitute(key);
                if !self.bindings.is_empty() && value.get("Type").is_some() {
                    let iterations = self.bindings.iter().map(|it| (it.name.clone(), it.item.clone()));
                    self.loops.resources.insert(key.value.clone(), iterations.collect());
                }
                expanded.push((key, self.node(value)));
            }
        }
    }

    fn repeat(&mut self, key: &Text, arguments: &Node, expanded: &mut Vec<(Text, Node)>) {
        let (name, header) = (&key.value, key.span);
        let Some((identifier, items, fragment)) = self.loop_parts(name, arguments) else {
            let usage = "Fn::ForEach takes a list of an identifier, a list of strings that is not NoEcho, and an object.";
            return self.lowerer.context.error("Invalid Fn::ForEach", usage, header);
        };
        for item in items {
            self.written += NODE_COST;
            if self.written > MAX_EXPANSION {
                let detail = eco_format!(
                    "The loops write more than planscope's limit of {} MiB.",
                    MAX_EXPANSION >> 20
                );
                let hint = "Use shorter lists, or fewer loops inside loops.";
                let error = Diagnostic::error("Fn::ForEach expands too far", detail).at(header);
                return self.lowerer.context.report(error.with_hint(hint));
            }
            self.bindings.push(Binding { name: name.clone(), identifier: identifier.clone(), item });
            self.add_members(fragment.members(), expanded);
            self.bindings.pop();
        }
    }

    fn loop_parts<'n>(
        &mut self,
        name: &EcoString,
        arguments: &'n Node,
    ) -> Option<(EcoString, Vec<EcoString>, &'n Node)> {
        let Kind::Array(parts) = &arguments.kind else { return None };
        let [identifier, collection, fragment @ Node { kind: Kind::Object(_), .. }] = parts.as_slice() else {
            return None;
        };
        let (span, collection) = (collection.span, self.node(collection));
        let (collection, reads) = self.constant(&collection)?;
        let items: Vec<EcoString> = match collection.as_elements() {
            Some(items) => items.iter().map(|item| item.as_string().cloned()).collect::<Option<_>>()?,
            None if collection.marks().provisional => Vec::new(),
            None => return None,
        };
        let parameters =
            reads.into_iter().filter(|it| it.section == Section::Parameters).map(|it| it.name).collect();
        let is_stand_in = collection.deep_marks().provisional;
        let skipped = (is_stand_in && items.is_empty()).then(|| literal(arguments));
        let list = LoopList { items: BTreeSet::new(), parameters, span, is_stand_in, skipped };
        self.loops.lists.entry(name.clone()).or_insert(list).items.extend(items.iter().cloned());
        Some((scalar(&self.node(identifier))?, items, fragment))
    }

    fn reference(&mut self, key: &Text, argument: &Node) -> Kind {
        let mut argument = self.node(argument);
        let span = argument.span;
        let is_alone = !matches!(argument.kind, Kind::Array(_));
        let first = match &mut argument.kind {
            Kind::Array(items) => items.first_mut(),
            _ => Some(&mut argument),
        };
        if let Some(first) = first {
            self.resolve_name(first);
            if let Kind::String(text) = &mut first.kind {
                let bound = self.bindings.iter().rev().find(|it| it.identifier == text.value);
                match (key.value.as_str(), bound) {
                    ("Ref", Some(Binding { item, .. })) => {
                        return Kind::String(Text::new(item.clone(), span));
                    }
                    _ => *text = self.substitute(text),
                }
                // A fully substituted `Fn::Sub` becomes a plain string, because `Condition` and `DependsOn` allow
                // no function.
                if key.value == "Fn::Sub" && is_alone && !text.value.contains("${") {
                    return Kind::String(text.clone());
                }
            }
        }
        Kind::Object(vec![(key.clone(), argument)])
    }

    /// Replaces a function call with its result, if that is a string.
    fn resolve_name(&mut self, node: &mut Node) {
        if matches!(node.kind, Kind::Object(_))
            && let Some(name) = self.constant(node).as_ref().and_then(|(value, _)| value.as_string())
        {
            node.kind = Kind::String(Text::new(name.clone(), node.span));
        }
    }

    /// Evaluates a node before any resource exists. `None` for a secret, which must not become part of a name.
    fn constant(&mut self, node: &Node) -> Option<(Value, Vec<Dependency>)> {
        let expr = self.lowerer.expr(node);
        let mut evaluator = Evaluator::early(self.scope, self.lowerer.context);
        Some((evaluator.value(&expr), evaluator.reads)).filter(|(value, _)| !value.holds_sensitive())
    }

    /// Replaces `${Identifier}` with each loop's item, and `&{Identifier}` with only the item's letters and digits.
    fn substitute(&mut self, text: &Text) -> Text {
        let mut value = text.value.to_string();
        for Binding { identifier, item, .. } in self.bindings.iter().rev() {
            let alphanumeric: String = item.chars().filter(char::is_ascii_alphanumeric).collect();
            for (sign, replacement) in [('$', item.as_str()), ('&', &alphanumeric)] {
                let pattern = format!("{sign}{{{identifier}}}");
                let growth = value.matches(&pattern).count().saturating_mul(replacement.len());
                self.written = self.written.saturating_add(growth).min(MAX_EXPANSION + 1);
                if self.written <= MAX_EXPANSION {
                    value = value.replace(&pattern, replacement);
                }
            }
        }
        self.written += value.len();
        Text::new(value, text.span)
    }
}
