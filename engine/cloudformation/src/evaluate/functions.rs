//! The intrinsic functions. `apply` handles unknowns and marks, so that each function sees only plain values.

use base64::Engine;
use ecow::{EcoString, eco_format};
use planscope_plan::{Section, StackEdge};
use planscope_secrets::holds_stand_in;
use planscope_syntax::{Diagnostic, Span};
use planscope_value::{Marks, Type, Value};

use super::{Evaluator, MAX_WEIGHT, account, as_bool, bool_text, cidr};
use crate::context::{provisional, quote};
use crate::template::Function;

impl Evaluator<'_, '_> {
    pub(super) fn call(&mut self, function: Function, arguments: &[Value], span: Span) -> Value {
        if let Some(decided) = deciding_operand(function, arguments) {
            return decided.clone();
        }
        if let Some(written) = self.unless_stand_in_decides(function, arguments, span) {
            return written;
        }
        // `Fn::Select` and `Fn::Length` must not become unknown or secret just because some item of the list is.
        let outline = |list: &Value| match list.as_elements() {
            Some(_) => Value::tuple([]).with_marks(list.marks()),
            None => list.clone(),
        };
        let operands = match (function, arguments) {
            (Function::Select, [index, list]) => vec![index.clone(), outline(list)],
            (Function::Length, [list]) => vec![outline(list)],
            (Function::FindInMap, [name, first, second, ..]) => {
                if let Some(name) = name.as_str().filter(|name| self.scope.mappings.contains_key(*name)) {
                    self.read(Section::Mappings, name, StackEdge::FindInMap, span);
                }
                vec![name.clone(), first.clone(), second.clone()]
            }
            _ => arguments.to_vec(),
        };
        let (name, usage) = function.usage();
        self.apply(name, &operands, span, |evaluator| {
            let outcome = evaluator.compute(function, arguments, span);
            // A stand-in list may be too short. The placeholder for the item must differ from one list to another.
            if let (Function::Select, Some(Err(_)), [_, list]) = (function, &outcome, arguments)
                && (list.marks().provisional || holds_stand_in(list))
            {
                return Ok(Value::placeholder_for(name, arguments).with_marks(&list.deep_marks()));
            }
            outcome.unwrap_or_else(|| Err(Diagnostic::error(eco_format!("Invalid {name}"), usage)))
        })
    }

    /// Runs `body`, and gives its result the operands' marks. An unknown operand makes the result unknown. A
    /// failure on a stand-in gives a placeholder instead of an error.
    pub(super) fn apply(
        &mut self,
        name: &str,
        operands: &[Value],
        span: Span,
        body: impl FnOnce(&mut Self) -> Result<Value, Diagnostic>,
    ) -> Value {
        let marks = operands.iter().fold(Marks::NONE, |marks, operand| marks.union(&operand.deep_marks()));
        if let Some(origin) = operands.iter().find_map(Value::first_origin) {
            return Value::unknown(Type::Dynamic, origin.clone()).with_marks(&marks);
        }
        let value = match body(self) {
            Ok(value) => {
                let value = self.produce(value.with_marks(&marks), span);
                self.note_dynamic_references(value, span)
            }
            Err(_) if marks.provisional || operands.iter().any(holds_stand_in) => {
                Value::placeholder_for(name, operands)
            }
            Err(problem) => self.fail(problem.at(span)),
        };
        value.with_marks(&marks)
    }

