use planscope_look::{Dialect, quiz};
use planscope_page_model::imported::indented;
use planscope_page_model::paste::{Paste, PasteTarget};
use planscope_protocol::link::{Link, is_workspace_file};
use planscope_protocol::{Side, Workspace};

use crate::tour::{Effort, grade, tour};

/// Hardly any mutation survives the compression of a fragment, so `text` is also read as the JSON inside one.
pub(super) fn run(text: &str, effort: Effort) {
    let _ = (is_workspace_file(text), indented(text));
    for target in [PasteTarget::Page, PasteTarget::WholeFile("main.tf")] {
        Paste::read(text).relative_to("a/main.tf").place(&mut Workspace::default(), Side::After, target);
    }
    let Ok(link) = Link::from_fragment(text).or_else(|_| Link::from_json(text)) else { return };
    assert_eq!(Link::from_json(&link.to_json()).map(|again| again.to_json()), Ok(link.to_json()));

    let Link { mut workspace, mut view, lesson, position, .. } = link;
    let step = position.unwrap_or_default().step;
    if let Some(step) = lesson.and_then(|lesson| lesson.steps.into_iter().nth(step)) {
        for dialect in [Dialect::Terraform, Dialect::CloudFormation] {
            let _ = step.predict.as_ref().map(|it| (quiz::prompt(it, dialect), quiz::choices(it, dialect)));
        }
        workspace = step.solved(workspace.clone()).unwrap_or(workspace);
        step.attempt(Some("1".into())).into_iter().for_each(|attempt| grade(&workspace, attempt));
        view = step.view;
    }
    tour(workspace, view, effort);
}
