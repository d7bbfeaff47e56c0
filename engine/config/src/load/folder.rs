//! The files that make up one module.

use std::collections::BTreeSet;

use ecow::eco_format;
use planscope_eval::Flavor;
use planscope_syntax::{Diagnostic, Files, Side, Sources, decode_text, join_path};

use super::json::Shape;
use super::{Reader, overrides, source};
use crate::rule::Rule;
use crate::{Module, decode};

/// Each of OpenTofu's own endings, and the one that it hides.
const ENDINGS: [(&str, &str); 2] = [(".tofu", ".tf"), (".tofu.json", ".tf.json")];

/// The flavor that the files call for: OpenTofu, unless a local module has `action` blocks and none
/// has `.tofu` files.
pub fn detect_flavor(files: &dyn Files) -> Flavor {
    let sources = &mut Sources::default();
    let mut reader = Reader::new(files, Side::After, sources, Flavor::OpenTofu);
    let mut flavor = Flavor::OpenTofu;
    let mut folders = vec![String::new()];
    let mut seen = BTreeSet::from([String::new()]);
    while let Some(folder) = folders.pop() {
        for name in reader.file_names(&folder) {
            if ENDINGS.iter().any(|(own, _)| name.ends_with(own)) {
                return Flavor::OpenTofu;
            }
            let path = join_path(&folder, &name);
            let bytes = files.read(&path).unwrap_or_default();
            if !["action", "source"].iter().any(|word| may_use(&decode_text(&bytes), word)) {
                continue;
            }
            let Some(body) = reader.parse(&path, Shape::File) else { continue };
            if body.blocks_of("action").next().is_some() {
                flavor = Flavor::Terraform;
            }
            let called =
                body.blocks_of("module").filter_map(|call| call.body.attribute("source")?.expr.as_str());
            let children =
                called.filter(|source| source::is_local(source)).map(|source| join_path(&folder, source));
            folders.extend(
                children.filter(|child| seen.len() < super::tree::MAX_MODULES && seen.insert(child.clone())),
            );
        }
    }
    flavor
}

/// A quick test that saves parsing most files twice: whether `word` occurs, and not as the end of a
/// longer word such as `resource`.
fn may_use(text: &str, word: &str) -> bool {
    text.match_indices(word).any(|(start, _)| !text[..start].ends_with(char::is_alphanumeric))
}

impl Reader<'_> {
    /// The module in `folder`. As in the real tools, a syntax error holds back the other errors,
    /// most of which would only follow from it.
    pub(super) fn module(&mut self, folder: &str) -> Module {
        let broken_before = self.broken_files;
        let (mut primary, mut overriding) = (Vec::new(), Vec::new());
        for name in self.file_names(folder) {
            let path = join_path(folder, &name);
            let Some(body) = self.parse(&path, Shape::File) else {
                self.diagnostics
                    .push(Diagnostic::error("Unreadable file", eco_format!("{path} could not be read.")));
                continue;
            };
            if is_override(&name) { &mut overriding } else { &mut primary }.push(body);
        }

        let files = primary.iter().chain(&overriding).map(|body| body.span.file).collect();
        let merge_errors = overrides::apply(&mut primary, overriding);
        let (module, decode_errors) = decode::module(&primary, self.flavor);
        if self.broken_files == broken_before {
            self.diagnostics.extend(merge_errors.into_iter().chain(decode_errors));
        }
        Module { files, ..module }
    }

    fn file_names(&mut self, folder: &str) -> Vec<String> {
        let mut names = self.files.list(folder).unwrap_or_default();
        names.retain(|name| !name.starts_with('.'));
        let tofu = Rule::TofuFiles.holds(self.flavor);
        let is_read = |name: &str| {
            ENDINGS.iter().any(|(own, shared)| match name.strip_suffix(shared) {
                Some(stem) => !(tofu && names.binary_search(&format!("{stem}{own}")).is_ok()),
                None => tofu && name.ends_with(own),
            })
        };
        let (read, ignored): (Vec<_>, Vec<_>) = names.iter().cloned().partition(|name| is_read(name));
        for name in ignored.iter().filter(|name| is_read(name.to_lowercase().trim_end_matches(".txt"))) {
            let path = join_path(folder, name);
            let detail =
                eco_format!("{path} is not read, as only names that end in .tf, in lower case, count.");
            self.diagnostics
                .push(Diagnostic::warning("File ignored", detail).with_hint("Rename it to have it read."));
        }
        read
    }
}

fn is_override(name: &str) -> bool {
    let stem = name.trim_end_matches(".json").rsplit_once('.').map_or(name, |(stem, _)| stem);
    stem == "override" || stem.ends_with("_override")
}
