//! Merges the blocks of override files into the other files, before anything is decoded.
//!
//! An argument replaces the argument of that name, and nested blocks replace all the blocks of their kind.

use ecow::{EcoString, eco_format};
use planscope_syntax::Diagnostic;
use planscope_syntax::hcl::{Attribute, Block, Body};

use crate::block_name;

const CONDITIONS: [&str; 3] = ["postcondition", "precondition", "validation"];
const STATE_STORES: [&str; 3] = ["backend", "cloud", "state_store"];

pub(super) fn apply(primary: &mut Vec<Body>, overriding: Vec<Body>) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    for mut file in overriding {
        // A block that overrides nothing stays in its file, to be decoded or refused like any other.
        let blocks = std::mem::take(&mut file.blocks).into_iter();
        file.blocks = blocks.filter_map(|block| apply_block(primary, block, &mut errors)).collect();
        primary.push(file);
    }
    errors
}

/// Merges `block` into the block that it overrides, and returns the part of it that is still to be decoded.
fn apply_block(primary: &mut [Body], block: Block, errors: &mut Vec<Diagnostic>) -> Option<Block> {
    match block.kind.text.as_str() {
        "terraform" => return Some(apply_settings(primary, block)),
        "locals" => {
            let unmatched = block.body.attributes.iter().filter(|local| !replace_local(primary, local));
            errors
                .extend(unmatched.map(|local| missing("local value", &local.name.text).at(local.name.span)));
        }
        "check" | "import" | "moved" | "removed" => {
            let detail = eco_format!("An override file cannot hold \"{}\" blocks.", block.kind.text);
            errors.push(Diagnostic::error("Invalid override", detail).at(block.header));
        }
        "action" | "data" | "ephemeral" | "module" | "output" | "provider" | "resource" | "variable" => {
            let base = blocks_mut(primary, &block.kind.text).find(|base| identity(base) == identity(&block));
            match base {
                Some(base) => {
                    refuse_fixed_parts(&block.body, errors);
                    merge(&mut base.body, &block.body);
                }
                // Every provider has a default configuration even without a block, so there is always one to override.
                None if block.kind.text == "provider" && block.body.attribute("alias").is_none() => {
                    return Some(block);
                }
                None => errors.push(missing(&block.kind.text, &identity(&block).join(".")).at(block.header)),
            }
        }
        _ => return Some(block),
    }
    None
}

fn missing(what: &str, name: &str) -> Diagnostic {
    Diagnostic::error("Nothing to override", eco_format!("No other file declares the {what} \"{name}\"."))
        .with_hint("An override file only changes what other files declare. Move this to one of them.")
}

fn identity(block: &Block) -> Vec<&str> {
    let alias = block.body.attribute("alias").filter(|_| block.kind.text == "provider");
    let labels = block.labels.iter().map(|label| &label.text);
    labels.chain(alias.and_then(|alias| alias.expr.as_str())).map(EcoString::as_str).collect()
}

fn blocks_mut<'a>(files: &'a mut [Body], kind: &'a str) -> impl Iterator<Item = &'a mut Block> {
    files.iter_mut().flat_map(|file| file.blocks.make_mut()).filter(move |block| block.kind.text == kind)
}

fn replace_local(primary: &mut [Body], local: &Attribute) -> bool {
    let mut declared = blocks_mut(primary, "locals").flat_map(|block| block.body.attributes.make_mut());
    declared.find(|base| base.name.text == local.name.text).map(|base| *base = local.clone()).is_some()
}

fn refuse_fixed_parts(body: &Body, errors: &mut Vec<Diagnostic>) {
    let nested = body.blocks.iter().chain(body.blocks_of("lifecycle").flat_map(|it| &it.body.blocks));
    let conditions = nested.map(|block| &block.kind).filter(|kind| CONDITIONS.contains(&kind.text.as_str()));
    let depends_on = body.attribute("depends_on").filter(|it| !it.expr.references().is_empty());
    for name in conditions.chain(depends_on.map(|attribute| &attribute.name)) {
        let detail = eco_format!("\"{}\" cannot be overridden.", name.text);
        errors.push(Diagnostic::error("Invalid override", detail).at(name.span));
    }
}

fn merge(base: &mut Body, over: &Body) {
    // In JSON syntax an argument may stand for blocks, so an argument and blocks of the same name replace each other.
    let replaced = |name: &EcoString| {
        over.attribute(name).is_some() || over.blocks.iter().any(|block| block_name(block) == *name)
    };
    let mut lifecycle = base.blocks_of("lifecycle").next().cloned();
    base.attributes.retain(|attribute| !replaced(&attribute.name.text));
    base.blocks.retain(|block| !replaced(&block_name(block)));
    base.attributes.extend_from_slice(&over.attributes);
    base.from_json |= over.from_json;
    for block in &over.blocks {
        match lifecycle.take_if(|_| block.kind.text == "lifecycle") {
            Some(mut lifecycle) => {
                merge(&mut lifecycle.body, &block.body);
                base.blocks.push(lifecycle);
            }
            None => base.blocks.push(block.clone()),
        }
    }
}

/// Merges a `terraform` block. Provider requirements are overridden one by one, and any kind of state store
/// replaces any other.
fn apply_settings(primary: &mut [Body], mut block: Block) -> Block {
    let is_store = |nested: &Block| STATE_STORES.contains(&nested.kind.text.as_str());
    let has_store = block.body.blocks.iter().any(is_store);
    for base in blocks_mut(primary, "terraform") {
        let replaced = |nested: &Block| {
            (has_store && is_store(nested))
                || (nested.kind.text == "encryption" && block.body.blocks_of("encryption").next().is_some())
        };
        base.body.blocks.retain(|nested| !replaced(nested));
        if let Some(required) = blocks_mut(std::slice::from_mut(&mut base.body), "required_providers").next()
        {
            block.body.blocks_of("required_providers").for_each(|over| merge(&mut required.body, &over.body));
            block.body.blocks.retain(|nested| nested.kind.text != "required_providers");
        }
    }
    block
}
