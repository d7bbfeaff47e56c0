//! Masks the inputs of a closed module that look secret. Only its files would say which are sensitive.

use planscope_value::{Marks, PAIR_NAMES, PAIR_VALUES, Step, Value, is_secret_name};

pub(super) fn concealed(inputs: &Value) -> Value {
    inputs.transform(&mut |path, part| {
        let is_scalar = part.as_str().is_some() || part.as_number().is_some();
        let is_secret = is_scalar
            && (path.iter().filter_map(Step::name).any(|name| is_secret_name(name))
                || is_value_of_secret_pair(inputs, path)
                || part.as_str().is_some_and(holds_credentials));
        is_secret.then(|| part.clone().with_marks(&Marks::CONCEALED))
    })
}

/// As in `{ name = "DB_PASSWORD", value = "…" }`.
fn is_value_of_secret_pair(inputs: &Value, path: &[Step]) -> bool {
    let Some((last, outer)) = path.split_last() else { return false };
    let name = || PAIR_NAMES.iter().find_map(|key| inputs.at(outer)?.get(key)?.as_str());
    last.name().is_some_and(|key| PAIR_VALUES.contains(&key.as_str())) && name().is_some_and(is_secret_name)
}

/// Whether it is a URL with a user, or a query or connection string that sets a secret.
fn holds_credentials(text: &str) -> bool {
    let authority = text.split_once("://").and_then(|(_, rest)| rest.split('/').next());
    let mut keys = text.split([';', '&', '?']).filter_map(|setting| Some(setting.split_once('=')?.0));
    authority.and_then(|it| it.split_once('@')).is_some_and(|(user, _)| user != "git")
        || keys.any(|key| key == "sshkey" || is_secret_name(key))
}
