//! What a file's name says that it is. Every list of file endings is here.

use crate::path::split_path;

/// The name that the real tools give a local state file.
pub const STATE_FILE: &str = "terraform.tfstate";
pub const LOCK_FILE: &str = ".terraform.lock.hcl";
/// The output of `providers schema -json`, which a plan uses if the root module's folder has it under this name.
pub const SCHEMAS_FILE: &str = "planscope.schemas.json";
/// Where `init` installs modules, each in a folder that is named after its call.
pub const MODULES_FOLDER: &str = ".terraform/modules";
/// Where `init` lists the modules that it installed.
pub const MODULE_MANIFEST: &str = ".terraform/modules/modules.json";

/// Each of OpenTofu's own endings, with the shared ending that it hides: `main.tofu` is read instead of `main.tf`.
pub const TOFU_ENDINGS: [(&str, &str); 2] = [(".tofu", ".tf"), (".tofu.json", ".tf.json")];
const VARIABLE_ENDINGS: [&str; 2] = [".tfvars", ".tfvars.json"];
const CONFIGURATION_ENDINGS: [&str; 4] = [".tf", ".tofu", ".tf.json", ".tofu.json"];
const YAML_ENDINGS: [&str; 2] = [".yaml", ".yml"];
/// For `templatefile`, and not for CloudFormation.
const TEXT_TEMPLATE_ENDINGS: [&str; 2] = [".tftpl", ".tpl"];
const SAVED_PLAN_ENDINGS: [&str; 6] = [".json", ".jsonl", ".txt", ".log", ".out", ".tfplan"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileKind {
    Configuration,
    Variables,
    State,
    Other,
}

impl FileKind {
    /// The kind as the real tools see it, for which `MAIN.TF` is no configuration.
    pub fn of(path: &str) -> Self {
        match path {
            _ if ends_with_any(path, &CONFIGURATION_ENDINGS) => Self::Configuration,
            _ if ends_with_any(path, &VARIABLE_ENDINGS) => Self::Variables,
            _ if path.ends_with(".tfstate") => Self::State,
            _ => Self::Other,
        }
    }

    /// The kind that the user meant, whatever the letter case.
    pub fn of_any_case(path: &str) -> Self {
        Self::of(&path.to_ascii_lowercase())
    }
}

/// Whether the file is a configuration or a variable file, in any letter case.
pub fn is_terraform_source(path: &str) -> bool {
    matches!(FileKind::of_any_case(path), FileKind::Configuration | FileKind::Variables)
}

/// Whether the real tools parse the file as JSON, and not as native syntax.
pub fn is_json(path: &str) -> bool {
    path.ends_with(".json")
}

/// Whether the file is a configuration in native syntax that both tools read.
pub fn is_shared_native(path: &str) -> bool {
    path.ends_with(".tf")
}

/// Whether the file is named like `template.yaml`, as a pasted CloudFormation template is.
pub fn has_template_name(path: &str) -> bool {
    path.starts_with("template.")
}

pub fn is_yaml(path: &str) -> bool {
    ends_with_any(&path.to_ascii_lowercase(), &YAML_ENDINGS)
}

pub fn is_json_or_yaml(path: &str) -> bool {
    is_json(&path.to_ascii_lowercase()) || is_yaml(path)
}

pub fn is_lock_file(path: &str) -> bool {
    path.ends_with(".lock.hcl")
}

pub fn is_markdown(path: &str) -> bool {
    path.to_ascii_lowercase().ends_with(".md")
}

/// Whether either tool reads a file of this name as part of its folder's module.
pub fn is_module_file(name: &str) -> bool {
    !name.starts_with('.') && FileKind::of(name) == FileKind::Configuration
}

/// Whether only its letter case, or a `.txt` that an editor added, keeps a file from being read.
pub fn is_misspelt_file_name(name: &str) -> bool {
    !is_module_file(name) && is_module_file(name.to_lowercase().trim_end_matches(".txt"))
}

/// Whether a configuration file overrides blocks of the others, as `override.tf` and `x_override.tf` do.
pub fn is_override(name: &str) -> bool {
    let stem = name.trim_end_matches(".json").rsplit_once('.').map_or(name, |(stem, _)| stem);
    stem == "override" || stem.ends_with("_override")
}

/// The variable files among `paths` that the real tools load with no flag, in the order of loading.
pub fn automatic_variable_files<'a>(paths: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let is_standard = |path: &str| matches!(path, "terraform.tfvars" | "terraform.tfvars.json");
    let is_automatic = |path: &str| path.strip_suffix(".json").unwrap_or(path).ends_with(".auto.tfvars");
    let mut loaded: Vec<&str> = paths.into_iter().filter(|it| !it.contains('/')).collect();
    loaded.retain(|path| is_standard(path) || is_automatic(path));
    loaded.sort_by_key(|path| (!is_standard(path), *path));
    loaded
}

