//! A case is a random model of a configuration, and the same model after a few random edits.

mod addresses;
mod build;
mod edit;
mod expression;
mod model;
mod render;

use planscope_terraform::Flavor;

use self::build::Generator;
use self::model::Module;
use crate::{Case, Flags};

/// The same seed and flavor always give the same case.
pub fn generate(seed: u64, flavor: Flavor) -> Case {
    let mut generator = Generator::new(seed, flavor);
    let before = generator.module(0);
    let mut after = before.clone();
    for _ in 0..generator.random.usize(2..=6) {
        generator.edit(&mut after, 0);
    }
    if generator.chance(6) {
        generator.break_something(&mut after);
    }
    let tainted = match generator.chance(12) {
        true => generator.some_of(addresses::instances(&before)),
        false => Vec::new(),
    };
    let flags = generator.flags(&before, &after);
    Case { before: render::configuration(&before), after: render::configuration(&after), tainted, flags }
}

impl Generator {
    fn flags(&mut self, before: &Module, after: &Module) -> Flags {
        let mut flags = Flags { destroy: self.chance(10), ..Flags::default() };
        if self.chance(if flags.destroy { 40 } else { 18 }) {
            let named = self.some_of([addresses::targets(before), addresses::targets(after)].concat());
            match self.flavor == Flavor::OpenTofu && self.chance(45) {
                true => flags.excludes = named,
                false => flags.targets = named,
            }
        }
        if !flags.destroy && self.chance(15) {
            flags.replace = self.some_of(addresses::instances(after));
        }
        flags
    }

    fn some_of(&mut self, mut addresses: Vec<String>) -> Vec<String> {
        addresses.sort();
        addresses.dedup();
        self.random.shuffle(&mut addresses);
        addresses.truncate(self.random.usize(1..=2));
        addresses
    }
}
