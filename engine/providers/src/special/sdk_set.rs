//! The order in which the older SDK lists the elements of a set. It shows wherever a provider joins them.

use planscope_value::{Value, View};

/// The elements, by the decimal text of their checksums.
pub(super) fn in_sdk_order(set: &Value) -> Vec<&Value> {
    let mut elements: Vec<_> = set.as_elements().unwrap_or_default().iter().collect();
    elements.sort_by_cached_key(|element| crc32fast::hash(hashed_text(element).as_bytes()).to_string());
    elements
}

fn hashed_text(value: &Value) -> String {
    let member = |element: &Value| match element.view() {
        View::Object(_) => format!("<{}>;", hashed_text(element)),
        _ => hashed_text(element),
    };
    match (value.view(), value.ty()) {
        (View::Object(fields), _) => {
            fields.iter().map(|(name, it)| format!("{name}:{}", hashed_text(it))).collect()
        }
        (_, planscope_value::Type::Set(_)) => {
            format!("{{{}}};", in_sdk_order(value).into_iter().map(member).collect::<String>())
        }
        (View::List(elements), _) => format!("({});", elements.iter().map(member).collect::<String>()),
        _ => format!("{};", value.as_str().unwrap_or_default()),
    }
}
