//! A workspace as one text, which a mutator can edit:
//!
//! ```text
//! the first file of After
//! @@ after modules/a/main.tf
//! @@ before main.tf
//! @@ target terraform_data.a
//! ```

use planscope_protocol::{File, Flavor, Mode, Side, Workspace};

const MARK: &str = "\n@@ ";

pub(crate) fn read(text: &str, first_path: &str) -> Workspace {
    let mut workspace = Workspace::default();
    let mut parts = text.split(MARK);
    workspace.after.extend(parts.next().filter(|text| !text.is_empty()).map(|it| File::new(first_path, it)));
    for part in parts {
        let (header, body) = part.split_once('\n').unwrap_or((part, ""));
        let (word, name) = header.split_once(' ').unwrap_or((header, ""));
        let (settings, name) = (&mut workspace.settings, name.to_owned());
        match word {
            "after" => workspace.after.push(File::new(name, body)),
            "before" => workspace.before.push(File::new(name, body)),
            "terraform" => settings.flavor = Some(Flavor::Terraform),
            "destroy" => settings.mode = Mode::Destroy,
            "refresh" => settings.mode = Mode::RefreshOnly,
            "replace" => settings.replace.push(name),
            "taint" => settings.taint.push(name),
            "target" => settings.target.push(name),
            "exclude" => settings.exclude.push(name),
            "variable" => settings.variables.extend([(name, body.to_owned())]),
            "parameter" => settings.stack.parameters.extend([(name, body.to_owned())]),
            "assume" => settings.assumptions.extend([(name, body.to_owned())]),
            _ => {}
        }
    }
    workspace
}

/// Writes the workspace's files in this format. Its settings are left out.
pub(crate) fn write(workspace: &Workspace) -> String {
    let side = |side, word| {
        workspace.files(side).iter().map(move |file| format!("{MARK}{word} {}\n{}", file.path, file.text))
    };
    side(Side::After, "after").chain(side(Side::Before, "before")).collect()
}
