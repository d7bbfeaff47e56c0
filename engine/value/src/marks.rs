use std::sync::Arc;

/// Names one entry in the planner's table of assumptions.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AssumptionId(pub u32);

/// Facts about a value that spread to whatever is computed from it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Marks {
    pub sensitive: bool,
    pub ephemeral: bool,
    /// The value is a placeholder or was computed from one, so its content is made up.
    pub provisional: bool,
    assumptions: Option<Arc<Vec<AssumptionId>>>,
}

/// A value names only the earliest few of its assumptions, so that a union stays O(1).
const MAX_ASSUMPTIONS: usize = 32;

impl Marks {
    pub const NONE: Self = Self { sensitive: false, ephemeral: false, provisional: false, assumptions: None };
    pub const SENSITIVE: Self =
        Self { sensitive: true, ephemeral: false, provisional: false, assumptions: None };
    pub const EPHEMERAL: Self =
        Self { sensitive: false, ephemeral: true, provisional: false, assumptions: None };

    pub fn assuming(id: AssumptionId) -> Self {
        Self { assumptions: Some(Arc::new(vec![id])), ..Self::NONE }
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::NONE
    }

    /// Whether the value must not be shown: it is sensitive or ephemeral.
    pub fn is_secret(&self) -> bool {
        self.sensitive || self.ephemeral
    }

    /// The assumptions that the value rests on, in ascending order.
    pub fn assumptions(&self) -> &[AssumptionId] {
        self.assumptions.as_deref().map_or(&[], Vec::as_slice)
    }

    /// These marks without `sensitive` and `ephemeral`.
    pub fn without_secrecy(&self) -> Self {
        Self { sensitive: false, ephemeral: false, ..self.clone() }
    }

    /// These marks with nothing but `sensitive` and `ephemeral`.
    pub fn only_secrecy(&self) -> Self {
        Self { sensitive: self.sensitive, ephemeral: self.ephemeral, ..Self::NONE }
    }

    pub fn add(&mut self, other: &Marks) {
        self.sensitive |= other.sensitive;
        self.ephemeral |= other.ephemeral;
        self.provisional |= other.provisional;
        let own = self.assumptions();
        let is_news = |id| own.binary_search(id).is_err_and(|place| place < MAX_ASSUMPTIONS);
        if own.is_empty() {
            self.assumptions.clone_from(&other.assumptions);
        } else if other.assumptions().iter().any(is_news) {
            let mut all = [own, other.assumptions()].concat();
            all.sort_unstable();
            all.dedup();
            all.truncate(MAX_ASSUMPTIONS);
            self.assumptions = Some(Arc::new(all));
        }
    }

    pub fn union(mut self, other: &Marks) -> Self {
        self.add(other);
        self
    }
}
