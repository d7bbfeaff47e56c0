//! Edits to what a macro or a transform reads.

use std::collections::{BTreeMap, BTreeSet};

use ecow::EcoString;
use planscope_plan::{Action, Address, BlindSpot, OutputChange, Plan, StackBlindSpot};
use planscope_syntax::Span;
use planscope_value::Value;

use super::declarations::{RawDeclaration, declarations};
use super::spot;
use super::stand_ins::Alternatives;
use crate::context::Context;
use crate::decode::transforms::{EXTENSIONS, INCLUDE, may_rewrite_anything};
use crate::sides::paired;
use crate::stack::ResolvedStack;
use crate::tree::literal;

/// Finds edited declarations that a macro receives. `sections` are the changes to parameters, mappings and
/// conditions.
pub(super) fn edited_inputs(sides: [&ResolvedStack; 2], sections: &[OutputChange]) -> Vec<BlindSpot> {
    let declared = sides.map(|side| declarations(&side.parsed.written));
    let readers = MacroReaders::new(declared.iter().flat_map(BTreeMap::values));
    let parameters = sides.iter().flat_map(|side| &side.parsed.parameters.declared);
    let secrets: BTreeSet<&str> =
        parameters.filter(|it| it.no_echo).map(|it| it.name.value.as_str()).collect();
    let edited = paired(declared.each_ref()).filter_map(|(address, versions)| {
        let latest = versions[1].or(versions[0])?;
        let (kind, [before, after]) = readers.input(latest, versions)?;
        let is_secret = latest.section == "Parameters" && secrets.contains(latest.name);
        (before != after).then(|| input_spot(address, kind, Some(latest.header), [before, after], is_secret))
    });
    // A macro receives the values of the parameters, and its output may read any mapping or condition.
    let values =
        sections.iter().filter(|it| matches!(it.action, Action::Update | Action::Delete)).filter_map(|it| {
            let kind = StackBlindSpot::MacroInput { name: readers.of_values.clone()? };
            Some(input_spot(&it.name, kind, it.span, [it.before.clone(), it.after.clone()], it.sensitive))
        });
    edited.chain(values).collect()
}

fn input_spot(
    address: &EcoString,
    kind: StackBlindSpot,
    span: Option<Span>,
    inputs: [Value; 2],
    is_secret: bool,
) -> BlindSpot {
    let hidden =
        |input: Value| if input.is_null() { input } else { Value::object([("Value", input.sensitive())]) };
    let inputs = if is_secret { inputs.map(hidden) } else { inputs };
    spot(Address::label(address.clone()), kind, span, inputs.each_ref())
}

/// For each part of either template, the name of a macro that reads it.
#[derive(Default)]
struct MacroReaders<'a> {
    of_template: Option<EcoString>,
    of_sections: BTreeMap<&'a str, EcoString>,
    of_values: Option<EcoString>,
}

impl<'a> MacroReaders<'a> {
    fn new(declared: impl Iterator<Item = &'a RawDeclaration<'a>>) -> Self {
        let mut readers = Self::default();
        for declaration in declared {
            for call in declaration.calls().into_iter().filter(|call| may_rewrite_anything(&call.name)) {
                // `AWS::Include` only replaces its own call, and does not read its siblings.
                let is_include = call.name == INCLUDE;
                if !is_include || declaration.section != "Mappings" {
                    readers.of_values.get_or_insert(call.name.clone());
                }
                match (is_include || !declaration.is_call(), declaration.name == declaration.section) {
                    (true, _) => {}
                    (false, true) => readers.of_template = Some(call.name),
                    (false, false) => drop(readers.of_sections.insert(declaration.section, call.name)),
                }
            }
        }
        readers
    }

    /// What a macro receives of a declaration, on each side. `None` if no macro receives it.
    fn input(
        &self,
        latest: &RawDeclaration<'_>,
        versions: [Option<&RawDeclaration<'_>>; 2],
    ) -> Option<(StackBlindSpot, [Value; 2])> {
        let calls = versions.map(|version| {
            let calls = version.into_iter().flat_map(RawDeclaration::calls);
            calls.filter(|call| call.name != EXTENSIONS).collect::<Vec<_>>()
        });
        let written_calls = calls.each_ref().map(|calls| {
            let list = Value::tuple(calls.iter().map(|call| literal(call.node)));
            if calls.is_empty() { Value::NULL } else { Value::object([("Transform", list)]) }
        });
        if latest.section == "Transform" {
            return Some((StackBlindSpot::TransformsEdited, written_calls));
        }
        let own = || calls.iter().flatten().map(|call| &call.name);
        let reader = own().find(|name| *name != INCLUDE);
        let reader = reader.or(self.of_sections.get(latest.section)).or(self.of_template.as_ref());
        let (name, inputs) = match reader {
            Some(name) => (name, versions.map(|version| version.map_or(Value::NULL, |it| literal(it.body)))),
            None => (own().next()?, written_calls),
        };
        Some((StackBlindSpot::MacroInput { name: name.clone() }, inputs))
    }
}

/// Finds differences in what only SAM reads, such as `Globals`: edits, or changes in the values that it refers to.
pub(super) fn edited_serverless_inputs(
    sides: [&ResolvedStack; 2],
    [before, after]: &[Alternatives<'_>; 2],
    plan: &Plan,
    context: &mut Context<'_>,
) -> Vec<BlindSpot> {
    let written = sides.map(|side| side.parsed.serverless_inputs(context));
    let replaced =
        plan.changes.iter().filter(|it| !it.replace_paths.is_empty() || !it.may_replace.is_empty());
    let replaced: BTreeSet<&str> = replaced.map(|change| change.address.as_str()).collect();
    let edited = paired(written.each_ref()).filter_map(|(address, [old, new])| {
        let before = old.map_or(Value::NULL, |expr| before.value(expr, &BTreeSet::new(), context).0);
        let after = new.map_or(Value::NULL, |expr| after.value(expr, &replaced, context).0);
        let kind = StackBlindSpot::MacroInput { name: "the SAM transform".into() };
        let is_empty = |input: &Value| input.is_null() || input.size() == Some(0);
        let differs = before != after && !(is_empty(&before) && is_empty(&after));
        differs.then(|| {
            spot(Address::label(address.clone()), kind, new.or(old).map(|expr| expr.span), [&before, &after])
        })
    });
    edited.collect()
}

/// The transform of Secrets Manager makes a nested stack of a rotation schedule's `HostedRotationLambda`.
pub(super) fn edited_rotations(plan: &Plan) -> impl Iterator<Item = BlindSpot> {
    let schedules =
        plan.changes.iter().filter(|it| it.address.type_name() == "AWS::SecretsManager::RotationSchedule");
    schedules.filter_map(|change| {
        let inputs = [&change.before, &change.after]
            .map(|it| it.get("HostedRotationLambda").cloned().unwrap_or(Value::NULL));
        let kind = StackBlindSpot::MacroInput { name: "the Secrets Manager transform".into() };
        let span = change.block.as_ref().map(|block| block.header);
        (inputs[0] != inputs[1]).then(|| spot(change.address.clone(), kind, span, inputs.each_ref()))
    })
}