/// The name under which a variable file would be loaded with no flag. `None` if it has such a name already.
pub fn automatic_name(path: &str) -> Option<String> {
    let (stem, ending) = VARIABLE_ENDINGS.iter().find_map(|it| Some((path.strip_suffix(it)?, it)))?;
    (stem != "terraform" && !stem.ends_with(".auto")).then(|| format!("{}.auto{ending}", split_path(stem).1))
}

/// The path of a numbered copy, such as `main-2.tf`.
pub fn numbered_path(path: &str, number: usize) -> String {
    let name = split_path(path).1;
    let ending = name.find('.').map_or("", |dot| &name[dot..]);
    // A numbered `terraform.tfvars` would not be read unless it ends in `.auto.tfvars`.
    let auto = if ending.starts_with(".tfvars") { ".auto" } else { "" };
    format!("{}-{number}{auto}{ending}", &path[..path.len() - ending.len()])
}

/// Whether the file is a state or a copy of one, such as `terraform.tfstate.backup`.
pub fn is_state_or_backup(path: &str) -> bool {
    path.ends_with(".tfstate") || path.contains(".tfstate.")
}

pub fn may_be_stack_template(path: &str) -> bool {
    is_json_or_yaml(path) || path.to_ascii_lowercase().ends_with(".template")
}

/// Whether the file has a usual ending for a saved plan, or is named like `tfplan`.
pub fn may_be_saved_plan(path: &str) -> bool {
    let name = split_path(path).1.to_ascii_lowercase();
    ends_with_any(&name, &SAVED_PLAN_ENDINGS) || name.rsplit('.').next().is_some_and(|it| it.contains("plan"))
}

/// Whether the file is of a kind that `file` or `templatefile` often reads.
pub fn is_common_data(path: &str) -> bool {
    let path = path.to_ascii_lowercase();
    is_json_or_yaml(&path) || ends_with_any(&path, &TEXT_TEMPLATE_ENDINGS) || path.ends_with(".txt")
}

/// Whether the file is of a kind that a published module needs, unlike its pictures and manuals.
pub fn may_belong_to_module(path: &str) -> bool {
    is_terraform_source(path)
        || is_common_data(path)
        || ends_with_any(&path.to_ascii_lowercase(), &[".tmpl", ".sh"])
}

/// Whether the ending is Terraform's own, so that a comment such as `# main.tf` can only be naming a file.
pub fn has_terraform_ending(path: &str) -> bool {
    // An ending by itself, as in `# .tf`, names no file.
    let rest = path.get(path.chars().next().map_or(0, char::len_utf8)..).unwrap_or_default();
    FileKind::of(rest) != FileKind::Other || ends_with_any(rest, &TEXT_TEMPLATE_ENDINGS) || is_lock_file(rest)
}

fn ends_with_any(path: &str, endings: &[&str]) -> bool {
    endings.iter().any(|ending| path.ends_with(ending))
}
