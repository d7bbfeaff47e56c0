//! Decides which files and values go in a link, before any is searched for secrets.

use std::collections::{BTreeMap, BTreeSet};

use planscope_plan::{FileUse, FrontEnd, HashedInputs, Plan};
use planscope_protocol::{Omission, OmissionReason, ShareOptions};
use planscope_providers::manifest::short_source;
use planscope_secrets::{InputRole, ScanInput};
use planscope_workspace::{
    Digests, File, Prior, Side, Withheld, Workspace, detect, digests_differ, join_path, kind,
    without_byte_order_mark,
};

use super::modules::{SharedModules, installed_paths};

/// Stands among a file's digests, and differs between the sides if the file does. Links store this name.
const VERSION: &str = "version";

/// A workspace reduced to what its plan needs. Private files are still here, so that their values count as secrets.
pub(crate) struct Selection<'p> {
    pub(super) workspace: Workspace,
    pub(super) omissions: Vec<Omission>,
    /// The side and index in `workspace` of the state or plan that a real tool wrote.
    record: Option<(Side, usize)>,
    is_stack: bool,
    /// As [`planscope_protocol::LessonNeeds::excerpts`].
    pub(super) excerpts: Vec<String>,
    pub(crate) hashed: HashedInputs,
    pub(super) modules: SharedModules<'p>,
}

/// How much of a file the plan needs.
#[derive(Default)]
struct Need {
    is_source: bool,
    has_content: bool,
    is_hashed: bool,
    digests: Digests,
}

impl<'p> Selection<'p> {
    pub(crate) fn new(all: &Workspace, plan: &'p Plan, options: &ShareOptions) -> Self {
        let (lesson, modules) = (&options.lesson, SharedModules::new(plan, options.includes_private_modules));
        let has_fetched = plan.modules.iter().any(|module| module.fetched().is_some());
        let installed = has_fetched.then(|| modules.installed_in(all.clone()));
        let all = installed.as_ref().unwrap_or(all);
        let workspace = Workspace { settings: all.settings.clone(), ..Workspace::default() };
        let mut selection = Self {
            workspace,
            omissions: modules.omissions(),
            modules,
            record: None,
            is_stack: plan.stack().is_some(),
            excerpts: lesson.excerpts.clone(),
            hashed: plan.only_hashed(),
        };
        let (needs, record) = (needs(plan, &selection.hashed), record(all, plan));
        for side in [Side::After, Side::Before] {
            selection.narrow_withheld_files(side, &needs);
        }
        selection.mark_edited_files(&all.settings.withheld);
        for side in [Side::After, Side::Before] {
            let inputs = input_files(all, side, plan);
            for file in all.files(side) {
                let path = join_path("", &file.path);
                // Before also reads the remote modules that After has attached.
                let of_before =
                    || needs.get(&(Side::Before, path.clone())).filter(|_| file.attached_folder().is_some());
                let source = Need { is_source: true, ..Need::default() };
                match needs.get(&(side, path.clone())).or_else(of_before) {
                    _ if record.is_some_and(|record| std::ptr::eq(record, file)) => {
                        selection.add_record(side, file, plan)
                    }
                    _ if inputs.iter().any(|input| std::ptr::eq(*input, file))
                        || side == Side::After && lesson.files.contains(&file.path) =>
                    {
                        selection.add(side, file, &source)
                    }
                    // The link gets an excerpt, after the search for secrets.
                    _ if side == Side::After && path == kind::SCHEMAS_FILE && plan.provenance.is_some() => {
                        selection.omit(side, &file.path, OmissionReason::Trimmed);
                    }
                    // Any other source is a real tool's output that could not be read, so its secrets cannot be found.
                    Some(need) if need.is_source && !need.has_content && !is_of_known_kind(&path) => {
                        selection.omit(side, &file.path, OmissionReason::Unreadable);
                    }
                    Some(need) => selection.add(side, file, need),
                    None if file.is_blank() => {}
                    None => selection.omit(side, &file.path, OmissionReason::Unread),
                }
            }
        }
        for provider in plan.providers.iter().filter(|it| it.is_measured_here) {
            let name = format!("what you measured of {}", short_source(&provider.source));
            selection.omit(Side::After, &name, OmissionReason::Measured);
        }
        selection.drop_unread_values(all, plan);
        selection.drop_omissions_in_modules();
        selection.withhold_values();
        selection.workspace.settings.stack.edited_files.extend(plan.edited_local_files());
        selection
    }

