//! The calls to a provider about one resource type.

use std::collections::BTreeSet;

use anyhow::Result;
use planscope_providers::pack::PackedType;

use super::candidates;
use crate::objects::{NestedObjects, Objects};
use crate::plugin::messages::{Path, PlanResponse};
use crate::plugin::{self, Complaint, Launcher, Plugin};
use crate::tree::Tree;
use planscope_providers::pack::outline::{Block, Field, Form, TypeSchema};

/// After this many panics, the rest of a type is left unmeasured.
const MAX_CRASHES: u32 = 4;

/// How many calls one type may use. Larger types get fewer, because each call takes longer and a few giant types
/// have thousands of fields. Counting calls, not seconds, keeps the result the same on every machine.
fn call_budget(block: &Block) -> u32 {
    (1_500_000_000 / block.size().pow(2).max(1)).clamp(24, 10_000) as u32
}

/// A provider that is started again when it dies.
pub(crate) struct Provider {
    pub(crate) launcher: Launcher,
    /// `None` if it is left unconfigured.
    pub(crate) config: Option<Tree>,
    pub(crate) running: Option<Plugin>,
}

impl Provider {
    pub(crate) fn plugin(&mut self) -> Result<&Plugin> {
        let plugin = match self.running.take() {
            Some(plugin) => plugin,
            None => {
                let plugin = self.launcher.start()?;
                self.config.as_ref().map(|config| plugin.configure(config)).transpose()?;
                plugin
            }
        };
        Ok(self.running.insert(plugin))
    }
}

pub(super) struct Session<'a> {
    provider: &'a mut Provider,
    pub(super) schema: &'a TypeSchema,
    pub(super) legacy: bool,
    pub(super) calls: u32,
    budget: u32,
    pub(super) crashes: u32,
    /// The provider's error messages, kept to help whoever writes seeds for the type.
    pub(super) complaints: BTreeSet<String>,
    /// The paths of computed attributes whose made-up prior value the provider refused, once for each refusal.
    refusals: Vec<String>,
}

pub(super) struct Planned {
    pub(super) prior: Tree,
    pub(super) value: Tree,
    /// The dotted paths that force a replacement.
    pub(super) replaced: BTreeSet<String>,
}

pub(super) type Answer = Result<Planned, Vec<Complaint>>;

impl<'a> Session<'a> {
    pub(super) fn new(provider: &'a mut Provider, schema: &'a TypeSchema) -> Self {
        Self {
            provider,
            schema,
            legacy: false,
            calls: 0,
            budget: call_budget(&schema.block),
            crashes: 0,
            complaints: BTreeSet::new(),
            refusals: vec![],
        }
    }

    /// Allows half as many calls again, however many were used.
    pub(super) fn renew_budget(&mut self) {
        self.budget = self.calls + call_budget(&self.schema.block) / 2;
    }

    /// Finds out whether the type uses the older SDK. The reply to any plan says so, even an empty one.
    pub(super) fn detect_sdk(&mut self) {
        let name = &self.schema.name;
        let reply = self.call(|plugin| plugin.plan(name, &Tree::Null, &Tree::Null, &Tree::Null));
        self.legacy = reply.is_some_and(|reply| reply.legacy);
    }

    pub(super) fn validate(&mut self, config: &Tree) -> Vec<Complaint> {
        let schema = self.schema;
        self.call(|plugin| plugin.validate(&schema.name, &schema.block.complete(config))).unwrap_or_default()
    }

