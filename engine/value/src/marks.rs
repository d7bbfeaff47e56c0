use std::sync::Arc;

use crate::digest;

/// The index of an entry in the planner's table of assumptions.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AssumptionId(pub u32);

/// Facts about a value that spread to whatever is computed from it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Marks {
    pub sensitive: bool,
    pub ephemeral: bool,
    /// The value reveals a secret although the real tools do not call it sensitive, for example because a provider
    /// copied it from one. It is masked wherever it is shown, and does not affect the plan.
    pub concealed: bool,
    /// The value is a stand-in or was computed from one, so its content is made up.
    pub provisional: bool,
    /// A stand-in decided which of several values this is, as the condition of `a ? b : c` does.
    pub chosen: bool,
    /// A stand-in decided which instances a block has, and this value is those instances or follows from their
    /// number or keys. A single instance that is picked from them does not inherit this mark.
    pub guessed_instances: bool,
    /// The value is the text that replaces a secret in a link, or was computed from it. It behaves like any other
    /// value, except that it must never be the cause of an error.
    pub redacted: bool,
    dependencies: Option<Arc<Dependencies>>,
}

/// The assumptions and stand-ins that a value depends on. Both lists are sorted.
#[derive(Debug, Default, PartialEq, Eq)]
struct Dependencies {
    assumptions: Vec<AssumptionId>,
    /// A digest of each stand-in that went into the value. One assumption can have many stand-ins.
    stand_ins: Vec<u32>,
}

/// A value lists at most this many assumptions, and as many stand-ins, so that joining marks stays O(1).
const MAX_DEPENDENCIES: usize = 32;

/// Builds marks with only the secrecy flags set. It is a macro because a reference to a constant that a function
/// built would not be `'static`.
macro_rules! secrecy {
    ($sensitive:expr, $ephemeral:expr, $concealed:expr) => {
        Marks {
            sensitive: $sensitive,
            ephemeral: $ephemeral,
            concealed: $concealed,
            provisional: false,
            chosen: false,
            guessed_instances: false,
            redacted: false,
            dependencies: None,
        }
    };
}

impl Marks {
    pub const NONE: Self = secrecy!(false, false, false);
    pub const SENSITIVE: Self = secrecy!(true, false, false);
    pub(crate) const EPHEMERAL: Self = secrecy!(false, true, false);
    pub const CONCEALED: Self = secrecy!(false, false, true);

    pub fn redacted() -> Self {
        Self { redacted: true, ..Self::NONE }
    }

    pub fn assuming(id: AssumptionId) -> Self {
        let dependencies = Dependencies { assumptions: vec![id], stand_ins: Vec::new() };
        Self { dependencies: Some(Arc::new(dependencies)), ..Self::NONE }
    }

    /// The marks of a value that is good enough to compute with but is not exactly the real one, such as an assumed
    /// absolute path. `name` identifies the approximation.
    pub fn approximation(name: &str) -> Self {
        let dependencies = Dependencies { assumptions: Vec::new(), stand_ins: vec![digest(name)] };
        Self { dependencies: Some(Arc::new(dependencies)), ..Self::NONE }
    }

    /// The marks of a stand-in. `name` identifies it among all stand-ins.
    pub fn stand_in(name: &str) -> Self {
        Self { provisional: true, ..Self::approximation(name) }
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::NONE
    }

    /// Whether the value must not be shown: it is sensitive, ephemeral or concealed.
    pub fn is_secret(&self) -> bool {
        self.is_restricted() || self.concealed
    }

    /// Whether the value is sensitive or ephemeral, so that the real tools refuse it in some places.
    pub fn is_restricted(&self) -> bool {
        self.sensitive || self.ephemeral
    }

    /// The assumptions that the value rests on, in ascending order.
    pub fn assumptions(&self) -> &[AssumptionId] {
        self.dependencies.as_ref().map_or(&[], |dependencies| &dependencies.assumptions)
    }

    /// A digest of each stand-in that went into the value, in ascending order.
    pub fn stand_ins(&self) -> &[u32] {
        self.dependencies.as_ref().map_or(&[], |dependencies| &dependencies.stand_ins)
    }

