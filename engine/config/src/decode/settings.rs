//! Decodes `terraform` and `language` blocks. A backend is checked for its form, and never contacted.

use ecow::eco_format;
use planscope_syntax::Diagnostic;
use planscope_syntax::hcl::{Block, Body};

use super::Decoder;
use super::content::BlockSchema;
use crate::rule::{self, FlavorRule};
use crate::{VersionConstraint, constant};

const SETTINGS: BlockSchema = BlockSchema {
    arguments: &["experiments", "language", "required_version"],
    blocks: &["backend", "cloud", "encryption", "provider_meta", "required_providers", "state_store"],
};
const LANGUAGE: BlockSchema =
    BlockSchema { arguments: &["edition", "experiments"], blocks: &["compatible_with"] };

impl Decoder {
    pub(super) fn settings<'a>(&mut self, blocks: impl Iterator<Item = &'a Block>) {
        let (mut requirements, mut stores, mut encryptions) = (Vec::new(), Vec::new(), Vec::new());
        for block in blocks {
            let body = &block.body;
            self.only(block, &SETTINGS);
            self.experiments(body);
            self.edition(body, "language", "TF2021");
            self.tool_version(body, "required_version");
            self.blocks(body, "provider_meta", &["provider"])
                .into_iter()
                .for_each(|meta| self.provider_meta(meta));
            requirements.extend(self.blocks(body, "required_providers", &[]));
            stores.extend(self.blocks(body, "backend", &["type"]));
            stores.extend(self.blocks(body, "cloud", &[]));
            let mut gated =
                |kind, rule| Vec::from_iter(body.blocks_of(kind).filter(|it| self.allows(rule, &it.kind)));
            stores.extend(gated("state_store", FlavorRule::StateStoreBlock));
            encryptions.extend(gated("encryption", FlavorRule::EncryptionBlock));
        }
        // Sort `backend` last, so that a conflict with `cloud` is reported there, as in the real tools.
        stores.sort_by_key(|store| store.kind.text == "backend");
        self.module.backend = self.first_of(stores).cloned();
        self.first_of(encryptions);
        self.first_of(requirements.iter().copied());
        requirements.into_iter().for_each(|block| self.required_providers(block));
    }

    /// Checks a constraint on the tool's version. The user may run any release, so only a constraint that
    /// none can meet is an error.
    fn tool_version(&mut self, body: &Body, name: &str) {
        let Some(attribute) = body.attribute(name) else { return };
        let text = self.version_constraint(&attribute.expr);
        let Some(constraint) = text.and_then(|text| VersionConstraint::parse(&text)) else { return };
        let (flavor, followed) = (self.flavor, rule::followed_versions(self.flavor));
        if constraint.lowest_major() > 1 {
            let detail = eco_format!("No release of {flavor} meets this constraint.");
            self.error(attribute.span, "Unsupported version", detail);
        } else if !followed.iter().any(|version| constraint.allows(version)) {
            let followed = [followed[0], followed[followed.len() - 1]].join(" to ");
            let detail =
                eco_format!("planscope plans as {flavor} {followed} does, which this constraint rules out.");
            self.report(Diagnostic::warning("Another version is required", detail).at(attribute.span));
        }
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
        block.body.blocks_of("compatible_with").for_each(|it| self.tool_version(&it.body, "opentofu"));
        self.edition(&block.body, "edition", "tofu2024");
    }

    fn edition(&mut self, body: &Body, name: &str, only: &str) {
        if let Some(edition) = body.attribute(name).filter(|it| it.expr.as_keyword() != Some(only)) {
            let detail = eco_format!("The only edition is {only}, without quotes.");
            self.error(edition.expr.span, "Unsupported edition", detail);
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
