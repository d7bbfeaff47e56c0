//! Converts the JSON syntax of the language to the tree of the native syntax.
//!
//! JSON does not say which objects are blocks, or which strings are templates. [`BodyKind`] knows that for
//! the language's own blocks. A provider's blocks stay attributes, unless they hold a `dynamic` or repeat
//! their key, which only blocks may do.

use ecow::{EcoVec, eco_format};
use planscope_syntax::hcl::{Attribute, Block, Body, Expr, ExprKind, Name, ObjectItem, ObjectKey, UnaryOp};
use planscope_syntax::json::{self, Kind, Node, Text};
use planscope_syntax::{Diagnostic, FileId, Span};
use rustc_hash::FxHashSet;

use crate::decode::TOP_LEVEL;

/// What kind of body a JSON object stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum BodyKind {
    File,
    /// Arguments whose strings are plain text, as in a variable file.
    Literals,
    /// Arguments whose strings are templates.
    Templates,
    /// Arguments and blocks that a provider defines.
    Open,
    Action,
    ActionTrigger,
    Call,
    Check,
    Data,
    Dynamic,
    Lifecycle,
    Output,
    Provider,
    Provisioner,
    Refactoring,
    Resource,
    Settings,
    Variable,
}

enum Member {
    Blocks { labels: usize, shape: BodyKind },
    Argument(StringSyntax),
}

/// How the strings in an argument are read.
#[derive(Clone, Copy)]
enum StringSyntax {
    Literal,
    Template,
    /// As a reference, a keyword or a type.
    Expression,
}

impl BodyKind {
    fn member(self, key: &str, value: &Node, is_repeated: bool) -> Member {
        use BodyKind::*;
        let blocks = |labels, shape| Member::Blocks { labels, shape };
        match (self, key) {
            (File, _) => top_level(key),
            (Call | Data | Refactoring | Resource, "lifecycle") => blocks(0, Lifecycle),
            (Refactoring | Resource, "provisioner") => blocks(1, Provisioner),
            (Provisioner | Refactoring | Resource, "connection")
            | (Lifecycle | Output, "precondition" | "postcondition")
            | (Variable, "validation")
            | (Check, "assert")
            | (Call, "_") => blocks(0, Templates),
            (Data | Provider | Provisioner | Resource, "_") | (Action, "config") | (Dynamic, "content") => {
                blocks(0, Open)
            }
            (Check, "data") => blocks(2, Data),
            (Lifecycle, "action_trigger") => blocks(0, ActionTrigger),
            (Settings, "backend" | "provider_meta" | "state_store") => blocks(1, Literals),
            (Settings, "cloud" | "compatible_with" | "encryption" | "required_providers") => {
                blocks(0, Literals)
            }
            (Action | Data | Refactoring | Resource, "provider")
            | (Call | Data | Output | Resource, "depends_on")
            | (Call, "providers")
            | (ActionTrigger, "actions" | "events" | "on_failure")
            | (Dynamic, "iterator")
            | (Lifecycle, "ignore_changes" | "replace_triggered_by")
            | (Output | Variable, "type")
            | (Provisioner, "when" | "on_failure")
            | (Refactoring, "from" | "to")
            | (Settings, "edition" | "experiments" | "language") => {
                Member::Argument(StringSyntax::Expression)
            }
            (Literals | Settings | Variable, _) | (Output, "description" | "deprecated") => {
                Member::Argument(StringSyntax::Literal)
            }
            (Data | Open | Provider | Resource, "dynamic") if is_dynamic(value) => blocks(1, Dynamic),
            (Data | Open | Provider | Resource, _) if is_repeated || holds_blocks(value) => blocks(0, Open),
            _ => Member::Argument(StringSyntax::Template),
        }
    }
}

fn top_level(key: &str) -> Member {
    let labels = TOP_LEVEL.iter().find(|(kind, _)| *kind == key).map(|(_, labels)| labels.len());
    let shape = match key {
        "action" => BodyKind::Action,
        "check" => BodyKind::Check,
        "data" | "ephemeral" => BodyKind::Data,
        "import" | "moved" | "removed" => BodyKind::Refactoring,
        "language" | "terraform" => BodyKind::Settings,
        "module" => BodyKind::Call,
        "output" => BodyKind::Output,
        "provider" => BodyKind::Provider,
        "resource" => BodyKind::Resource,
        "variable" => BodyKind::Variable,
        _ => BodyKind::Templates,
    };
    labels.map_or(Member::Argument(StringSyntax::Literal), |labels| Member::Blocks { labels, shape })
}

/// The members of an object, or of each object in an array.
fn members(node: &Node) -> impl Iterator<Item = &(Text, Node)> {
    node.one_or_many().iter().flat_map(Node::members)
}

fn is_dynamic(node: &Node) -> bool {
    members(node).any(|(_, block)| members(block).any(|(key, _)| key.value == "for_each"))
}

fn holds_blocks(node: &Node) -> bool {
    node.one_or_many().iter().any(|element| !repeated_blocks(element).is_empty())
        || members(node)
            .any(|(key, value)| (key.value == "dynamic" && is_dynamic(value)) || holds_blocks(value))
}

/// The keys that occur more than once with objects as their values. Only blocks may do that.
fn repeated_blocks(node: &Node) -> FxHashSet<&str> {
    let has_objects = |value: &Node| value.one_or_many().iter().all(|it| matches!(it.kind, Kind::Object(_)));
    let keys = members(node).filter(|(_, value)| has_objects(value)).map(|(key, _)| key.value.as_str());
    let mut seen = FxHashSet::default();
    keys.filter(|key| !seen.insert(*key)).collect()
}