    /// Whether the real tool may see another value, because a stand-in went into this one or chose it.
    pub fn is_guess(&self) -> bool {
        self.provisional || self.chosen || self.guessed_instances
    }

    /// Whether the value is neither a guess nor an approximation.
    pub fn is_exact(&self) -> bool {
        !self.is_guess() && self.stand_ins().is_empty()
    }

    /// Whether the only made-up parts of the value are ids of simulated objects. Those are known to be set, and to
    /// differ from each other.
    pub fn guesses_only_ids(&self) -> bool {
        !self.chosen && !self.guessed_instances && self.stand_ins().is_empty()
    }

    /// Whether two values were built from the same stand-ins, so that any difference between them comes from the
    /// user's edit.
    pub fn shares_stand_ins_with(&self, other: &Marks) -> bool {
        self.is_guess() == other.is_guess()
            && !(self.chosen || other.chosen)
            && self.stand_ins() == other.stand_ins()
            && self.stand_ins().len() < MAX_DEPENDENCIES
    }

    /// The marks that a condition or key with these marks passes to the value that it selects.
    pub fn of_choice(&self) -> Self {
        Self { chosen: self.is_guess(), ..self.clone() }
    }

    /// The marks that a `count` or `for_each` with these marks passes to its instances. Their existence may be a
    /// guess, but their content is not made up.
    pub fn of_instances(&self) -> Self {
        let dependencies = self.dependencies.as_ref().map(|dependencies| {
            Arc::new(Dependencies { assumptions: dependencies.assumptions.clone(), stand_ins: Vec::new() })
        });
        Self { guessed_instances: self.is_guess(), dependencies, ..Self::NONE }
    }

    /// The marks that a collection with these marks passes to one of its elements.
    pub fn of_part(&self) -> Self {
        Self { guessed_instances: false, ..self.clone() }
    }

    /// These marks without `sensitive`, `ephemeral` and `concealed`.
    pub fn without_secrecy(&self) -> Self {
        Self { sensitive: false, ephemeral: false, concealed: false, ..self.clone() }
    }

    /// The marks of a value that a provider derives from one with these marks. A provider drops marks, so a secret
    /// is only concealed afterwards.
    pub fn through_provider(&self) -> Self {
        Self { concealed: self.is_secret(), ..self.without_secrecy() }
    }

    /// Only the `sensitive`, `ephemeral` and `concealed` flags of these marks.
    pub fn only_secrecy(&self) -> Self {
        secrecy!(self.sensitive, self.ephemeral, self.concealed)
    }

    #[inline]
    pub fn add(&mut self, other: &Marks) {
        self.sensitive |= other.sensitive;
        self.ephemeral |= other.ephemeral;
        self.concealed |= other.concealed;
        self.provisional |= other.provisional;
        self.chosen |= other.chosen;
        self.guessed_instances |= other.guessed_instances;
        self.redacted |= other.redacted;
        if let Some(dependencies) = &other.dependencies {
            self.add_dependencies(dependencies);
        }
    }

    fn add_dependencies(&mut self, other: &Arc<Dependencies>) {
        let Some(own) = &self.dependencies else { return self.dependencies = Some(other.clone()) };
        if adds_to(&own.assumptions, &other.assumptions) || adds_to(&own.stand_ins, &other.stand_ins) {
            self.dependencies = Some(Arc::new(Dependencies {
                assumptions: merged(&own.assumptions, &other.assumptions),
                stand_ins: merged(&own.stand_ins, &other.stand_ins),
            }));
        }
    }

    pub fn union(mut self, other: &Marks) -> Self {
        self.add(other);
        self
    }
}

fn adds_to<T: Ord>(own: &[T], other: &[T]) -> bool {
    other.iter().any(|item| own.binary_search(item).is_err_and(|place| place < MAX_DEPENDENCIES))
}

fn merged<T: Ord + Copy>(own: &[T], other: &[T]) -> Vec<T> {
    let mut all = [own, other].concat();
    all.sort_unstable();
    all.dedup();
    all.truncate(MAX_DEPENDENCIES);
    all
}
