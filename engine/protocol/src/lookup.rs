//! The parts of a view that grow with the plan. The page asks for them a little at a time.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::{Change, Check, NodeRef, OutputChange, Reason};

/// Each `find` is in lower case, and matches a name that holds all its words.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Lookup {
    /// Counts all that match, and lists no more than `limit`.
    Matches { find: String, limit: u32 },
    /// Some rows of the list of changes, counted among those whose name matches.
    Rows { find: String, range: Range<u32> },
    /// Why there is an edge between the nodes with these ids.
    Reasons { from: String, to: String },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum LookupResult {
    Matches(Matches),
    Rows(Rows),
    Reasons(Vec<Reason>),
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Matches {
    pub count: u32,
    /// The best matches, whether they are drawn, folded or filtered out.
    pub best: Vec<NodeRef>,
    /// The id of each fold that holds matches, and how many it holds.
    pub folds: Vec<(String, u32)>,
}

/// One page of the list of changes. The list has resources, then checks, then outputs.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rows {
    /// How many rows of each kind the whole list has.
    pub counts: [u32; 3],
    pub rows: Vec<Row>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Row {
    Resource(Change),
    Check(Check),
    Output(OutputChange),
}
