//! Values from JSON, with the masks that say which parts are unknown or sensitive.
//!
//! A plan repeats most values: on both sides of a change, and from one instance to the next. Equal text gives
//! one shared value, which is what keeps a large plan small in memory.

use std::collections::BTreeMap;
use std::rc::Rc;

use ecow::EcoString;
use planscope_syntax::MAX_NESTING;
use planscope_value::{Number, Origin, Path, Step, Type, Value};
use rustc_hash::FxHashMap;
use serde_json::value::RawValue;

use super::raw::{self, Members, Text};

/// Shorter text is held inline or is quicker to read again.
const LEAST_SHARED: usize = 18;

#[derive(Default)]
pub(crate) struct Values<'a> {
    plain: FxHashMap<&'a str, Value>,
    masks: FxHashMap<&'a str, Mask<'a>>,
    names: FxHashMap<Text<'a>, EcoString>,
    /// Whether a value was nested so deeply that its innermost parts are masked unread.
    pub(crate) is_cut: bool,
}

/// A value as the file has it. Any of the three may be absent.
#[derive(Clone, Copy, Default)]
pub(crate) struct Written<'a> {
    pub(crate) value: Option<&'a RawValue>,
    pub(crate) unknown: Option<&'a RawValue>,
    pub(crate) sensitive: Option<&'a RawValue>,
}

