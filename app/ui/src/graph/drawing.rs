use leptos::prelude::*;
use planscope_page_model::{SelectionChain, VisibleSet};
use planscope_protocol::{Point, Reason};

use super::camera::Camera;
use super::fading::Fading;
use crate::state::Page;

/// What the nodes and edges of the canvas share.
#[derive(Clone, Copy)]
pub(super) struct Drawing {
    pub(super) page: Page,
    pub(super) camera: Camera,
    /// The selected node with all that is upstream and downstream of it. The rest fades.
    pub(super) chain: Memo<Option<SelectionChain>>,
    pub(super) fading: Memo<Fading>,
    pub(super) visible: Memo<VisibleSet>,
    pub(super) tip: RwSignal<Option<Tooltip>>,
}

/// Why an edge exists, shown at the pointer.
#[derive(Clone)]
pub(super) struct Tooltip {
    pub(super) at: Point,
    /// Prose, such as "`b` waits for `a`".
    pub(super) heading: String,
    /// The ids of the edge's two nodes.
    pub(super) ends: [String; 2],
    /// A large graph's edges come without reasons, so this is empty until they have been looked up.
    pub(super) reasons: Vec<Reason>,
    /// A click keeps the tip open, so that its links can be reached.
    pub(super) is_pinned: bool,
}