    /// `None` if the arguments have the wrong types.
    fn compute(
        &mut self,
        function: Function,
        arguments: &[Value],
        span: Span,
    ) -> Option<Result<Value, Diagnostic>> {
        let bools = || arguments.iter().map(as_bool).collect::<Option<Vec<bool>>>();
        Some(Ok(match (function, arguments) {
            (Function::And, _) => bool_text(!bools()?.contains(&false)),
            (Function::Or, _) => bool_text(bools()?.contains(&true)),
            (Function::Not, [operand]) => bool_text(!as_bool(operand)?),
            (Function::Equals, [left, right]) => bool_text(left == right),
            (Function::Contains, [list, item]) => bool_text(list.as_elements()?.contains(item)),
            (Function::EachMemberEquals, [list, item]) => {
                bool_text(list.as_elements()?.iter().all(|it| it == item))
            }
            (Function::EachMemberIn, [list, allowed]) => {
                let allowed = allowed.as_elements()?;
                bool_text(list.as_elements()?.iter().all(|item| allowed.contains(item)))
            }
            (Function::Base64, [text]) => {
                base64::engine::general_purpose::STANDARD.encode(text.as_str()?).into()
            }
            (Function::Cidr, [block, count, bits @ ..]) => {
                let bits = bits.first().map_or(Some(cidr::DEFAULT_HOST_BITS), whole)?;
                return cidr::subnets(block.as_str()?, whole(count)?, bits);
            }
            (Function::FindInMap, [name, first, second, default @ ..]) => {
                [name, first, second].iter().try_for_each(|key| key.as_str().map(drop))?;
                let found = self.find_in_map(name, [first, second]);
                let default =
                    default.first().map(|it| it.get("DefaultValue").cloned().unwrap_or(Value::NULL));
                return Some(found.or_else(|missing| default.ok_or(missing)));
            }
            (Function::Join, [delimiter, list]) => {
                self.concatenate(list.as_elements()?, delimiter.as_str()?, span)?
            }
            (Function::Select, [index, list]) => {
                return Some(select(whole(index)?, index, list.as_elements()?));
            }
            (Function::Split, [delimiter, text]) => {
                let delimiter = delimiter.as_str().filter(|delimiter| !delimiter.is_empty())?;
                Value::tuple(text.as_str()?.split(delimiter).map(Value::from))
            }
            (Function::Length, [list]) => list.as_elements()?.len().to_string().into(),
            (Function::ToJsonString, [data]) => data.size().map(|_| data.to_json().to_string())?.into(),
            (Function::GetAZs, [region]) => account::zones(region, span, self.context)?,
            (Function::ImportValue, [name]) => account::look_up("import", &[name], span, self.context)?,
            (Function::GetStackOutput, [query]) => {
                let names = [query.get("StackName")?, query.get("OutputName")?];
                account::look_up("output", &names, span, self.context)?
            }
            (Function::AccountQuery, _) => provisional("<account>".into()),
            _ => return None,
        }))
    }

    pub(super) fn concatenate(&mut self, pieces: &[Value], delimiter: &str, span: Span) -> Option<Value> {
        let texts = pieces.iter().map(|piece| piece.as_str().or(piece.is_null().then_some("")));
        let texts: Vec<&str> = texts.collect::<Option<_>>()?;
        let length: u64 = texts.iter().map(|text| (text.len() + delimiter.len()) as u64).sum();
        Some(if length > MAX_WEIGHT { self.too_large(span) } else { texts.join(delimiter).into() })
    }

    fn find_in_map(&self, name: &Value, keys: [&Value; 2]) -> Result<Value, Diagnostic> {
        let mappings = &self.scope.mappings;
        let Some(mapping) = name.as_str().and_then(|name| mappings.get(name)) else {
            return Err(missing("Mappings", name, mappings.keys()));
        };
        let (mut found, mut owner) = (&mapping.item, eco_format!("The mapping {}", quote(name)));
        for key in keys {
            let entry = key.as_str().and_then(|key| found.get(key));
            found = match entry {
                Some(entry) => entry,
                None if mapping.item.marks().provisional => {
                    return Ok(Value::placeholder_for("Fn::FindInMap", &keys.map(Value::clone))
                        .with_marks(mapping.item.marks()));
                }
                None => {
                    let known = found.as_attributes().into_iter().flat_map(|entries| entries.keys());
                    return Err(missing(&owner, key, known).with_label(mapping.name, "The mapping."));
                }
            };
            owner = eco_format!("{owner}, under {},", quote(key));
        }
        Ok(found.clone())
    }
}

/// An operand that decides `Fn::And` or `Fn::Or` by itself, whatever the stand-ins among the others are.
fn deciding_operand(function: Function, operands: &[Value]) -> Option<&Value> {
    let deciding = match function {
        Function::And => false,
        Function::Or => true,
        _ => return None,
    };
    operands.iter().any(|it| it.marks().provisional).then_some(())?;
    operands.iter().find(|it| as_bool(it) == Some(deciding) && !it.marks().provisional)
}

fn whole(value: &Value) -> Option<usize> {
    value.as_str()?.trim().parse().ok()
}

fn select(position: usize, index: &Value, items: &[Value]) -> Result<Value, Diagnostic> {
    items.get(position).cloned().ok_or_else(|| {
        let detail = eco_format!("The index is {}, and the list's length is {}.", quote(index), items.len());
        Diagnostic::error("Fn::Select is out of range", detail).with_hint("The first item has the index 0.")
    })
}

fn missing<'a>(owner: &str, key: &Value, known: impl Iterator<Item = &'a EcoString>) -> Diagnostic {
    const MAX_LISTED: usize = 8;
    let known: Vec<&str> = known.map(EcoString::as_str).collect();
    let error =
        Diagnostic::error("Missing mapping key", eco_format!("{owner} has no entry for {}.", quote(key)));
    let listed = known[..known.len().min(MAX_LISTED)].join(", ");
    let hint = match known.len() {
        0 => "Add the entry.".into(),
        1..=MAX_LISTED => eco_format!("Add the entry, or use one of {listed}."),
        _ => eco_format!("Add the entry, or use one such as {listed}."),
    };
    error.with_hint(hint)
}
