//! Finds files that differ between the sides, and that only a closed module or a provider reads.

use std::borrow::Cow;

use ecow::EcoString;
use itertools::Itertools;
use planscope_config::Resource;
use planscope_eval::WORKING_DIRECTORY;
use planscope_plan::{Action, BlindSpot, BlindSpotKind, Change, Plan, ResourceMode};
use planscope_syntax::{Files, WithheldFiles, join_path};
use planscope_value::{PathStep, Value};
use planscope_workspace::kind::FileKind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{BeforeSide, Comparison, FoundSpot};

/// A string without a slash is taken for a path only if its argument's name contains one of these words.
const PATH_WORDS: [&str; 7] = ["path", "dir", "file", "folder", "source", "chart", "context"];
/// The most entries of a folder that are compared. Symbolic links can make a tree endless.
const MAX_ENTRIES: usize = 200_000;

impl Comparison<'_> {
    pub(super) fn of_files(&self, before: &BeforeSide<'_>, plan: &Plan) -> Vec<FoundSpot> {
        let withheld = &self.inputs.options.withheld;
        let old = WithDigests { files: before.files, withheld: &withheld.before_files };
        let new = WithDigests { files: self.inputs.files, withheld: &withheld.files };
        let files: [&dyn Files; 2] = [&old, &new];
        let written = [&before.evaluated.values, self.values].map(|it| it.written_files.borrow());
        let rewritten =
            written[1].iter().filter_map(|(path, new)| Some((path.clone(), written[0].get(path)? != new)));
        let mut sides = FileComparison { files, top: None, known: rewritten.collect() };
        let mut found = Vec::new();
        for (address, call) in self.values.calls.iter().filter(|(it, _)| self.prior_calls.0.contains_key(it))
        {
            let Some((name, path)) = sides.first_differing(&call.inputs, true) else { continue };
            let span =
                call.arguments.iter().find(|(it, _)| *it == name).map_or(call.header, |(_, span)| *span);
            let spot = BlindSpot::new((&address.path()).into(), BlindSpotKind::Files { path }, Some(span));
            found.push(FoundSpot { spot, results: self.call_at(&address.path()), needs_user: false });
        }

        let refused = self.values.refused_paths.borrow();
        let kinds = refused.iter().filter_map(|(module, path)| Some((*module, sides.kind_of_refused(path)?)));
        for (module, kind) in kinds.dedup() {
            let configuration = self.declarations.configuration;
            let (call, span) =
                (&configuration[module].path, configuration.caller(module).map(|it| it.1.header));
            let spot = BlindSpot::new(call.into(), kind, span);
            found.push(FoundSpot { spot, results: self.call_at(call), needs_user: false });
        }

        let is_unseen = |resource: &Resource| {
            self.types.of_object(&resource.provider.source, &resource.address).may_read_unseen_files()
        };
        let resources = self.declarations.resources().map(|(_, resource)| resource);
        let unseen: FxHashSet<_> = resources
            .filter(|it| is_unseen(it))
            .map(|it| (it.address.mode, it.address.type_name.as_str()))
            .collect();
        let is_suspect = |it: &&Change| {
            // An archive whose files could not all be read is a stand-in, which does not follow them.
            let is_unread_archive = || it.address.type_name() == "archive_file" && it.after.is_provisional();
            it.action == Action::NoOp
                && (unseen.contains(&(it.address.mode(), it.address.type_name())) || is_unread_archive())
        };
        for change in plan.changes.iter().chain(&plan.reads).filter(is_suspect) {
            let Some((name, path)) = sides.first_differing(&change.after, false) else { continue };
            let mut arguments = change.block.iter().flat_map(|block| &block.arguments);
            let span = arguments.find(|(it, _)| *it == name).map(|(_, span)| *span);
            let address = change.address.without_keys();
            let block = change.address.to_instance().map(|instance| instance.config());
            found.push(FoundSpot {
                results: block.and_then(|block| self.declarations.find_resource(&block)),
                needs_user: change.address.mode() != ResourceMode::Managed,
                spot: BlindSpot::new(address, BlindSpotKind::Files { path }, span),
            });
        }
        found
    }
}

/// A side's files, in which the digest of a withheld file stands for its bytes.
struct WithDigests<'a> {
    files: &'a dyn Files,
    withheld: &'a WithheldFiles,
}

impl Files for WithDigests<'_> {
    fn read(&self, path: &str) -> Option<Cow<'_, [u8]>> {
        let digest = || Some(self.withheld.digest(path, WithheldFiles::SHA256)?.as_bytes().into());
        self.files.peek(path).or_else(digest)
    }

    fn list(&self, folder: &str) -> Option<Vec<String>> {
        self.withheld.list_with(self.files, folder)
    }
}

