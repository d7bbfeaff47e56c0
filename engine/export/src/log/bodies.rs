//! What the log's messages carry, in the shapes that the real tools give them.

use std::collections::BTreeMap;

use ecow::EcoString;
use planscope_plan::{Address, Change, ChangeReason, Invocation, Plan, Tool};
use planscope_syntax::{Diagnostic, Span};
use serde::Serialize;

use crate::Excerpts;
use crate::json::{Caveats, EmptyObject, Importing};
use crate::names::{self, Key, Range};

#[derive(Serialize)]
pub(super) struct Resource<'a> {
    addr: &'a str,
    module: &'a str,
    resource: &'a str,
    implied_provider: &'a str,
    resource_type: &'a str,
    resource_name: &'a str,
    resource_key: Option<Key<'a>>,
}

impl<'a> From<&'a Address> for Resource<'a> {
    fn from(address: &'a Address) -> Self {
        Self {
            addr: address.text(),
            module: address.module(),
            resource: address.local(),
            implied_provider: implied_provider(address),
            resource_type: address.type_name(),
            resource_name: address.name(),
            resource_key: Key::of(address),
        }
    }
}

fn implied_provider(address: &Address) -> &str {
    address.type_name().split('_').next().unwrap_or_default()
}

#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum Hook<'a> {
    OpenTofu {
        resource: Resource<'a>,
        #[serde(rename = "Msg")]
        message: &'a str,
    },
    Terraform {
        resource: Resource<'a>,
        action: &'a str,
        #[serde(skip_serializing_if = "Option::is_none")]
        elapsed_seconds: Option<u32>,
    },
}

#[derive(Serialize)]
pub(super) struct PlannedChange<'a> {
    resource: Resource<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    previous_resource: Option<Resource<'a>>,
    action: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    importing: Option<Importing<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    generated_config: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    planscope: Option<Caveats<'a>>,
}

impl<'a> PlannedChange<'a> {
    pub(super) fn new(plan: &'a Plan, change: &'a Change) -> Self {
        Self {
            resource: Resource::from(&change.address),
            previous_resource: change.previous_address.as_ref().map(Resource::from),
            action: names::change_word(change),
            reason: names::stated_reason(change).map(ChangeReason::log_name),
            importing: change.importing.as_ref().map(Importing::in_log),
            generated_config: change.importing.as_ref().and_then(|import| import.generated_config.as_deref()),
            planscope: Caveats::of(plan, change),
        }
    }
}

#[derive(Serialize)]
pub(super) struct PlannedInvocation<'a> {
    action_addr: ActionAddress<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lifecycle_trigger: Option<Trigger<'a>>,
    /// Present, and empty, for a direct invocation.
    #[serde(skip_serializing_if = "Option::is_none")]
    action_trigger: Option<EmptyObject>,
}

#[derive(Serialize)]
struct ActionAddress<'a> {
    addr: &'a str,
    module: &'a str,
    action: &'a str,
    implied_provider: &'a str,
    action_type: &'a str,
    action_name: &'a str,
    action_key: Option<Key<'a>>,
}

#[derive(Serialize)]
struct Trigger<'a> {
    triggering_resource: Resource<'a>,
    triggering_event: &'static str,
    action_trigger_block_index: usize,
    actions_list_index: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    on_failure: Option<&'static str>,
}

impl<'a> From<&'a Invocation> for PlannedInvocation<'a> {
    fn from(invocation: &'a Invocation) -> Self {
        let address = &invocation.action;
        Self {
            action_addr: ActionAddress {
                addr: address.text(),
                module: address.module(),
                action: address.local(),
                implied_provider: implied_provider(address),
                action_type: address.type_name(),
                action_name: address.name(),
                action_key: Key::of(address),
            },
            lifecycle_trigger: invocation.trigger.as_ref().map(|trigger| Trigger {
                triggering_resource: Resource::from(&trigger.resource),
                triggering_event: trigger.event.name(),
                action_trigger_block_index: trigger.block_index,
                actions_list_index: trigger.list_index,
                on_failure: trigger.on_failure.name(),
            }),
            action_trigger: invocation.trigger.is_none().then_some(EmptyObject {}),
        }
    }
}

