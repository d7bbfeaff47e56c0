use std::collections::BTreeMap;
use std::sync::Arc;

use ecow::EcoString;
use planscope_value::{Attributes, ObjectType, Type, Value};

use crate::pack::{Behaviour, Fallback, FieldFacts, Nesting, PackedType, Presence, Shape};

/// The attributes and nested blocks that a block may hold.
#[derive(Debug)]
pub struct Schema {
    pub attributes: BTreeMap<EcoString, Attribute>,
    pub blocks: BTreeMap<EcoString, NestedBlock>,
    /// The type of the block's object.
    pub ty: Type,
    /// The attributes and blocks together, sorted by name, in the form that planning uses.
    pub(crate) fields: Vec<Field>,
    pub(crate) holds_sensitive: bool,
}

#[derive(Debug, Clone)]
pub struct Attribute {
    /// The type that a written value is converted to. Nested attributes that may be left out are `optional()`.
    pub ty: Type,
    pub required: bool,
    pub optional: bool,
    pub computed: bool,
    pub sensitive: bool,
    pub write_only: bool,
    /// The block schema, if the attribute may also be written as blocks. If no such block is written, the attribute
    /// is null.
    pub as_blocks: Option<NestedBlock>,
}

#[derive(Debug, Clone)]
pub struct NestedBlock {
    pub nesting: Nesting,
    pub min_items: usize,
    /// 0 means no limit.
    pub max_items: usize,
    pub schema: Arc<Schema>,
}

impl NestedBlock {
    pub fn ty(&self) -> Type {
        self.holding(self.schema.ty.clone())
    }

    /// The value when no such block is written.
    pub fn absent(&self) -> Value {
        let element = self.schema.ty.clone();
        match self.nesting {
            Nesting::Single => Value::null(element),
            Nesting::Group => self.schema.empty_object(),
            Nesting::List => Value::list(element, []),
            Nesting::Set => Value::set(element, []),
            Nesting::Map => Value::map(element, Attributes::new()),
        }
    }

    pub(crate) fn is_single(&self) -> bool {
        matches!(self.nesting, Nesting::Single | Nesting::Group)
    }

    /// Applies `change` to each object in a known value of this block.
    pub(crate) fn map_objects(&self, value: &Value, mut change: impl FnMut(&Value) -> Value) -> Value {
        match self.is_single() {
            true if value.as_attributes().is_some() => change(value),
            _ => value.map_children(&mut |_, object| change(object)),
        }
    }

    fn holding(&self, element: Type) -> Type {
        match self.nesting {
            Nesting::Single | Nesting::Group => element,
            Nesting::List => Type::list(element),
            Nesting::Set => Type::set(element),
            Nesting::Map => Type::map(element),
        }
    }
}

#[derive(Debug)]
pub(crate) struct Field {
    pub(crate) name: EcoString,
    pub(crate) ty: Type,
    pub(crate) nested: Option<NestedBlock>,
    pub(crate) is_block: bool,
    pub(crate) presence: Presence,
    pub(crate) sensitive: bool,
    pub(crate) write_only: bool,
    pub(crate) behaviour: Behaviour,
    /// The value of [`Fallback::Default`].
    pub(crate) default: Option<Value>,
}

impl Field {
    /// The value when the configuration leaves the field out.
    pub(crate) fn absent(&self) -> Value {
        match &self.nested {
            Some(nested) if self.is_block => nested.absent(),
            _ => Value::null(self.ty.clone()),
        }
    }

    /// Whether the provider fills the field in when the configuration does not. A schema cannot declare that for a
    /// block, so the measured behaviour counts too.
    pub(crate) fn is_computed(&self) -> bool {
        self.presence.is_computed() || self.behaviour.fallback == Fallback::Unknown
    }

    /// Whether `config`, the field's value in the configuration, means that it was left out.
    pub(crate) fn is_unset(&self, config: &Value) -> bool {
        config.is_null() || (self.is_block && config.size() == Some(0) && self.ty.attributes().is_none())
    }
}

impl Schema {
    /// Builds the root schema from a type's blocks. `None` if a block refers to one that does not precede it.
    pub(crate) fn from_blocks(blocks: Vec<Vec<FieldFacts>>) -> Option<Arc<Self>> {
        let mut schemas = Vec::new();
        for fields in blocks {
            schemas.push(Arc::new(Self::from_fields(fields, &schemas)?));
        }
        schemas.pop()
    }

