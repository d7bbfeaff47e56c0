//! Helpers that read the arguments and nested blocks of a body, and report what is wrong with them.

use ecow::{EcoString, eco_format};
use itertools::Itertools;
use planscope_syntax::hcl::{self, Attribute, Block, Body, Expr, ExprKind, Name};
use planscope_syntax::{Diagnostic, Span};
use planscope_value::{Type, Value, convert};

use super::Decoder;
use crate::rule::FlavorRule;
use crate::{Setting, VersionConstraint};

/// The arguments and nested blocks that the language itself defines for one kind of block.
pub(super) struct BlockSchema {
    pub arguments: &'static [&'static str],
    pub blocks: &'static [&'static str],
}

impl BlockSchema {
    fn has_argument(&self, attribute: &Attribute) -> bool {
        self.arguments.contains(&attribute.name.text.as_str())
    }

    fn has_block(&self, block: &Block) -> bool {
        self.blocks.contains(&block.kind.text.as_str())
    }
}

impl Decoder {
    /// Reports each argument and nested block of `block` that the schema lacks.
    pub(super) fn only(&mut self, block: &Block, schema: &BlockSchema) {
        for attribute in block.body.attributes.iter().filter(|attribute| !schema.has_argument(attribute)) {
            self.unsupported_argument(block, &attribute.name, schema);
        }
        for nested in block.body.blocks.iter().filter(|nested| !schema.has_block(nested)) {
            self.unsupported_block(block, &nested.kind, schema);
        }
    }

    pub(super) fn unsupported_argument(&mut self, parent: &Block, name: &Name, schema: &BlockSchema) {
        let detail = eco_format!("A \"{}\" block has no argument named \"{}\".", parent.kind.text, name.text);
        let error = Diagnostic::error("Unsupported argument", detail).at(name.span);
        self.report(match schema.blocks.contains(&name.text.as_str()) {
            true => error.with_hint(eco_format!("It is a block: write {} {{ … }} without \"=\".", name.text)),
            false => error.suggesting(&name.text, schema.arguments.iter().copied()),
        });
    }

    pub(super) fn unsupported_block(&mut self, parent: &Block, kind: &Name, schema: &BlockSchema) {
        let detail = eco_format!("A \"{}\" block cannot hold a \"{}\" block.", parent.kind.text, kind.text);
        let error = Diagnostic::error("Unsupported block type", detail).at(kind.span);
        self.report(match schema.arguments.contains(&kind.text.as_str()) {
            true => error.with_hint(eco_format!("It is an argument: write {} = ….", kind.text)),
            false => error.suggesting(&kind.text, schema.blocks.iter().copied()),
        });
    }

    /// The body of `block` without what the schema names. The contents of a `_` block are added, since the
    /// schema's names have no special meaning there.
    pub(super) fn remainder(&mut self, block: &Block, schema: &BlockSchema) -> Body {
        let mut body = block.body.clone();
        if body.attributes.iter().any(|attribute| schema.has_argument(attribute)) {
            body.attributes.retain(|attribute| !schema.has_argument(attribute));
        }
        body.blocks.retain(|nested| !schema.has_block(nested) && nested.kind.text != "_");
        let Some(escaped) = self.single_block(&block.body, "_") else { return body };
        for attribute in &escaped.body.attributes {
            if body.attribute(&attribute.name.text).is_some() {
                let detail = eco_format!("\"{}\" is also set outside the \"_\" block.", attribute.name.text);
                self.error(attribute.name.span, "Argument set twice", detail);
            } else {
                body.attributes.push(attribute.clone());
            }
        }
        body.blocks.extend_from_slice(&escaped.body.blocks);
        body
    }

    /// Reports nested blocks of these kinds, which are reserved for later versions of the language.
    pub(super) fn reserved_blocks(&mut self, block: &Block, kinds: &[&str]) {
        for nested in block.body.blocks.iter().filter(|nested| kinds.contains(&nested.kind.text.as_str())) {
            let detail =
                eco_format!("A \"{}\" block cannot hold a \"{}\" block.", block.kind.text, nested.kind.text);
            self.error(nested.kind.span, "Reserved block type", detail);
        }
    }

    pub(super) fn allows(&mut self, rule: FlavorRule, name: &Name) -> bool {
        let holds = rule.holds(self.flavor);
        if !holds {
            let detail = eco_format!("\"{}\" is not part of this flavor of the language.", name.text);
            let error = Diagnostic::error(eco_format!("Unsupported \"{}\"", name.text), detail).at(name.span);
            self.report(error.with_hint(FlavorRule::hint(self.flavor)));
        }
        holds
    }

