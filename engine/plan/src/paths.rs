//! Reads the parts of an address from its text.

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
