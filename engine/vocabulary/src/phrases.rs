//! English for counts and lists.

/// A count with its noun, such as "1 change" or "2 changes".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The first `max` names and a count of the rest, such as "a, b and 4 more".
pub fn first_of(names: &[impl AsRef<str>], max: usize) -> String {
    let first: Vec<&str> = names.iter().take(max).map(AsRef::as_ref).collect();
    match names.len() - first.len() {
        0 => first.join(", "),
        more => format!("{} and {more} more", first.join(", ")),
    }
}

/// The first `max` names as code, such as "`a`, `b` or `c`", or "`a`, `b`, `c` and 4 more".
pub fn code_list(names: &[impl AsRef<str>], max: usize, conjunction: &str) -> String {
    let mut parts: Vec<String> = names.iter().take(max).map(|name| format!("`{}`", name.as_ref())).collect();
    parts.extend((names.len() > max).then(|| format!("{} more", names.len() - max)));
    let last = parts.pop().unwrap_or_default();
    if parts.is_empty() { last } else { format!("{} {conjunction} {last}", parts.join(", ")) }
}

/// A sentence that counts the assumptions that a list leaves out, if it leaves out any.
pub fn other_assumptions(listed: usize, all: usize) -> Option<String> {
    let (count, noun) = (all - listed, if listed == 0 { "assumption" } else { "other assumption" });
    let verb = if count == 1 { "lies" } else { "lie" };
    (count > 0).then(|| format!("{} {verb} behind no change.", counted(count, noun)))
}
