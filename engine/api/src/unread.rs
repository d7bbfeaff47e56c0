//! Finds the files that look as if they were meant to be planned and are not, and tells why.
//!
//! The real tools pass over such a file in silence. A tab of the page looks the same whether it is read or not.

use std::collections::BTreeSet;

use planscope_plan::{Plan, Tool};
use planscope_protocol::{Diagnostic, Severity, SourceRange, UnreadFile, View};
use planscope_workspace::kind::{self, is_misspelt_file_name};
use planscope_workspace::{
    Deployment, File, FileKind, Prior, Side, Workspace, join_path, looks_like_configuration, split_path,
};

/// The most unread files that are reported, since each costs a search of the sources for its name.
const MAX_FILES: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Cause {
    Ending,
    Hidden,
    UncalledFolder,
    TofuFileInTerraform,
    ShadowedByTofuFile,
    VariableFileName,
    StateInAfter,
}

/// Lists a configuration's unread files in the view, with a warning for those that are likely to be a mistake.
pub(crate) fn add_to(view: &mut View, workspace: &Workspace, plan: &Plan) {
    let has_before = matches!(workspace.prior(), Prior::Configuration(_));
    let mut warned = BTreeSet::new();
    for side in [Side::After].into_iter().chain(has_before.then_some(Side::Before)) {
        let read = ReadFiles::new(plan, side);
        let suspects = workspace.files(side).iter().filter_map(|file| Some((file, read.why_not(file)?)));
        // A file that the configuration names is data for `file` or `templatefile`.
        let unread =
            suspects.take(MAX_FILES).filter(|(file, cause)| *cause != Cause::Ending || !read.mentions(file));
        for (file, cause) in unread {
            let entry = describe(file, side, cause, &read);
            let subject = if cause == Cause::UncalledFolder { split_path(&file.path).0 } else { &file.path };
            if read.needs_warning(file, cause) && warned.insert(subject) {
                view.diagnostics.push(warning(&entry));
            }
            view.unread_files.push(entry);
        }
    }
}

/// A warning for each side of a stack that has files besides its template and its parameter file.
pub(crate) fn of_stack(
    workspace: &Workspace,
    after: &Deployment,
    before: Option<&Deployment>,
) -> Vec<planscope_syntax::Diagnostic> {
    let warning = |(side, deployment): (Side, Option<&Deployment>)| {
        let read = deployment.iter().flat_map(|it| it.parameter_file.iter().chain([&it.template]));
        let is_unread = |file: &&File| !file.is_blank() && read.clone().all(|it| it.path != file.path);
        let paths: Vec<&str> =
            workspace.files(side).iter().filter(is_unread).map(|file| &*file.path).collect();
        let detail = format!(
            "A stack is one template with one parameter file, which leaves out {}. If the template names one, an edit to it is a blind spot.",
            paths.join(", ")
        );
        let summary = format!("Some files of {side:?} are not planned");
        (!paths.is_empty()).then(|| planscope_syntax::Diagnostic::warning(summary, detail))
    };
    [(Side::After, Some(after)), (Side::Before, before)].into_iter().filter_map(warning).collect()
}

/// The configuration and variable files that the plan read on one side.
struct ReadFiles<'a> {
    plan: &'a Plan,
    side: Side,
    paths: BTreeSet<String>,
    folders: BTreeSet<String>,
}

impl<'a> ReadFiles<'a> {
    fn new(plan: &'a Plan, side: Side) -> Self {
        // The sides share the files of remote modules.
        let sources =
            plan.sources.iter().filter(|(_, it)| it.side == side || it.path.starts_with(File::ATTACHED));
        let paths: BTreeSet<String> = sources.map(|(_, source)| join_path("", &source.path)).collect();
        let folders = paths.iter().map(|path| split_path(path).0).chain([""]).map(String::from).collect();
        Self { plan, side, paths, folders }
    }