#[derive(Serialize)]
pub(super) struct Summary {
    add: usize,
    change: usize,
    import: usize,
    remove: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    forget: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    action_invocation: Option<usize>,
    operation: &'static str,
}

impl From<&Plan> for Summary {
    fn from(plan: &Plan) -> Self {
        let totals = plan.totals();
        Self {
            add: totals.add,
            change: totals.change,
            import: totals.import,
            remove: totals.remove,
            forget: (plan.tool() == Tool::OpenTofu).then_some(totals.forget),
            action_invocation: (plan.tool() == Tool::Terraform).then_some(plan.invocations.len()),
            operation: "plan",
        }
    }
}

#[derive(Serialize)]
pub(super) struct Output {
    sensitive: bool,
    action: &'static str,
}

pub(super) fn outputs(plan: &Plan) -> BTreeMap<EcoString, Output> {
    (plan.outputs.iter())
        .map(|output| {
            (
                output.qualified_name(),
                Output { sensitive: output.sensitive, action: output.action.log_name() },
            )
        })
        .collect()
}

#[derive(Serialize)]
pub(super) struct Problem<'a> {
    severity: &'static str,
    summary: &'a str,
    detail: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    address: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    range: Option<Range<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    snippet: Option<Snippet<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    planscope: Option<Related<'a>>,
}

#[derive(Serialize)]
struct Snippet<'a> {
    context: Option<&'a str>,
    code: &'a str,
    start_line: u32,
    highlight_start_offset: usize,
    highlight_end_offset: usize,
    values: [EmptyObject; 0],
}

#[derive(Serialize)]
struct Related<'a> {
    labels: Vec<Label<'a>>,
}

#[derive(Serialize)]
struct Label<'a> {
    message: &'a str,
    range: Option<Range<'a>>,
}

impl<'a> Problem<'a> {
    pub(super) fn new(plan: &'a Plan, excerpts: &'a Excerpts, diagnostic: &'a Diagnostic) -> Self {
        let labels: Vec<Label<'a>> = (diagnostic.labels.iter())
            .map(|label| Label { message: &label.message, range: Range::of(plan, Some(label.span)) })
            .collect();
        Self {
            severity: if diagnostic.is_error() { "error" } else { "warning" },
            summary: &diagnostic.summary,
            detail: match &diagnostic.hint {
                Some(hint) => format!("{}\n\n{hint}", diagnostic.detail),
                None => diagnostic.detail.to_string(),
            },
            address: diagnostic.address.as_deref(),
            range: Range::of(plan, diagnostic.span),
            snippet: diagnostic.span.and_then(|span| snippet(plan, excerpts, span)),
            planscope: (!labels.is_empty()).then_some(Related { labels }),
        }
    }
}

/// The whole lines that `span` touches.
fn snippet<'a>(plan: &Plan, excerpts: &'a Excerpts, span: Span) -> Option<Snippet<'a>> {
    let text = excerpts.text(span.file)?;
    let range = span.range();
    let start = text.get(..range.start)?.rfind('\n').map_or(0, |line_feed| line_feed + 1);
    let end = text.get(range.end..)?.find('\n').map_or(text.len(), |line_feed| range.end + line_feed);
    let code = text.get(start..end)?.trim_end_matches('\r');
    Some(Snippet {
        context: excerpts.enclosing_block(span),
        code,
        start_line: plan.sources.get(span.file)?.position(span.start).line,
        highlight_start_offset: (range.start - start).min(code.len()),
        highlight_end_offset: (range.end - start).min(code.len()),
        values: [],
    })
}
