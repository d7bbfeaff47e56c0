//! Places a CloudFormation template or its parameter values.

use planscope_protocol::{File, Side, Workspace};

use super::{PasteTarget, Placed};

/// A side has one template, so this takes the place of any other.
pub(super) fn place_template(
    workspace: &mut Workspace,
    side: Side,
    target: PasteTarget<'_>,
    text: &str,
) -> Placed {
    let file = File::data("template", text);
    let path = file.path.clone();
    let files = workspace.files_mut(side);
    files.retain(|old| !old.is_blank() && !old.is_template() && PasteTarget::WholeFile(&old.path) != target);
    files.insert(0, file);
    let message = match side == Side::Before || workspace.is_stack() {
        true => format!("Read as a CloudFormation template, in `{path}`."),
        false => format!(
            "`{path}` is a CloudFormation template. To see its change set, close the Terraform files."
        ),
    };
    Placed { side, path, message }
}

pub(super) fn place_parameters(workspace: &mut Workspace, side: Side, text: &str) -> Placed {
    let file = File::data("parameters", text);
    let (path, old) = (file.path.clone(), workspace.parameter_file(side).map(|old| old.path.clone()));
    let files = workspace.files_mut(side);
    files.retain(|other| other.path != path && Some(&other.path) != old.as_ref());
    files.push(file);
    Placed { side, message: format!("Read as parameter values, in `{path}`."), path }
}

/// Beside a template, a JSON object is parameter values. Terraform pasted over it takes its place.
pub(super) fn place_other(
    workspace: &mut Workspace,
    side: Side,
    target: PasteTarget<'_>,
    text: String,
) -> Placed {
    if text.trim_start().starts_with('{') {
        return place_parameters(workspace, side, &text);
    }
    workspace.files_mut(side).retain(|old| PasteTarget::WholeFile(&old.path) != target);
    super::place_text(workspace, side, PasteTarget::Page, None, text, "a configuration")
}
