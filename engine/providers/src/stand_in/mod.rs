//! Makes up plausible values for what only a real provider could tell.
//!
//! A pack's templates come first, and any other attribute gets a value that suits its name and type. In a template,
//! `{name}` is an attribute of the object, `{a|b}` is the first of those that has a value, and `{hex:8}`,
//! `{digits:8}`, `{lower:8}`, `{upper:8}`, `{uuid}` and `{octet}` are random.

mod names;
pub(crate) mod rng;

use planscope_value::{AssumptionId, Attributes, Marks, Origin, Type, Value, convert};
use serde_json::Value as Json;

use crate::model::TypeModel;
use crate::pack::Presence;
use crate::schema::{Field, Schema};
use crate::values::{get, with};
use crate::{InstanceRequest, TypeKind};
use rng::SeededRng;

/// How many elements a data source's made-up list of ids or names has.
const RESULT_COUNT: usize = 3;

pub(crate) struct StandIns<'a> {
    pub(crate) model: &'a TypeModel,
    pub(crate) kind: TypeKind,
    pub(crate) address: &'a str,
    pub(crate) request: &'a InstanceRequest<'a>,
    pub(crate) generation: u32,
    /// The text that makes this object's stand-ins differ from another object's.
    pub(crate) seed: &'a str,
    pub(crate) assumption: AssumptionId,
}

