//! Writes a model as files.

use super::expression::Site;
use super::model::{Ignore, Kind, Module, Refactoring, Repeat, ResourceType};
use crate::{Configuration, SourceFile};

pub(super) fn configuration(root: &Module) -> Configuration {
    let mut files = Vec::new();
    let mut pending = vec![(String::new(), root)];
    while let Some((folder, module)) = pending.pop() {
        for block in &module.blocks {
            if let Kind::Call(child) = &block.kind {
                pending.push((format!("{folder}m{}/", block.id.0), child));
            }
        }
        let declarations = (0..module.blocks.len()).map(|position| declaration(Site { module, position }));
        let blocks = declarations.chain(module.refactorings.iter().map(refactoring)).collect();
        files.push(SourceFile { folder, name: "main.tf".into(), blocks });
    }
    Configuration(files)
}

fn declaration(site: Site<'_>) -> String {
    let own = site.block();
    let (name, input, trigger) = (&own.name, site.text(&own.input), site.text(&own.trigger));
    let data = |lifecycle| {
        let lines = [
            site.repetition(),
            Some(format!("inputs = {{ input = {input} }}")),
            site.depends_on(),
            lifecycle,
        ];
        block(&format!("data \"null_data_source\" {name:?}"), lines)
    };
    match &own.kind {
        Kind::Managed(resource_type) => {
            let arguments = match resource_type {
                ResourceType::TerraformData => format!("input = {input}\ntriggers_replace = {trigger}"),
                ResourceType::NullResource => {
                    format!("triggers = {{ input = {input}, trigger = {trigger} }}")
                }
                ResourceType::RandomId => {
                    format!("byte_length = 8\nkeepers = {{ input = {input}, trigger = {trigger} }}")
                }
            };
            let lifecycle =
                lifecycle(site, settings(site, *resource_type).into_iter().chain(conditions(site)));
            let header = format!("resource {:?} {name:?}", resource_type.name());
            block(&header, [site.repetition(), Some(arguments), site.depends_on(), lifecycle])
        }
        Kind::Data => data(lifecycle(site, conditions(site))),
        Kind::Local => block("locals", [Some(format!("{name} = {input}"))]),
        Kind::Variable => format!("variable {name:?} {{}}\n"),
        Kind::Output => block(
            &format!("output {name:?}"),
            [Some(format!("value = {input}")), site.depends_on(), precondition(site)],
        ),
        Kind::Call(_) => {
            let arguments = format!("source = \"./m{}\"\ninput = {input}\ntrigger = {trigger}", own.id.0);
            block(
                &format!("module {name:?}"),
                [site.repetition(), Some(arguments), site.depends_on(), lifecycle(site, [])],
            )
        }
        Kind::Check { nested_data } => {
            let nested =
                nested_data.then(|| rule("assert", &format!("data.null_data_source.{name}.id != \"\"")));
            let other = rule("assert", &site.condition(&own.trigger, true));
            block(&format!("check {name:?}"), [nested_data.then(|| data(None)), nested, Some(other)])
        }
    }
}

fn lifecycle(site: Site<'_>, lines: impl IntoIterator<Item = Option<String>>) -> Option<String> {
    let enabled = match site.block().repeat {
        Repeat::Enabled(enabled) => Some(format!("enabled = {enabled}")),
        _ => None,
    };
    let lines: Vec<_> = [enabled].into_iter().chain(lines).collect();
    lines.iter().any(Option::is_some).then(|| block("lifecycle", lines))
}

fn settings(site: Site<'_>, resource_type: ResourceType) -> [Option<String>; 4] {
    let lifecycle = &site.block().lifecycle;
    let ignored = lifecycle.ignore_changes.map(|ignore| match ignore {
        Ignore::All => "all".to_owned(),
        Ignore::Trigger => format!("[{}]", resource_type.trigger_argument()),
        Ignore::Input if resource_type == ResourceType::TerraformData => "[input]".to_owned(),
        Ignore::Input => format!("[{}[\"input\"]]", resource_type.input_argument()),
    });
    [
        lifecycle.create_before_destroy.then(|| "create_before_destroy = true".into()),
        lifecycle.prevent_destroy.then(|| "prevent_destroy = true".into()),
        ignored.map(|ignored| format!("ignore_changes = {ignored}")),
        site.replace_triggered_by(),
    ]
}

fn conditions(site: Site<'_>) -> [Option<String>; 2] {
    [
        precondition(site),
        site.block().lifecycle.postcondition.then(|| rule("postcondition", "self.id != \"\"")),
    ]
}

fn precondition(site: Site<'_>) -> Option<String> {
    let lifecycle = &site.block().lifecycle;
    let condition = site.condition(lifecycle.precondition.as_ref()?, !lifecycle.precondition_fails);
    Some(rule("precondition", &condition))
}

fn rule(keyword: &str, condition: &str) -> String {
    block(keyword, [Some(format!("condition = {condition}\nerror_message = \"Not so.\""))])
}

fn refactoring(refactoring: &Refactoring) -> String {
    match refactoring {
        Refactoring::Moved { from, to } => block("moved", [Some(format!("from = {from}\nto = {to}"))]),
        Refactoring::Removed { from, destroy } => {
            let lifecycle = block("lifecycle", [Some(format!("destroy = {destroy}"))]);
            block("removed", [Some(format!("from = {from}")), Some(lifecycle)])
        }
    }
}

fn block(header: &str, items: impl IntoIterator<Item = Option<String>>) -> String {
    let indent = |item: String| item.lines().map(|line| format!("  {line}\n")).collect::<String>();
    let body: String = items.into_iter().flatten().map(indent).collect();
    format!("{header} {{\n{body}}}\n")
}
