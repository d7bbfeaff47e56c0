//! What the inspector shows for one name.

use planscope_explain::{Explainer, nature, run_reason};
use planscope_graph::{Direction, NodeId};
use planscope_look::quiz::DESTROY_SUFFIX;
use planscope_plan::{self as plan, ChangeId, Item};
use planscope_protocol::{Details, File, Fold, Half, NodeKind, NodeRef};

use super::cards::{kind_of_mode, reference};
use super::neighbours::MAX_LISTED;
use super::{Presenter, diff, short_source};
use crate::actions::{action_of, tally};
use crate::scene::{ALL_INSTANCES, Card, CardKind, Name, without_destroy_suffix};

/// The nodes and changes that a selected name stands for.
struct Subject {
    /// The details that depend on what kind of thing was selected. The rest are filled in later.
    head: Details,
    members: Vec<NodeId>,
    changes: Vec<ChangeId>,
}

impl Presenter<'_> {
    /// Everything that the inspector shows for `name`, which is a card's id, the name of a node in either graph, or
    /// an address.
    pub fn details(&self, explainer: &Explainer<'_>, name: &str) -> Option<Details> {
        let Subject { head: mut details, members, changes } = self.subject(name)?;
        let address = details.address.trim_end_matches(ALL_INSTANCES);
        let is_stack_resource = |&node: &NodeId| self.scene.graph.node(node).address.is_stack_resource();
        details.name = match details.half {
            Some(Half::Old) if members.first().is_some_and(is_stack_resource) => details.node.clone(),
            Some(Half::Old) => format!("{address}{DESTROY_SUFFIX}"),
            _ => address.to_owned(),
        };
        details.waits_for = self.neighbours(&members, Direction::Dependencies);
        details.holds_up = self.neighbours(&members, Direction::Dependents);
        let is_mixed = matches!(details.kind, NodeKind::FoldedModule | NodeKind::Bundle);
        let is_group = is_mixed || details.kind == NodeKind::Instances || changes.len() > 1;
        match changes.as_slice() {
            [] => {}
            _ if is_group => self.list_members(&mut details, &changes),
            &[id] => self.describe_change(&mut details, Some(id), self.plan.change(id)?),
            _ => {}
        }
        if let (false, Some(&node)) = (is_group, members.first()) {
            self.describe_node(explainer, &mut details, self.scene.graph.node(node));
            self.describe_stack_node(&mut details, self.scene.graph.node(node));
        }
        if let (NodeKind::RemoteModule, Some(&node)) = (details.kind, members.first()) {
            let calls = self.scene.graph.node(node).address.lineage();
            details.attached_folder =
                Some(File::folder_for_module(calls.iter().map(|call| call.name().as_str())));
        }
        if !is_mixed {
            self.explain_changes(explainer, &mut details, &changes);
        }
        self.explain_blind_spots(explainer, &mut details);
        self.explain_subject(explainer, &mut details);
        self.list_assumptions(&mut details, &changes);
        Some(details)
    }

    /// The address that a name stands for, and its nodes.
    pub(super) fn members_named(&self, name: &str) -> Option<(String, Vec<NodeId>)> {
        self.subject(name).map(|subject| (subject.head.address, subject.members))
    }

    fn subject(&self, name: &str) -> Option<Subject> {
        let scene = &self.scene;
        if let Some(card) = scene.cards.iter().find(|card| card.id == name) {
            return Some(self.card_subject(card));
        }
        if let Some(node) = scene.node_named(name) {
            return Some(self.node_subject(node));
        }
        // The selection may have been made in the other graph, or before a fold was opened.
        let graphs = [&self.plan.plan_graph, &self.plan.apply_graph];
        let elsewhere =
            graphs.into_iter().flat_map(|graph| graph.nodes()).find(|(_, node)| node.name == name);
        let address = elsewhere.map_or(without_destroy_suffix(name), |(_, node)| &node.address);
        if let Some((id, change)) =
            self.plan.reported_changes().find(|(_, change)| change.address.text() == address)
        {
            return Some(self.instance_subject(id, change));
        }
        let blind_spot = || {
            Some(Subject { head: self.blind_spot_head(address)?, members: Vec::new(), changes: Vec::new() })
        };
        let name = Name::new(address);
        self.module_subject(&name).or_else(|| self.block_subject(&name)).or_else(blind_spot)
    }

    fn card_subject(&self, card: &Card) -> Subject {
        let node = self.card(card);
        let mut head = Details {
            node: node.id,
            address: self.address_of(card).to_owned(),
            kind: node.kind,
            half: node.half,
            place: node.place,
            fold: self.fold_of(card),
            ..Details::default()
        };
        if card.kind == CardKind::Bundle {
            let text = "These blocks are folded together because there are too many to read. A block's depth is its wave when nothing is folded.";
            head.why.push(self.source_map.reason(text, None));
        }
        if card.kind == CardKind::Unused {
            return self.unused_subject(head, &card.members);
        }
        Subject { head, members: card.members.clone(), changes: self.changes_in(&card.members) }
    }

    fn unused_subject(&self, mut head: Details, blocks: &[NodeId]) -> Subject {
        let text = "These blocks have no instances in this plan, most often because `count` is 0 or `for_each` is empty.";
        head.why.push(self.source_map.reason(text, None));
        let listed = blocks.iter().take(MAX_LISTED);
        head.members = listed
            .map(|&block| reference(self.single(block), &self.scene.graph.node(block).address))
            .collect();
        Subject { head, members: Vec::new(), changes: Vec::new() }
    }

    fn fold_of(&self, card: &Card) -> Option<Fold> {
        let key = card.fold_key.clone().or_else(|| Some(self.scene.frames[card.frame?].key.clone()))?;
        Some(Fold { key, folded: !matches!(card.kind, CardKind::Single | CardKind::Junction) })
    }

    fn node_subject(&self, id: NodeId) -> Subject {
        let changes = self.changes_in(&[id]);
        // In the apply graph, what waits for a block waits for its operations.
        let mut members = vec![id];
        if matches!(self.scene.graph.node(id).kind, plan::NodeKind::Block { .. }) {
            members.extend(changes.iter().filter_map(|&change| self.scene.node_of(change)));
        }
        Subject { head: self.head(id, &members), members, changes }
    }

    fn head(&self, id: NodeId, members: &[NodeId]) -> Details {
        let node = self.single(id);
        let card =
            members.iter().find_map(|&member| self.scene.card_of(member)).map(|card| &self.scene.cards[card]);
        Details {
            node: card.map_or(node.id, |card| card.id.clone()),
            address: self.scene.graph.node(id).address.to_string(),
            kind: node.kind,
            half: node.half,
            place: node.place,
            fold: card.and_then(|card| self.fold_of(card)),
            ..Details::default()
        }
    }

    fn instance_subject(&self, id: ChangeId, change: &plan::Change) -> Subject {
        let members = Vec::from_iter(self.scene.node_of(id));
        let mut head = members.first().map(|&node| self.head(node, &members)).unwrap_or_default();
        if members.iter().all(|&node| self.scene.card_of(node).is_none()) {
            head.node = change.address.to_string();
        }
        (head.address, head.kind) = (change.address.to_string(), kind_of_mode(change.address.mode()));
        Subject { head, members, changes: vec![id] }
    }

    /// The subject for a module that has no card, because it is open or lies inside a folded module.
    fn module_subject(&self, name: &Name<'_>) -> Option<Subject> {
        let (key, inside) = (name.text, self.scene.graph.nodes().filter(|(_, node)| name.holds(node)));
        let members: Vec<NodeId> = inside.map(|(id, _)| id).collect();
        let head = Details {
            node: key.to_owned(),
            address: key.to_owned(),
            kind: NodeKind::FoldedModule,
            place: self.module_place(&name.address),
            fold: Some(Fold { key: key.to_owned(), folded: false }),
            ..Details::default()
        };
        (!members.is_empty()).then(|| Subject { head, changes: self.changes_in(&members), members })
    }

    /// The subject for a block. If the address has module keys, only the instances in that module instance count.
    fn block_subject(&self, name: &Name<'_>) -> Option<Subject> {
        let (address, plain) = (name.text, name.address.without_keys());
        let of_block = |node: &plan::Node| node.address.block_text() == address && !node.changes().is_empty();
        let instances = self.scene.graph.nodes().filter(|(_, node)| of_block(node));
        let members: Vec<NodeId> = instances.map(|(id, _)| id).collect();
        let Some(&first) = members.first() else {
            let declared =
                self.scene.graph.nodes().find(|(_, node)| node.address == address || node.address == plain);
            return declared.map(|(id, _)| self.node_subject(id));
        };
        let head = Details { address: address.to_owned(), half: None, ..self.head(first, &members) };
        Some(Subject { head, changes: self.changes_in(&members), members })
    }

    fn list_members(&self, details: &mut Details, changes: &[ChangeId]) {
        details.tallies = tally(self.actions_of(changes));
        let listed = changes.iter().filter_map(|&id| self.plan.change(id));
        details.members = listed.take(MAX_LISTED).map(change_reference).collect();
        if changes.len() > MAX_LISTED {
            let text =
                format!("The first {MAX_LISTED} of {} are listed. The Changes tab has all.", changes.len());
            details.why.push(self.source_map.reason(text, None));
        }
    }

    fn describe_change(&self, details: &mut Details, id: Option<ChangeId>, change: &plan::Change) {
        details.change = Some(self.change(id, change, true));
        let provider = self.plan.providers.iter().find(|provider| provider.source == change.provider);
        let source = short_source(&change.provider);
        details.provider = Some(match provider.and_then(|provider| provider.version.as_ref()) {
            Some(version) => match provider.and_then(|provider| provider.before_version.as_ref()) {
                Some(before) => format!("{source} {version}, and {before} in Before"),
                None => format!("{source} {version}"),
            },
            None if change.has_schema => source.to_owned(),
            None => format!("{source}, planned without its schema"),
        });
    }

    fn describe_node(&self, explainer: &Explainer<'_>, details: &mut Details, node: &plan::Node) {
        let plan = self.plan;
        details.why.extend(nature(&node.kind).map(|text| self.source_map.reason(text, None)));
        details.check = match node.kind {
            plan::NodeKind::Check(check) => plan.check(check),
            _ => {
                let address = node.address.without_keys();
                plan.checks.iter().find(|check| check.address == address)
            }
        }
        .map(|check| self.check(check, Some(&details.node)));

        let (name, in_root) = (node.address.name(), node.address.module().is_root_module());
        let value = match node.address.item() {
            Item::Variable(_) if in_root => {
                plan.variables.iter().find(|it| it.name == *name).map(|it| &it.value)
            }
            Item::Output(_) if in_root => {
                plan.outputs.iter().find(|it| it.qualified_name() == *name).map(|it| &it.after)
            }
            _ => None,
        };
        details.value = value.map(diff::shown);

        if let plan::NodeKind::Invocation(runs) = &node.kind {
            let runs = || runs.iter().take(MAX_LISTED).filter_map(|&run| plan.invocation(run));
            details.why.extend(runs().map(|run| self.source_map.reason(run_reason(run), run.span)));
            details.change = runs().next().map(|run| self.run(run, Some(&details.node), true));
        } else if details.change.is_none()
            && let Some(read) = plan.reads.iter().find(|read| read.address.without_keys() == node.address)
        {
            details.why.push(self.source_map.reason(explainer.idle_reason(read), None));
            self.describe_change(details, None, read);
        }
    }

    fn list_assumptions(&self, details: &mut Details, changes: &[ChangeId]) {
        let mut rests_on = vec![false; self.plan.assumptions.len()];
        for id in changes.iter().filter_map(|&id| self.plan.change(id)).flat_map(|change| &change.assumptions)
        {
            rests_on.get_mut(id.0 as usize).into_iter().for_each(|flag| *flag = true);
        }
        let address = details.address.as_str();
        let relevant = self.plan.assumptions.iter().zip(rests_on).filter(|(assumption, rests_on)| {
            *rests_on
                || assumption.key == address
                || assumption.dependents.iter().any(|other| other == address)
        });
        details.assumptions =
            relevant.take(MAX_LISTED).map(|(assumption, _)| assumption.key.to_string()).collect();
    }
}

pub(super) fn change_reference(change: &plan::Change) -> NodeRef {
    let id = change.address.to_string();
    let (kind, action) = (kind_of_mode(change.address.mode()), Some(action_of(change)));
    reference(planscope_protocol::Node { id, kind, action, ..Default::default() }, change.address.text())
}
