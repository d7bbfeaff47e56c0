//! Fills in the text, action and counts of each card.

use planscope_graph::NodeId;
use planscope_plan::{self as plan, Address, ChangeId, Item, Operation, ResourceMode};
use planscope_protocol::{Action, Half, Node, NodeKind, NodeRef, SourceRange};
use planscope_vocabulary::counted;
use rustc_hash::FxHashSet;

use super::Presenter;
use crate::actions::{action_of, check_status, most_drastic, notable_assumptions, tally};
use crate::scene::{Card, CardKind, caption_and_title};

impl Presenter<'_> {
    /// The card's contents. The layout sets its rectangle later.
    pub(super) fn card(&self, card: &Card) -> Node {
        let mut node = match card.kind {
            CardKind::Single => {
                let node = self.scene.graph.node(card.members[0]);
                let is_block = matches!(node.kind, plan::NodeKind::Block { .. });
                Node {
                    short_name: node.short_name(),
                    instance_of: card.fold_key.clone().filter(|_| !is_block),
                    ..self.single(card.members[0])
                }
            }
            CardKind::Instances => self.instances(card),
            CardKind::Module | CardKind::Call => self.folded_module(card),
            CardKind::Bundle => self.bundle(card),
            CardKind::Unused => Node {
                kind: NodeKind::Instances,
                caption: counted(card.members.len(), "block"),
                title: "with no instances".to_owned(),
                fold_key: card.fold_key.clone(),
                ..Node::default()
            },
            CardKind::Junction => Node { kind: NodeKind::Junction, ..Node::default() },
        };
        node.id.clone_from(&card.id);
        for text in [&mut node.caption, &mut node.title] {
            self.plan.key_aliases().apply_to(text);
        }
        if let Some((number, count)) = card.part {
            node.note = Some(format!("part {number} of {count}"));
        }
        node
    }

    /// The card that a node has, or would have if it were drawn alone.
    pub(super) fn single(&self, id: NodeId) -> Node {
        let node = self.scene.graph.node(id);
        let changes = self.changes_in(&[id]);
        let (caption, title) = card_lines(&node.address);
        let tallies = tally(self.actions_of(&changes));
        let is_ghost =
            changes.iter().any(|&change| self.plan.change(change).is_some_and(|change| change.is_ghost));
        let card = Node {
            id: node.name.to_string(),
            kind: if is_ghost { NodeKind::Missing } else { self.kind(node) },
            action: match node.kind {
                plan::NodeKind::Invocation(_) => Some(Action::Invoke),
                plan::NodeKind::RemoteModule => self.blind_spots.action(node),
                _ => most_drastic(self.actions_of(&changes)),
            },
            half: self.half(node),
            caption,
            title,
            note: if is_ghost { Some("count unknown".to_owned()) } else { self.note(node, changes.len()) },
            tallies: if tallies.len() > 1 { tallies } else { Vec::new() },
            assumed: self.rests_on_assumption(&changes),
            place: self.source_map.of(node.span),
            ..Node::default()
        };
        self.with_stack_words(card, node)
    }

    fn instances(&self, card: &Card) -> Node {
        let first = self.single(card.members[0]);
        let half = self.shared_half(card);
        let count = card.members.len();
        let note = match half {
            Some(Half::New) => format!("{count} new copies"),
            Some(Half::Old) => format!("{count} old copies"),
            None => format!("×{count}"),
        };
        let title = self.scene.graph.node(card.members[0]).address.name().to_string();
        let face = Node { kind: NodeKind::Instances, half, title, note: Some(note), ..first };
        self.with_contents(face, card)
    }

    fn shared_half(&self, card: &Card) -> Option<Half> {
        let mut halves = card.members.iter().map(|&member| self.half(self.scene.graph.node(member)));
        halves.next()?.filter(|&first| halves.all(|half| half == Some(first)))
    }

    /// A bundle's caption is its resource type, and its title names its first and last blocks in source order.
    fn bundle(&self, card: &Card) -> Node {
        let nodes = || card.members.iter().map(|&member| self.scene.graph.node(member));
        let types: FxHashSet<&str> = nodes().map(|node| caption_and_title(&node.address).0).collect();
        let mut blocks: Vec<_> =
            nodes().map(|node| (node.span, node.address.local_block(), &node.address)).collect();
        blocks.sort_unstable();
        blocks.dedup_by_key(|&mut (span, block, _)| (span, block));
        let name = |index: usize| blocks[index].2.name().as_str();
        let half = self.shared_half(card);
        let face = Node {
            kind: NodeKind::Bundle,
            half,
            caption: if types.len() > 1 {
                counted(types.len(), "type")
            } else {
                caption_and_title(blocks[0].2).0.to_owned()
            },
            title: match blocks.len() {
                count @ ..=3 => (0..count).map(name).collect::<Vec<_>>().join(", "),
                count => format!("{}, {} … {}", name(0), name(1), name(count - 1)),
            },
            note: Some(match half {
                Some(Half::New) => "new copies".to_owned(),
                Some(Half::Old) => "old copies".to_owned(),
                None => counted(blocks.len(), "block"),
            }),
            ..Node::default()
        };
        self.with_contents(face, card)
    }

    fn folded_module(&self, card: &Card) -> Node {
        let (caption, title) = card_lines(&card.module);
        let note = (card.kind == CardKind::Call).then(|| {
            let instance_of = |&member| {
                let modules = self.scene.graph.node(member).address.module().ancestors();
                modules.take_while(|module| module.len() > card.module.len()).last()
            };
            format!("×{}", card.members.iter().map(instance_of).collect::<FxHashSet<_>>().len())
        });
        let place = self.module_place(&card.module);
        self.with_contents(
            Node { kind: NodeKind::FoldedModule, caption, title, note, place, ..Node::default() },
            card,
        )
    }

    fn with_contents(&self, face: Node, card: &Card) -> Node {
        let changes = self.changes_in(&card.members);
        let actions = || self.actions_of(&changes).chain(self.unseen_in(&card.members));
        Node {
            action: most_drastic(actions()),
            tallies: tally(actions()),
            assumed: self.rests_on_assumption(&changes),
            fold_key: card.fold_key.clone(),
            ..face
        }
    }

    /// Where the module is called.
    pub(super) fn module_place(&self, module: &Address) -> Option<SourceRange> {
        self.source_map.of(self.scene.graph.node(self.scene.module_start(module)?).span)
    }

    /// The changes that the nodes stand for, sorted. A replacement has two nodes but appears once.
    pub(super) fn changes_in(&self, nodes: &[NodeId]) -> Vec<ChangeId> {
        let all = nodes.iter().flat_map(|&node| self.scene.graph.node(node).changes()).copied();
        let mut changes: Vec<ChangeId> =
            all.filter(|&id| self.plan.change(id).is_some_and(plan::Change::is_reported)).collect();
        changes.sort_unstable();
        changes.dedup();
        changes
    }

    pub(super) fn actions_of(&self, changes: &[ChangeId]) -> impl Iterator<Item = Action> {
        changes.iter().filter_map(|&change| self.plan.change(change)).map(action_of)
    }

    fn rests_on_assumption(&self, changes: &[ChangeId]) -> bool {
        let mut changes = changes.iter().filter_map(|&change| self.plan.change(change));
        changes.any(|change| notable_assumptions(self.plan, &change.assumptions).next().is_some())
    }

    fn kind(&self, node: &plan::Node) -> NodeKind {
        match node.kind {
            plan::NodeKind::Block { mode, .. } => kind_of_mode(mode),
            plan::NodeKind::Orphan(change) | plan::NodeKind::Operation { change, .. } => self
                .plan
                .change(change)
                .map_or(NodeKind::Resource, |change| kind_of_mode(change.address.mode())),
            plan::NodeKind::Invocation(_) => NodeKind::Invocation,
            plan::NodeKind::Variable => NodeKind::Variable,
            plan::NodeKind::Local => NodeKind::Local,
            plan::NodeKind::Output => NodeKind::Output,
            plan::NodeKind::Provider => NodeKind::Provider,
            plan::NodeKind::ModuleStart | plan::NodeKind::ModuleEnd => NodeKind::FoldedModule,
            plan::NodeKind::RemoteModule => NodeKind::RemoteModule,
            plan::NodeKind::Missing => NodeKind::Missing,
            plan::NodeKind::Check(check) => NodeKind::Check(
                self.plan.check(check).map(|check| check_status(check.status)).unwrap_or_default(),
            ),
            plan::NodeKind::CheckGate | plan::NodeKind::CleanUp => NodeKind::Gate,
            plan::NodeKind::Junction => NodeKind::Junction,
        }
    }

    pub(super) fn half(&self, node: &plan::Node) -> Option<Half> {
        let plan::NodeKind::Operation { change, operation } = node.kind else { return None };
        let half = if operation == Operation::Create { Half::New } else { Half::Old };
        self.plan.change(change)?.action.is_replace().then_some(half)
    }

    fn note(&self, node: &plan::Node, instances: usize) -> Option<String> {
        let words = match &node.kind {
            plan::NodeKind::Block { mode: ResourceMode::Managed, .. }
                if instances == 0 && self.plan.lists_every_instance() =>
            {
                "no instances"
            }
            plan::NodeKind::Block { .. } => return (instances > 1).then(|| format!("×{instances}")),
            plan::NodeKind::Invocation(runs) => return (runs.len() > 1).then(|| counted(runs.len(), "run")),
            plan::NodeKind::Check(check) => {
                let conditions = self.plan.check(*check)?.conditions;
                return (conditions > 0).then(|| counted(conditions, "assertion"));
            }
            plan::NodeKind::Orphan(change) | plan::NodeKind::Operation { change, .. } => {
                let change = self.plan.change(*change)?;
                match self.half(node) {
                    Some(Half::New) => "new copy",
                    Some(Half::Old) => "old copy",
                    None if change.deposed.is_some() => "deposed",
                    None if action_of(change) == Action::MayReplace => "may replace",
                    None if change.previous_address.is_some() => "moved",
                    None if change.importing.is_some() => "imported",
                    None => return None,
                }
            }
            plan::NodeKind::ModuleStart => "starts",
            plan::NodeKind::ModuleEnd => "is done",
            plan::NodeKind::RemoteModule => match self.blind_spots.action(node) {
                None => "not here",
                Some(Action::NotSeen | Action::MayChange) => return None,
                Some(_) => "contents not seen",
            },
            plan::NodeKind::Missing => "not declared",
            _ => return None,
        };
        Some(words.to_owned())
    }
}

pub(super) fn kind_of_mode(mode: ResourceMode) -> NodeKind {
    match mode {
        ResourceMode::Managed => NodeKind::Resource,
        ResourceMode::Data => NodeKind::Data,
        ResourceMode::Ephemeral => NodeKind::Ephemeral,
        ResourceMode::Action => NodeKind::Invocation,
    }
}

/// A card's caption and title. A provider goes by its short name, such as `aws.east`.
fn card_lines(address: &Address) -> (String, String) {
    if let Item::Provider { source, alias } = address.item() {
        let name = source.rsplit('/').next().unwrap_or(source);
        return (
            "provider".to_owned(),
            alias.as_ref().map_or(name.to_owned(), |alias| format!("{name}.{alias}")),
        );
    }
    let (caption, title) = caption_and_title(address);
    (caption.to_owned(), title.to_owned())
}

pub(super) fn reference(node: Node, label: &str) -> NodeRef {
    NodeRef { node: node.id, label: label.to_owned(), kind: node.kind, action: node.action, half: node.half }
}
