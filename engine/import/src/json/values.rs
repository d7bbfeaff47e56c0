//! Converts JSON to values, applying the masks that say which parts are unknown or sensitive.
//!
//! A plan repeats most values: on both sides of a change, and from one instance to the next. Equal text gives one
//! shared value, which keeps a large plan small in memory.

use std::collections::BTreeMap;
use std::rc::Rc;

use ecow::EcoString;
use planscope_syntax::MAX_NESTING;
use planscope_value::{Number, Origin, Path, PathStep, Type, Value};
use rustc_hash::FxHashMap;
use serde_json::value::RawValue;

use crate::raw::{self, JsonStr, Members};

/// Shorter scalars are not cached, because they are stored inline or are quicker to parse again.
const MIN_SHARED_BYTES: usize = 18;

#[derive(Default)]
pub(super) struct ValueCache<'a> {
    plain: FxHashMap<&'a str, Value>,
    masks: FxHashMap<&'a str, Mask<'a>>,
    names: FxHashMap<JsonStr<'a>, EcoString>,
    /// Whether some value was nested so deeply that its innermost parts were masked instead of read.
    pub(super) is_cut: bool,
}

/// A value with its two masks, such as `after`, `after_unknown` and `after_sensitive`. Any may be absent.
#[derive(Clone, Copy, Default)]
pub(super) struct MaskedJson<'a> {
    pub(super) value: Option<&'a RawValue>,
    pub(super) unknown: Option<&'a RawValue>,
    pub(super) sensitive: Option<&'a RawValue>,
}

#[derive(Clone, Default)]
enum Mask<'a> {
    #[default]
    Nothing,
    All,
    Members(Rc<BTreeMap<JsonStr<'a>, Mask<'a>>>),
    Elements(Rc<[Mask<'a>]>),
}

impl<'a> Mask<'a> {
    fn member(&self, name: &JsonStr<'a>) -> &Self {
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
    /// The value that replaces each unknown part.
    unknown_value: &'m Value,
}

impl<'a> ValueCache<'a> {
    /// The file does not say what an unknown waits for, so `owner` becomes the origin of each.
    pub(super) fn read(&mut self, written: MaskedJson<'a>, owner: &EcoString) -> Value {
        let [unknown, sensitive] =
            [written.unknown, written.sensitive].map(|mask| self.mask(mask.unwrap_or(RawValue::NULL), 0));
        let unknown_value = match unknown {
            Mask::Nothing => Value::NULL,
            _ => Value::unknown(Type::Dynamic, Origin::new(owner.clone(), "")),
        };
        let masks = Masks { unknown: &unknown, sensitive: &sensitive, unknown_value: &unknown_value };
        self.value(written.value.unwrap_or(RawValue::NULL), masks, 0)
    }

    pub(super) fn name(&mut self, name: JsonStr<'a>) -> EcoString {
        if name.len() <= EcoString::INLINE_LIMIT {
            return (*name).into();
        }
        self.names.entry(name).or_insert_with_key(|name| (**name).into()).clone()
    }

    fn value(&mut self, raw: &'a RawValue, masks: Masks<'_, 'a>, depth: usize) -> Value {
        let text = raw.get();
        let is_plain = matches!((masks.unknown, masks.sensitive), (Mask::Nothing, Mask::Nothing));
        let is_shared = is_plain && (text.len() >= MIN_SHARED_BYTES || text.starts_with(['{', '[']));
        if is_shared && let Some(known) = self.plain.get(text) {
            return known.clone();
        }
        let value = match (masks.unknown, masks.sensitive) {
            (_, Mask::All) => {
                self.value(raw, Masks { sensitive: &Mask::Nothing, ..masks }, depth).sensitive()
            }
            (Mask::All, _) => masks.unknown_value.clone(),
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
                // Plan JSON omits an unknown attribute from the value, and lists it only in the mask.
                if let Mask::Members(unknowns) = unknown {
                    unknowns
                        .keys()
                        .for_each(|name| _ = members.entry(name.clone()).or_insert(RawValue::NULL));
                }
                Value::object(members.into_iter().map(|(name, raw)| {
                    let masks =
                        Masks { unknown: unknown.member(&name), sensitive: sensitive.member(&name), ..masks };
                    (self.name(name), self.value(raw, masks, depth + 1))
                }))
            }
            (Some(b'['), _) | (Some(b'n'), Mask::Elements(_)) => {
                let mut elements: Vec<&RawValue> = raw::parse(raw).unwrap_or_default();
                if let Mask::Elements(unknowns) = unknown {
                    elements.resize(elements.len().max(unknowns.len()), RawValue::NULL);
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
                // Diffs show a list of objects as nested blocks, and a tuple as a plain value.
                match depth > 0 && elements.first().is_some_and(|first| first.as_attributes().is_some()) {
                    true => Value::list(Type::Dynamic, elements),
                    false => Value::tuple(elements),
                }
            }
            (Some(b'"'), _) => raw::parse::<JsonStr>(raw).map_or(Value::NULL, |text| Value::string(&*text)),
            (Some(b't'), _) => Value::bool(true),
            (Some(b'f'), _) => Value::bool(false),
            (Some(b'n'), _) => Value::NULL,
            _ => Number::parse(raw.get()).map_or(Value::NULL, Value::from),
        };
        // If the mask's shape differs from the value's, the sensitive part is unclear, so the whole is masked.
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

/// Reads one of `replace_paths`. A step into a set is the element itself, so such a path ends at the set.
pub(super) fn path(steps: &[&RawValue]) -> Path {
    let step = |raw: &&RawValue| {
        let name = raw::parse::<JsonStr>(raw).map(|name| PathStep::Attribute((*name).into()));
        name.or_else(|| raw::parse(raw).map(PathStep::Index))
    };
    steps.iter().map_while(step).collect()
}
