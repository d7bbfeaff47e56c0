//! CloudFormation templates, and the files that may hold their parameter values.

use planscope_workspace::{Root, RootFiles, RootKind, kind, looks_like_template, relative_path, split_path};

use super::tree::{Tree, folder_of, lies_under};

/// CloudFormation takes no template over 1 MB, which is twice that in UTF-16.
const MAX_TEMPLATE_BYTES: u64 = 2 << 20;

pub(super) fn roots(tree: &Tree<'_>) -> Vec<Root> {
    let templates = candidates(tree).into_iter().filter(|(_, text)| looks_like_template(text));
    templates.map(|(path, _)| Root { path: path.into(), kind: RootKind::Template }).collect()
}

/// The template, and each file that may hold its parameter values. If there are several, the page asks which.
pub(super) fn files_of(tree: &Tree<'_>, template: &str) -> RootFiles {
    let (templates, others): (Vec<_>, Vec<_>) =
        candidates(tree).into_iter().partition(|(_, text)| looks_like_template(text));
    let holds_values = |(path, text): &(&str, &str)| {
        let path = path.to_lowercase();
        lies_under(&path, "params") || lies_under(&path, "parameters") || text.contains("ParameterKey")
    };
    let is_named_so = |path: &str| split_path(path).1.to_lowercase().contains("param");
    let folder = folder_of(template);
    let mut values: Vec<_> = others
        .iter()
        .filter(|it| folder_of(it.0) == folder && (is_named_so(it.0) || holds_values(it)))
        .collect();
    if values.is_empty() {
        values = others.iter().filter(|it| holds_values(it)).collect();
        // A lone file elsewhere would be used unasked, though it may be another template's.
        if values.len() == 1 && templates.len() > 1 {
            values.clear();
        }
    }
    let paths = [template].into_iter().chain(values.into_iter().map(|(path, _)| *path));
    RootFiles {
        files: paths.map(|path| (path.into(), relative_path(folder, path))).collect(),
        ..RootFiles::default()
    }
}

/// The path and text of each file that could be a template or a parameter file.
fn candidates<'a>(tree: &Tree<'a>) -> Vec<(&'a str, &'a str)> {
    let files =
        tree.files.iter().filter(|it| it.size <= MAX_TEMPLATE_BYTES && kind::may_be_stack_template(&it.path));
    files.filter_map(|file| Some((file.path.as_str(), tree.text(&file.path)?))).collect()
}