    fn from_fields(facts: Vec<FieldFacts>, earlier: &[Arc<Self>]) -> Option<Self> {
        let (mut attributes, mut blocks, mut fields) = (BTreeMap::new(), BTreeMap::new(), Vec::new());
        for FieldFacts { name, shape, presence, sensitive, write_only, behaviour } in facts {
            let nest = |nesting, min_items: u32, max_items: u32, block: u32| {
                let schema = earlier.get(block as usize)?.clone();
                let (min_items, max_items) = (min_items as usize, max_items as usize);
                Some(NestedBlock { nesting, min_items, max_items, schema })
                    .map(|nested| (nested.ty(), Some(nested)))
            };
            let (ty, nested) = match shape {
                Shape::Plain(ref kind) => (type_of(kind), None),
                Shape::NestedAttribute { nesting, block } | Shape::BlocksAsAttribute { nesting, block } => {
                    nest(nesting, 0, 0, block)?
                }
                Shape::Block { nesting, min_items, max_items, block } => {
                    nest(nesting, min_items, max_items, block)?
                }
            };
            let attribute = |ty, as_blocks| Attribute {
                ty,
                required: presence == Presence::Required,
                optional: matches!(presence, Presence::Optional | Presence::OptionalComputed),
                computed: presence.is_computed(),
                sensitive,
                write_only,
                as_blocks,
            };
            match (&shape, &nested) {
                (Shape::Block { .. }, Some(nested)) => drop(blocks.insert(name.clone(), nested.clone())),
                (Shape::NestedAttribute { .. }, Some(nested)) => {
                    attributes
                        .insert(name.clone(), attribute(nested.holding(nested.schema.constraint()), None));
                }
                _ => drop(attributes.insert(name.clone(), attribute(ty.clone(), nested.clone()))),
            }
            let default = match &behaviour.fallback {
                Fallback::Default(json) => crate::values::parse(json, &ty),
                _ => None,
            };
            let is_block = matches!(shape, Shape::Block { .. });
            fields.push(Field {
                name,
                ty,
                nested,
                is_block,
                presence,
                sensitive,
                write_only,
                behaviour,
                default,
            });
        }
        let ty = Type::object(fields.iter().map(|field| (field.name.clone(), field.ty.clone())));
        let holds_sensitive = (fields.iter()).any(|field| {
            field.sensitive || field.nested.as_ref().is_some_and(|nested| nested.schema.holds_sensitive)
        });
        Some(Self { attributes, blocks, ty, fields, holds_sensitive })
    }

    /// The object of a block in which nothing is written.
    pub fn empty_object(&self) -> Value {
        self.object(Field::absent)
    }

    /// Marks each attribute of the object that the schema calls sensitive.
    pub fn mark_sensitive(&self, object: &Value) -> Value {
        if !self.holds_sensitive {
            return object.clone();
        }
        object.map_children(&mut |step, value| match step.name().and_then(|name| self.field(name)) {
            Some(field) if field.sensitive => value.clone().sensitive(),
            Some(Field { nested: Some(nested), .. }) if nested.schema.holds_sensitive => {
                nested.map_objects(value, |object| nested.schema.mark_sensitive(object))
            }
            _ => value.clone(),
        })
    }

    /// The path to each attribute that is sensitive or write-only.
    pub(crate) fn secret_paths(&self) -> Vec<Vec<EcoString>> {
        let of_field = |field: &Field| {
            let inner = match &field.nested {
                _ if field.sensitive || field.write_only => vec![Vec::new()],
                Some(nested) if nested.schema.holds_sensitive => nested.schema.secret_paths(),
                _ => Vec::new(),
            };
            let name = field.name.clone();
            inner.into_iter().map(move |path| [vec![name.clone()], path].concat())
        };
        self.fields.iter().flat_map(of_field).collect()
    }

    pub(crate) fn field(&self, name: &str) -> Option<&Field> {
        let place = self.fields.binary_search_by(|field| field.name.as_str().cmp(name)).ok()?;
        self.fields.get(place)
    }

    pub(crate) fn object(&self, mut value: impl FnMut(&Field) -> Value) -> Value {
        Value::object(self.fields.iter().map(|field| (field.name.clone(), value(field))))
    }

    /// The type of a nested attribute's object, in which only the required attributes must be written.
    fn constraint(&self) -> Type {
        let attributes = self.attributes.iter().map(|(name, attribute)| (name.clone(), attribute.ty.clone()));
        let optional = self.attributes.iter().filter(|(_, attribute)| !attribute.required);
        let optional = optional.map(|(name, _)| name.clone()).collect();
        Type::Object(Arc::new(ObjectType { attributes: attributes.collect(), optional }))
    }
}

fn type_of(kind: &PackedType) -> Type {
    match kind {
        PackedType::String => Type::String,
        PackedType::Number => Type::Number,
        PackedType::Bool => Type::Bool,
        PackedType::Dynamic => Type::Dynamic,
        PackedType::List(element) => Type::list(type_of(element)),
        PackedType::Set(element) => Type::set(type_of(element)),
        PackedType::Map(element) => Type::map(type_of(element)),
        PackedType::Object(attributes) => {
            Type::object(attributes.iter().map(|(name, kind)| (name.clone(), type_of(kind))))
        }
        PackedType::Tuple(elements) => Type::tuple(elements.iter().map(type_of)),
    }
}
