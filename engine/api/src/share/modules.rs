//! Decides what a link holds of each remote module: a pin that names it, its files, or neither.
//!
//! Fetched packages are first written into the workspace as `init` would have installed them. The search for secrets
//! then follows values into every module in one way, and the files that must not go are taken out last.

use std::collections::{BTreeMap, BTreeSet};

use planscope_plan::{FileUse, Plan, RemoteModule};
use planscope_protocol::{Omission, OmissionReason};
use planscope_workspace::kind::MODULE_MANIFEST;
use planscope_workspace::remote::{CopyKind, ModuleCopy, Pin};
use planscope_workspace::{File, Side, Workspace, decode_text, join_path};
use serde_json::json;

use crate::folders::Folders;

/// What a link holds of one module's files.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Share {
    /// The reader's page fetches them.
    Named,
    /// The same, if the repository turns out to be public.
    PerhapsNamed,
    Withheld,
    Included,
}

pub(crate) struct SharedModules<'a> {
    plan: &'a Plan,
    modules: Vec<(&'a RemoteModule, &'a ModuleCopy, Share)>,
}

impl<'a> SharedModules<'a> {
    /// `includes_private` is whether the sender wants the files of the modules that are not known to be public.
    pub(crate) fn new(plan: &'a Plan, includes_private: bool) -> Self {
        let share = |module: &RemoteModule, copy: &ModuleCopy| match (&copy.kind, copy.is_public) {
            // The user may have edited a copy that they attached, so no commit names it.
            (CopyKind::Attached, true) => Share::Included,
            (_, true) => Share::Named,
            _ if includes_private => Share::Included,
            (CopyKind::Attached, _) => Share::Withheld,
            _ if module.request.package.github_repository().is_some() => Share::PerhapsNamed,
            _ => Share::Withheld,
        };
        let open = plan.modules.iter().filter_map(|module| Some((module, module.copy.as_deref().ok()?)));
        Self { plan, modules: open.map(|(module, copy)| (module, copy, share(module, copy))).collect() }
    }

    /// The workspace with the files that the plan read of each fetched package.
    pub(crate) fn installed_in(&self, mut workspace: Workspace) -> Workspace {
        for side in [Side::After, Side::Before] {
            let fetched: Vec<&ModuleCopy> =
                self.on(side).filter_map(|(module, ..)| module.fetched()).collect();
            if fetched.is_empty() {
                continue;
            }
            let files = workspace.files_mut(side);
            let tops = Folders(fetched.iter().map(|copy| copy.top.as_str()).collect());
            files.retain(|file| file.path != MODULE_MANIFEST && !tops.hold(&file.path));
            files.extend(fetched.iter().flat_map(|copy| files_read(self.plan, side, copy)));
            files.push(self.manifest(side));
        }
        workspace
    }

    /// Whether a file of the workspace stays out because of the module that it is in.
    pub(crate) fn leaves_out(&self) -> impl Fn(Side, &str) -> bool {
        let folders =
            [Side::After, Side::Before].map(|side| self.folders(side, |share| share != Share::Included));
        move |side, path| folders[usize::from(side == Side::Before)].hold(path)
    }

    /// Takes out the modules that the reader cannot fetch.
    pub(crate) fn remove_private(&self, workspace: &mut Workspace) {
        self.remove(workspace, |share| share == Share::Withheld);
    }

    /// Takes out all modules that are not included, and adds the pins that name them.
    pub(crate) fn replace_with_pins(&self, workspace: &mut Workspace) {
        self.remove(workspace, |share| share != Share::Included);
        for side in [Side::After, Side::Before] {
            // The list names every module, and so would tell what a private one calls.
            let is_installed = |copy: &ModuleCopy| !matches!(copy.kind, CopyKind::Attached);
            let is_needed =
                self.on(side).any(|(_, copy, share)| *share == Share::Included && is_installed(copy));
            workspace.files_mut(side).retain(|file| is_needed || file.path != MODULE_MANIFEST);
        }
        workspace.settings.modules = self.pins(&workspace.settings.modules);
    }

    /// `received` are the pins of the link that was opened. They stay while a module has yet to be fetched.
    pub(crate) fn pins(&self, received: &[Pin]) -> Vec<Pin> {
        let mut pins: BTreeMap<_, Pin> = BTreeMap::new();
        let unsure =
            self.modules.iter().filter(|(.., share)| matches!(share, Share::PerhapsNamed | Share::Withheld));
        let unsure: BTreeSet<_> = unsure.map(|(module, ..)| (module.side, module.address.as_str())).collect();
        for (module, copy, share) in &self.modules {
            // What a private module calls is private too.
            let is_told =
                module.address.ancestors().skip(1).all(|it| !unsure.contains(&(module.side, it.as_str())));
            if !(matches!(share, Share::Named | Share::PerhapsNamed) && is_told) {
                continue;
            }
            let (source, constraint) = (module.request.package.key(), module.request.constraint.clone());
            let key = (source.clone(), constraint.clone(), &copy.resolved.version, &copy.resolved.commit);
            let new = || Pin { source, constraint, resolved: copy.resolved.clone(), ..Pin::default() };
            let pin = pins.entry(key).or_insert_with(new);
            if module.side == Side::After { &mut pin.calls } else { &mut pin.before_calls }
                .insert(module.request.call.clone());
        }
        let is_waiting = self.plan.modules.iter().any(|module| module.copy.is_err());
        let is_new =
            |old: &&Pin| !pins.values().any(|it| it.source == old.source && it.resolved == old.resolved);
        let kept: Vec<Pin> = received.iter().filter(|_| is_waiting).filter(is_new).cloned().collect();
        pins.into_values().chain(kept).collect()
    }

