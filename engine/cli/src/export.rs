//! The formats that the page exports too, for every command that has a plan to show.

use clap::{Args, ValueEnum};
use planscope_api::Exported;
use planscope_plan::Plan;
use planscope_protocol::{self as protocol, Export, ExportFormat, ViewState, Workspace};

use crate::failure::Failure;
use crate::{commands, link};

pub(crate) const LOCAL_PAGE: &str = "http://127.0.0.1:8080/";
const HEADING: &str = "Pictures and reports";

#[derive(Debug, Args)]
pub(crate) struct PictureArgs {
    /// The way that time flows
    #[arg(long, value_enum, default_value_t = Direction::Down, help_heading = HEADING)]
    direction: Direction,
    /// The colours of an SVG
    #[arg(long, value_enum, default_value_t = Theme::Light, help_heading = HEADING)]
    theme: Theme,
    /// Draw every instance, where the page would fold them
    #[arg(long, help_heading = HEADING)]
    unfold: bool,
}

#[derive(Debug, Args)]
pub(crate) struct ExportArgs {
    #[command(flatten)]
    picture: PictureArgs,
    /// Where the page is served. Markdown and HTML then link to it, and the link holds the files of the plan
    #[arg(long, value_name = "URL", env = "PLANSCOPE_BASE_URL", help_heading = HEADING)]
    base: Option<String>,
    /// Leave out the link, although PLANSCOPE_BASE_URL is set
    #[arg(long, help_heading = HEADING)]
    no_link: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Direction {
    Down,
    Right,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Theme {
    Light,
    Dark,
}

impl PictureArgs {
    pub(crate) fn print(&self, plan: &Plan, format: ExportFormat, state: ViewState) -> Result<(), Failure> {
        self.print_export(plan, Workspace::default, state, Export { format, ..Export::default() })
    }

    fn print_export(
        &self,
        plan: &Plan,
        inputs: impl FnOnce() -> Workspace,
        state: ViewState,
        export: Export,
    ) -> Result<(), Failure> {
        let direction = match self.direction {
            Direction::Down => protocol::Direction::Down,
            Direction::Right => protocol::Direction::Right,
        };
        let export = Export { dark: self.theme == Theme::Dark, ..export };
        let Exported { text, shared } = planscope_api::export(
            plan,
            inputs,
            &ViewState { direction, unfolded: self.unfold, ..state },
            &export,
        );
        shared.iter().for_each(|shared| {
            link::print_account(shared, "planscope link --include-secrets keeps everything.")
        });
        commands::print(|out| out.write_all(text.as_bytes()))
    }
}

impl ExportArgs {
    /// `inputs` is told whether a link is made of them. `can_link` is false if the page could not make the same plan.
    pub(crate) fn print(
        &self,
        plan: &Plan,
        format: ExportFormat,
        inputs: impl FnOnce(bool) -> Workspace,
        can_link: bool,
    ) -> Result<(), Failure> {
        // A workflow passes an empty value for a variable that is not set.
        let base_url = self.base.clone().filter(|base| !base.trim().is_empty() && can_link && !self.no_link);
        let is_shared = base_url.is_some();
        let export = Export { format, base_url, ..Export::default() };
        self.picture.print_export(plan, || inputs(is_shared), ViewState::default(), export)
    }
}
