//! A mode of evaluation that keeps every alternative that a stand-in would choose between.
//!
//! Normally, when a stand-in chooses a branch, a mapping entry or a list item, an edit to the others leaves no
//! trace in the value. In this mode such a call is not applied: it gives `{"Fn::If": [operands…]}` or the like.

use std::collections::BTreeMap;

use ecow::EcoString;
use planscope_syntax::Span;
use planscope_value::Value;

use super::Evaluator;
use crate::context::provisional;
use crate::template::{Expr, Function};

/// The unevaluated formula of each condition that depends on a stand-in.
pub(crate) type Undecided = BTreeMap<EcoString, Value>;

impl Evaluator<'_, '_> {
    pub(super) fn both_branches(&mut self, test: Value, [yes, no]: &[Expr; 2]) -> Value {
        written("Fn::If", vec![test, self.value(yes), self.value(no)])
    }

    /// Returns the call unapplied, if this mode is on and applying it would hide an operand.
    pub(super) fn unless_stand_in_decides(
        &mut self,
        function: Function,
        arguments: &[Value],
        span: Span,
    ) -> Option<Value> {
        let is_stand_in = |value: &Value| value.marks().provisional;
        let chooses = match (function, arguments) {
            (Function::FindInMap, _) => arguments.iter().take(3).any(is_stand_in),
            (Function::Select, [index, _]) => is_stand_in(index),
            _ => false,
        };
        self.stand_in_chose |= chooses;
        self.undecided?;
        let hides = match (function, arguments) {
            (Function::And | Function::Or | Function::Not | Function::Equals, _) => {
                arguments.iter().any(|it| it.deep_marks().provisional)
            }
            (Function::Split | Function::Length | Function::Join, [.., whole]) => is_stand_in(whole),
            // Its stand-in depends only on the two names, so an edit to the region or the role would be hidden.
            (Function::GetStackOutput, _) => true,
            _ => chooses,
        };
        if !hides {
            return None;
        }
        self.stand_in_chose = true;
        let mut operands = arguments.to_vec();
        if function == Function::FindInMap {
            operands[0] = self.candidates(&arguments[0], &arguments[1..3]);
        }
        Some(self.produce(written(function.usage().0, operands), span))
    }

    /// The mapping entries that `Fn::FindInMap` could return for any values of the stand-ins.
    fn candidates(&self, name: &Value, keys: &[Value]) -> Value {
        let mappings = &self.scope.mappings;
        match name.marks().provisional {
            true => Value::object(mappings.iter().map(|(name, it)| (name, narrowed(&it.item, keys)))),
            false => name
                .as_str()
                .and_then(|name| mappings.get(name))
                .map_or(Value::NULL, |it| narrowed(&it.item, keys)),
        }
    }
}

/// The entries under `keys`, where a key that is a stand-in matches every entry.
fn narrowed(entries: &Value, keys: &[Value]) -> Value {
    let Some(((key, rest), all)) = keys.split_first().zip(entries.as_attributes()) else {
        return entries.clone();
    };
    let found = match key.marks().provisional {
        true => Value::object(
            all.iter().map(|(name, it)| (name, narrowed(it, rest))).filter(|(_, it)| !it.is_null()),
        ),
        false => key.as_str().and_then(|key| all.get(key)).map_or(Value::NULL, |it| narrowed(it, rest)),
    };
    // The entry is secret if its key is, because it would give the key away.
    found.with_marks(&key.marks().only_secrecy())
}

fn written(function: &str, operands: Vec<Value>) -> Value {
    provisional(Value::object([(function, Value::tuple(operands))]))
}
