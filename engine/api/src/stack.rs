//! From a workspace that holds a CloudFormation template to its change set.

use planscope_cloudformation::{Deployment, Inputs, Options, Schemas, StackFile};
use planscope_plan::Plan;
use planscope_protocol::{File, Side, Workspace};
use planscope_syntax::{Diagnostic, MemoryFiles};

/// The change set from `before` to `after`, with the schemas that ship. Problems are in the plan's diagnostics.
#[cfg(feature = "embedded-packs")]
pub fn change_set(after: Deployment<'_>, before: Option<Deployment<'_>>, options: &Options) -> Plan {
    let schemas = &Schemas::from_pack(planscope_providers::CLOUDFORMATION_PACK).unwrap_or_default();
    planscope_cloudformation::plan(&Inputs { after, before, schemas, options })
}

/// `None` if the workspace is not a stack.
pub(crate) fn plan_stack(workspace: &Workspace, schemas: &Schemas) -> Option<Plan> {
    let settings = &workspace.settings.stack;
    let options = Options {
        region: settings.region.clone(),
        account: settings.account.clone(),
        stack_name: settings.name.clone(),
        assumed: workspace.settings.assumptions.clone(),
        before_assumed: workspace.settings.before_assumptions.clone(),
        edited_files: settings.edited_files.clone(),
        withheld: workspace.settings.withheld.variables.clone(),
        assume_parameters: true,
        ..Options::default()
    };
    workspace.is_stack().then_some(())?;
    let [old_files, new_files] = [Side::Before, Side::After].map(|side| other_files(workspace, side));
    let after = deployment(workspace, Side::After, &new_files)?;
    let before = deployment(workspace, Side::Before, &old_files);
    let mut plan = planscope_cloudformation::plan(&Inputs { after, before, schemas, options: &options });
    plan.diagnostics.extend(unread(&workspace.after, Some(after), "After"));
    plan.diagnostics.extend(unread(&workspace.before, before, "Before"));
    Some(plan)
}

/// The files beside and below the template, by their paths from its folder.
fn other_files(workspace: &Workspace, side: Side) -> MemoryFiles {
    let template = workspace.template(side).map_or("", |file| &file.path);
    let folder = &template[..template.rfind('/').map_or(0, |slash| slash + 1)];
    let others = workspace.files(side).iter().filter(|file| file.path != template);
    others.filter_map(|file| Some((file.path.strip_prefix(folder)?, file.text.as_str()))).collect()
}

fn deployment<'a>(workspace: &'a Workspace, side: Side, files: &'a MemoryFiles) -> Option<Deployment<'a>> {
    fn document(file: &File) -> StackFile<'_> {
        StackFile { path: &file.path, text: &file.text }
    }
    Some(Deployment {
        template: document(workspace.template(side)?),
        parameter_file: workspace.parameter_file(side).map(document),
        parameters: workspace.settings.stack.values(side),
        files: Some(files),
    })
}

fn unread(files: &[File], deployment: Option<Deployment<'_>>, side: &str) -> Option<Diagnostic> {
    let read = deployment.iter().flat_map(|it| [Some(it.template), it.parameter_file]).flatten();
    let is_read = |file: &File| read.clone().any(|document| document.path == file.path);
    let paths: Vec<&str> =
        files.iter().filter(|file| !file.is_blank() && !is_read(file)).map(|file| &*file.path).collect();
    let detail = format!(
        "A stack is one template with one parameter file, which leaves out {}. If the template names one, an edit to it is a blind spot.",
        paths.join(", ")
    );
    (!paths.is_empty()).then(|| Diagnostic::warning(format!("Some files of {side} are not planned"), detail))
}