    /// Reads an argument that only one flavor has. In the other flavor it is an error.
    pub(super) fn gated<'a>(
        &mut self,
        rule: FlavorRule,
        body: &'a Body,
        name: &str,
    ) -> Option<&'a Attribute> {
        body.attribute(name).filter(|attribute| self.allows(rule, &attribute.name))
    }

    pub(super) fn has_labels(&mut self, block: &Block, labels: &[&str]) -> bool {
        let (summary, span) = match block.labels.get(labels.len()) {
            Some(extra) => ("Too many labels", extra.span),
            None if block.labels.len() < labels.len() => ("Missing label", block.header),
            None => return true,
        };
        let form: String = labels.iter().map(|label| format!("\"{}\" ", label.to_uppercase())).collect();
        self.error(span, summary, eco_format!("This block is written {} {form}{{ … }}.", block.kind.text));
        false
    }

    pub(super) fn blocks<'a>(&mut self, body: &'a Body, kind: &'a str, labels: &[&str]) -> Vec<&'a Block> {
        body.blocks_of(kind).filter(|block| self.has_labels(block, labels)).collect()
    }

    /// Reads a block that has no labels and may appear only once.
    pub(super) fn single_block<'a>(&mut self, body: &'a Body, kind: &'a str) -> Option<&'a Block> {
        let blocks = self.blocks(body, kind, &[]);
        self.first_of(blocks)
    }

    /// Returns the first block, and reports the others as duplicates.
    pub(super) fn first_of<'a>(&mut self, blocks: impl IntoIterator<Item = &'a Block>) -> Option<&'a Block> {
        let mut blocks = blocks.into_iter();
        let first = blocks.next()?;
        for repeat in blocks {
            let summary = eco_format!("Duplicate {} block", repeat.kind.text);
            let detail =
                eco_format!("There is a \"{}\" block already, and only one is allowed.", first.kind.text);
            let error = Diagnostic::error(summary, detail).at(repeat.header);
            self.report(error.with_label(first.header, "the first one"));
        }
        Some(first)
    }

    pub(super) fn required<'a>(&mut self, block: &'a Block, name: &str) -> Option<&'a Expr> {
        let attribute = block.body.attribute(name);
        if attribute.is_none() {
            let detail = eco_format!("This \"{}\" block needs the argument \"{name}\".", block.kind.text);
            self.error(block.body.opening(), "Missing required argument", detail);
        }
        attribute.map(|attribute| &attribute.expr)
    }

    /// Reads the label at `index`, and reports it unless it is an identifier.
    pub(super) fn name(&mut self, block: &Block, index: usize, what: &str) -> EcoString {
        let Some(label) = block.labels.get(index) else { return EcoString::new() };
        self.check_name(&label.text, label.span, what);
        label.text.clone()
    }

    pub(super) fn check_name(&mut self, name: &str, span: Span, what: &str) {
        if !hcl::is_identifier(name) {
            let detail =
                "A name starts with a letter or \"_\", and holds only letters, digits, \"_\" and \"-\".";
            self.error(span, eco_format!("Invalid {what}"), detail);
        }
    }

    /// Reads a constant of a primitive type. Null is an error.
    fn primitive(&mut self, expr: &Expr, ty: Type, wanted: &str) -> Option<Value> {
        let value = crate::constant::evaluate(expr, &mut self.diagnostics)?;
        let converted = convert(&value, &ty).ok().filter(|value| !value.is_null());
        if converted.is_none() {
            self.error(expr.span, "Unsuitable value", eco_format!("This must be {wanted}."));
        }
        converted
    }

    pub(super) fn setting(&mut self, body: &Body, name: &str) -> Option<Setting<bool>> {
        let attribute = body.attribute(name)?;
        let value = self.primitive(&attribute.expr, Type::Bool, "true or false")?.as_bool()?;
        Some(Setting { value, span: attribute.span })
    }

    pub(super) fn flag(&mut self, body: &Body, name: &str) -> Option<bool> {
        self.setting(body, name).map(|setting| setting.value)
    }

    pub(super) fn string(&mut self, expr: &Expr) -> Option<EcoString> {
        self.primitive(expr, Type::String, "a string")?.as_string().cloned()
    }

    pub(super) fn text(&mut self, body: &Body, name: &str) -> Option<EcoString> {
        self.string(&body.attribute(name)?.expr)
    }

    pub(super) fn version_constraint(&mut self, expr: &Expr) -> Option<EcoString> {
        let text = self.string(expr)?;
        if VersionConstraint::parse(&text).is_none() {
            self.report(invalid_constraint(expr.span));
        }
        Some(text)
    }

    /// Reads the items of an argument that must be written as `[…]`.
    pub(super) fn list<'a>(&mut self, expr: &'a Expr) -> &'a [Expr] {
        if let ExprKind::Tuple(items) = &expr.kind {
            return items;
        }
        let detail =
            "This must be written out as a list, [ … ], because it is read before anything is evaluated.";
        self.error(expr.span, "List expected", detail);
        &[]
    }

    pub(super) fn items<'a>(&mut self, body: &'a Body, name: &str) -> &'a [Expr] {
        body.attribute(name).map_or(&[], |attribute| self.list(&attribute.expr))
    }

    /// Reads a bare word, which must be one of `choices`.
    pub(super) fn keyword<T: Copy>(&mut self, expr: &Expr, name: &str, choices: &[(&str, T)]) -> Option<T> {
        let expr = self.unquoted(expr);
        let choice = choices.iter().find(|(word, _)| expr.as_keyword() == Some(word));
        if choice.is_none() {
            let detail = eco_format!("The choices are: {}.", choices.iter().map(|(word, _)| word).join(", "));
            self.error(expr.span, eco_format!("Invalid \"{name}\" keyword"), detail);
        }
        choice.map(|(_, value)| *value)
    }

    pub(super) fn keyword_of<T: Copy>(
        &mut self,
        body: &Body,
        name: &str,
        choices: &[(&str, T)],
    ) -> Option<T> {
        self.keyword(&body.attribute(name)?.expr, name, choices)
    }
}

pub(crate) fn invalid_constraint(span: Span) -> Diagnostic {
    let detail = "A constraint is written like \"1.2.3\", \"~> 1.2\" or \">= 1.2, < 2.0\".";
    Diagnostic::error("Invalid version constraint", detail).at(span)
}
