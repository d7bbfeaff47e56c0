//! Decodes Terraform's `action` blocks, and the triggers that invoke them.

use ecow::eco_format;
use planscope_address::{self as address, OnFailure, Reference, Subject, TriggerEvent};
use planscope_syntax::Diagnostic;
use planscope_syntax::hcl::{Block, Body, Expr};

use super::Decoder;
use super::content::BlockSchema;
use super::references::{DynamicAddress, references};
use crate::rule::FlavorRule;
use crate::{Action, ActionRef, ActionTrigger};

const ACTION: BlockSchema =
    BlockSchema { arguments: &["count", "for_each", "provider"], blocks: &["config"] };
const TRIGGER: BlockSchema =
    BlockSchema { arguments: &["actions", "condition", "events", "on_failure"], blocks: &[] };
const EVENTS: &[(&str, TriggerEvent)] = &[
    ("before_create", TriggerEvent::BeforeCreate),
    ("after_create", TriggerEvent::AfterCreate),
    ("before_update", TriggerEvent::BeforeUpdate),
    ("after_update", TriggerEvent::AfterUpdate),
    ("before_destroy", TriggerEvent::BeforeDestroy),
    ("after_destroy", TriggerEvent::AfterDestroy),
];
const ON_FAILURE: &[(&str, OnFailure)] =
    &[("halt", OnFailure::Halt), ("taint", OnFailure::Taint), ("continue", OnFailure::Continue)];

impl Decoder {
    pub(super) fn action(&mut self, block: &Block) {
        self.only(block, &ACTION);
        let address =
            address::Resource::action(self.name(block, 0, "action type"), self.name(block, 1, "action name"));
        let config = self.single_block(&block.body, "config");
        let action = Action {
            repetition: self.repetition(&block.body, None),
            provider: self.provider_of(block, &address.type_name),
            body: config.map_or(Body::empty(block.body.span), |config| config.body.clone()),
            address: address.clone(),
            header: block.header,
            span: block.span,
        };
        self.declare("action", |module| &mut module.actions, |it| it.header, (address, action));
    }

    pub(super) fn action_triggers(&mut self, lifecycle: &Body) -> Vec<ActionTrigger> {
        let mut blocks = self.blocks(lifecycle, "action_trigger", &[]);
        blocks.retain(|block| self.allows(FlavorRule::Actions, &block.kind));
        blocks.into_iter().map(|block| self.action_trigger(block)).collect()
    }

    fn action_trigger(&mut self, block: &Block) -> ActionTrigger {
        self.only(block, &TRIGGER);
        let mut events = Vec::new();
        for item in self.filled_list(block, "events") {
            match self.keyword(item, "event", EVENTS) {
                Some(event) if events.contains(&event) => {
                    self.error(item.span, "Duplicate event", "This event is in the list already.");
                }
                event => events.extend(event),
            }
        }
        let actions =
            self.filled_list(block, "actions").iter().filter_map(|item| self.action_ref(item)).collect();
        let condition = block.body.attribute("condition").map(|condition| condition.expr.clone());
        if events.iter().any(|event| matches!(event, TriggerEvent::BeforeCreate | TriggerEvent::BeforeUpdate))
        {
            self.check_early_condition(condition.as_ref());
        }
        let on_failure = self.keyword_of(&block.body, "on_failure", ON_FAILURE).unwrap_or_default();
        ActionTrigger { events, actions, condition, on_failure, span: block.span }
    }

    fn check_early_condition(&mut self, condition: Option<&Expr>) {
        for Reference { subject, span, .. } in references(condition) {
            if matches!(subject, Subject::Itself | Subject::Count(_) | Subject::Each(_)) {
                let detail =
                    eco_format!("A trigger that runs before a change cannot use {subject} in its condition.");
                self.error(span, "Invalid trigger condition", detail);
            }
        }
    }

    fn filled_list<'a>(&mut self, block: &'a Block, name: &str) -> &'a [Expr] {
        let Some(expr) = self.required(block, name) else { return &[] };
        let reported = self.diagnostics.len();
        let items = self.list(expr);
        if items.is_empty() && reported == self.diagnostics.len() {
            self.error(expr.span, eco_format!("No {name}"), "An action_trigger needs at least one.");
        }
        items
    }

    fn action_ref(&mut self, item: &Expr) -> Option<ActionRef> {
        let parsed = DynamicAddress::new(item).and_then(|mut address| {
            address.eat("action").then_some(())?;
            let action = address::Resource::action(address.name()?, address.name()?);
            let key = address.key();
            address.finish(ActionRef { action, key, span: item.span })
        });
        if parsed.is_none() {
            let detail = "An action is written action.TYPE.NAME, and may have a key.";
            self.error(item.span, "Invalid action reference", detail);
        }
        parsed
    }

    pub(super) fn check_triggered_actions(&mut self) {
        let triggers =
            self.module.resources.values().flat_map(|resource| &resource.lifecycle.action_triggers);
        for reference in triggers.flat_map(|trigger| &trigger.actions) {
            if !self.module.actions.contains_key(&reference.action) {
                let detail = eco_format!("This module does not declare {}.", reference.action);
                let declared = self.module.actions.keys().map(|action| action.name.as_str());
                let error = Diagnostic::error("Reference to an undeclared action", detail).at(reference.span);
                self.diagnostics.push(error.suggesting(&reference.action.name, declared));
            }
        }
    }
}