    /// `None` if the file was read, or is not of a kind that a plan reads.
    fn why_not(&self, file: &File) -> Option<Cause> {
        let path = join_path("", &file.path);
        let (folder, name) = split_path(&path);
        let is_downloaded = folder.starts_with(".terraform/")
            || file.attached_folder().is_some_and(|module| module != folder);
        if file.is_blank() || is_downloaded || self.paths.contains(&path) {
            return None;
        }
        if file.is_state() {
            return (self.side == Side::After).then_some(Cause::StateInAfter);
        }
        if name.to_lowercase().contains(".tfvar") {
            return Some(Cause::VariableFileName);
        }
        if FileKind::of(name) != FileKind::Configuration {
            return (!kind::is_markdown(name) && looks_like_configuration(&file.text))
                .then_some(Cause::Ending);
        }
        Some(match name {
            _ if name.starts_with('.') => Cause::Hidden,
            _ if self.plan.tool() == Tool::Terraform && name.contains(".tofu") => Cause::TofuFileInTerraform,
            _ if self.folders.contains(folder) => Cause::ShadowedByTofuFile,
            // The call may be in the part that could not be parsed.
            _ if self.plan.has_syntax_errors => return None,
            _ => Cause::UncalledFolder,
        })
    }

    /// Whether a source has the file's name in a string that looks like a path.
    fn mentions(&self, file: &File) -> bool {
        let name = split_path(&file.path).1;
        // A bare name in quotes is more often a block's label than a path.
        let paths = [format!("/{name}\""), format!("(\"{name}\""), format!("(\"{}\"", file.path)];
        self.plan.sources.iter().any(|(_, source)| paths.iter().any(|path| source.text().contains(path)))
    }

    /// A module often has both `.tf` and `.tofu` files, or a variable file for each environment, on purpose.
    fn needs_warning(&self, file: &File, cause: Cause) -> bool {
        let (folder, name) = split_path(&file.path);
        match cause {
            // The loader has warned of these.
            Cause::Ending => !(self.folders.contains(folder) && is_misspelt_file_name(name)),
            Cause::Hidden | Cause::UncalledFolder | Cause::TofuFileInTerraform | Cause::StateInAfter => true,
            Cause::ShadowedByTofuFile | Cause::VariableFileName => false,
        }
    }
}

fn describe(file: &File, side: Side, cause: Cause, read: &ReadFiles<'_>) -> UnreadFile {
    let (folder, name) = split_path(&file.path);
    let stem = name.split('.').find(|part| !part.is_empty()).unwrap_or("main");
    let json = if file.text.trim_start().starts_with('{') { ".json" } else { "" };
    let as_configuration = Some(join_path(folder, &format!("{stem}.tf{json}")));
    let (why, better_path) = match cause {
        Cause::Ending => (
            format!("Only a file whose name ends in `.tf{json}`, in lower case, is planned."),
            as_configuration,
        ),
        Cause::Hidden => ("A file whose name starts with a dot is not planned.".into(), as_configuration),
        Cause::TofuFileInTerraform => ("Only OpenTofu reads a `.tofu` file.".into(), as_configuration),
        Cause::ShadowedByTofuFile => {
            ("OpenTofu reads the `.tofu` file of the same name in its place.".into(), None)
        }
        Cause::UncalledFolder => {
            let why = match file.attached_folder() {
                Some(_) => format!("No remote module has the name that `{folder}` gives."),
                None if folder.starts_with("..") => format!("No `module` block has `source = \"{folder}\"`."),
                None => {
                    format!("A folder is planned only as a module, and no `module` block calls `./{folder}`.")
                }
            };
            (why, Some(name.to_owned()).filter(|name| !read.paths.contains(name)))
        }
        Cause::VariableFileName => (
            "Variables are read only from `terraform.tfvars` and `*.auto.tfvars`, beside the root module."
                .into(),
            Some(format!("{stem}.auto.tfvars{json}")),
        ),
        Cause::StateInAfter => {
            ("A state file belongs on the Before side. Paste it, and it goes there.".into(), None)
        }
    };
    UnreadFile { side, path: file.path.clone(), why, better_path }
}

fn warning(file: &UnreadFile) -> Diagnostic {
    Diagnostic {
        severity: Severity::Warning,
        summary: "File ignored".to_owned(),
        detail: Some(format!("`{}` is not read. {}", file.path, file.why)),
        hint: file.better_path.as_ref().map(|path| format!("To have it read, rename it to `{path}`.")),
        place: Some(SourceRange { side: file.side, path: file.path.clone(), line: 1, start: 0, end: 0 }),
        related: Vec::new(),
    }
}
