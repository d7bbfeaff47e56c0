//! Generates a random model of a configuration. Every number given to `chance` is a percentage.

use fastrand::Rng;
use planscope_terraform::Flavor;

use super::model::{Attribute, Block, BlockId, Ignore, Kind, Lifecycle, Link, Module, Pick};
use super::model::{Repeat, ResourceType, Text};

const DEEPEST_MODULE: usize = 2;

pub(super) struct Generator {
    pub(super) random: Rng,
    pub(super) flavor: Flavor,
    next_id: u32,
}

impl Generator {
    pub(super) fn new(seed: u64, flavor: Flavor) -> Self {
        Self { random: Rng::with_seed(seed), flavor, next_id: 0 }
    }

    pub(super) fn chance(&mut self, percent: u32) -> bool {
        self.random.u32(..100) < percent
    }

    pub(super) fn one_of<T: Copy, const N: usize>(&mut self, choices: [T; N]) -> T {
        choices[self.random.usize(..N)]
    }

    pub(super) fn module(&mut self, depth: usize) -> Module {
        let mut blocks = Vec::new();
        if depth > 0 {
            for name in ["input", "trigger"] {
                blocks.push(Block { name: name.into(), ..self.bare_block(Kind::Variable) });
            }
        }
        for _ in 0..self.random.usize(if depth == 0 { 3..=7 } else { 1..=3 }) {
            blocks.push(self.any_block(&blocks, depth));
        }
        for _ in 0..self.random.usize(if depth == 0 { 0..=1 } else { 1..=2 }) {
            blocks.push(self.block(Kind::Output, &blocks));
        }
        Module { blocks, refactorings: Vec::new() }
    }

    pub(super) fn any_block(&mut self, earlier: &[Block], depth: usize) -> Block {
        let kind = match self.random.u32(..100) {
            0..11 => Kind::Data,
            11..19 => Kind::Local,
            19..31 if depth < DEEPEST_MODULE => Kind::Call(self.module(depth + 1)),
            31..38 => Kind::Check { nested_data: self.chance(80) },
            38..44 => Kind::Managed(ResourceType::NullResource),
            44..48 => Kind::Managed(ResourceType::RandomId),
            _ => Kind::Managed(ResourceType::TerraformData),
        };
        self.block(kind, earlier)
    }

    fn bare_block(&mut self, kind: Kind) -> Block {
        self.next_id += 1;
        let letter = match kind {
            Kind::Managed(_) => 'r',
            Kind::Data => 'd',
            Kind::Local => 'l',
            Kind::Variable => 'v',
            Kind::Output => 'o',
            Kind::Call(_) => 'm',
            Kind::Check { .. } => 'c',
        };
        Block {
            id: BlockId(self.next_id),
            name: format!("{letter}{}", self.next_id),
            kind,
            repeat: Repeat::Single,
            input: Text::default(),
            trigger: Text::default(),
            depends_on: Vec::new(),
            lifecycle: Lifecycle::default(),
        }
    }

    fn block(&mut self, kind: Kind, earlier: &[Block]) -> Block {
        let mut block = self.bare_block(kind);
        block.input.links = self.links(earlier, [70, 20], Block::has_value);
        block.trigger.links = self.links(earlier, [35, 5], Block::has_value);
        block.depends_on = self.links(earlier, [18, 3], Block::has_instances);
        if block.has_instances() && self.chance(40) {
            block.repeat = self.repeat(earlier);
        }
        block.lifecycle = self.lifecycle(earlier);
        block
    }

    pub(super) fn repeat(&mut self, earlier: &[Block]) -> Repeat {
        let repeated = |block: &Block| matches!(block.repeat, Repeat::Count(_) | Repeat::Each(_));
        match self.random.u32(..100) {
            0..15 if self.flavor == Flavor::OpenTofu => Repeat::Enabled(self.chance(65)),
            15..30 => self.link(earlier, repeated).map_or(Repeat::Single, |link| Repeat::Like(link.target)),
            30..60 => Repeat::Each(self.random.u8(..8)),
            _ => Repeat::Count(self.one_of([0, 1, 1, 2, 2, 2, 3])),
        }
    }

    pub(super) fn lifecycle(&mut self, earlier: &[Block]) -> Lifecycle {
        let ignore = self.one_of([Ignore::Input, Ignore::Trigger, Ignore::All]);
        let condition = Text { revision: 0, links: self.links(earlier, [80, 0], Block::has_value) };
        Lifecycle {
            create_before_destroy: self.chance(18),
            ignore_changes: self.chance(10).then_some(ignore),
            replace_triggered_by: self.links(earlier, [14, 2], Block::is_managed),
            precondition: self.chance(9).then_some(condition),
            postcondition: self.chance(6),
            ..Lifecycle::default()
        }
    }

    fn links(&mut self, earlier: &[Block], chances: [u32; 2], fits: fn(&Block) -> bool) -> Vec<Link> {
        let draw = |percent| self.chance(percent).then(|| self.link(earlier, fits)).flatten();
        chances.into_iter().filter_map(draw).collect()
    }

    /// Half of all links go to the nearest block, which makes chains; the rest make fans and diamonds.
    pub(super) fn link(&mut self, earlier: &[Block], fits: fn(&Block) -> bool) -> Option<Link> {
        let candidates: Vec<BlockId> =
            earlier.iter().filter(|block| fits(block)).map(|block| block.id).collect();
        let target = if self.chance(50) { candidates.last() } else { self.random.choice(&candidates) };
        Some(self.link_to(*target?))
    }

    pub(super) fn link_to(&mut self, target: BlockId) -> Link {
        Link {
            target,
            pick: self.one_of([Pick::All, Pick::All, Pick::Literal(0), Pick::Literal(1), Pick::Computed]),
            attribute: self.one_of([Attribute::Id, Attribute::Id, Attribute::Input, Attribute::Output]),
        }
    }
}
