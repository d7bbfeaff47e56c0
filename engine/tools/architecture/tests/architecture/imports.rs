//! Finds which files of a crate each of its files names.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{TokenStream, TokenTree};

/// The segments of a path. A module's path leaves out `crate`, so the root's is empty.
pub(crate) type Path = Vec<String>;

/// The paths that one file spells out, each with the name under which a `use` binds it.
#[derive(Default)]
struct File {
    paths: Vec<Path>,
    bindings: BTreeMap<String, Path>,
}

/// For each module, the modules that define the items it names. Re-exports are followed.
pub(crate) fn imports(sources: &BTreeMap<Path, String>) -> BTreeMap<Path, BTreeSet<Path>> {
    let mut files = BTreeMap::<Path, File>::new();
    for (module, text) in sources {
        scan(text.parse().unwrap(), files.entry(module.clone()).or_default());
    }
    let of = |module, file: &File| file.paths.iter().map(|path| resolve(&files, module, path)).collect();
    files.iter().map(|(module, file)| (module.clone(), of(module, file))).collect()
}

/// The module that defines `path`, as seen from `module`. An item of another crate gives the module that names it.
fn resolve(files: &BTreeMap<Path, File>, module: &Path, path: &[String]) -> Path {
    let Some((first, rest)) = path.split_first() else { return module.clone() };
    let child = [module.as_slice(), std::slice::from_ref(first)].concat();
    let next = match (first.as_str(), files[module].bindings.get(first)) {
        ("crate", _) => Path::new(),
        ("self", _) => module.clone(),
        ("super", _) => module[..module.len() - 1].to_vec(),
        _ if files.contains_key(&child) => child,
        (_, Some(bound)) if bound[0] != *first => return resolve(files, module, &[bound, rest].concat()),
        _ => return module.clone(),
    };
    resolve(files, &next, rest)
}

/// Works on tokens and not on a syntax tree, so that it sees into macros such as `view!`.
fn scan(tokens: TokenStream, file: &mut File) {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let mut rest = tokens.as_slice();
    while let [token, after @ ..] = rest {
        rest = match (token, after) {
            // An inline module, such as a file's tests, has another `super`.
            (TokenTree::Ident(word), [_, TokenTree::Group(_), after @ ..]) if word == "mod" => after,
            (TokenTree::Ident(word), _) if word == "use" => read_path(after, Path::new(), true, file),
            (TokenTree::Ident(_), _) => read_path(rest, Path::new(), false, file),
            (TokenTree::Group(group), _) => {
                scan(group.stream(), file);
                after
            }
            _ => after,
        };
    }
}

/// Reads `a::b`, `a::b as c` or `a::{b, c}` after `path`, and returns the tokens that follow.
fn read_path<'a>(tokens: &'a [TokenTree], mut path: Path, is_use: bool, file: &mut File) -> &'a [TokenTree] {
    let is = |token: &TokenTree, sign| matches!(token, TokenTree::Punct(it) if it.as_char() == sign);
    match tokens {
        [TokenTree::Ident(name), a, b, rest @ ..] if is(a, ':') && is(b, ':') => {
            path.push(name.to_string());
            read_path(rest, path, is_use, file)
        }
        [TokenTree::Ident(name), rest @ ..] => {
            path.push(name.to_string());
            let bound = match rest {
                [TokenTree::Ident(word), TokenTree::Ident(alias), ..] if word == "as" => alias,
                _ => name,
            };
            file.bindings.extend(is_use.then(|| (bound.to_string(), path.clone())));
            file.paths.extend((path.len() > 1).then_some(path));
            rest
        }
        [TokenTree::Group(group), rest @ ..] if is_use => {
            let items: Vec<TokenTree> = group.stream().into_iter().collect();
            for item in items.split(|token| is(token, ',')) {
                read_path(item, path.clone(), true, file);
            }
            rest
        }
        _ => {
            file.paths.push(path);
            tokens
        }
    }
}
