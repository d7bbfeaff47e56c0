//! What each command does.

mod export;
mod graph;
mod link;
mod measure;
mod plan;
mod why;

use clap::CommandFactory;

use crate::args::{Cli, Command};
use crate::failure::Failure;
use crate::output::{Outcome, print};

pub(crate) fn run(command: &Command) -> Result<Outcome, Failure> {
    match command {
        Command::Plan(args) => plan::plan(args),
        Command::Show(args) => plan::show(args),
        Command::Changeset(args) => plan::change_set(args),
        Command::Graph(args) => graph::graph(args),
        Command::Why(args) => why::why(args),
        Command::Eval(args) => why::eval(args),
        Command::Link(args) => link::link(args),
        Command::Measure(args) => measure::measure(args),
        Command::Completions { shell } => completions(*shell),
    }
}

fn completions(shell: clap_complete::Shell) -> Result<Outcome, Failure> {
    // The generator panics if a write fails, as one to a closed pipe does.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "planscope", &mut script);
    print(|out| out.write_all(&script)).map(|()| Outcome::Success)
}
