use std::sync::Arc;

/// Names one entry in the planner's table of assumptions.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AssumptionId(pub u32);

/// Facts about a value that spread to whatever is computed from it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Marks {
    pub sensitive: bool,
    pub ephemeral: bool,
    /// The value gives a secret away, though the real tools do not call it sensitive: a provider copied or
    /// derived it from one. It is masked wherever it is shown, and has no bearing on the plan.
    pub concealed: bool,
    /// The value is a placeholder or was computed from one, so its content is made up.
    pub provisional: bool,
    assumptions: Option<Arc<Vec<AssumptionId>>>,
}

/// A value names only the earliest few of its assumptions, so that a union stays O(1).
const MAX_ASSUMPTIONS: usize = 32;

impl Marks {
    pub const NONE: Self =
        Self { sensitive: false, ephemeral: false, concealed: false, provisional: false, assumptions: None };
    pub const SENSITIVE: Self =
        Self { sensitive: true, ephemeral: false, concealed: false, provisional: false, assumptions: None };
    pub(crate) const EPHEMERAL: Self =
        Self { sensitive: false, ephemeral: true, concealed: false, provisional: false, assumptions: None };
    pub const CONCEALED: Self =
        Self { sensitive: false, ephemeral: false, concealed: true, provisional: false, assumptions: None };

    pub fn assuming(id: AssumptionId) -> Self {
        Self { assumptions: Some(Arc::new(vec![id])), ..Self::NONE }
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::NONE
    }

    /// Whether the value must not be shown: it is sensitive, ephemeral or concealed.
    pub fn is_secret(&self) -> bool {
        self.is_restricted() || self.concealed
    }

    /// Whether the real tools take the value for a secret too, and so refuse it in some places.
    pub fn is_restricted(&self) -> bool {
        self.sensitive || self.ephemeral
    }

    /// The assumptions that the value rests on, in ascending order.
    pub fn assumptions(&self) -> &[AssumptionId] {
        self.assumptions.as_deref().map_or(&[], Vec::as_slice)
    }

    /// These marks without those that make a value secret.
    pub fn without_secrecy(&self) -> Self {
        Self { sensitive: false, ephemeral: false, concealed: false, ..self.clone() }
    }

    /// The marks of what a provider makes from a value with these.
    pub fn through_provider(&self) -> Self {
        Self { concealed: self.is_secret(), ..self.without_secrecy() }
    }

    /// These marks with nothing but those that make a value secret.
    pub fn only_secrecy(&self) -> Self {
        Self { provisional: false, assumptions: None, ..*self }
    }

    #[inline]
    pub fn add(&mut self, other: &Marks) {
        self.sensitive |= other.sensitive;
        self.ephemeral |= other.ephemeral;
        self.concealed |= other.concealed;
        self.provisional |= other.provisional;
        if other.assumptions.is_some() {
            self.add_assumptions(other);
        }
    }

    fn add_assumptions(&mut self, other: &Marks) {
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
