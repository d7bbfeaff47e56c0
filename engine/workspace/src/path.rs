//! Paths with forward slashes. The top folder is the empty path.

/// Resolves `path` against `folder`. The result has no `.`, and `..` only at its start.
pub fn join_path(folder: &str, path: &str) -> String {
    let folder = if path.starts_with('/') { "/" } else { folder };
    let mut parts: Vec<&str> = Vec::new();
    for part in [folder, path].iter().flat_map(|text| text.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    let root = if folder.starts_with('/') { "/" } else { "" };
    format!("{root}{}", parts.join("/"))
}

/// Splits a path into its folder and its name.
pub fn split_path(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

/// Whether `path` is `folder` or lies anywhere below it.
pub fn is_within(path: &str, folder: &str) -> bool {
    folder.is_empty()
        || path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// The way from `folder` to `path`, such as `../modules/main.tf` from `live` to `modules/main.tf`.
pub fn relative_path(mut folder: &str, path: &str) -> String {
    let mut way = String::new();
    while !is_within(path, folder) {
        way += "../";
        folder = split_path(folder).0;
    }
    way + path[folder.len()..].trim_start_matches('/')
}