pub(super) fn parse(text: &str, file: FileId, shape: BodyKind) -> (Body, Vec<Diagnostic>) {
    let mut lowering = Lowering(Vec::new());
    match json::parse(text, file) {
        Ok(root)
            if root.kind == Kind::Null
                || (shape != BodyKind::File && !matches!(root.kind, Kind::Object(_))) =>
        {
            let error = Diagnostic::error("JSON object expected", "The whole file must be one object.");
            (Body::empty(root.span), vec![error.at(root.span)])
        }
        Ok(root) => (lowering.body(&root, shape), lowering.0),
        Err(error) => (Body::empty(Span::new(file, 0, text.len())), vec![error]),
    }
}

struct Lowering(Vec<Diagnostic>);

impl Lowering {
    fn expect_objects(&mut self, node: &Node) {
        for element in node.one_or_many().iter().filter(|it| !matches!(it.kind, Kind::Object(_) | Kind::Null))
        {
            let detail = "A block is written as an object, inside one more object for each of its labels.";
            self.0.push(Diagnostic::error("JSON object expected", detail).at(element.span));
        }
    }

    fn set_twice(&mut self, summary: &str, key: &Text) {
        let error =
            Diagnostic::error(summary, eco_format!("\"{}\" is already set in this object.", key.value));
        self.0.push(error.at(key.span).with_hint("Remove one of the two."));
    }

    fn body(&mut self, node: &Node, shape: BodyKind) -> Body {
        self.expect_objects(node);
        let mut body = Body { from_json: true, ..Body::empty(node.span) };
        let (mut seen, repeated) = (FxHashSet::default(), repeated_blocks(node));
        for (key, value) in members(node).filter(|(key, _)| key.value != "//") {
            let name = name(key);
            match shape.member(&key.value, value, repeated.contains(key.value.as_str())) {
                Member::Blocks { labels, shape } => {
                    let (span, empty) = (key.span, Body::empty(key.span));
                    let start = Block { kind: name, labels: EcoVec::new(), body: empty, header: span, span };
                    body.blocks.extend(self.blocks(start, labels, value, shape));
                }
                Member::Argument(_) if !seen.insert(&key.value) => self.set_twice("Argument set twice", key),
                Member::Argument(strings) => {
                    let expr = self.expr(value, strings);
                    body.attributes.push(Attribute { name, expr, span: key.span.to(value.span) });
                }
            }
        }
        body
    }

    /// Converts `node` to blocks, with one level of keys for each label. `start` has the kind and the labels
    /// so far. A block's header is its last key, since all blocks of one kind share the keys before it.
    fn blocks(&mut self, start: Block, labels: usize, node: &Node, shape: BodyKind) -> Vec<Block> {
        if start.labels.len() == labels {
            let elements = node.one_or_many().iter().filter(|element| element.kind != Kind::Null);
            let block = |element: &Node| {
                let is_only = element.span == node.span;
                let header = if is_only { start.header } else { Body::empty(element.span).opening() };
                let body = self.body(element, shape);
                Block { body, header, span: header.to(element.span), ..start.clone() }
            };
            return elements.map(block).collect();
        }
        self.expect_objects(node);
        if node.one_or_many().iter().all(|it| it.kind == Kind::Null || it.kind == Kind::Object(Vec::new())) {
            let detail = eco_format!("A {} block needs another label, as a key in here.", start.kind.text);
            let error = Diagnostic::error("Missing block label", detail).at(node.span);
            self.0.push(error.with_hint("If there is no such block, leave its key out."));
        }
        let labelled = members(node).flat_map(|(key, value)| {
            let mut next = Block { header: key.span, ..start.clone() };
            next.labels.push(name(key));
            self.blocks(next, labels, value, shape)
        });
        labelled.collect()
    }

    fn expr(&mut self, node: &Node, strings: StringSyntax) -> Expr {
        let span = node.span;
        let kind = match &node.kind {
            Kind::Null => ExprKind::Null,
            Kind::Bool(value) => ExprKind::Bool(*value),
            Kind::Number(text) => match text.strip_prefix('-') {
                None => ExprKind::Number(text.clone()),
                Some(digits) => {
                    let operand = Expr { kind: ExprKind::Number(digits.into()), span };
                    ExprKind::Unary { op: UnaryOp::Negate, operand: operand.into() }
                }
            },
            Kind::String(text) => return self.string(text, strings),
            Kind::Array(elements) => {
                ExprKind::Tuple(elements.iter().map(|it| self.expr(it, strings)).collect())
            }
            Kind::Object(members) => {
                // Only `//` may repeat: the object may turn out to be a provider's block, which can have many comments.
                let mut seen = FxHashSet::default();
                for (key, _) in
                    members.iter().filter(|(key, _)| key.value != "//" && !seen.insert(&key.value))
                {
                    self.set_twice("Key set twice", key);
                }
                let item = |(key, value): &(Text, Node)| ObjectItem {
                    key: ObjectKey::Expr(self.string(key, strings)),
                    value: self.expr(value, strings),
                };
                ExprKind::Object(members.iter().map(item).collect())
            }
        };
        Expr { kind, span }
    }

    fn string(&mut self, text: &Text, strings: StringSyntax) -> Expr {
        let literal = || Expr { kind: ExprKind::String(text.value.clone()), span: text.span };
        match strings {
            StringSyntax::Literal => literal(),
            // A string that is not an expression stays a string, and the decoder reports what it expected.
            StringSyntax::Expression => match text.to_expression() {
                (expr, errors) if errors.is_empty() => expr,
                _ => literal(),
            },
            StringSyntax::Template => {
                let (expr, errors) = text.to_template();
                self.0.extend(errors);
                expr
            }
        }
    }
}

fn name(key: &Text) -> Name {
    Name { text: key.value.clone(), span: key.span }
}
