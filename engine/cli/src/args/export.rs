//! The flags for pictures and reports.

use clap::{Args, ValueEnum};

const HEADING: &str = "Pictures and reports";

#[derive(Debug, Args)]
pub(crate) struct PictureArgs {
    /// The way that time flows
    #[arg(long, value_enum, default_value_t = Direction::Down, help_heading = HEADING)]
    pub(crate) direction: Direction,
    /// The colours of an SVG
    #[arg(long, value_enum, default_value_t = Theme::Light, help_heading = HEADING)]
    pub(crate) theme: Theme,
    /// Draw every instance, where the page would fold them
    #[arg(long, help_heading = HEADING)]
    pub(crate) unfold: bool,
}

#[derive(Debug, Args)]
pub(crate) struct ExportArgs {
    #[command(flatten)]
    pub(crate) picture: PictureArgs,
    /// Where the page is served. Markdown and HTML then link to it, and the link holds the files of the plan
    #[arg(long, value_name = "URL", env = "PLANSCOPE_BASE_URL", help_heading = HEADING)]
    pub(crate) base: Option<String>,
    /// Leave out the link, although PLANSCOPE_BASE_URL is set
    #[arg(long, help_heading = HEADING)]
    pub(crate) no_link: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum Direction {
    Down,
    Right,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum Theme {
    Light,
    Dark,
}
