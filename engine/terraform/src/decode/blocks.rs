//! Decodes nested blocks into the list, set, map or object that the schema asks for.

use ecow::EcoString;
use planscope_config::block_name;
use planscope_eval::Bindings;
use planscope_providers::{NestedBlock, Nesting, Schema};
use planscope_syntax::hcl::Body;
use planscope_syntax::{Diagnostic, Span};
use planscope_value::{Attributes, Marks, Origin, Type, Value};

use super::Decoder;

/// The nested blocks of one name, with each `dynamic` block expanded.
#[derive(Default)]
pub(super) struct NestedBlocks {
    pub(super) known: Vec<BlockValue>,
    /// Set if a `dynamic` block's `for_each` is unknown, which makes the whole collection unknown.
    pub(super) unknown: Option<Origin>,
    pub(super) marks: Marks,
}

pub(super) struct BlockValue {
    pub(super) label: Option<EcoString>,
    pub(super) value: Value,
    pub(super) header: Span,
}

impl NestedBlocks {
    pub(super) fn is_empty(&self) -> bool {
        self.known.is_empty() && self.unknown.is_none()
    }

    pub(super) fn into_tuple(self) -> Value {
        let value = match self.unknown {
            Some(origin) => Value::unknown(Type::Dynamic, origin),
            None => Value::tuple(self.known.into_iter().map(|instance| instance.value)),
        };
        value.with_marks(&self.marks)
    }

    fn into_value(self, nested: &NestedBlock) -> Value {
        let element = nested.schema.ty.clone();
        // If the block has an attribute of type `any`, its objects may differ in type, which a list or map
        // does not allow.
        let is_uniform = !element.has_dynamic();
        let labelled = self.known.iter().map(|it| (it.label.clone().unwrap_or_default(), it.value.clone()));
        let mut values = self.known.iter().map(|instance| instance.value.clone());
        let value = match (self.unknown, nested.nesting) {
            (Some(origin), _) => Value::unknown(nested.ty(), origin),
            (_, Nesting::Single | Nesting::Group) => values.next().unwrap_or_else(|| nested.absent()),
            (_, Nesting::List) if is_uniform => Value::list(element, values),
            (_, Nesting::List) => Value::tuple(values),
            (_, Nesting::Set) => Value::set(element, values),
            (_, Nesting::Map) if is_uniform => Value::map(element, labelled),
            (_, Nesting::Map) => Value::object(labelled),
        };
        value.with_marks(&self.marks)
    }
}

impl Decoder<'_> {
    /// Adds to `object` each nested block of the schema, and each attribute that is written as blocks.
    pub(super) fn blocks(
        &mut self,
        body: &Body,
        header: Span,
        schema: &Schema,
        scope: &Bindings<'_>,
        object: &mut Attributes,
    ) {
        for (name, nested) in &schema.blocks {
            let instances = self.instances(body, name, Some(nested), scope);
            self.check_count(&instances, name, nested, header);
            object.insert(name.clone(), instances.into_value(nested));
        }
        let mut unsupported = Vec::new();
        for block in &body.blocks {
            let name = block_name(block);
            let as_blocks = schema.attributes.get(&name).and_then(|attribute| attribute.as_blocks.clone());
            match as_blocks.filter(|_| body.attribute(&name).is_none()) {
                _ if schema.blocks.contains_key(&name) => {}
                Some(_) if object.contains_key(&name) => {}
                Some(nested) => {
                    // A dynamic block with no iterations leaves the attribute unset.
                    let instances = self.instances(body, &name, Some(&nested), scope);
                    let is_unset = instances.is_empty();
                    let value =
                        if is_unset { Value::null(nested.ty()) } else { instances.into_value(&nested) };
                    object.insert(name, value);
                }
                None => {
                    self.unsupported_block(&name, block.header, schema);
                    if !unsupported.contains(&name) {
                        self.keep_foreign(&name, |decoder| {
                            let instances = decoder.instances(body, &name, None, scope);
                            if instances.is_empty() { Value::NULL } else { instances.into_tuple() }
                        });
                        unsupported.push(name);
                    }
                }
            }
        }
    }

    fn check_count(&mut self, instances: &NestedBlocks, name: &str, nested: &NestedBlock, header: Span) {
        let most = match (nested.nesting, nested.max_items) {
            (Nesting::Single | Nesting::Group, _) => 1,
            (_, 0) => usize::MAX,
            (_, most) => most,
        };
        // The number of blocks cannot be checked if it is unknown or guessed: a placeholder always has three elements.
        if instances.unknown.is_some() || instances.marks.is_guess() {
            return;
        }
        if let Some(extra) = instances.known.get(most) {
            let error =
                Diagnostic::error("Too many blocks", format!("There may be at most {most} \"{name}\" here."));
            self.mismatch(error.at(extra.header).with_hint("Remove or merge the others."));
        } else if instances.known.len() < nested.min_items {
            let error = Diagnostic::error(
                "Missing required block",
                format!("This block needs at least {} \"{name}\".", nested.min_items),
            );
            self.mismatch(error.at(header).with_hint(format!("Add {name} {{ … }}.")));
        }
    }

    fn unsupported_block(&mut self, name: &str, header: Span, schema: &Schema) {
        let error =
            Diagnostic::error("Unsupported block type", format!("No \"{name}\" block can stand here."))
                .at(header);
        self.mismatch(match schema.attributes.contains_key(name) {
            true => error.with_hint(format!("It is an argument: write {name} = …, once.")),
            false => error
                .with_hint("Remove it, or check the provider's documentation.")
                .suggesting(name, schema.blocks.keys().map(EcoString::as_str)),
        });
    }
}
