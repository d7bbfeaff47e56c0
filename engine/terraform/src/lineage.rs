//! What each object depends on, directly or not. Destroys are ordered by it.
//!
//! A state file lists every indirect dependency of every object, which grows with the square of a chain's length. Here
//! each object names one vertex of a graph, and depends on every block that is reachable from that vertex.

use planscope_address::ConfigResource;
use planscope_syntax::Span;
use rustc_hash::FxHashSet;

use crate::declarations::{DeclarationId, Declarations};

#[derive(Default, Clone)]
pub(crate) struct Lineage {
    vertices: Vec<Vertex>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct VertexId(u32);

impl VertexId {
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Default)]
pub(crate) struct Vertex {
    /// The resource block. `None` for a vertex that only passes dependencies on, such as a local's.
    pub(crate) block: Option<ConfigResource>,

    /// The direct dependencies, each with the reference that causes it if the source is known.
    pub(crate) dependencies: Vec<(VertexId, Option<Span>)>,
}

/// The vertices of one configuration's declarations, which are consecutive. It holds the index of the first.
#[derive(Clone, Copy)]
pub(crate) struct VertexRange(u32);

impl VertexRange {
    pub(crate) fn vertex(self, id: DeclarationId) -> VertexId {
        VertexId(self.0 + id.index() as u32)
    }
}

impl Lineage {
    /// Adds a vertex with no dependencies, such as a state records for a data source that has been read.
    pub(crate) fn add_independent(&mut self) -> VertexId {
        self.add(Vertex::default())
    }

    pub(crate) fn add(&mut self, vertex: Vertex) -> VertexId {
        self.vertices.push(vertex);
        VertexId(self.vertices.len() as u32 - 1)
    }

    /// Adds a vertex for each block that a state names as a dependency.
    pub(crate) fn add_blocks(&mut self, blocks: &[ConfigResource]) -> Vec<VertexId> {
        let vertex = |block: &ConfigResource| Vertex { block: Some(block.clone()), ..Vertex::default() };
        blocks.iter().map(|block| self.add(vertex(block))).collect()
    }

    /// Adds the vertex of a stored object. Its `dependencies` are positions in `blocks`.
    pub(crate) fn add_recorded(&mut self, dependencies: &[u32], blocks: &[VertexId]) -> VertexId {
        let dependencies =
            dependencies.iter().filter_map(|&index| Some((*blocks.get(index as usize)?, None)));
        self.add(Vertex { block: None, dependencies: dependencies.collect() })
    }

    pub(crate) fn add_configuration(&mut self, declarations: &Declarations<'_>) -> VertexRange {
        let generation = VertexRange(self.vertices.len() as u32);
        for (id, declaration) in declarations.iter() {
            let uses = declaration
                .prerequisites()
                .filter(|used| used.reason.kind != planscope_plan::EdgeKind::Import);
            self.add(Vertex {
                block: declarations.block_address(id),

                dependencies: uses.map(|used| (generation.vertex(used.target), used.reason.span)).collect(),
            });
        }
        generation
    }

    /// The blocks that any of `starts` depends on.
    pub(crate) fn dependencies_of(&self, starts: Vec<VertexId>) -> FxHashSet<&ConfigResource> {
        let reached = reachable_from(starts, |vertex| {
            self[vertex].dependencies.iter().map(|&(next, _)| next).collect()
        });
        reached.into_iter().filter_map(|vertex| self[vertex].block.as_ref()).collect()
    }

    /// The vertices that depend on any of `blocks`.
    pub(crate) fn dependents_of(&self, blocks: &FxHashSet<ConfigResource>) -> FxHashSet<VertexId> {
        let dependents = self.dependents();
        let named =
            self.ids().filter(|&id| self[id].block.as_ref().is_some_and(|block| blocks.contains(block)));
        reachable_from(named.collect(), |vertex| {
            dependents[vertex.index()].iter().map(|&(next, _)| next).collect()
        })
    }

    /// For each vertex, the vertices that depend on it directly.
    pub(crate) fn dependents(&self) -> Vec<Vec<(VertexId, Option<Span>)>> {
        let mut dependents = vec![Vec::new(); self.vertices.len()];
        for id in self.ids() {
            for &(dependency, span) in &self[id].dependencies {
                dependents[dependency.index()].push((id, span));
            }
        }
        dependents
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = VertexId> + use<> {
        (0..self.vertices.len() as u32).map(VertexId)
    }
}

/// The vertices that are reachable from `starts` in one step or more.
pub(crate) fn reachable_from(
    mut starts: Vec<VertexId>,
    next: impl Fn(VertexId) -> Vec<VertexId>,
) -> FxHashSet<VertexId> {
    let mut reached = FxHashSet::default();
    while let Some(vertex) = starts.pop() {
        starts.extend(next(vertex).into_iter().filter(|&next| reached.insert(next)));
    }
    reached
}

impl std::ops::Index<VertexId> for Lineage {
    type Output = Vertex;

    fn index(&self, id: VertexId) -> &Vertex {
        &self.vertices[id.index()]
    }
}