impl StandIns<'_> {
    pub(crate) fn rng(&self, attribute: &str) -> SeededRng {
        SeededRng::new(&format!("{}\n{attribute}\n{}", self.seed, self.generation))
    }

    /// Marks `value` as the stand-in for the attribute at `path`.
    fn made_up(&self, path: &str, value: impl Into<Value>) -> Value {
        let name = path.trim_start_matches('.');
        let mut marks = match self.kind {
            TypeKind::Resource if names::is_identity(&self.model.name, name) => Marks::NONE,
            // One digest for the whole object keeps the marks of thousands of objects cheap to join.
            TypeKind::Resource => Marks::stand_in(self.seed),
            _ => Marks::stand_in(&format!("{}\n{name}", self.seed)),
        };
        marks.provisional = true;
        value.into().with_marks(&marks).assuming(self.assumption)
    }

    /// Sets each of these attributes that is still unknown, and marks its value as made up.
    pub(crate) fn fill_unknowns(&self, planned: &Value, values: Vec<(&str, Value)>) -> Value {
        let open = values.into_iter().filter(|(name, _)| !get(planned, name).is_known());
        with(planned, open.map(|(name, value)| (name, self.made_up(name, value))))
    }

    /// Makes every unset argument of a data source unknown, so that it gets a stand-in. Providers fill even
    /// arguments that their schema does not call computed, such as the `project_id` of `google_project`.
    ///
    /// A block that is not written stays empty, but is marked as a stand-in, since a real read might fill it too.
    pub(crate) fn unset_as_unknown(&self, schema: &Schema, object: &Value) -> Value {
        let opened = schema.object(|field| match (get(object, &field.name), &field.nested) {
            (value, _) if field.is_block && field.is_unset(value) => self.made_up(&field.name, value.clone()),
            (value, _) if value.is_null() => Value::unknown(field.ty.clone(), Origin::default()),
            (value, Some(nested)) => {
                nested.map_objects(value, |inner| self.unset_as_unknown(&nested.schema, inner))
            }
            (value, None) => value.clone(),
        });
        opened.with_marks(object.marks())
    }

    /// Replaces every unknown in the object with a stand-in.
    pub(crate) fn fill(&self, planned: &Value) -> Value {
        let mut object = planned.clone();
        for (name, template) in &self.model.stand_ins {
            let Some(unknown) = get(&object, name).as_unknown() else { continue };
            let mut marks = get(&object, name).marks().clone();
            let json = self.expand(template, &object, &mut self.rng(name), &mut marks);
            if let Ok(value) = Value::from_json_as(&json, &unknown.ty) {
                object = with(&object, [(name.clone(), self.made_up(name, value).with_marks(&marks))]);
            }
        }
        self.fill_object(&self.model.schema, &object, &object, "")
    }

    fn fill_object(&self, schema: &Schema, object: &Value, root: &Value, path: &str) -> Value {
        if object.is_wholly_known() {
            return object.clone();
        }
        let filled = schema.object(|field| {
            let (value, path) = (get(object, &field.name), format!("{path}.{}", field.name));
            match &field.nested {
                _ if !object.is_known() || !value.is_known() => {
                    self.field(field, root, &path).with_marks(value.marks())
                }
                Some(nested) => {
                    let mut index = 0..;
                    let mut path = || format!("{path}[{}]", index.next().unwrap_or(0));
                    nested.map_objects(value, |inner| self.fill_object(&nested.schema, inner, root, &path()))
                }
                None => value.transform(&mut |inner, part| match part.as_unknown() {
                    Some(unknown) => {
                        Some(self.of_type(&unknown.ty, &field.name, root, &format!("{path}{inner}")))
                    }
                    None => part.is_wholly_known().then(|| part.clone()),
                }),
            }
        });
        filled.with_marks(object.marks())
    }

    /// The stand-in for one field. A collection that the user could have set is left empty where that is plausible,
    /// so that setting it later shows additions and no removals.
    fn field(&self, field: &Field, root: &Value, path: &str) -> Value {
        let is_settable = field.presence != Presence::Computed && self.kind == TypeKind::Resource;
        match (&field.nested, &field.ty) {
            _ if field.default.is_some() => field.default.clone().unwrap_or(Value::NULL),
            (Some(nested), Type::List(element)) if nested.max_items == 1 || !is_settable => {
                let object = nested.schema.object(|inner| {
                    match !is_settable || inner.is_computed() || inner.presence == Presence::Required {
                        true => self.field(inner, root, &format!("{path}.{}", inner.name)),
                        false => inner.default.clone().unwrap_or_else(|| inner.absent()),
                    }
                });
                self.made_up(path, Value::list((**element).clone(), [object]))
            }
            (_, ty) if is_settable && ty.element().is_some() => self.emptied(path, ty),
            (_, ty) => self.of_type(ty, &field.name, root, path),
        }
    }

    fn emptied(&self, path: &str, ty: &Type) -> Value {
        let empty = if ty.is_mapping() { Value::empty_object() } else { Value::tuple([]) };
        self.made_up(path, convert(&empty, ty).unwrap_or(empty))
    }

    fn of_type(&self, ty: &Type, name: &str, root: &Value, path: &str) -> Value {
        let placeholder = || Value::placeholder(format!("{}{path}", self.address), self.assumption);
        let elements = |element: &Type| {
            let count =
                if self.kind == TypeKind::DataSource && element.is_primitive() { RESULT_COUNT } else { 1 };
            let name = names::singular(name);
            (0..count)
                .map(|index| self.of_type(element, name, root, &format!("{path}[{index}]")))
                .collect::<Vec<_>>()
        };
        match ty {
            Type::String => {
                let template = names::template(&self.model.name, name);
                let mut marks = Marks::NONE;
                self.made_up(path, self.expand_text(&template, root, &mut self.rng(path), &mut marks))
                    .with_marks(&marks)
            }
            Type::Number => self.made_up(path, names::number(name)),
            Type::Bool => self.made_up(path, false),
            Type::List(element) => self.made_up(path, Value::list((**element).clone(), elements(element))),
            Type::Set(element) => self.made_up(path, Value::set((**element).clone(), elements(element))),
            // Only a top-level map can be an open object. Deeper down, it would break the single element type of a
            // collection around it.
            Type::Map(_) if path.rfind('.') == Some(0) && !path.ends_with(']') => {
                self.made_up(path, Value::open_object(Attributes::new(), placeholder()))
            }
            Type::Map(_) => self.emptied(path, ty),
            Type::Object(object) => {
                Value::object((object.attributes.iter()).map(|(name, ty)| {
                    (name.clone(), self.of_type(ty, name, root, &format!("{path}.{name}")))
                }))
            }
            Type::Tuple(types) => Value::tuple(types.iter().map(|ty| self.of_type(ty, name, root, path))),
            Type::Dynamic => placeholder(),
        }
    }

    fn expand(&self, template: &Json, object: &Value, rng: &mut SeededRng, marks: &mut Marks) -> Json {
        match template {
            Json::String(text) => self.expand_text(text, object, rng, marks).into(),
            Json::Array(items) => items.iter().map(|item| self.expand(item, object, rng, marks)).collect(),
            Json::Object(entries) => {
                entries.iter().map(|(key, item)| (key, self.expand(item, object, rng, marks))).collect()
            }
            _ => template.clone(),
        }
    }

    /// Fills in a template, and adds the marks of the attributes that it uses to `marks`. A brace that starts no
    /// slot stays as it is.
    fn expand_text(&self, template: &str, object: &Value, rng: &mut SeededRng, marks: &mut Marks) -> String {
        let mut pieces = template.split('{');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let is_slot =
                |(slot, _): &(&str, &str)| slot.starts_with(|letter: char| letter.is_ascii_lowercase());
            match piece.split_once('}').filter(is_slot) {
                Some((slot, rest)) => {
                    let holder = |choice| match get(object, choice).as_str() {
                        None if choice == "region" => self.request.provider_config,
                        _ => object,
                    };
                    text.extend(
                        slot.split('|').find_map(|choice| slot_text(choice, holder(choice), rng, marks)),
                    );
                    text.push_str(rest);
                }
                None => text.extend(["{", piece]),
            }
        }
        text
    }
}

fn slot_text(slot: &str, object: &Value, rng: &mut SeededRng, marks: &mut Marks) -> Option<String> {
    let (name, length) =
        slot.split_once(':').map_or((slot, None), |(name, length)| (name, length.parse().ok()));
    let value = get(object, name);
    let own = value.as_str().map(String::from).or_else(|| Some(value.as_i64()?.to_string()));
    if let Some(text) = own.filter(|text| !text.is_empty() && length.is_none()) {
        marks.add(&value.marks().through_provider());
        return Some(text);
    }
    Some(match (name, length) {
        ("hex", Some(length)) => rng.text(rng::HEX, length),
        ("digits", Some(length)) => rng.text(rng::DIGITS, length),
        ("lower", Some(length)) => rng.text(rng::LOWER, length),
        ("upper", Some(length)) => rng.text(rng::UPPER, length),
        ("uuid", _) => rng.uuid(4),
        ("octet", _) => (4 + rng.below(250)).to_string(),
        _ => names::setting(name)?.into(),
    })
}