    /// One for each package whose files stay out.
    pub(crate) fn omissions(&self) -> Vec<Omission> {
        let omission = |(module, _, share): &(&RemoteModule, _, Share)| {
            let reason = match share {
                Share::Named => OmissionReason::PublicModule,
                Share::PerhapsNamed => OmissionReason::GitHubModule,
                Share::Withheld => OmissionReason::PrivateModule,
                Share::Included => return None,
            };
            Some((reason, module.request.package.name()))
        };
        let distinct: BTreeSet<_> = self.modules.iter().filter_map(omission).collect();
        distinct.into_iter().map(|(reason, name)| Omission { name, reason }).collect()
    }

    fn on(&self, side: Side) -> impl Iterator<Item = &(&'a RemoteModule, &'a ModuleCopy, Share)> {
        self.modules.iter().filter(move |(module, ..)| module.side == side)
    }

    /// The two sides may share an attached copy, so that counts for both.
    fn folders(&self, side: Side, is_picked: impl Fn(Share) -> bool) -> Folders<'a> {
        let picked = self.modules.iter().filter(|(module, copy, share)| {
            is_picked(*share) && (module.side == side || matches!(copy.kind, CopyKind::Attached))
        });
        Folders(picked.map(|(_, copy, _)| copy.top.as_str()).collect())
    }

    fn remove(&self, workspace: &mut Workspace, is_removed: impl Fn(Share) -> bool + Copy) {
        for side in [Side::After, Side::Before] {
            let folders = self.folders(side, is_removed);
            workspace.files_mut(side).retain(|file| !folders.hold(&file.path));
            let hashed = workspace.settings.withheld.files_mut(side);
            hashed.retain(|path, _| !folders.hold(path));
        }
    }

    fn manifest(&self, side: Side) -> File {
        let listed = self.on(side).filter(|(_, copy, _)| !matches!(copy.kind, CopyKind::Attached));
        let entry = |(module, copy, _): &(&RemoteModule, &ModuleCopy, _)| {
            let version = copy.resolved.version.as_deref().unwrap_or_default();
            json!({"Key": module.request.call, "Source": module.source.as_str(), "Version": version, "Dir": copy.folder})
        };
        File::new(MODULE_MANIFEST, json!({"Modules": listed.map(entry).collect::<Vec<_>>()}).to_string())
    }
}

/// The paths that each source of a fetched package has once the package is installed: one for each call of it.
pub(super) fn installed_paths(plan: &Plan) -> impl Fn(Side, &str) -> Vec<String> {
    let mut by_label: BTreeMap<(Side, &str), Vec<&str>> = BTreeMap::new();
    for (side, copy) in plan.modules.iter().filter_map(|module| Some((module.side, module.fetched()?))) {
        by_label.entry((side, copy.label())).or_default().push(&copy.top);
    }
    move |side, path| {
        let found =
            path.match_indices('/').find_map(|(end, _)| Some((by_label.get(&(side, &path[..end]))?, end)));
        found.map_or(Vec::new(), |(tops, end)| {
            tops.iter().map(|top| format!("{top}{}", &path[end..])).collect()
        })
    }
}

fn files_read(plan: &Plan, side: Side, copy: &ModuleCopy) -> Vec<File> {
    let sources = plan.sources.iter().filter(|(_, source)| source.side == side);
    let sources = sources.filter_map(|(_, source)| Some((copy.inner_of_source(&source.path)?, true)));
    let reads = plan.file_reads.iter().filter(|read| read.side == side);
    let reads = reads.filter_map(|read| Some((copy.inner(&read.path)?, read.usage != FileUse::Name)));
    let mut needs_text: BTreeMap<&str, bool> = BTreeMap::new();
    sources.chain(reads).for_each(|(path, is_read)| *needs_text.entry(path).or_default() |= is_read);
    let file = |(path, is_read): (&str, bool)| {
        let bytes = copy.fetched_files().filter(|_| is_read).and_then(|files| files.read(path));
        File::new(join_path(&copy.top, path), decode_text(&bytes.unwrap_or_default()))
    };
    needs_text.into_iter().map(file).collect()
}
