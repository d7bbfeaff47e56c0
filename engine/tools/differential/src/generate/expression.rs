//! Writes a block's links, which are its references to other blocks, as HCL expressions.

use itertools::Itertools;

use super::model::{Attribute, Block, Kind, Link, Module, Pick, Repeat, ResourceType, Text, keys};

/// The block whose expressions are written.
#[derive(Clone, Copy)]
pub(super) struct Site<'a> {
    pub(super) module: &'a Module,
    pub(super) position: usize,
}

impl<'a> Site<'a> {
    pub(super) fn block(self) -> &'a Block {
        &self.module.blocks[self.position]
    }

    fn shape(self) -> Repeat {
        self.module.shape(self.position)
    }

    fn target(self, link: &Link, fits: fn(&Block) -> bool) -> Option<Self> {
        let position = self.module.earlier(self.position, link.target)?;
        Some(Self { position, ..self }).filter(|target| fits(target.block()))
    }

    /// The `count` or `for_each` argument.
    pub(super) fn repetition(self) -> Option<String> {
        let other = |id| Some(Self { position: self.module.earlier(self.position, id)?, ..self });
        Some(match (self.block().repeat, self.shape()) {
            (Repeat::Like(id), Repeat::Count(_)) => {
                format!("count = length({})", other(id)?.block().address())
            }
            (Repeat::Like(id), Repeat::Each(_)) => format!("for_each = {}", other(id)?.block().address()),
            (Repeat::Unknown(target), _) => {
                let id = self.value(&Link { target, pick: Pick::All, attribute: Attribute::Id })?;
                format!("count = md5({id}) == \"\" ? 0 : 1")
            }
            (_, Repeat::Count(count)) => format!("count = {count}"),
            (_, Repeat::Each(bits)) => format!("for_each = toset({:?})", Vec::from_iter(keys(bits))),
            _ => return None,
        })
    }

    pub(super) fn text(self, text: &Text) -> String {
        let values = text.links.iter().filter_map(|link| self.value(link));
        let parts: String = values.map(|value| format!(" ${{{value}}}")).collect();
        format!("\"v{}{parts}\"", text.revision)
    }

    /// A condition whose result is `holds`. It always has a reference, because the real tools demand one.
    pub(super) fn condition(self, text: &Text, holds: bool) -> String {
        let value = text.links.iter().find_map(|link| self.value(link)).unwrap_or("path.module".into());
        format!("{value} {} \"never\"", if holds { "!=" } else { "==" })
    }

    pub(super) fn depends_on(self) -> Option<String> {
        let entry = |link: &Link| {
            let target = self.target(link, Block::has_instances)?;
            Some(target.block().address() + &target.literal_key(link.pick).unwrap_or_default())
        };
        list("depends_on", self.block().depends_on.iter().filter_map(entry))
    }

    pub(super) fn replace_triggered_by(self) -> Option<String> {
        let entry = |link: &Link| {
            let target = self.target(link, Block::is_managed)?;
            let (address, Kind::Managed(resource_type)) = (target.block().address(), &target.block().kind)
            else {
                return None;
            };
            let key = match target.shape() {
                shape if shape.suffixes().is_empty() => return None,
                Repeat::Single | Repeat::Enabled(_) => Some(String::new()),
                _ if link.pick == Pick::Computed => self.own_key_in(target),
                _ => target.literal_key(link.pick),
            };
            Some(match (key, link.attribute) {
                (None, _) => address,
                (Some(key), Attribute::Output) => address + &key,
                (Some(key), Attribute::Id) => format!("{address}{key}.id"),
                (Some(key), Attribute::Input) => format!("{address}{key}.{}", resource_type.input_argument()),
            })
        };
        list("replace_triggered_by", self.block().lifecycle.replace_triggered_by.iter().filter_map(entry))
    }

    /// A string expression that reads the link's target.
    fn value(self, link: &Link) -> Option<String> {
        let target = self.target(link, Block::has_value)?;
        let address = target.block().address();
        let read = |instance: &str| read(target.block(), instance, link.attribute);
        Some(match target.shape() {
            Repeat::Enabled(_) if link.pick == Pick::All => format!("try({}, \"off\")", read(&address)?),
            Repeat::Enabled(_) => format!("({address} == null ? \"off\" : {})", read(&address)?),
            Repeat::Count(_) | Repeat::Each(_) => match self.key_in(target, link.pick) {
                Some(key) => read(&(address + &key))?,
                None if target.block().is_managed() && matches!(target.shape(), Repeat::Count(_)) => {
                    format!("join(\",\", {})", read(&(address + "[*]"))?)
                }
                None => format!("join(\",\", [for x in {address} : {}])", read("x")?),
            },
            _ => read(&address)?,
        })
    }

    fn key_in(self, target: Self, pick: Pick) -> Option<String> {
        let computed = |key: String| format!("[coalesce({})]", key.trim_matches(['[', ']']));
        match pick {
            Pick::Computed => {
                self.own_key_in(target).or_else(|| target.literal_key(Pick::Literal(0)).map(computed))
            }
            _ => target.literal_key(pick),
        }
    }

    /// `[count.index]` or `[each.key]`, if `target` has an instance for each of this block's.
    fn own_key_in(self, target: Self) -> Option<String> {
        match (self.shape(), target.shape()) {
            (Repeat::Count(own), Repeat::Count(other)) if own <= other => Some("[count.index]".into()),
            (Repeat::Each(own), Repeat::Each(other)) if own & other == own => Some("[each.key]".into()),
            _ => None,
        }
    }

    fn literal_key(self, pick: Pick) -> Option<String> {
        let (Pick::Literal(index), suffixes) = (pick, self.shape().suffixes()) else { return None };
        suffixes.get(index).or(suffixes.last()).cloned()
    }
}

fn read(block: &Block, instance: &str, attribute: Attribute) -> Option<String> {
    Some(match (&block.kind, attribute) {
        (Kind::Managed(_), Attribute::Id) => format!("{instance}.id"),
        (Kind::Managed(ResourceType::TerraformData), Attribute::Output) => format!("{instance}.output"),
        (Kind::Managed(ResourceType::TerraformData), _) => format!("{instance}.input"),
        (Kind::Managed(resource_type), _) => format!("{instance}.{}.input", resource_type.trigger_argument()),
        (Kind::Data, Attribute::Input) => format!("{instance}.inputs.input"),
        // planscope cannot know a data source's result, so this depends only on whether it is known.
        (Kind::Data, _) => format!("substr({instance}.id, 0, 0)"),
        (Kind::Call(child), _) => {
            let mut outputs = child.blocks.iter().filter(|block| matches!(block.kind, Kind::Output));
            let output = if attribute == Attribute::Id { outputs.next() } else { outputs.next_back() };
            format!("{instance}.{}", output?.name)
        }
        _ => instance.to_owned(),
    })
}

fn list(name: &str, mut entries: impl Iterator<Item = String>) -> Option<String> {
    let entries = entries.join(", ");
    (!entries.is_empty()).then(|| format!("{name} = [{entries}]"))
}
