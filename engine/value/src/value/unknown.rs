use std::fmt;
use std::sync::Arc;

use ecow::EcoString;

use crate::value::Data;
use crate::{Number, Type, Value, View};

/// A value that is known only after apply.
#[derive(Debug, Clone, PartialEq)]
pub struct Unknown {
    pub ty: Type,
    pub origin: Origin,
    pub refinements: Refinements,
}

/// The resource attribute or function call that an unknown is waiting for.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Origin {
    /// An instance such as `aws_vpc.main`, or a call such as `timestamp()`.
    pub address: EcoString,
    /// Empty when the whole of `address` is meant.
    pub attribute: EcoString,
}

impl Origin {
    pub fn new(address: impl Into<EcoString>, attribute: impl Into<EcoString>) -> Self {
        Self { address: address.into(), attribute: attribute.into() }
    }

    /// The origin of a function's result that is known only during the apply, such as `timestamp()`.
    pub fn function(name: &str) -> Self {
        Self::new(format!("{name}()"), "")
    }

    pub fn is_function(&self) -> bool {
        self.address.ends_with("()")
    }

    /// The origin of one attribute of the unknown. If the origin already names an attribute, it stays as it is.
    pub fn narrowed(&self, attribute: &str) -> Self {
        if self.attribute.is_empty() { Self::new(self.address.clone(), attribute) } else { self.clone() }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let dot = if self.attribute.is_empty() { "" } else { "." };
        write!(f, "{}{dot}{}", self.address, self.attribute)
    }
}

/// What is already certain about an unknown.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Refinements {
    pub not_null: bool,
    /// The known start of a string.
    pub prefix: EcoString,
    pub lower: Option<Bound>,
    pub upper: Option<Bound>,
    pub min_length: usize,
    pub max_length: Option<usize>,
}

/// One end of the range of an unknown number.
#[derive(Debug, Clone, PartialEq)]
pub struct Bound {
    pub number: Number,
    pub inclusive: bool,
}

impl Bound {
    pub fn inclusive(number: impl Into<Number>) -> Self {
        Self { number: number.into(), inclusive: true }
    }
}

impl Refinements {
    pub fn not_null() -> Self {
        Self { not_null: true, ..Self::default() }
    }
}

impl Value {
    pub fn unknown(ty: Type, origin: Origin) -> Self {
        Self::refined(ty, origin, Refinements::default())
    }

    /// An unknown with refinements, or the known value if the refinements allow only one.
    pub fn refined(ty: Type, origin: Origin, refinements: Refinements) -> Self {
        // Nothing can be promised about a value of undecided type.
        let refinements = if ty == Type::Dynamic { Refinements::default() } else { refinements };
        let unknown = Unknown { ty, origin, refinements };
        unknown.only_candidate().unwrap_or_else(|| Data::Unknown(Arc::new(unknown)).into())
    }

    /// Adds the refinement that an unknown is not null. A known value stays as it is.
    pub fn refine_not_null(self) -> Self {
        match self.as_unknown() {
            Some(unknown) if !unknown.refinements.not_null => {
                let refinements = Refinements { not_null: true, ..unknown.refinements.clone() };
                Self::refined(unknown.ty.clone(), unknown.origin.clone(), refinements)
                    .with_marks(self.marks())
            }
            _ => self,
        }
    }

    /// The refinements that hold for this value, whether it is known or not.
    pub fn range(&self) -> Refinements {
        let known = Refinements::not_null();
        match self.view() {
            View::Null => Refinements::default(),
            View::Unknown(unknown) => unknown.refinements.clone(),
            View::Bool(_) => known,
            View::String(text) => Refinements { prefix: text.into(), ..known },
            View::Number(number) => {
                let bound = Some(Bound::inclusive(number.clone()));
                Refinements { lower: bound.clone(), upper: bound, ..known }
            }
            // Unknown elements may turn out equal to others, which would shrink the set.
            View::Set(elements) if !self.is_wholly_known() => {
                Refinements { min_length: 1, max_length: Some(elements.len()), ..known }
            }
            _ => Refinements { min_length: self.size().unwrap_or(0), max_length: self.size(), ..known },
        }
    }

    /// Whether this is an unknown that may turn out to be a list, set or tuple.
    pub fn may_become_sequence(&self) -> bool {
        self.as_unknown().is_some_and(|unknown| unknown.ty.is_sequence() || unknown.ty == Type::Dynamic)
    }

    /// Whether the number of elements is certain. It is not for a set that holds unknowns.
    pub fn has_known_length(&self) -> bool {
        match self.view() {
            View::Set(elements) => elements.len() <= 1 || self.is_wholly_known(),
            _ => self.is_known(),
        }
    }
}

impl Unknown {
    fn only_candidate(&self) -> Option<Value> {
        let facts = &self.refinements;
        if !facts.not_null {
            return None;
        }
        if let (Some(lower), Some(upper)) = (&facts.lower, &facts.upper) {
            return (lower == upper && lower.inclusive).then(|| lower.number.clone().into());
        }
        let length = facts.max_length.filter(|&max| max == facts.min_length)?;
        let element = self.ty.element()?.clone();
        let unknowns = vec![Value::unknown(element.clone(), self.origin.clone()); length];
        match self.ty {
            Type::List(_) => Some(Value::list(element, unknowns)),
            Type::Set(_) if length <= 1 => Some(Value::set(element, unknowns)),
            Type::Map(_) if length == 0 => Some(Value::map(element, crate::Attributes::new())),
            _ => None,
        }
    }
}
