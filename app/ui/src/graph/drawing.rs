use leptos::prelude::*;
use planscope_page_model::{Chain, Sight};
use planscope_protocol::{Point, Reason};

use super::camera::Camera;
use super::emphasis::Emphasis;
use crate::state::Page;

/// What the nodes and edges of the canvas share.
#[derive(Clone, Copy)]
pub(super) struct Drawing {
    pub(super) page: Page,
    pub(super) camera: Camera,
    /// The selected node and all that it is tied to. The rest fades.
    pub(super) chain: Memo<Option<Chain>>,
    pub(super) emphasis: Memo<Emphasis>,
    pub(super) sight: Memo<Sight>,
    pub(super) tip: RwSignal<Option<Tip>>,
}

/// Why an edge exists, shown at the pointer.
#[derive(Clone)]
pub(super) struct Tip {
    pub(super) at: Point,
    /// Prose.
    pub(super) heading: String,
    /// The ids of its nodes.
    pub(super) ends: [String; 2],
    /// Empty until they are looked up, in a large graph.
    pub(super) reasons: Vec<Reason>,
    /// A click keeps the tip open, so that its links can be reached.
    pub(super) is_pinned: bool,
}
