//! Expands `dynamic` blocks.

use ecow::EcoString;
use planscope_config::block_name;
use planscope_eval::Bindings;
use planscope_providers::{NestedBlock, Nesting};
use planscope_syntax::Diagnostic;
use planscope_syntax::hcl::{Block, Body, Expr};
use planscope_value::{Type, Value, View};

use super::Decoder;
use super::blocks::{BlockValue, NestedBlocks};
use crate::guesses::in_place_of_guess;

/// The bytes that one error costs. Every iteration of a `dynamic` block may repeat it.
const ERROR_BYTES: u64 = 512;

pub(crate) fn iterator_name(block: &Block) -> EcoString {
    let written = block.body.attribute("iterator").and_then(|attribute| attribute.expr.as_keyword());
    written.map_or_else(|| block_name(block), Into::into)
}

impl Decoder<'_> {
    pub(super) fn instances(
        &mut self,
        body: &Body,
        name: &str,
        nested: Option<&NestedBlock>,
        scope: &Bindings<'_>,
    ) -> NestedBlocks {
        let mut instances = NestedBlocks::default();
        self.foreign.within.push(name.into());
        for block in body.blocks.iter().filter(|block| block_name(block) == name) {
            if block.kind.text == "dynamic" {
                if let Err(error) = self.expand(block, nested, scope, &mut instances) {
                    self.diagnostics.push(error);
                    instances.unknown = super::failed(&Type::Dynamic).first_origin().cloned();
                }
                continue;
            }
            let labels = usize::from(nested.is_some_and(|nested| nested.nesting == Nesting::Map));
            if nested.is_some() && block.labels.len() != labels {
                let error = Diagnostic::error(
                    "Wrong number of labels",
                    format!("A \"{name}\" block takes {labels}."),
                );
                self.mismatch(error.at(block.header).with_hint("A label is a quoted name before the brace."));
            }
            let value = self.body(&block.body, block.header, nested.map(|nested| &*nested.schema), scope);
            let label = block.labels.first().map(|label| label.text.clone());
            instances.known.push(BlockValue { label, value, header: block.header });
        }
        self.foreign.within.pop();
        instances
    }

    fn expand(
        &mut self,
        block: &Block,
        nested: Option<&NestedBlock>,
        scope: &Bindings<'_>,
        instances: &mut NestedBlocks,
    ) -> Result<(), Diagnostic> {
        let (for_each, content) = parts(block)?;
        let collection = scope.evaluate(for_each)?;
        let is_misfit = collection.size().is_none() && !collection.is_placeholder();
        let placeholder = is_misfit.then(|| in_place_of_guess(&collection, &scope.premise())).flatten();
        let collection = placeholder.unwrap_or(collection).unfold_as_sequence();
        // A sensitive `for_each` marks only the values made from its iterator, not the blocks themselves.
        instances.marks.add(&collection.marks().without_secrecy());
        let mut entries = entries(&collection).map_err(|error| error.at(for_each.span))?;
        if let Some(origin) = collection.first_origin().filter(|_| !collection.is_known()) {
            instances.unknown = Some(origin.clone());
        }
        if collection.is_provisional() && nested.is_some_and(|nested| nested.max_items == 1) {
            entries.truncate(1);
        }
        scope.budget().spend(entries.len() as u64, for_each.span)?;
        if !entries.is_empty() && collection.is_known() && !collection.is_provisional() {
            self.expanded.borrow_mut().insert(block.header);
        }
        let iterator = iterator_name(block);
        for (key, value) in entries {
            let item = Value::object([("key", key), ("value", value)]).with_marks(collection.marks());
            let scope =
                scope.clone().with(iterator.clone(), item).resting_on(&collection.marks().of_instances());
            let labels =
                block.body.attribute("labels").map(|labels| scope.evaluate(&labels.expr)).transpose()?;
            let label = labels.and_then(|labels| labels.as_elements()?.first()?.as_string().cloned());
            let reported = self.diagnostics.len();
            let value =
                self.body(&content.body, content.header, nested.map(|nested| &*nested.schema), &scope);
            let errors = (self.diagnostics.len() - reported) as u64;
            scope.budget().hold(value.own_footprint() + errors * ERROR_BYTES, block.header)?;
            instances.known.push(BlockValue { label, value, header: block.header });
        }
        Ok(())
    }
}

/// The `for_each` and the `content` of a dynamic block.
fn parts(block: &Block) -> Result<(&Expr, &Block), Diagnostic> {
    let invalid = |detail: &str| {
        let hint = "Write dynamic \"NAME\" { for_each = …  content { … } }.";
        Diagnostic::error("Invalid dynamic block", detail).at(block.header).with_hint(hint)
    };
    let mut names = block.body.attributes.iter().map(|attribute| &attribute.name);
    if let Some(extra) = names.find(|name| !["for_each", "iterator", "labels"].contains(&&*name.text)) {
        return Err(invalid(&format!("\"{}\" belongs in the content block.", extra.text)).at(extra.span));
    }
    if let Some(iterator) =
        block.body.attribute("iterator").filter(|iterator| iterator.expr.as_keyword().is_none())
    {
        return Err(invalid("The iterator must be a single name, without quotes.").at(iterator.expr.span));
    }
    let for_each = block.body.attribute("for_each").ok_or_else(|| invalid("It has no for_each."))?;
    match &block.body.blocks[..] {
        [content] if content.kind.text == "content" => Ok((&for_each.expr, content)),
        [] => Err(invalid("It has no content block.")),
        [.., last] => Err(invalid("It must hold one content block and no other.").at(last.header)),
    }
}

/// The key and value of each iteration. An unknown collection gives one iteration, so that its body is still checked.
pub(crate) fn entries(collection: &Value) -> Result<Vec<(Value, Value)>, Diagnostic> {
    Ok(match collection.view() {
        View::List(elements) | View::Tuple(elements) => {
            elements.iter().enumerate().map(|(index, value)| (index.into(), value.clone())).collect()
        }
        View::Set(elements) => elements.iter().map(|value| (value.clone(), value.clone())).collect(),
        View::Map(entries) | View::Object(entries) => {
            entries.iter().map(|(key, value)| (key.clone().into(), value.clone())).collect()
        }
        View::Unknown(unknown) if !unknown.ty.is_primitive() => {
            let part = Value::unknown(Type::Dynamic, unknown.origin.clone());
            vec![(part.clone(), part)]
        }
        view => {
            let found = if matches!(view, View::Null) { "null".into() } else { collection.ty().describe() };
            let error = Diagnostic::error(
                "Invalid dynamic for_each",
                format!("It needs a collection, but this is {found}."),
            );
            return Err(
                error.with_hint("For a value that may be null, value[*] gives a list of none or one.")
            );
        }
    })
}
