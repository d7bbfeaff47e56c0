//! The edits that turn a model of Before into one of After.

use super::build::Generator;
use super::model::{Block, Kind, Module, Refactoring, Repeat, ResourceType, Text};

impl Generator {
    pub(super) fn edit(&mut self, module: &mut Module, depth: usize) {
        let Some(position) = self.position(module, |block| !matches!(block.kind, Kind::Variable)) else {
            return;
        };
        if let Kind::Call(child) = &mut module.blocks[position].kind
            && self.chance(50)
        {
            return self.edit(child, depth + 1);
        }
        let (earlier, rest) = module.blocks.split_at_mut(position);
        let block = &mut rest[0];
        match self.random.u32(..100) {
            0..17 => block.input.revision += 1,
            17..40 => block.trigger.revision += 1,
            40..44 => block.input.links.extend(self.link(earlier, Block::has_value)),
            44..48 => block.input.links.clear(),
            48..51 => block.depends_on = Vec::from_iter(self.link(earlier, Block::has_instances)),
            51..54 => block.lifecycle = self.lifecycle(earlier),
            54..57 => block.lifecycle.create_before_destroy ^= true,
            57..65 => {
                let added = self.any_block(earlier, depth);
                block.input.links.push(self.link_to(added.id));
                module.blocks.insert(position, added);
            }
            65..75 => self.remove(module, position),
            75..87 => self.change_instances(module),
            87..92 => self.rename(module),
            92..95 => self.move_across_modules(module),
            _ => self.reverse_dependency(module, position),
        }
    }

    /// An edit that the real tools will mostly refuse.
    pub(super) fn break_something(&mut self, module: &mut Module) {
        let Some(position) = self.position(module, Block::is_managed) else { return };
        let (earlier, rest) = module.blocks.split_at_mut(position);
        let block = &mut rest[0];
        match self.link(earlier, Block::is_managed) {
            Some(link) if self.chance(50) => block.repeat = Repeat::Unknown(link.target),
            _ if self.chance(50) => block.lifecycle.prevent_destroy = true,
            _ => {
                block.lifecycle.precondition = Some(Text::default());
                block.lifecycle.precondition_fails = true;
            }
        }
    }

    fn position(&mut self, module: &Module, fits: fn(&Block) -> bool) -> Option<usize> {
        let positions: Vec<usize> = (0..module.blocks.len()).filter(|&at| fits(&module.blocks[at])).collect();
        self.random.choice(positions)
    }

    fn remove(&mut self, module: &mut Module, position: usize) {
        let block = module.blocks.remove(position);
        if block.is_movable() && self.chance(35) {
            module
                .refactorings
                .push(Refactoring::Removed { from: block.address(), destroy: self.chance(25) });
        }
    }

    fn change_instances(&mut self, module: &mut Module) {
        let Some(position) = self.position(module, Block::has_instances) else { return };
        let old = module.shape(position);
        module.blocks[position].repeat = match old {
            Repeat::Count(count) if self.chance(60) => Repeat::Count((count + self.one_of([1, 3])) % 4),
            Repeat::Each(bits) if self.chance(60) => Repeat::Each(bits ^ self.one_of([1, 2, 4, 3])),
            Repeat::Enabled(enabled) if self.chance(60) => Repeat::Enabled(!enabled),
            _ if old != Repeat::Single && self.chance(40) => Repeat::Single,
            _ => self.repeat(&module.blocks[..position]),
        };
        let (from, to) = (old.suffixes(), module.shape(position).suffixes());
        let block = &module.blocks[position];
        if let (Some(from), Some(to)) = (from.iter().find(|key| !to.contains(key)), to.last())
            && block.is_movable()
            && self.chance(40)
        {
            let (from, to) = (block.address() + from, block.address() + to);
            module.refactorings.push(Refactoring::Moved { from, to });
        }
    }

    fn rename(&mut self, module: &mut Module) {
        let Some(position) = self.position(module, Block::is_movable) else { return };
        let block = &mut module.blocks[position];
        let from = block.address();
        match block.kind {
            Kind::Managed(ResourceType::NullResource) if self.chance(30) => {
                block.kind = Kind::Managed(ResourceType::TerraformData);
            }
            _ => block.name.push('x'),
        }
        if self.chance(80) {
            module.refactorings.push(Refactoring::Moved { from, to: block.address() });
        }
    }

    /// Moves a resource into one instance of a module, or out of one.
    fn move_across_modules(&mut self, module: &mut Module) {
        let Some(call) = self.position(module, |block| matches!(block.kind, Kind::Call(_))) else { return };
        let Some(suffix) = self.random.choice(module.shape(call).suffixes()) else { return };
        let inside = |block: &Block, module: &Module| {
            format!("{}{suffix}.{}", module.blocks[call].address(), block.address())
        };
        let incoming = self.position(module, Block::is_managed).filter(|_| self.chance(50));
        let copy = incoming.map(|position| module.blocks[position].clone());
        let Kind::Call(child) = &mut module.blocks[call].kind else { return };
        let (from, to) = if let Some((position, block)) = incoming.zip(copy) {
            child.blocks.push(block.clone());
            let ends = (block.address(), inside(&block, module));
            module.blocks.remove(position);
            ends
        } else {
            let Some(position) = self.position(child, Block::is_managed) else { return };
            let block = child.blocks.remove(position);
            let ends = (inside(&block, module), block.address());
            module.blocks.insert(call, block);
            ends
        };
        module.refactorings.push(Refactoring::Moved { from, to });
    }

    /// Reverses a dependency: moves a block in front of one that it refers to, and makes that one refer to it.
    fn reverse_dependency(&mut self, module: &mut Module, position: usize) {
        let block = &module.blocks[position];
        let mut links = block.input.links.iter().chain(&block.trigger.links).chain(&block.depends_on);
        let Some(used) = links.find_map(|link| module.earlier(position, link.target)) else { return };
        let link = self.link_to(block.id);
        let dependent = &mut module.blocks[used];
        let text = if self.chance(50) { &mut dependent.input } else { &mut dependent.trigger };
        text.links.push(link);
        module.blocks[used..=position].rotate_right(1);
    }
}
