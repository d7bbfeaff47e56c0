//! Fills the gaps in one version's facts from a nearby version's.

use std::collections::BTreeMap;

use super::{Fallback, FieldFacts, Shape, TypeFacts};

impl TypeFacts {
    /// These facts, with the behaviour that `measured` has for each field that is unmeasured here.
    pub(crate) fn completed_from(self, measured: Self) -> Self {
        let is_unmeasured = |field: &FieldFacts| field.behaviour.fallback == Fallback::NotMeasured;
        if !self.blocks.iter().flatten().any(is_unmeasured) {
            return self;
        }
        let mut merger =
            Merger { own: &self.blocks, measured: &measured.blocks, blocks: vec![], places: BTreeMap::new() };
        merger.block(self.blocks.len() - 1, measured.blocks.len().checked_sub(1));
        Self { blocks: merger.blocks, schema_version: self.schema_version, ..measured }
    }
}

struct Merger<'a> {
    own: &'a [Vec<FieldFacts>],
    measured: &'a [Vec<FieldFacts>],
    blocks: Vec<Vec<FieldFacts>>,
    /// Where the merger of each pair of blocks lies in `blocks`. A giant type repeats a few blocks thousands of times.
    places: BTreeMap<(usize, Option<usize>), u32>,
}

impl Merger<'_> {
    fn block(&mut self, own: usize, measured: Option<usize>) -> u32 {
        if let Some(place) = self.places.get(&(own, measured)) {
            return *place;
        }
        let twins = measured.and_then(|index| self.measured.get(index)).map_or(&[][..], Vec::as_slice);
        let mut fields = self.own.get(own).cloned().unwrap_or_default();
        for field in &mut fields {
            let twin = twins.iter().find(|twin| twin.name == field.name && is_alike(twin, field));
            if let Some(twin) = twin {
                field.behaviour = twin.behaviour.clone();
            }
            if let Some(inner) = field.shape.block_mut().filter(|inner| (**inner as usize) < own) {
                let twin_inner = twin.and_then(|twin| twin.shape.clone().block_mut().map(|it| *it as usize));
                *inner = self.block(*inner as usize, twin_inner);
            }
        }
        self.blocks.push(fields);
        *self.places.entry((own, measured)).or_insert(self.blocks.len() as u32 - 1)
    }
}

fn is_alike(a: &FieldFacts, b: &FieldFacts) -> bool {
    match (&a.shape, &b.shape) {
        (Shape::Plain(_), _) | (_, Shape::Plain(_)) => a.shape == b.shape,
        _ => true,
    }
}

impl Shape {
    fn block_mut(&mut self) -> Option<&mut u32> {
        match self {
            Self::Plain(_) => None,
            Self::NestedAttribute { block, .. }
            | Self::BlocksAsAttribute { block, .. }
            | Self::Block { block, .. } => Some(block),
        }
    }
}
