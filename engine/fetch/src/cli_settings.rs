//! Reads the text of a CLI configuration file.
//!
//! The real tools read these files as HCL 1, not as the language of modules: a comma may follow any item, a key may be
//! quoted, and `a "b" {` is the same as `a = { b = {`.

use regex_lite::Regex;
use serde_json::Value as Json;

/// A comment, a string, a word, or any other single character.
const TOKEN: &str = r#"(?s)(?:#|//)[^\n]*|/\*.*?\*/|"(?:[^"\\\n]|\\.)*"|[\w.-]+|\S"#;
/// No setting that is used lies deeper.
const MAX_DEPTH: usize = 16;

/// The settings as nested objects, with each value as a string. The error is the line of the first mistake.
pub(crate) fn parse(text: &str) -> Result<Json, usize> {
    if text.trim_start().starts_with('{') {
        return serde_json::from_str(text).map_err(|error| error.line());
    }
    let line = |offset: usize| text[..offset].matches('\n').count() + 1;
    let tokens = Regex::new(TOKEN).map_err(|_| line(0))?;
    let (mut settings, mut keys, mut wants_value) = (Json::Null, Vec::<String>::new(), false);
    // Each open bracket, with its offset and the number of keys that lead to it.
    let mut open: Vec<(&str, usize, usize)> = Vec::new();
    for found in tokens.find_iter(text) {
        let (token, (bracket, _, depth)) = (found.as_str(), open.last().copied().unwrap_or_default());
        let (has_key, is_in_list) = (keys.len() > depth, bracket == "[");
        let is_text = token.len() > 1 || token.starts_with(char::is_alphanumeric);
        let unquoted = || serde_json::from_str(token).unwrap_or_else(|_| token.trim_matches('"').to_owned());
        match token {
            _ if ["#", "//", "/*", ","].iter().any(|start| token.starts_with(start)) => {}
            "=" if has_key && !wants_value => wants_value = true,
            "{" | "[" if has_key || is_in_list => {
                open.push((token, found.start(), keys.len()));
                member(&mut settings, &keys);
                wants_value = false;
            }
            "}" | "]" if !has_key && matches!((bracket, token), ("{", "}") | ("[", "]")) => {
                open.pop();
                keys.truncate(open.last().map_or(0, |&(.., depth)| depth));
            }
            _ if is_text && is_in_list => {}
            _ if is_text && wants_value => {
                *member(&mut settings, &keys) = unquoted().into();
                keys.truncate(depth);
                wants_value = false;
            }
            _ if is_text && keys.len() < MAX_DEPTH => keys.push(unquoted()),
            _ => return Err(line(found.start())),
        }
    }
    match open.last() {
        Some(&(_, offset, _)) => Err(line(offset)),
        None if keys.is_empty() => Ok(settings),
        None => Err(line(text.trim_end().len())),
    }
}

/// Makes the objects on the way to it.
fn member<'a>(settings: &'a mut Json, keys: &[String]) -> &'a mut Json {
    keys.iter().fold(settings, |parent, key| {
        if !parent.is_object() {
            *parent = Json::Null;
        }
        &mut parent[key]
    })
}