    /// How the file at `index` of the selected workspace is searched for secrets.
    pub(super) fn role(&self, side: Side, index: usize) -> InputRole {
        match self.record == Some((side, index)) {
            true => InputRole::Record,
            false => self.role_of_path(side, &self.workspace.files(side)[index].path),
        }
    }

    /// Whether the file at `index` is only here for its values to be known, and stays out of the link.
    pub(super) fn is_withheld(&self, side: Side, index: usize) -> bool {
        let is_record = self.record.is_some() && self.role(side, index) == InputRole::Record;
        !is_record
            && self.workspace.settings.private.files(side).contains(&self.workspace.files(side)[index].path)
    }

    fn role_of_path(&self, side: Side, path: &str) -> InputRole {
        if self.is_stack {
            InputRole::Template
        } else if self.workspace.settings.variable_files_of(side).iter().any(|listed| listed == path) {
            InputRole::VariableFile
        } else {
            InputRole::of_path(path)
        }
    }

    fn omit(&mut self, side: Side, name: &str, reason: OmissionReason) {
        self.omissions.push(Omission { name: side.qualify(name), reason });
    }

    /// Of the files that are known only by their digests, keeps the names and the digests that the plan uses.
    fn narrow_withheld_files(&mut self, side: Side, needs: &BTreeMap<(Side, String), Need>) {
        for path in std::mem::take(self.workspace.settings.withheld.files_mut(side)).into_keys() {
            match needs.get(&(side, path.clone())) {
                Some(need) => {
                    self.omit(
                        side,
                        &path,
                        if need.is_hashed { OmissionReason::Hashed } else { OmissionReason::Listed },
                    );
                    self.workspace.settings.withheld.files_mut(side).insert(path, need.digests.clone());
                }
                None => self.omit(side, &path, OmissionReason::Unread),
            }
        }
    }

    /// Where the digests that stay no longer show that a file was edited, says so without one.
    fn mark_edited_files(&mut self, all: &Withheld) {
        let kept = &mut self.workspace.settings.withheld;
        for (path, new) in &mut kept.files {
            let Some(old) = kept.before_files.get_mut(path) else { continue };
            let sides = all.before_files.get(path).zip(all.files.get(path));
            if sides.is_some_and(|(old, new)| digests_differ(old, new)) && !digests_differ(old, new) {
                old.insert(VERSION.into(), "before".into());
                new.insert(VERSION.into(), "after".into());
            }
        }
    }

    fn add_record(&mut self, side: Side, file: &File, plan: &Plan) {
        let trimmed = match plan.imported() {
            Some(_) => planscope_import::trimmed(plan),
            None => planscope_terraform::trimmed_state(without_byte_order_mark(&file.text), plan),
        };
        self.omit(
            side,
            &file.path,
            if trimmed.is_some() { OmissionReason::Trimmed } else { OmissionReason::Unreadable },
        );
        self.record = trimmed.is_some().then(|| (side, self.workspace.files(side).len()));
        self.workspace.files_mut(side).extend(trimmed.map(|text| File::new(&file.path, text)));
    }

    fn add(&mut self, side: Side, file: &File, need: &Need) {
        let is_private = self.workspace.settings.private.files(side).contains(&file.path);
        let reason = match need {
            Need { is_source: false, has_content: false, is_hashed: false, .. } => OmissionReason::Listed,
            Need { is_source: false, has_content: false, .. } => OmissionReason::Hashed,
            _ if is_private => OmissionReason::Private,
            // A link holds only text, and nothing can be searched in the bytes of a certificate or an archive.
            Need { is_source: false, .. } if file.text.contains(['\0', char::REPLACEMENT_CHARACTER]) => {
                OmissionReason::NotText
            }
            _ => return self.workspace.files_mut(side).push(File::new(&file.path, &file.text)),
        };
        self.omit(side, &file.path, reason);
        let role = self.role_of_path(side, &file.path);
        let withheld = &mut self.workspace.settings.withheld;
        let gives_values = need.is_source && (role == InputRole::VariableFile || file.is_parameter_file());
        if gives_values {
            let input = ScanInput { name: &file.path, content: &file.text, role, is_withheld: true };
            withheld.variables.extend(input.assigned_names().into_iter().map(String::from));
        } else {
            withheld.files_mut(side).insert(join_path("", &file.path), need.digests.clone());
        }
        if reason == OmissionReason::Private {
            self.workspace.files_mut(side).push(File::new(&file.path, &file.text));
        }
    }

