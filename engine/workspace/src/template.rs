//! Recognizes a CloudFormation template by its text.

/// Whether the text is a CloudFormation template. It is not parsed, so one with a syntax error still counts.
pub fn looks_like_template(text: &str) -> bool {
    // Terraform may hold a whole template in a string. This test also ends early in a long configuration.
    if text.lines().any(opens_common_block) {
        return false;
    }
    let has_resources = text.lines().any(|line| line.trim_end() == "Resources:")
        || (has_key(text, "Resources") && has_key(text, "Type") && text.contains("::"));
    has_resources || has_key(text, "AWSTemplateFormatVersion")
}

/// Whether `key` stands before a colon, bare or in quotes that are not escaped.
fn has_key(text: &str, key: &str) -> bool {
    text.match_indices(key).any(|(start, _)| {
        let rest = text[start + key.len()..].trim_start_matches(['"', '\'']).trim_start_matches([' ', '\t']);
        rest.starts_with(':') && !text[..start].ends_with(char::is_alphanumeric)
    })
}

fn opens_common_block(line: &str) -> bool {
    ["resource \"", "data \"", "module \"", "variable \"", "output \"", "locals {"]
        .iter()
        .any(|start| line.starts_with(start))
}
