//! How a graph is built, pass by pass.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::Reason;

/// The state of the pass stepper on [`crate::Tab::Passes`]. Links store these field names.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct PassState {
    /// Whether to show the plan graph instead of the apply graph.
    pub plan: bool,
    /// The name of the last pass to apply. With `None`, or a name that the graph lacks, all passes are applied.
    pub at: Option<String>,
    /// The passes that are switched off.
    pub off: BTreeSet<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Passes {
    pub all: Vec<Pass>,
    /// An index into `all`. `None` for the finished graph.
    pub at: Option<u32>,
    /// Whether the plan graph is shown, either by choice or because there is no apply graph.
    pub is_plan_graph: bool,
    /// What the pass does to the picture.
    pub effects: Vec<Effect>,
    /// How many more effects there are than are listed.
    pub unlisted: u32,
    /// What can go wrong without the passes that are switched off.
    pub races: Vec<Race>,
    /// Whether there may be more races than are listed.
    pub has_more_races: bool,
    pub cards: Vec<(String, EffectKind)>,
    /// Each affected arrow, named by the id of the card that goes first and the id of the card that follows.
    pub arrows: Vec<(String, String, EffectKind)>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pass {
    /// A stable name in kebab case, which links store.
    pub name: String,
    /// Prose.
    pub rule: String,
    /// Whether the pass only changes the order, and so can be switched off.
    pub is_switchable: bool,
    pub is_off: bool,
    /// Whether it finds nothing to do in this configuration.
    pub is_idle: bool,
    /// What it does to the finished picture, such as `Adds 2 arrows.` Where that is not worked out, as for a
    /// large plan, this is the first sentence of the rule.
    pub summary: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Effect {
    pub kind: EffectKind,
    pub reason: Reason,
    /// How many arrows have this reason. All arrows between the instances of two blocks share one.
    pub count: u32,
}

/// What a pass does to a card or an arrow.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum EffectKind {
    Chosen,
    PassedOver,
    Reversed,
    Removed,
    Added,
}

/// Two pieces of work that have lost their order.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Race {
    /// The card that should go first, if it is drawn.
    pub first: Option<String>,
    /// The card that should wait for it.
    pub then: Option<String>,
    pub reason: Reason,
}
