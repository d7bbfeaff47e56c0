//! Placeholders: stand-ins for values whose type and shape are not known here.

use std::fmt::Write;

use ecow::{EcoString, eco_format};
use itertools::Itertools;

use crate::value::{Data, set_order};
use crate::{AssumptionId, Marks, PathStep, Type, Value, View, digest};

/// The time of every plan and simulated apply. It is fixed, because the engine reads no clock.
pub const NOW: &str = "2026-01-01T00:00:00Z";

/// How many elements a placeholder has when it is used as a list or set.
const LENGTH: usize = 3;

/// A longer name is cut short and ends in a digest, so that names do not grow along a chain of operations.
const MAX_NAME: usize = 120;

impl Value {
    /// A placeholder is a known string, such as `aws_vpc.main.id`, that takes whatever shape is asked of it.
    ///
    /// Converting it to a string gives an ordinary string that is still marked `provisional`.
    pub fn placeholder(name: impl Into<EcoString>, assumption: AssumptionId) -> Self {
        Self::named_placeholder(name.into(), Marks::assuming(assumption))
    }

    /// The placeholder for a simulated object that has no schema. Its `id` is known to differ from that of any
    /// other object.
    pub fn simulated_object(name: impl Into<EcoString>, assumption: AssumptionId) -> Self {
        let mut marks = Marks::assuming(assumption);
        marks.provisional = true;
        Self::named_placeholder(name.into(), Marks::NONE).replace_marks(marks)
    }

    /// The placeholder for the result of an operation that failed because of made-up operands.
    pub fn placeholder_for(operation: &str, operands: &[Value]) -> Self {
        let marks = operands.iter().fold(Marks::NONE, |marks, operand| marks.union(&operand.deep_marks()));
        let is_readable = |operand: &Value| !operand.deep_marks().is_secret() && operand.weight() <= 1024;
        let show = |operand: &Value| match operand.as_str() {
            _ if !is_readable(operand) => {
                let mut text = String::new();
                set_order::write_text(operand, &mut text);
                format!("#{:08x}", digest(&text))
            }
            Some(text) if operand.marks().provisional => text.to_owned(),
            _ => operand.to_string(),
        };
        Self::named_placeholder(eco_format!("{operation}({})", operands.iter().map(show).format(", ")), marks)
    }

    fn named_placeholder(mut name: EcoString, mut marks: Marks) -> Self {
        if name.chars().nth(MAX_NAME).is_some() {
            let digest = digest(&name);
            name = name.chars().take(MAX_NAME - 30).collect();
            // Drop an instance key that the cut went through. It may be a secret, and half of a secret would not be
            // recognised and hidden.
            if let Some(start) = name.rfind("[\"").filter(|&start| !name[start + 2..].contains("\"]")) {
                name.truncate(start);
            }
            let _ = write!(name, "…{digest:08x}");
        }
        marks.add(&Marks::stand_in(&name));
        Self { data: Data::Placeholder(name), marks }
    }

    pub fn is_placeholder(&self) -> bool {
        matches!(self.data, Data::Placeholder(_))
    }

    /// Whether the value is or holds a stand-in, or something computed from one.
    pub fn is_provisional(&self) -> bool {
        self.deep_marks().provisional
    }

    /// The placeholder for the part of this placeholder at `step`.
    pub fn placeholder_part(&self, step: &PathStep) -> Self {
        let name = self.as_str().unwrap_or("value");
        let part = Self::named_placeholder(eco_format!("{name}{step}"), self.marks.clone());
        let is_id = step.name().is_some_and(|name| name == "id") && self.marks.guesses_only_ids();
        if is_id { part.replace_marks(self.marks.clone()) } else { part }
    }

    pub(crate) fn placeholder_attribute(&self, name: &str) -> Self {
        self.placeholder_part(&PathStep::Attribute(name.into()))
    }

    /// Turns a placeholder into a tuple of placeholders, for iteration. Any other value stays as it is.
    pub fn unfold_as_sequence(&self) -> Self {
        if self.is_placeholder() { self.unfold(&Type::list(Type::Dynamic)) } else { self.clone() }
    }

    /// Turns a placeholder into an open object with one entry, and a lone block into its object. Any other value
    /// stays as it is.
    pub fn unfold_as_mapping(&self) -> Self {
        match self.is_placeholder() {
            true => self.unfold(&Type::map(Type::Dynamic)),
            false => self.as_lone_block().unwrap_or_else(|| self.clone()),
        }
    }

    /// If this is a tuple of one open object, that object. Only a schema tells whether a block that is written once
    /// is an object or a list of one, so without a schema it can be read either way.
    pub fn as_lone_block(&self) -> Option<Self> {
        match self.view() {
            View::Tuple([block]) if block.rest().is_some() => Some(block.clone().with_marks(&self.marks)),
            _ => None,
        }
    }

    /// Turns a placeholder into a value with the outermost shape of `ty`, and placeholders inside.
    pub(crate) fn unfold(&self, ty: &Type) -> Self {
        let elements =
            |count| Self::tuple((0..count).map(|index| self.placeholder_part(&PathStep::Index(index))));
        let shaped = match ty {
            Type::Dynamic => self.clone(),
            Type::Bool => true.into(),
            Type::Number => 1.into(),
            Type::String => Self::string(self.as_string().cloned().unwrap_or_default()),
            Type::List(_) | Type::Set(_) => elements(LENGTH),
            Type::Tuple(types) => elements(types.len()),
            Type::Map(_) => Self::open_object([("key", self.placeholder_attribute("key"))], self.clone()),
            Type::Object(_) => Self::open_object(crate::Attributes::new(), self.clone()),
        };
        shaped.with_marks(&self.marks)
    }
}