#[derive(Clone, Default)]
enum Mask<'a> {
    #[default]
    Nothing,
    All,
    Members(Rc<BTreeMap<Text<'a>, Mask<'a>>>),
    Elements(Rc<[Mask<'a>]>),
}

impl<'a> Mask<'a> {
    fn member(&self, name: &Text<'a>) -> &Self {
        let Self::Members(members) = self else { return &Self::Nothing };
        members.get(name).unwrap_or(&Self::Nothing)
    }

    fn element(&self, index: usize) -> &Self {
        let Self::Elements(elements) = self else { return &Self::Nothing };
        elements.get(index).unwrap_or(&Self::Nothing)
    }
}

#[derive(Clone, Copy)]
struct Masks<'m, 'a> {
    unknown: &'m Mask<'a>,
    sensitive: &'m Mask<'a>,
    /// What each unknown part becomes.
    awaited: &'m Value,
}

impl<'a> Values<'a> {
    /// The file does not say what an unknown waits for, so each is put down to `owner`.
    pub(crate) fn read(&mut self, written: Written<'a>, owner: &EcoString) -> Value {
        let [unknown, sensitive] =
            [written.unknown, written.sensitive].map(|mask| self.mask(mask.unwrap_or(RawValue::NULL), 0));
        let awaited = match unknown {
            Mask::Nothing => Value::NULL,
            _ => Value::unknown(Type::Dynamic, Origin::new(owner.clone(), "")),
        };
        let masks = Masks { unknown: &unknown, sensitive: &sensitive, awaited: &awaited };
        self.value(written.value.unwrap_or(RawValue::NULL), masks, 0)
    }

    pub(super) fn name(&mut self, name: Text<'a>) -> EcoString {
        if name.len() <= EcoString::INLINE_LIMIT {
            return (*name).into();
        }
        self.names.entry(name).or_insert_with_key(|name| (**name).into()).clone()
    }

    fn value(&mut self, raw: &'a RawValue, masks: Masks<'_, 'a>, depth: usize) -> Value {
        let text = raw.get();
        let is_plain = matches!((masks.unknown, masks.sensitive), (Mask::Nothing, Mask::Nothing));
        let is_shared = is_plain && (text.len() >= LEAST_SHARED || text.starts_with(['{', '[']));
        if is_shared && let Some(known) = self.plain.get(text) {
            return known.clone();
        }
        let value = match (masks.unknown, masks.sensitive) {
            (_, Mask::All) => {
                self.value(raw, Masks { sensitive: &Mask::Nothing, ..masks }, depth).sensitive()
            }
            (Mask::All, _) => masks.awaited.clone(),
            _ if depth > MAX_NESTING / 2 => {
                self.is_cut = true;
                Value::string("…").sensitive()
            }
            _ => self.unshared(raw, masks, depth),
        };
        if is_shared {
            self.plain.insert(text, value.clone());
        }
        value
    }

    fn unshared(&mut self, raw: &'a RawValue, masks: Masks<'_, 'a>, depth: usize) -> Value {
        let Masks { unknown, sensitive, .. } = masks;
        let value = match (raw.get().bytes().next(), unknown) {
            (Some(b'{'), _) | (Some(b'n'), Mask::Members(_)) => {
                let mut members: Members = raw::parse(raw).unwrap_or_default();
                // An unknown attribute is left out of the value.
                if let Mask::Members(awaited) = unknown {
                    awaited.keys().for_each(|name| _ = members.entry(name.clone()).or_insert(RawValue::NULL));
                }
                Value::object(members.into_iter().map(|(name, raw)| {
                    let masks =
                        Masks { unknown: unknown.member(&name), sensitive: sensitive.member(&name), ..masks };
                    (self.name(name), self.value(raw, masks, depth + 1))
                }))
            }
            (Some(b'['), _) | (Some(b'n'), Mask::Elements(_)) => {
                let mut elements: Vec<&RawValue> = raw::parse(raw).unwrap_or_default();
                if let Mask::Elements(awaited) = unknown {
                    elements.resize(elements.len().max(awaited.len()), RawValue::NULL);
                }
                let elements = elements.into_iter().enumerate().map(|(index, raw)| {
                    let masks = Masks {
                        unknown: unknown.element(index),
                        sensitive: sensitive.element(index),
                        ..masks
                    };
                    self.value(raw, masks, depth + 1)
                });
                let elements: Vec<Value> = elements.collect();
                // A diff takes a list of objects within a block for nested blocks, and a tuple for a value.
                match depth > 0 && elements.first().is_some_and(|first| first.as_attributes().is_some()) {
                    true => Value::list(Type::Dynamic, elements),
                    false => Value::tuple(elements),
                }
            }
            (Some(b'"'), _) => raw::parse::<Text>(raw).map_or(Value::NULL, |text| Value::string(&*text)),
            (Some(b't'), _) => Value::bool(true),
            (Some(b'f'), _) => Value::bool(false),
            (Some(b'n'), _) => Value::NULL,
            _ => Number::parse(raw.get()).map_or(Value::NULL, Value::from),
        };
        // A mask of another shape than its value cannot say which part it means.
        let fits = match sensitive {
            Mask::Members(_) => value.as_attributes().is_some(),
            Mask::Elements(_) => value.as_elements().is_some(),
            Mask::Nothing | Mask::All => true,
        };
        if fits || value.is_null() { value } else { value.sensitive() }
    }

    fn mask(&mut self, raw: &'a RawValue, depth: usize) -> Mask<'a> {
        let text = raw.get();
        if !text.contains("true") {
            return Mask::Nothing;
        }
        if let Some(known) = self.masks.get(text) {
            return known.clone();
        }
        let is_set = |mask: &Mask| !matches!(mask, Mask::Nothing);
        let mask = match text.bytes().next() {
            Some(b'{') if depth < MAX_NESTING / 2 => {
                let members = raw::parse::<Members>(raw).into_iter().flatten();
                let members = members.map(|(name, raw)| (name, self.mask(raw, depth + 1)));
                Mask::Members(Rc::new(members.filter(|(_, mask)| is_set(mask)).collect()))
            }
            Some(b'[') if depth < MAX_NESTING / 2 => {
                let elements = raw::parse::<Vec<&RawValue>>(raw).into_iter().flatten();
                Mask::Elements(elements.map(|raw| self.mask(raw, depth + 1)).collect())
            }
            _ => Mask::All,
        };
        self.masks.insert(text, mask.clone());
        mask
    }
}

/// One of `replace_paths`. A step into a set is the element itself, so the path ends at the set.
pub(crate) fn path(steps: &[&RawValue]) -> Path {
    let step = |raw: &&RawValue| {
        let name = raw::parse::<Text>(raw).map(|name| Step::Attribute((*name).into()));
        name.or_else(|| raw::parse(raw).map(Step::Index))
    };
    steps.iter().map_while(step).collect()
}

/// With no schema at hand, the attributes that hold lists of objects are taken for nested blocks.
pub(crate) fn block_names(sides: [&Value; 2]) -> Vec<EcoString> {
    let holds_objects = |value: &Value| {
        let elements = value.as_elements().unwrap_or_default();
        !elements.is_empty() && elements.iter().all(|element| element.as_attributes().is_some())
    };
    let attributes = sides.into_iter().filter_map(Value::as_attributes).flatten();
    let mut names: Vec<_> =
        attributes.filter(|(_, it)| holds_objects(it)).map(|(name, _)| name.clone()).collect();
    names.sort_unstable();
    names.dedup();
    names
}
