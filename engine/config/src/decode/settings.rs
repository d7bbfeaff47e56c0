//! `terraform` and `language` blocks. Backends are checked for their form, and never contacted.
//!
//! Constraints on the tool's own version are not enforced, as planscope stands for no one version.

use planscope_syntax::hcl::{Block, Body};

use super::Decoder;
use super::content::Schema;
use crate::constant;
use crate::rule::Rule;

const SETTINGS: Schema = Schema {
    arguments: &["experiments", "language", "required_version"],
    blocks: &["backend", "cloud", "encryption", "provider_meta", "required_providers", "state_store"],
};
const LANGUAGE: Schema = Schema { arguments: &["edition", "experiments"], blocks: &["compatible_with"] };

impl Decoder {
    pub(super) fn settings<'a>(&mut self, blocks: impl Iterator<Item = &'a Block>) {
        let (mut requirements, mut stores, mut encryptions) = (Vec::new(), Vec::new(), Vec::new());
        for block in blocks {
            let body = &block.body;
            self.only(block, &SETTINGS);
            self.experiments(body);
            body.attribute("required_version").map(|version| self.version_constraint(&version.expr));
            self.blocks(body, "provider_meta", &["provider"])
                .into_iter()
                .for_each(|meta| self.provider_meta(meta));
            requirements.extend(self.blocks(body, "required_providers", &[]));
            stores.extend(self.blocks(body, "backend", &["type"]));
            stores.extend(self.blocks(body, "cloud", &[]));
            stores.extend(
                body.blocks_of("state_store").filter(|it| self.allows(Rule::StateStoreBlock, &it.kind)),
            );
            encryptions.extend(
                body.blocks_of("encryption").filter(|it| self.allows(Rule::EncryptionBlock, &it.kind)),
            );
        }
        self.first_of(stores);
        self.first_of(encryptions);
        self.first_of(requirements.iter().copied());
        requirements.into_iter().for_each(|block| self.required_providers(block));
    }

    fn provider_meta(&mut self, block: &Block) {
        self.check_local_name(&block.labels[0].text, block.header);
        for attribute in &block.body.attributes {
            constant::evaluate(&attribute.expr, &mut self.diagnostics);
        }
    }

    pub(super) fn language(&mut self, block: &Block) {
        self.only(block, &LANGUAGE);
        self.experiments(&block.body);
        if let Some(edition) =
            block.body.attribute("edition").filter(|it| it.expr.as_keyword() != Some("tofu2024"))
        {
            self.error(
                edition.expr.span,
                "Unsupported edition",
                "The only edition is tofu2024, without quotes.",
            );
        }
    }

    fn experiments(&mut self, body: &Body) {
        for experiment in self.items(body, "experiments") {
            let detail =
                "Released versions have no experiments. If this one became a feature, just remove it.";
            self.error(experiment.span, "Unknown experiment", detail);
        }
    }
}
