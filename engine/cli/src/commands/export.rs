//! Prints the formats that the page exports too: pictures and reports.

use planscope_api::{Exported, Planned};
use planscope_protocol::{self as protocol, Export, ExportFormat, ViewState};
use planscope_workspace::Workspace;

use super::link;
use crate::args::{Direction, ExportArgs, PictureArgs, Theme};
use crate::failure::Failure;
use crate::output::print_text;
use crate::run::Run;

pub(super) fn print(args: &ExportArgs, run: &Run, format: ExportFormat) -> Result<(), Failure> {
    // The page has no setting for `--invoke`, so a link would give another plan.
    let wants_link = !args.no_link && run.planned.options().invoke.is_empty();
    // A workflow passes an empty value for a variable that is not set.
    let base_url = args.base.clone().filter(|base| wants_link && !base.trim().is_empty());
    let workspace = if base_url.is_some() { Run::workspace_to_share } else { Run::workspace };
    let export = Export { format, base_url, ..Export::default() };
    print_export(&args.picture, &run.planned, || workspace(run), ViewState::default(), export)
}

pub(super) fn print_picture(
    args: &PictureArgs,
    planned: &Planned,
    format: ExportFormat,
    state: ViewState,
) -> Result<(), Failure> {
    print_export(args, planned, Workspace::default, state, Export { format, ..Export::default() })
}

fn print_export(
    args: &PictureArgs,
    planned: &Planned,
    workspace: impl FnOnce() -> Workspace,
    state: ViewState,
    export: Export,
) -> Result<(), Failure> {
    let direction = match args.direction {
        Direction::Down => protocol::Direction::Down,
        Direction::Right => protocol::Direction::Right,
    };
    let state = ViewState { direction, unfolded: args.unfold, ..state };
    let export = Export { dark: args.theme == Theme::Dark, ..export };
    let Exported { text, shared } = planned.export(workspace, &state, &export);
    if let Some(shared) = shared {
        link::print_account(&shared, "planscope link --include-secrets keeps everything.");
    }
    print_text(&text)
}