struct FileComparison<'a> {
    files: [&'a dyn Files; 2],
    /// The names in After's root folder. Checking these first saves a file lookup for most strings.
    top: Option<Vec<String>>,
    /// Whether each path differs. It starts with the archives that both sides make, which are not on disk.
    known: FxHashMap<String, bool>,
}

impl FileComparison<'_> {
    /// The first argument that names a path whose contents differ, and that path.
    fn first_differing(&mut self, arguments: &Value, is_call: bool) -> Option<(EcoString, EcoString)> {
        let mut first = None;
        arguments.walk(&mut |steps, part| {
            let argument =
                steps.first().and_then(PathStep::name).filter(|name| !(is_call && *name == "source"));
            let text = part.as_str().filter(|_| first.is_none() && !part.marks().is_secret());
            if let Some((argument, text)) = argument.zip(text) {
                let name = steps.iter().rev().find_map(PathStep::name).unwrap_or(argument);
                let path = self.as_path(name, text).filter(|path| self.differs(path));
                first = path
                    .map(|path| (argument.clone(), if path.is_empty() { "./".into() } else { path.into() }));
            }
            first.is_none() && !part.marks().is_secret()
        });
        first
    }

    /// The blind spot for a path that a fetched module asked for and was not given. Whether it differs is all that is
    /// learnt of it, and that only inside the root module's folder.
    fn kind_of_refused(&mut self, path: &str) -> Option<BlindSpotKind> {
        match path.split('/').next() {
            // An absolute path is the same file for both sides.
            _ if path.starts_with('/') => None,
            Some("..") => Some(BlindSpotKind::UncomparedFile),
            _ => {
                // The module may ask only whether the file exists.
                let [was, is] = self.files.map(|side| side.peek(path).is_some() || side.list(path).is_some());
                let shown = if path.is_empty() { "./" } else { path };
                (was != is || self.differs(path)).then(|| BlindSpotKind::Files { path: shown.into() })
            }
        }
    }

    fn as_path(&mut self, name: &str, text: &str) -> Option<String> {
        let text = text.strip_prefix(WORKING_DIRECTORY).map_or(text.to_owned(), |rest| format!(".{rest}"));
        let is_named_so = PATH_WORDS.iter().any(|word| name.contains(word));
        if text.is_empty()
            || text.starts_with('/')
            || text.contains(['\n', ':'])
            || !(is_named_so || text.contains('/'))
        {
            return None;
        }
        // A pattern stands for the folder that it searches.
        let folder = text.split_once('*').and_then(|(start, _)| start.rsplit_once('/')).map(|it| it.0);
        let path = join_path("", folder.unwrap_or(&text));
        if self.known.contains_key(&path) {
            return Some(path);
        }
        let start = path.split('/').next().unwrap_or_default();
        let top = self.top.get_or_insert_with(|| self.files[1].list("").unwrap_or_default());
        let may_exist =
            matches!(start, "" | "..") || top.iter().any(|name| name.trim_end_matches('/') == start);
        may_exist.then_some(path)
    }

    fn differs(&mut self, path: &str) -> bool {
        let files = self.files;
        *self.known.entry(path.to_owned()).or_insert_with(|| match files.map(|side| side.peek(path)) {
            [Some(old), Some(new)] => old != new,
            // A file that only one side has was most likely built, not edited, so it does not count.
            _ => files.iter().all(|side| side.list(path).is_some()) && folders_differ(files, path),
        })
    }
}

fn folders_differ(files: [&dyn Files; 2], folder: &str) -> bool {
    let (mut folders, mut seen) = (vec![folder.to_owned()], 0);
    while let Some(folder) = folders.pop().filter(|_| seen < MAX_ENTRIES) {
        let [old, new] = files.map(|side| {
            let mut names = side.list(&folder).unwrap_or_default();
            // In `planscope plan > plan.txt`, the shell creates an empty `plan.txt` before planscope starts.
            let is_output = |name: &str| folder.is_empty() && side.peek(name).is_some_and(|it| it.is_empty());
            names.retain(|name| is_content(name) && !is_output(name));
            names
        });
        if old != new {
            return true;
        }
        seen += new.len();
        for name in new {
            let path = join_path(&folder, &name);
            if name.ends_with('/') {
                folders.push(path);
            } else if files[0].peek(&path) != files[1].peek(&path) {
                return true;
            }
        }
    }
    false
}

/// Whether a folder's entry is compared. Configuration files are not, as their edits are planned, nor are
/// tools' own files.
fn is_content(name: &str) -> bool {
    let is_terraform_file = match FileKind::of(name) {
        FileKind::Configuration | FileKind::State | FileKind::Variables => true,
        FileKind::Other => FileKind::of(name.strip_suffix(".backup").unwrap_or(name)) == FileKind::State,
    };
    !name.starts_with('.') && !is_terraform_file && !matches!(name, "node_modules/" | "__pycache__/")
}
