//! Evaluates a block's body against a provider's schema, giving the object of arguments that the provider receives.

mod blocks;
mod dynamic;
mod foreign;
mod json;

use std::cell::RefCell;
use std::sync::Arc;

use ecow::EcoString;
use itertools::Itertools;
use planscope_config::block_name;
use planscope_eval::{Bindings, Scope};
use planscope_providers::manifest::Fit;
use planscope_providers::{Attribute, Schema};
use planscope_syntax::hcl::{self, Body, Name};
use planscope_syntax::{Diagnostic, Span};
use planscope_value::{Attributes, Origin, Type, Value, convert};
use rustc_hash::FxHashSet;

pub(crate) use self::dynamic::{entries, iterator_name};
use self::foreign::ForeignArguments;
pub(crate) use self::json::with_blocks;
use crate::guesses::in_place_of_guess;
use crate::types::versions::excused;

/// The schema to decode against, and how strictly.
#[derive(Clone, Copy)]
pub(crate) struct DecodeRules<'a> {
    /// Without a schema, the object holds just what was written.
    pub(crate) schema: Option<&'a Arc<Schema>>,
    /// Whether the arguments are stored in the state, which must hold no ephemeral value.
    pub(crate) is_stored: bool,
    /// Unless the schema is the provider's whole one, a mismatch with it is only a warning.
    pub(crate) fit: Fit,
    /// Whether the object keeps the arguments that do not fit the schema, so that an edit to one shows in the plan.
    pub(crate) keeps_foreign: bool,
}

impl<'a> DecodeRules<'a> {
    /// The rules for a provider's or an action's arguments, which are never stored.
    pub(crate) fn unstored(schema: Option<&'a Arc<Schema>>, fit: Fit) -> Self {
        Self { schema, is_stored: false, fit, keeps_foreign: false }
    }
}

/// Returns the body's arguments as an object. An argument that has an error is unknown in it.
pub(crate) fn decode(
    body: &Body,
    header: Span,
    rules: DecodeRules<'_>,
    scope: &dyn Scope,
    expanded: &ExpandedBlocks,
) -> (Value, Vec<Diagnostic>) {
    let mut decoder =
        Decoder { rules, expanded, diagnostics: Vec::new(), foreign: ForeignArguments::default() };
    let value = decoder.body(body, header, rules.schema.map(Arc::as_ref), &Bindings::over(scope));
    (decoder.foreign.add_to(value), decoder.diagnostics)
}

/// The headers of the `dynamic` blocks that have had an element which is neither unknown nor a stand-in.
pub(crate) type ExpandedBlocks = RefCell<FxHashSet<Span>>;

struct Decoder<'a> {
    expanded: &'a ExpandedBlocks,
    rules: DecodeRules<'a>,
    diagnostics: Vec<Diagnostic>,
    foreign: ForeignArguments,
}