    /// Drops the values that were set for files that the user has since replaced.
    fn drop_unread_values(&mut self, all: &Workspace, plan: &Plan) {
        let had = self.workspace.contents();
        let settings = &mut self.workspace.settings;
        let assumed: BTreeSet<&str> = plan.assumptions.iter().map(|it| it.key.as_str()).collect();
        settings.assumptions.retain(|key, _| assumed.contains(key.as_str()));
        settings.before_assumptions.retain(|key, _| assumed.contains(key.as_str()));
        let is_configuration = matches!(plan.front_end, FrontEnd::Terraform(_));
        settings.variables.retain(|_, _| is_configuration);
        settings
            .before_variables
            .retain(|_, _| is_configuration && matches!(all.prior(), Prior::Configuration(_)));
        for side in [Side::After, Side::Before] {
            settings
                .stack
                .values_mut(side)
                .retain(|_, _| plan.stack().is_some() && all.template(side).is_some());
        }
        let kept: BTreeSet<String> = self.workspace.contents().into_iter().collect();
        let dropped = had.into_iter().filter(|name| !kept.contains(name));
        self.omissions.extend(dropped.map(|name| Omission { name, reason: OmissionReason::Unread }));
    }

    /// A module whose files stay out has one omission, and not one for each file.
    fn drop_omissions_in_modules(&mut self) {
        let leaves_out = self.modules.leaves_out();
        self.omissions
            .retain(|it| ![Side::After, Side::Before].into_iter().any(|side| leaves_out(side, &it.name)));
    }

    fn withhold_values(&mut self) {
        let private = self.workspace.settings.private.clone();
        for side in [Side::After, Side::Before] {
            for name in private.variables_of(side) {
                self.omit(side, &format!("the value of var.{name}"), OmissionReason::Environment);
                self.workspace.settings.withheld.variables.insert(name.clone());
            }
        }
        for key in &private.assumptions {
            self.omit(Side::After, &format!("your assumption for {key}"), OmissionReason::Private);
        }
    }
}

fn needs(plan: &Plan, hashed: &HashedInputs) -> BTreeMap<(Side, String), Need> {
    let mut needs: BTreeMap<_, Need> = BTreeMap::new();
    let installed_paths = installed_paths(plan);
    for (_, source) in plan.sources.iter() {
        for path in
            installed_paths(source.side, &source.path).into_iter().chain([join_path("", &source.path)])
        {
            needs.entry((source.side, path)).or_default().is_source = true;
        }
    }
    for module in plan.modules.iter().filter(|module| module.fetched().is_some()) {
        needs.entry((module.side, kind::MODULE_MANIFEST.into())).or_default().has_content = true;
    }
    for (read, &is_only_hashed) in plan.file_reads.iter().zip(&hashed.reads) {
        let need = needs.entry((read.side, read.path.to_string())).or_default();
        match &read.usage {
            FileUse::Content if is_only_hashed => need.is_hashed = true,
            FileUse::Content => need.has_content = true,
            FileUse::Digest { function, value } => {
                need.is_hashed = true;
                need.digests.insert((*function).into(), value.into());
            }
            FileUse::Name => {}
        }
    }
    needs
}

/// The file that a real tool wrote, if the plan shows one or is made against one.
fn record<'a>(workspace: &'a Workspace, plan: &Plan) -> Option<&'a File> {
    let imported = plan.imported().and_then(|_| Some(detect::find(&workspace.after)?.0));
    let state = if let Prior::State(file) = workspace.prior() { Some(file) } else { None };
    imported.or(state.filter(|_| plan.stack().is_none()))
}

/// The files that the workspace names as inputs. They are needed even if the plan knows them by a host's path.
fn input_files<'a>(workspace: &'a Workspace, side: Side, plan: &Plan) -> Vec<&'a File> {
    if plan.stack().is_some() {
        return [workspace.template(side), workspace.parameter_file(side)].into_iter().flatten().collect();
    }
    let is_planned = plan.imported().is_none()
        && (side == Side::After || matches!(workspace.prior(), Prior::Configuration(_)));
    if is_planned { workspace.variable_files(side) } else { Vec::new() }
}

fn is_of_known_kind(path: &str) -> bool {
    kind::is_terraform_source(path) || path == kind::LOCK_FILE
}
