//! Turns what a plan read from its host into a workspace that gives the page the same plan.

use std::collections::BTreeMap;

use planscope_config::{InputOrigin, LoadOptions};
use planscope_syntax::{FileUse, Sources};
use planscope_workspace::{
    Deployment, Existing, File, Files, Input, Side, VariableArgument, Workspace, decode_text, join_path,
    split_path,
};

use crate::folders::Folders;
use crate::planned::Planned;

/// Where a workspace keeps the variable files that lie outside the root module.
const OUTSIDE_VARIABLE_FILES: &str = "var-files";

impl Planned {
    /// The files that the plan read, with its options.
    ///
    /// `is_private` gets each file's side and its path as the host knows it, and says whether a link must leave it out.
    /// It is not asked about the template or the real tool's output, without which there is nothing to share.
    pub fn workspace(&self, is_private: &mut dyn FnMut(Side, &str) -> bool) -> Workspace {
        let workspace = Workspace { settings: self.options.settings.clone(), ..Workspace::default() };
        let mut packer = Packer { planned: self, is_private, workspace };
        match &self.input {
            Input::Configuration { files, existing } => {
                packer.add_module(Side::After, &**files);
                packer
                    .workspace
                    .after
                    .extend(self.packs.given.as_ref().and_then(|it| it.excerpt(&self.plan)));
                match existing {
                    Existing::Nothing => {}
                    Existing::Configuration(files) => packer.add_module(Side::Before, &**files),
                    Existing::State(file) => {
                        packer.workspace.before.push(File::new(File::STATE_PATH, &file.text))
                    }
                }
            }
            Input::Stack { after, before } => {
                packer.add_deployment(Side::After, after);
                before.iter().for_each(|before| packer.add_deployment(Side::Before, before));
                packer.workspace.settings.stack.edited_files.extend(self.plan.edited_local_files());
            }
            Input::Output { side, source, .. } => {
                // The page looks for a real tool's output only among the top-level files.
                if let Some((_, output)) = self.plan.sources.iter().next() {
                    let path = join_path("", &output.path);
                    packer.workspace.files_mut(*side).push(File::new(split_path(&path).1, output.text()));
                }
                source.iter().for_each(|files| packer.add_files_read(Side::After, &**files, 1));
            }
        }
        packer.workspace
    }
}

struct Packer<'a> {
    planned: &'a Planned,
    is_private: &'a mut dyn FnMut(Side, &str) -> bool,
    workspace: Workspace,
}

impl Packer<'_> {
    fn add_module(&mut self, side: Side, files: &dyn Files) {
        let arguments = self.planned.options.variables_of(side);
        let listed = self.workspace.settings.variable_files_mut(side);
        for argument in &arguments {
            if let VariableArgument::File(path) = argument {
                listed.retain(|earlier| earlier != path);
                listed.push(path.clone());
            }
        }
        self.add_files_read(side, files, 0);
        self.add_values(side, files, &arguments);
    }

    /// Adds the files that the plan records for a side, except its first `skipped` sources.
    fn add_files_read(&mut self, side: Side, files: &dyn Files, skipped: usize) {
        let plan = &self.planned.plan;
        let sources = plan.sources.iter().skip(skipped).filter(|(_, source)| source.side == side);
        let mut needs_text: BTreeMap<String, bool> =
            sources.map(|(_, source)| (join_path("", &source.path), true)).collect();
        for read in plan.file_reads.iter().filter(|read| read.side == side) {
            // Of a file that `fileset` lists, only the name was read.
            *needs_text.entry(read.path.to_string()).or_default() |= read.usage != FileUse::Name;
        }
        // A fetched package is no part of the workspace, and the host's folder may hold an older one in its place.
        let fetched =
            plan.modules.iter().filter(|module| module.side == side).filter_map(|module| module.fetched());
        let packages = Folders(fetched.flat_map(|copy| [copy.label(), &copy.top]).collect());
        needs_text.retain(|path, _| !packages.hold(path));
        for (path, needs_text) in needs_text {
            let Some(bytes) = (if needs_text { files.read(&path) } else { Some(Default::default()) }) else {
                continue;
            };
            let name = self.rename_if_outside(side, &path).unwrap_or_else(|| path.clone());
            self.add(side, &path, File::new(name, decode_text(&bytes)));
        }
    }

    /// A host knows a variable file outside the root module by its absolute path, which a link must not reveal.
    fn rename_if_outside(&mut self, side: Side, path: &str) -> Option<String> {
        let listed = self.workspace.settings.variable_files_mut(side);
        let is_absolute = path.starts_with('/') || path.get(1..3) == Some(":/");
        let index = listed.iter().position(|it| is_absolute && it == path)?;
        let name = split_path(path).1;
        let has_namesake = listed.iter().any(|other| other != path && split_path(other).1 == name);
        let prefix = if has_namesake { format!("{}-", index + 1) } else { String::new() };
        listed[index] = format!("{OUTSIDE_VARIABLE_FILES}/{prefix}{name}");
        Some(listed[index].clone())
    }

    /// Adds each `--var` and `TF_VAR_*` that decides a variable. One that a later variable file overrides must stay
    /// out, since in a workspace the values win over the files.
    fn add_values(&mut self, side: Side, files: &dyn Files, arguments: &[VariableArgument]) {
        let options = &self.planned.options;
        let load = LoadOptions {
            flavor: self.planned.plan.flavor(),
            environment: options.environment.clone(),
            variables: arguments.to_vec(),
        };
        let (configuration, _) = planscope_config::load(files, Side::After, &mut Sources::default(), &load);
        let from_environment = (options.environment.iter())
            .filter_map(|(name, text)| Some((name.strip_prefix("TF_VAR_")?, (text, true))));
        let from_flags = arguments.iter().filter_map(|argument| match argument {
            VariableArgument::Value { name, text } => {
                Some((name.as_str(), (text, options.private_variables.contains(argument))))
            }
            VariableArgument::File(_) => None,
        });
        let settings = &mut self.workspace.settings;
        for (name, (text, is_private)) in from_environment.chain(from_flags).collect::<BTreeMap<_, _>>() {
            let origin = configuration.inputs.get(name).map(|input| input.origin);
            if matches!(origin, Some(InputOrigin::Environment | InputOrigin::Argument)) {
                settings.variables_mut(side).insert(name.to_owned(), text.clone());
                settings.private.variables_mut(side).extend(is_private.then(|| name.to_owned()));
            }
        }
    }

    /// The two files get the names by which the page recognizes them.
    fn add_deployment(&mut self, side: Side, deployment: &Deployment) {
        self.workspace.files_mut(side).push(File::data("template", &deployment.template.text));
        if let Some(file) = &deployment.parameter_file {
            self.add(side, &file.path, File::data("parameters", &file.text));
        }
    }

    fn add(&mut self, side: Side, host_path: &str, file: File) {
        if (self.is_private)(side, host_path) {
            self.workspace.settings.private.files_mut(side).insert(file.path.clone());
        }
        self.workspace.files_mut(side).push(file);
    }
}
