//! Reads the parts of an address from its text.

use std::ops::Range;

use ecow::EcoString;
use planscope_syntax::{FileId, hcl};

/// `module.a["x.y"].module.b` gives `module.a["x.y"]`, and then the whole.
pub fn module_prefixes(module: &str) -> impl Iterator<Item = &str> {
    let ends =
        unquoted(module).filter(|&(_, byte)| byte == b'.').map(|(offset, _)| offset).skip(1).step_by(2);
    ends.chain((!module.is_empty()).then_some(module.len())).map(|end| &module[..end])
}

/// The address without its last instance key, if it ends in one.
pub fn block_address(address: &str) -> &str {
    let bracket = unquoted(address).filter(|&(_, byte)| byte == b'[').last();
    bracket.filter(|_| address.ends_with(']')).map_or(address, |(offset, _)| &address[..offset])
}

/// `module.a[0].b.c["x"]` gives `module.a.b.c`.
pub fn without_keys(address: &str) -> String {
    let (mut plain, mut start) = (String::new(), 0);
    for (offset, byte) in unquoted(address) {
        match byte {
            b'[' => plain.push_str(&address[start..offset]),
            b']' => start = offset + 1,
            _ => {}
        }
    }
    plain + &address[start..]
}

/// Where each key that is a string lies, with its brackets.
pub fn string_keys(address: &str) -> impl Iterator<Item = Range<usize>> {
    let mut start = None;
    unquoted(address).filter_map(move |(offset, byte)| {
        if byte == b'[' {
            start = Some(offset).filter(|_| address[offset..].starts_with("[\""));
        }
        start.take_if(|_| byte == b']').map(|start| start..offset + 1)
    })
}

/// `module.a["x"].b.c["y"]` gives `module.a` with `x`, and then `module.a.b.c` with `y`.
pub(crate) fn keys_by_block(address: &str) -> impl Iterator<Item = (String, EcoString)> {
    string_keys(address).map(|range| {
        let quoted = &address[range.start + 1..range.end - 1];
        let unescaped = quoted.contains(['\\', '{']).then(|| hcl::parse_expression(quoted, FileId::NONE).0);
        let key = unescaped.and_then(|it| it.as_str().cloned());
        (without_keys(&address[..range.start]), key.unwrap_or_else(|| quoted.trim_matches('"').into()))
    })
}

pub fn without_module<'a>(address: &'a str, module: &str) -> &'a str {
    address.strip_prefix(module).and_then(|rest| rest.strip_prefix('.')).unwrap_or(address)
}

/// The bytes outside quoted keys, with their offsets.
fn unquoted(address: &str) -> impl Iterator<Item = (usize, u8)> {
    let (mut quoted, mut escaped) = (false, false);
    address.bytes().enumerate().filter(move |&(_, byte)| {
        quoted ^= byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        !quoted
    })
}
