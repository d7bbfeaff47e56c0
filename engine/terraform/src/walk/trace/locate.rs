//! Resolves an address and a path to a declaration in one instance of its module.

use planscope_address::{InstanceKey, Resource, ResourceMode};
use planscope_plan::{Address, Item, ValueRef};
use planscope_value::{Path, PathStep};

use super::Tracer;
use crate::declarations::{DeclarationId, Kind};
use crate::walk::repeats::{Expansion, ExpansionKind, Repeat, key_step};
use crate::walk::values::InstanceId;

pub(super) struct Located<'a> {
    pub(super) instance: InstanceId,
    pub(super) id: DeclarationId,
    /// The instance of the resource or module call, if the address names one that exists.
    pub(super) repeat: Option<&'a Repeat>,
    pub(super) is_repetition: bool,
    /// The rest of the path, which leads into the declaration's value.
    pub(super) path: Path,
}

impl<'a> Tracer<'a> {
    pub(super) fn locate(&self, part: &ValueRef) -> Option<Located<'a>> {
        let mut steps = address_steps(&part.address)?;
        let in_path = if part.is_repetition { 0 } else { part.path.len() };
        steps.extend(part.path.iter().take(in_path).cloned());
        let (mut instance, mut rest) = (InstanceId::ROOT, steps.as_slice());
        loop {
            // An address can name anything in a module, but a path into the module's value sees only its outputs.
            let id = self.take_name(instance, rest.len() <= in_path, &mut rest)?;
            let expansion = self.values.expansion(instance, self.declarations.expanded_by(id));
            let repeat = expansion.and_then(|expansion| take_key(expansion, &mut rest));
            let is_undecided = expansion.is_some_and(|expansion| expansion.shape == ExpansionKind::Undecided);
            if let (Kind::ModuleEnd { call, .. }, Some(repeat)) = (self.declarations[id].kind, repeat)
                && !rest.is_empty()
                && !(is_undecided && (part.is_repetition || rest.len() <= in_path))
            {
                instance = self.values.child(instance, &call.name, &repeat.key)?;
                continue;
            }
            let picks_no_instance = match is_undecided {
                true => {
                    self.declarations[id].resource().is_none()
                        || !matches!(rest.first(), Some(PathStep::Attribute(_)))
                }
                false => expansion.is_some() && repeat.is_none(),
            };
            let path = match part.is_repetition {
                true => part.path.clone(),
                false if picks_no_instance => Path::default(),
                false => Path(rest.to_vec()),
            };
            let is_repetition = part.is_repetition || picks_no_instance;
            return Some(Located { instance, id, repeat, is_repetition, path });
        }
    }

    fn take_name(
        &self,
        instance: InstanceId,
        only_outputs: bool,
        rest: &mut &[PathStep],
    ) -> Option<DeclarationId> {
        let module = self.values[instance].module;
        let find = |(name, taken)| Some((self.declarations.find(module, name)?, taken));
        if let ([PathStep::Attribute(word), PathStep::Key(name), deeper @ ..], false) = (*rest, only_outputs)
            && word == "provider"
        {
            *rest = deeper;
            return self.provider_named(module, name);
        }
        let output = (Item::Output(rest.first()?.name()?.clone()), 1);
        let (id, taken) =
            leading_name(rest).filter(|_| !only_outputs).and_then(find).or_else(|| find(output))?;
        *rest = rest.get(taken..)?;
        Some(id)
    }
}

fn leading_name(steps: &[PathStep]) -> Option<(Item, usize)> {
    let word = |index: usize| steps.get(index)?.name().cloned();
    let resource =
        |mode, first| Some((Item::Resource(Resource::new(mode, word(first)?, word(first + 1)?)), first + 2));
    match word(0)?.as_str() {
        "var" => Some((Item::Variable(word(1)?), 2)),
        "local" => Some((Item::Local(word(1)?), 2)),
        "output" => Some((Item::Output(word(1)?), 2)),
        "module" => Some((Item::Module(word(1)?), 2)),
        "data" => resource(ResourceMode::Data, 1),
        "ephemeral" => resource(ResourceMode::Ephemeral, 1),
        _ => resource(ResourceMode::Managed, 0),
    }
}

fn take_key<'a>(expansion: &'a Expansion, rest: &mut &[PathStep]) -> Option<&'a Repeat> {
    if matches!(expansion.shape, ExpansionKind::Single | ExpansionKind::Undecided) {
        return expansion.repeats.first();
    }
    let (step, deeper) = rest.split_first()?;
    *rest = deeper;
    expansion.find(&match step {
        PathStep::Index(index) => InstanceKey::Int(u32::try_from(*index).ok()?),
        PathStep::Attribute(name) | PathStep::Key(name) => InstanceKey::String(name.clone()),
    })
}

/// The address as an expression would step through it: `module`, `a`, `[0]`, `var`, `b`.
fn address_steps(address: &Address) -> Option<Vec<PathStep>> {
    let mut steps = Vec::new();
    for level in address.lineage() {
        let words: &[&str] = match level.item() {
            Item::Module(name) => &["module", name],
            Item::Variable(name) => &["var", name],
            Item::Local(name) => &["local", name],
            Item::Output(name) => &["output", name],
            Item::Resource(it) if it.mode == ResourceMode::Managed => &[&it.type_name, &it.name],
            Item::Resource(it) => &[it.mode.keyword(), &it.type_name, &it.name],
            Item::Provider { source, .. } => {
                steps.extend([PathStep::Attribute("provider".into()), PathStep::Key(source.clone())]);
                continue;
            }
            _ => return None,
        };
        steps.extend(words.iter().map(|&word| PathStep::Attribute(word.into())).chain(key_step(level.key())));
    }
    Some(steps)
}
