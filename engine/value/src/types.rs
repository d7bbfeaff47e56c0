use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

use ecow::EcoString;
use itertools::Itertools;

/// The type of a value, or a constraint on one. Cloning is O(1).
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Type {
    /// In a constraint, `any`. In a value, the type of a null or unknown whose type is not decided.
    Dynamic,
    Bool,
    Number,
    String,
    List(Arc<Type>),
    Set(Arc<Type>),
    Map(Arc<Type>),
    Tuple(Arc<Vec<Type>>),
    Object(Arc<ObjectType>),
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct ObjectType {
    pub attributes: BTreeMap<EcoString, Type>,
    /// The attributes that conversion fills with null when they are absent. Always empty in the type of a value.
    pub optional: BTreeSet<EcoString>,
}

impl Type {
    pub fn list(element: Type) -> Self {
        Self::List(Arc::new(element))
    }

    pub fn set(element: Type) -> Self {
        Self::Set(Arc::new(element))
    }

    pub fn map(element: Type) -> Self {
        Self::Map(Arc::new(element))
    }

    pub fn tuple(elements: impl IntoIterator<Item = Type>) -> Self {
        Self::Tuple(Arc::new(elements.into_iter().collect()))
    }

    pub fn object<K: Into<EcoString>>(attributes: impl IntoIterator<Item = (K, Type)>) -> Self {
        let attributes = attributes.into_iter().map(|(name, ty)| (name.into(), ty)).collect();
        Self::Object(Arc::new(ObjectType { attributes, optional: BTreeSet::new() }))
    }

    pub fn is_primitive(&self) -> bool {
        matches!(self, Self::Bool | Self::Number | Self::String)
    }

    /// Whether this is a list, set or tuple.
    pub fn is_sequence(&self) -> bool {
        matches!(self, Self::List(_) | Self::Set(_) | Self::Tuple(_))
    }

    /// Whether this is a map or object.
    pub fn is_mapping(&self) -> bool {
        matches!(self, Self::Map(_) | Self::Object(_))
    }

    /// The element type of a list, set or map.
    pub fn element(&self) -> Option<&Type> {
        match self {
            Self::List(element) | Self::Set(element) | Self::Map(element) => Some(element),
            _ => None,
        }
    }

    /// The attribute types of an object.
    pub fn attributes(&self) -> Option<&BTreeMap<EcoString, Type>> {
        match self {
            Self::Object(object) => Some(&object.attributes),
            _ => None,
        }
    }

    /// The types directly inside this one.
    pub fn children(&self) -> Vec<Type> {
        match self {
            Self::Tuple(elements) => elements.to_vec(),
            Self::Object(object) => object.attributes.values().cloned().collect(),
            _ => self.element().into_iter().cloned().collect(),
        }
    }

    /// Whether both are of one kind, with the same attribute names or tuple length. The types inside may differ.
    pub(crate) fn has_shape_of(&self, other: &Type) -> bool {
        match (self, other) {
            (Self::Object(a), Self::Object(b)) => a.attributes.keys().eq(b.attributes.keys()),
            (Self::Tuple(a), Self::Tuple(b)) => a.len() == b.len(),
            _ => self.keyword() == other.keyword(),
        }
    }

    pub fn has_dynamic(&self) -> bool {
        self.any(&|ty| *ty == Self::Dynamic)
    }

    fn any(&self, test: &dyn Fn(&Type) -> bool) -> bool {
        test(self)
            || match self {
                Self::Tuple(elements) => elements.iter().any(|ty| ty.any(test)),
                Self::Object(object) => object.attributes.values().any(|ty| ty.any(test)),
                _ => self.element().is_some_and(|ty| ty.any(test)),
            }
    }

    /// The type of the values that satisfy this constraint: the same type with no attribute optional.
    pub fn without_optional(&self) -> Type {
        if !self.any(&|ty| matches!(ty, Self::Object(object) if !object.optional.is_empty())) {
            return self.clone();
        }
        match self {
            Self::Tuple(elements) => Self::tuple(elements.iter().map(Self::without_optional)),
            Self::Object(object) => {
                Self::object(object.attributes.iter().map(|(name, ty)| (name.clone(), ty.without_optional())))
            }
            _ => self.element().map_or_else(|| self.clone(), |ty| self.with_element(ty.without_optional())),
        }
    }

    /// The same kind of collection with another element type.
    pub(crate) fn with_element(&self, element: Type) -> Type {
        match self {
            Self::List(_) => Self::list(element),
            Self::Set(_) => Self::set(element),
            Self::Map(_) => Self::map(element),
            _ => self.clone(),
        }
    }

    /// A short name for messages, such as "a list of string".
    pub fn describe(&self) -> String {
        match self {
            Self::Dynamic => "a value of any type".into(),
            Self::Object(_) => "an object".into(),
            _ => format!("a {}", self.noun()),
        }
    }

    fn noun(&self) -> String {
        match self.element() {
            Some(element) if *element != Self::Dynamic => format!("{} of {}", self.keyword(), element.noun()),
            _ => self.keyword().into(),
        }
    }

    /// The keyword of this type in a constraint, such as `list`.
    pub fn keyword(&self) -> &'static str {
        match self {
            Self::Dynamic => "any",
            Self::Bool => "bool",
            Self::Number => "number",
            Self::String => "string",
            Self::List(_) => "list",
            Self::Set(_) => "set",
            Self::Map(_) => "map",
            Self::Tuple(_) => "tuple",
            Self::Object(_) => "object",
        }
    }
}

/// Prints the type as it is written in a constraint.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.keyword())?;
        match self {
            Self::Tuple(elements) => write!(f, "([{}])", elements.iter().format(", ")),
            Self::Object(object) => {
                let entry = |(name, ty): (&EcoString, &Type)| match object.optional.contains(name) {
                    true => format!("{name} = optional({ty})"),
                    false => format!("{name} = {ty}"),
                };
                write!(f, "({{{}}})", object.attributes.iter().map(entry).format(", "))
            }
            _ => self.element().map_or(Ok(()), |element| write!(f, "({element})")),
        }
    }
}
