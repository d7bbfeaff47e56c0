//! Classifies a module's `source`.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum SourceKind {
    Local,
    Absolute,
    /// `[HOST/]NAMESPACE/NAME/PROVIDER`, the only kind that has versions.
    Registry,
    /// Git, HTTP, a bucket and the like.
    Package,
}

pub(super) fn is_local(source: &str) -> bool {
    ["./", "../", ".\\", "..\\"].iter().any(|start| source.starts_with(start))
}

/// Returns `None` for a source that the real tools would not accept.
pub(super) fn classify(source: &str) -> Option<SourceKind> {
    if is_local(source) {
        return Some(SourceKind::Local);
    }
    if source.starts_with('/') {
        return Some(SourceKind::Absolute);
    }
    let package = source.split("//").next().unwrap_or(source);
    let parts: Vec<&str> = package.split('/').collect();
    let is_name = |part: &&str| {
        part.starts_with(|first: char| first.is_ascii_alphanumeric())
            && part.chars().all(|next| next.is_ascii_alphanumeric() || matches!(next, '-' | '_'))
    };
    let is_host = |part: &str| part.contains('.') && part.starts_with(char::is_alphanumeric);
    match parts.as_slice() {
        ["github.com" | "bitbucket.org", ..] => Some(SourceKind::Package),
        names @ [_, _, _] if names.iter().all(is_name) => Some(SourceKind::Registry),
        [host, names @ ..]
            if names.len() == 3 && names.iter().all(is_name) && is_host(host) && !is_package_host(host) =>
        {
            Some(SourceKind::Registry)
        }
        [first, ..] if first.contains(':') || is_package_host(first) => Some(SourceKind::Package),
        _ => None,
    }
}

fn is_package_host(host: &str) -> bool {
    host.contains('@')
        || host.contains("::")
        || host.ends_with(".amazonaws.com")
        || host.ends_with(".googleapis.com")
}