    /// Plans `config` against the state that applying `earlier` would leave. A null `earlier` plans a create.
    pub(super) fn plan(&mut self, earlier: &Tree, config: &Tree) -> Answer {
        let schema = self.schema;
        let config = schema.block.complete(config);
        loop {
            let prior = self.settle(&schema.block, earlier, "");
            let proposed = schema.block.propose(&prior, &config);
            let reply =
                self.call(|plugin| plugin.plan(&schema.name, &prior, &proposed, &config)).ok_or(vec![])?;
            let PlanResponse { planned, requires_replace, diagnostics, legacy } = reply;
            self.legacy |= legacy;
            let complaints = plugin::complaints(diagnostics);
            if complaints.is_empty() {
                let value = planned.and_then(|packed| Tree::decode(&packed.msgpack).ok()).ok_or(vec![])?;
                let changed =
                    requires_replace.iter().filter(|path| follow(&prior, path) != follow(&value, path));
                let replaced = changed.map(Path::dotted).filter(|path| !(legacy && path == "id")).collect();
                return Ok(Planned { prior, value, replaced });
            }
            if !self.note_refused_fillers(&complaints, earlier) {
                self.complaints
                    .extend(complaints.iter().map(|complaint| complaint.text.chars().take(200).collect()));
                return Err(complaints);
            }
        }
    }

    fn call<T>(&mut self, call: impl FnOnce(&Plugin) -> Result<T>) -> Option<T> {
        if self.crashes >= MAX_CRASHES || self.calls >= self.budget {
            return None;
        }
        self.calls += 1;
        let reply = self.provider.plugin().and_then(call);
        if reply.is_err() {
            self.crashes += 1;
            self.provider.running = None;
        }
        reply.ok()
    }

    /// Records the errors that are about a made-up prior value. Returns whether there is another value to try.
    fn note_refused_fillers(&mut self, complaints: &[Complaint], earlier: &Tree) -> bool {
        let filled = |path: &str| *earlier.at(&path.split('.').collect::<Vec<_>>()) == Tree::Unknown;
        let refused: BTreeSet<_> = (complaints.iter().map(|complaint| &complaint.path))
            .filter(|path| filled(path) && self.times_refused(path) < candidates::FILLERS)
            .collect();
        self.refusals.extend(refused.iter().copied().cloned());
        !refused.is_empty()
    }

    fn times_refused(&self, path: &str) -> usize {
        self.refusals.iter().filter(|refused| *refused == path).count()
    }

    /// Simulates an apply: the planned object, with a made-up value for each unknown.
    fn settle(&self, block: &Block, planned: &Tree, path: &str) -> Tree {
        if *planned == Tree::Null {
            return Tree::Null;
        }
        block.object(|field| {
            let path = || super::join(path, &field.name);
            match (planned.get(&field.name), field.nested()) {
                (Tree::Unknown, _) => self.filler(field, &path()),
                (value, Some(nested)) => {
                    nested.map(value, |_, object| self.settle(&nested.block, object, &path()))
                }
                (value, None) => value.clone(),
            }
        })
    }

    /// The made-up value for an unknown field. With the older SDK it is the zero value, so that a later `Set`
    /// step starts from nothing. The plugin framework needs a real string, as it keeps no null from a prior
    /// state.
    fn filler(&self, field: &Field, path: &str) -> Tree {
        match &field.form {
            Form::Plain(PackedType::String) if self.legacy && field.is_measurable(path == field.name) => {
                "".into()
            }
            Form::Plain(PackedType::String) => candidates::filler(&field.name, self.times_refused(path)),
            Form::Plain(PackedType::Number) => Tree::Number(0.0),
            Form::Plain(PackedType::Bool) => Tree::Bool(false),
            Form::Plain(PackedType::List(_) | PackedType::Set(_)) => Tree::List(Vec::new()),
            Form::Plain(PackedType::Map(_)) => Tree::empty_map(),
            Form::Plain(_) => Tree::Null,
            Form::Nested(nested) => nested.wrap(Vec::new()),
        }
    }
}

fn follow<'a>(tree: &'a Tree, path: &Path) -> &'a Tree {
    path.steps.iter().fold(tree, |tree, step| match (step.name.as_ref().or(step.key.as_ref()), step.index) {
        _ if *tree == Tree::Unknown => tree,
        (Some(name), _) => tree.get(name),
        (None, Some(index)) => tree.index(index as usize),
        (None, None) => tree,
    })
}
