//! Decodes the `lifecycle` block of a resource.

use ecow::eco_format;
use planscope_address::{self as address, Reference, ResourceMode, Subject};
use planscope_syntax::Diagnostic;
use planscope_syntax::hcl::{Attribute, Block, Body, Expr, Traversal};

use super::Decoder;
use super::content::BlockSchema;
use super::references::{DynamicAddress, references};
use crate::rule::FlavorRule;
use crate::{Access, Condition, IgnoreChanges, Lifecycle, ReplaceTrigger};

const LIFECYCLE: BlockSchema = BlockSchema {
    arguments: &[
        "create_before_destroy",
        "destroy",
        "enabled",
        "ignore_changes",
        "prevent_destroy",
        "replace_triggered_by",
    ],
    blocks: &["action_trigger", "postcondition", "precondition"],
};
const INVALID_TRIGGER: &str = "Invalid replace_triggered_by item";

impl Decoder {
    /// Returns the settings, and apart from them the `enabled` argument, which is a kind of repetition.
    pub(super) fn lifecycle<'a>(
        &mut self,
        resource: &'a Body,
        address: &address::Resource,
    ) -> (Lifecycle, Option<&'a Attribute>) {
        let Some(block) = self.single_block(resource, "lifecycle") else { return Default::default() };
        self.only(block, &LIFECYCLE);
        let body = &block.body;
        let mut lifecycle = Lifecycle {
            preconditions: self.resource_conditions(body, "precondition", address),
            postconditions: self.resource_conditions(body, "postcondition", address),
            ..Lifecycle::default()
        };
        if address.mode == ResourceMode::Managed {
            lifecycle.create_before_destroy =
                self.setting(body, "create_before_destroy").filter(|it| it.value).map(|it| it.span);
            let is_free = FlavorRule::ComputedPreventDestroy.holds(self.flavor);
            lifecycle.prevent_destroy = body
                .attribute("prevent_destroy")
                .filter(|_| is_free || self.setting(body, "prevent_destroy").is_some())
                .cloned();
            lifecycle.destroy = self.setting(body, "destroy");
            lifecycle.ignore_changes =
                body.attribute("ignore_changes").map(|it| self.ignore_changes(&it.expr));
            let triggers = self.items(body, "replace_triggered_by").iter();
            lifecycle.replace_triggered_by = triggers.filter_map(|item| self.replace_trigger(item)).collect();
            lifecycle.action_triggers = self.action_triggers(body);
        } else {
            self.refuse_managed_settings(block, address.mode);
        }
        (lifecycle, self.gated(FlavorRule::LifecycleEnabled, body, "enabled"))
    }

    fn refuse_managed_settings(&mut self, block: &Block, mode: ResourceMode) {
        let arguments = block.body.attributes.iter().map(|attribute| &attribute.name);
        let known = arguments
            .filter(|name| name.text != "enabled" && LIFECYCLE.arguments.contains(&name.text.as_str()));
        for name in known.chain(block.body.blocks_of("action_trigger").map(|trigger| &trigger.kind)) {
            let detail =
                eco_format!("\"{}\" is for resource blocks, not {} blocks.", name.text, mode.keyword());
            self.error(name.span, "Invalid lifecycle setting", detail);
        }
    }

    fn resource_conditions(&mut self, body: &Body, kind: &str, own: &address::Resource) -> Vec<Condition> {
        let conditions = self.conditions(body, kind);
        for reference in references(conditions.iter().flat_map(|it| [&it.condition, &it.error_message])) {
            if matches!(&reference.subject, Subject::Resource { resource, .. } if resource == own) {
                let detail = eco_format!("A {kind} of {own} cannot refer to that resource by name.");
                let error =
                    Diagnostic::error(eco_format!("Invalid reference in {kind}"), detail).at(reference.span);
                self.report(error.with_hint("A postcondition can refer to its own instance as \"self\"."));
            }
        }
        conditions
    }

    fn ignore_changes(&mut self, expr: &Expr) -> IgnoreChanges {
        match expr.as_keyword() {
            Some("all") => IgnoreChanges::All,
            _ => IgnoreChanges::Paths(self.list(expr).iter().filter_map(|it| self.ignored(it)).collect()),
        }
    }

    fn ignored(&mut self, item: &Expr) -> Option<Traversal> {
        if item.as_str().is_some_and(|text| text == "*") {
            let error =
                Diagnostic::error("Invalid ignore_changes wildcard", "\"*\" is no longer allowed here.");
            self.report(
                error.at(item.span).with_hint("To ignore every attribute, write ignore_changes = all."),
            );
            return None;
        }
        self.legacy_traversal(item)
    }

    fn replace_trigger(&mut self, item: &Expr) -> Option<ReplaceTrigger> {
        let first = item.references().first().map(|traversal| Reference::parse(traversal));
        let subject = self.ok(first.transpose())?.map(|reference| reference.subject);
        let (Some(Subject::Resource { resource, .. }), Some(mut address)) =
            (subject, DynamicAddress::new(item))
        else {
            let detail = "It must be a resource, an instance or an attribute of one.";
            let hint = "To react to any value, put it in a terraform_data and name that.";
            self.report(Diagnostic::error(INVALID_TRIGGER, detail).at(item.span).with_hint(hint));
            return None;
        };
        address.eat(resource.mode.keyword());
        address.name().and(address.name())?;
        let trigger =
            ReplaceTrigger { resource, key: address.key(), path: address.rest(), expr: item.clone() };
        if trigger.resource.mode != ResourceMode::Managed {
            let detail = "Only a managed resource has changes that can trigger a replacement.";
            self.error(item.span, INVALID_TRIGGER, detail);
            return None;
        }
        let path_keys = trigger.path.iter().filter_map(|access| match access {
            Access::Index(key) => Some(key),
            Access::Attribute(_) => None,
        });
        for used in trigger.key.iter().chain(path_keys).flat_map(Expr::references) {
            if !matches!(used.to_string().as_str(), "count.index" | "each.key") {
                self.error(used.span(), INVALID_TRIGGER, "A key here may use only count.index or each.key.");
            }
        }
        Some(trigger)
    }
}
