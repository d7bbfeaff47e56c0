//! JSON text as Go's encoder writes it, and therefore as the real tools and providers do.

/// `text` as a JSON string with its quotes, and with only the escapes that JSON requires.
pub fn json_string(text: &str) -> String {
    serde_json::to_string(text).unwrap_or_default()
}

/// Adds Go's extra escapes to JSON text. They cover what is special in HTML and JavaScript: `<` becomes `\u003c`.
pub fn escape_as_go(json: String) -> String {
    const ESCAPED: [char; 5] = ['<', '>', '&', '\u{2028}', '\u{2029}'];
    if !json.contains(ESCAPED) {
        return json;
    }
    let mut escaped = String::with_capacity(json.len());
    for character in json.chars() {
        match ESCAPED.contains(&character) {
            true => escaped += &format!("\\u{:04x}", u32::from(character)),
            false => escaped.push(character),
        }
    }
    escaped
}