impl Decoder<'_> {
    fn body(&mut self, body: &Body, header: Span, schema: Option<&Schema>, scope: &Bindings<'_>) -> Value {
        let Some(schema) = schema else { return self.schemaless(body, scope) };
        let body = &with_blocks(body, schema);
        let mut object = Attributes::new();
        for written in &body.attributes {
            match schema.attributes.get(&written.name.text) {
                Some(attribute) => {
                    drop(object.insert(written.name.text.clone(), self.attribute(written, attribute, scope)))
                }
                None => {
                    self.unsupported_argument(&written.name, schema);
                    self.keep_foreign(&written.name.text, |decoder| decoder.evaluate(written, false, scope));
                }
            }
        }
        self.blocks(body, header, schema, scope, &mut object);
        for (name, attribute) in &schema.attributes {
            object.entry(name.clone()).or_insert_with(|| match attribute.required {
                true => {
                    let error = Diagnostic::error(
                        "Missing required argument",
                        format!("This block needs \"{name}\"."),
                    );
                    self.mismatch(error.at(header).with_hint(format!("Add {name} = ….")));
                    self.misfit(&attribute.ty)
                }
                false => Value::null(attribute.ty.without_optional()),
            });
        }
        Value::object(object)
    }

    fn attribute(&mut self, written: &hcl::Attribute, attribute: &Attribute, scope: &Bindings<'_>) -> Value {
        let name = &written.name.text;
        let invalid =
            |summary: &str, detail: String| Diagnostic::error(summary, detail).at(written.expr.span);
        let value = self.evaluate(written, attribute.write_only, scope);
        if attribute.computed && !attribute.optional {
            // Null is the same as leaving the argument out, and an unknown may turn out to be null.
            if value.is_known() && !value.is_null() {
                let detail = format!("Only the provider sets \"{name}\".");
                self.mismatch(invalid("Attribute cannot be set", detail).with_hint("Remove this line."));
                self.keep_foreign(name, |_| value);
            }
            return Value::null(attribute.ty.without_optional());
        }
        if let Err(overdraft) = scope.budget().check_room(value.footprint(), written.expr.span) {
            self.diagnostics.push(overdraft.into());
            return failed(&attribute.ty);
        }
        let converted = convert(&value, &attribute.ty);
        let is_misfit = converted.as_ref().map_or(true, |value| value.is_null() && attribute.required);
        let placeholder = is_misfit.then(|| in_place_of_guess(&value, &scope.premise())).flatten();
        let error = match placeholder.map_or(converted, |placeholder| convert(&placeholder, &attribute.ty)) {
            Ok(value) if !(value.is_null() && attribute.required) => return value,
            Ok(_) => invalid(
                "Missing required argument",
                format!("\"{name}\" is required, but its value is null."),
            )
            .with_hint("Give it a value."),
            Err(error) => {
                invalid("Wrong type of value", format!("The value does not fit \"{name}\": {error}."))
                    .with_hint(format!("Give {}.", attribute.ty.describe()))
            }
        };
        self.mismatch(error);
        self.keep_foreign(name, |_| value);
        self.misfit(&attribute.ty)
    }

    /// The value for an argument that does not fit the schema. It is null for another version of the
    /// provider, because an unknown would show as a change in every plan.
    fn misfit(&self, ty: &Type) -> Value {
        if self.rules.fit != Fit::Whole { Value::null(ty.without_optional()) } else { failed(ty) }
    }

    fn evaluate(&mut self, written: &hcl::Attribute, is_write_only: bool, scope: &Bindings<'_>) -> Value {
        let value = scope.evaluate(&written.expr).and_then(|value| {
            if !(value.holds_ephemeral() && self.rules.is_stored && !is_write_only) {
                return Ok(value);
            }
            let detail = format!(
                "\"{}\" is stored in the state, so it cannot hold an ephemeral value.",
                written.name.text
            );
            let hint = "Use a write-only argument, whose name usually ends in _wo.";
            Err(Diagnostic::error("Ephemeral value not allowed", detail)
                .at(written.expr.span)
                .with_hint(hint))
        });
        value.unwrap_or_else(|error| {
            self.diagnostics.push(error);
            failed(&Type::Dynamic)
        })
    }

    fn schemaless(&mut self, body: &Body, scope: &Bindings<'_>) -> Value {
        let mut object = Attributes::new();
        for written in &body.attributes {
            let value = self.evaluate(written, written.name.text.ends_with("_wo"), scope);
            if !(value.holds_ephemeral() && self.rules.is_stored) {
                object.insert(written.name.text.clone(), value);
            }
        }
        for name in block_names(None, Some(body)).iter() {
            let blocks = self.instances(body, name, None, scope);
            if !blocks.is_empty() {
                object.insert(name.clone(), blocks.into_tuple());
            }
        }
        Value::object(object)
    }

    fn unsupported_argument(&mut self, name: &Name, schema: &Schema) {
        let text = &name.text;
        let error =
            Diagnostic::error("Unsupported argument", format!("This block has no argument \"{text}\"."))
                .at(name.span);
        let settable =
            schema.attributes.iter().filter(|(_, attribute)| attribute.optional || attribute.required);
        self.mismatch(match schema.blocks.contains_key(text) {
            true => error.with_hint(format!("It is a block: write {text} {{ … }}, with no \"=\".")),
            false => error
                .with_hint("Remove it, or check the provider's documentation.")
                .suggesting(text, settable.map(|(name, _)| name.as_str())),
        });
    }

    /// Reports that the body does not fit the schema.
    fn mismatch(&mut self, error: Diagnostic) {
        self.diagnostics.push(excused(error, self.rules.fit));
    }
}

/// The names of a body's own nested blocks: the schema's or, without a schema, those that are written.
pub(crate) fn block_names(schema: Option<&Arc<Schema>>, body: Option<&Body>) -> Arc<[EcoString]> {
    match schema {
        Some(schema) => schema.blocks.keys().cloned().sorted().collect(),
        None => body.iter().flat_map(|body| &body.blocks).map(block_name).sorted().dedup().collect(),
    }
}

/// The unknown that takes the place of a value with an error.
fn failed(ty: &Type) -> Value {
    Value::unknown(ty.without_optional(), Origin::new("an error", ""))
}
