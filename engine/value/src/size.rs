//! Estimates the memory that values take, for budgets. The estimates are the same on every platform.

use std::iter::zip;
use std::sync::Arc;

use ecow::EcoString;

use crate::value::Data;
use crate::{Type, Value};

/// The heap size of a collection or an unknown, without its content.
const BOX_BYTES: u64 = 160;

/// The size of one element or entry within its collection.
const SLOT_BYTES: u64 = 56;

impl Value {
    /// Roughly the size of the value's content in bytes, counting a shared part each time it occurs. A walk over
    /// the value reads this much.
    pub fn weight(&self) -> u64 {
        let content = match &self.data {
            Data::String(text) | Data::Placeholder(text) => text.len() as u64,
            Data::Number(number) => number.weight(),
            _ => self.summary().map_or(0, |inner| inner.weight),
        };
        content.saturating_add(16)
    }

    /// Roughly the memory needed to hold the value with nothing shared, and to print it once.
    pub fn footprint(&self) -> u64 {
        self.weight().saturating_mul(2).saturating_add(u64::from(self.boxes()) * BOX_BYTES)
    }

    /// The memory for the outermost level alone, which is the cost of building the value from existing parts.
    pub fn own_footprint(&self) -> u64 {
        self.size().map_or_else(|| self.weight(), |size| BOX_BYTES + size as u64 * SLOT_BYTES)
    }

    /// The memory for the collections that this value does not share with `source`, from which it was converted.
    pub fn footprint_beyond(&self, source: &Value) -> u64 {
        let inner: u64 = match (&self.data, &source.data) {
            (Data::Sequence(a), Data::Sequence(b)) if Arc::ptr_eq(a, b) => return 0,
            (Data::Mapping(a), Data::Mapping(b)) if Arc::ptr_eq(a, b) => return 0,
            (Data::Sequence(own), _) => {
                let others = source.as_elements().unwrap_or_default().iter().chain(std::iter::repeat(source));
                own.elements.iter().zip(others).map(|(part, other)| part.footprint_beyond(other)).sum()
            }
            (Data::Mapping(own), _) => (own.entries.iter())
                .filter(|(_, part)| part.size().is_some())
                .map(|(name, part)| part.footprint_beyond(source.get(name).unwrap_or(source)))
                .sum(),
            _ => return 0,
        };
        self.own_footprint() + inner
    }

    /// The memory for the objects that converting this value to `ty` would build. With `optional()` attributes,
    /// they may be far larger than the value.
    pub fn footprint_when_filled(&self, ty: &Type) -> u64 {
        if self.size().is_none()
            || *ty == Type::Dynamic
            || ty.element().is_some_and(Type::is_primitive)
            || self.ty() == *ty
        {
            return 0;
        }
        match (ty.attributes(), ty.element()) {
            (Some(attributes), _) => {
                let inner =
                    |(name, ty): (&EcoString, _)| self.get(name).map_or(0, |it| it.footprint_when_filled(ty));
                BOX_BYTES + attributes.len() as u64 * SLOT_BYTES + attributes.iter().map(inner).sum::<u64>()
            }
            (_, Some(Type::Dynamic)) => 0,
            (_, Some(element)) => self.children().map(|(_, part)| part.footprint_when_filled(element)).sum(),
            _ => zip(self.children(), ty.children())
                .map(|((_, part), ty)| part.footprint_when_filled(&ty))
                .sum(),
        }
    }

    /// The number of collections and unknowns in the value, itself included.
    pub(crate) fn boxes(&self) -> u32 {
        self.summary().map_or(u32::from(!self.is_known()), |inner| inner.boxes.saturating_add(1))
    }
}
