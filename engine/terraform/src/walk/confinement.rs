//! Keeps a fetched module from reading the user's files. A stranger may have written it.
//!
//! It reads its own package, the packages of its callers, and the paths that the user's own code passes to it.

use std::borrow::Cow;

use planscope_config::MountedFiles;
use planscope_eval::path_from_root;
use planscope_syntax::Files;
use planscope_workspace::is_within;

use super::scope::WalkScope;

impl<'a> WalkScope<'a> {
    pub(super) fn mounted(&self) -> MountedFiles<'a> {
        MountedFiles { own: self.world.files, configuration: self.world.declarations.configuration }
    }

    pub(super) fn may_read(&self, path: &str) -> bool {
        let configuration = self.world.declarations.configuration;
        let mut packages = configuration.outwards(self.module()).filter_map(|it| it.confinement.as_ref());
        configuration[self.module()].confinement.is_none()
            || packages.any(|package| package.inner(path).is_some())
            || self.is_passed(path)
    }

    fn is_passed(&self, path: &str) -> bool {
        let (values, mut is_named) = (self.world.values, false);
        let instances = self.place.instance.into_iter().flat_map(|instance| values.outwards(instance));
        for argument in instances.filter_map(|instance| values.passed_to_package.get(&instance)).flatten() {
            argument.walk(&mut |_, part| {
                is_named = is_named || part.as_str().is_some_and(|text| names(text, path));
                !is_named
            });
        }
        is_named
    }
}

/// Whether `text` is `path`, or a folder that holds it. An absolute folder does not count, since IAM and other
/// services take paths such as `/` that mean no folder at all.
fn names(text: &str, path: &str) -> bool {
    let given = path_from_root(text);
    let is_inside = is_within(path, &given) && !path[given.len()..].contains("..") && !path.starts_with('/');
    !text.is_empty() && (given == path || is_inside)
}

impl Files for WalkScope<'_> {
    fn read(&self, path: &str) -> Option<Cow<'_, [u8]>> {
        let written = self.world.values.written_files.borrow().get(path).cloned();
        written.map(Cow::Owned).or_else(|| self.may_read(path).then(|| self.mounted().read(path))?)
    }

    fn peek(&self, path: &str) -> Option<Cow<'_, [u8]>> {
        self.may_read(path).then(|| self.mounted().peek(path))?
    }

    fn list(&self, folder: &str) -> Option<Vec<String>> {
        self.may_read(folder).then(|| self.mounted().list(folder))?
    }
}
