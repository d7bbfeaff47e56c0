//! The formats that the page exports too, for every command that has a plan to show.

use clap::{Args, ValueEnum};
use planscope_plan::Plan;
use planscope_protocol::{self as protocol, Export, ExportFormat, ViewState, Workspace};

use crate::failure::Failure;
use crate::{commands, report};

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
    /// Where the page is served, for the link in Markdown and HTML
    #[arg(long, value_name = "URL", env = "PLANSCOPE_BASE_URL", default_value = LOCAL_PAGE, help_heading = HEADING)]
    base: String,
    /// Leave out the link, which holds the files that the plan read, less their likely secrets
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
        let text = planscope_api::export(
            plan,
            inputs,
            &ViewState { direction, unfolded: self.unfold, ..state },
            &export,
        );
        commands::print(|out| out.write_all(text.as_bytes()))
    }
}

impl ExportArgs {
    /// `can_link` is false if the page could not make the same plan from `inputs`.
    pub(crate) fn print(
        &self,
        plan: &Plan,
        format: ExportFormat,
        inputs: impl FnOnce() -> Workspace,
        can_link: bool,
    ) -> Result<(), Failure> {
        let base = if self.base.trim().is_empty() { LOCAL_PAGE } else { &self.base };
        let has_link = format.is_report() && can_link && !self.no_link;
        if has_link && base == LOCAL_PAGE {
            report::print_note(&format!(
                "The link leads to {LOCAL_PAGE}. Name your page with --base, or leave the link out with --no-link."
            ));
        }
        let export = Export { format, base_url: has_link.then(|| base.to_owned()), ..Export::default() };
        self.picture.print_export(plan, inputs, ViewState::default(), export)
    }
}
