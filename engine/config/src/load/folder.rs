//! Finds and reads the files that make up one module.

use ecow::eco_format;
use planscope_syntax::{Diagnostic, join_path};
use planscope_workspace::kind::{TOFU_ENDINGS, is_misspelt_file_name, is_override};

use super::json::BodyKind;
use super::{Loader, overrides};
use crate::rule::FlavorRule;
use crate::{Module, decode};

impl Loader<'_> {
    /// Reads the module in `folder`. As in the real tools, a syntax error holds back the other errors, most
    /// of which would only follow from it.
    pub(super) fn module(&mut self, folder: &str) -> Module {
        let broken_before = self.broken_files;
        let (mut primary, mut overriding) = (Vec::new(), Vec::new());
        for name in self.file_names(folder) {
            let path = join_path(folder, &name);
            let Some(body) = self.parse(&path, BodyKind::File) else {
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

    pub(super) fn file_names(&mut self, folder: &str) -> Vec<String> {
        let mut names = self.list(folder).unwrap_or_default();
        names.retain(|name| !name.starts_with('.'));
        let tofu = FlavorRule::TofuFiles.holds(self.flavor);
        let is_read = |name: &str| {
            TOFU_ENDINGS.iter().any(|(own, shared)| match name.strip_suffix(shared) {
                Some(stem) => !(tofu && names.binary_search(&format!("{stem}{own}")).is_ok()),
                None => tofu && name.ends_with(own),
            })
        };
        let (read, ignored): (Vec<_>, Vec<_>) = names.iter().cloned().partition(|name| is_read(name));
        for name in ignored.iter().filter(|name| is_misspelt_file_name(name)) {
            let path = join_path(folder, name);
            let detail =
                eco_format!("{path} is not read, as only names that end in .tf, in lower case, count.");
            self.diagnostics
                .push(Diagnostic::warning("File ignored", detail).with_hint("Rename it to have it read."));
        }
        read
    }
}
