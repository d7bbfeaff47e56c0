//! Decodes `resource`, `data`, `ephemeral` and `check` blocks.

use ecow::{EcoString, eco_format};
use planscope_address::{self as address, ResourceMode};
use planscope_syntax::Diagnostic;
use planscope_syntax::hcl::{Attribute, Block, Body};

use super::Decoder;
use super::content::BlockSchema;
use crate::{Check, Repetition, Resource};

const META_ARGUMENTS: &[&str] = &["count", "depends_on", "for_each", "provider"];
const RESOURCE: BlockSchema =
    BlockSchema { arguments: META_ARGUMENTS, blocks: &["connection", "lifecycle", "locals", "provisioner"] };
const DATA: BlockSchema = BlockSchema { arguments: META_ARGUMENTS, blocks: &["lifecycle", "locals"] };
const CHECK: BlockSchema = BlockSchema { arguments: &[], blocks: &["assert", "data"] };

impl Decoder {
    pub(super) fn resource(&mut self, block: &Block, mode: ResourceMode, check: Option<&EcoString>) {
        let (what, labels, schema) = match mode {
            ResourceMode::Data => ("data source", ["data source type", "data source name"], &DATA),
            _ => ("resource", ["resource type", "resource name"], &RESOURCE),
        };
        let [type_name, name] = [0, 1].map(|index| self.name(block, index, labels[index]));
        let address = address::Resource { mode, type_name, name };
        self.misplaced_meta(block, schema);
        let (lifecycle, enabled) = self.lifecycle(&block.body, &address);
        let (connection, provisioners) = match mode {
            ResourceMode::Managed => self.provisioning(&block.body),
            ResourceMode::Data => Default::default(),
            ResourceMode::Ephemeral | ResourceMode::Action => {
                self.reserved_blocks(block, &["connection", "provisioner"]);
                Default::default()
            }
        };
        let resource = Resource {
            repetition: self.repetition(&block.body, enabled),
            provider: self.provider_of(block, &address.type_name),
            depends_on: self.depends_on(&block.body),
            lifecycle,
            connection,
            provisioners,
            check: check.cloned(),
            body: self.remainder(block, schema),
            address: address.clone(),
            header: block.header,
            span: block.span,
        };
        self.declare(what, |module| &mut module.resources, |it| it.header, (address, resource));
    }

    /// Reports meta-arguments in the wrong form, such as `lifecycle = {}`. Without the provider's schema,
    /// they would pass for its own arguments.
    fn misplaced_meta(&mut self, block: &Block, schema: &BlockSchema) {
        self.reserved_blocks(block, &["locals"]);
        if let Some(attribute) = block.body.attribute("lifecycle") {
            self.unsupported_argument(block, &attribute.name, schema);
        }
        for nested in &block.body.blocks {
            match (nested.kind.text.as_str(), nested.labels.first()) {
                ("depends_on" | "for_each", _) => self.unsupported_block(block, &nested.kind, schema),
                ("dynamic", Some(label)) if matches!(label.text.as_str(), "lifecycle" | "provisioner") => {
                    let detail = eco_format!(
                        "\"{}\" blocks are read before planning, so none can be dynamic.",
                        label.text
                    );
                    self.error(label.span, "Unsupported block type", detail);
                }
                _ => {}
            }
        }
    }

    pub(super) fn repetition(&mut self, body: &Body, enabled: Option<&Attribute>) -> Repetition {
        let mut given = [body.attribute("count"), body.attribute("for_each"), enabled].into_iter().flatten();
        let Some(first) = given.next() else { return Repetition::Single };
        // An override file may add `for_each` to a block with `count`, or the reverse. The real tools allow
        // that, and use `count`.
        if let Some(second) = given.find(|second| second.span.file == first.span.file) {
            let summary = eco_format!("Both \"{}\" and \"{}\" are set", first.name.text, second.name.text);
            let error =
                Diagnostic::error(summary, "Each decides how many instances there are, so use only one.");
            self.report(error.at(second.name.span).with_label(first.name.span, "the other one"));
        }
        match first.name.text.as_str() {
            "count" => Repetition::Count(first.expr.clone()),
            "for_each" => Repetition::ForEach(first.expr.clone()),
            _ => Repetition::Enabled(first.expr.clone()),
        }
    }

    pub(super) fn check(&mut self, block: &Block) {
        self.only(block, &CHECK);
        let name = self.name(block, 0, "check name");
        if block.body.blocks_of("assert").next().is_none() {
            let detail = "A check needs at least one \"assert\" block.";
            self.error(block.header, "Check without assertions", detail);
        }
        let nested = self.blocks(&block.body, "data", &["type", "name"]);
        let check = Check {
            data: self.first_of(nested).map(|data| self.nested_data(data, &name)),
            asserts: self.conditions(&block.body, "assert"),
            name: name.clone(),
            header: block.header,
            span: block.span,
        };
        self.declare("check", |module| &mut module.checks, |it| it.header, (name, check));
    }

    fn nested_data(&mut self, block: &Block, check: &EcoString) -> address::Resource {
        let arguments = ["count", "for_each"].into_iter().filter_map(|name| block.body.attribute(name));
        let lifecycles = block.body.blocks_of("lifecycle").map(|lifecycle| &lifecycle.kind);
        for name in arguments.map(|attribute| &attribute.name).chain(lifecycles) {
            let detail = eco_format!("A data source inside a check cannot have \"{}\".", name.text);
            self.error(name.span, "Invalid nested data source", detail);
        }
        self.resource(block, ResourceMode::Data, Some(check));
        address::Resource::new(ResourceMode::Data, &block.labels[0].text, &block.labels[1].text)
    }
}
