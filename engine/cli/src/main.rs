//! The `planscope` binary, and the only code that touches the disk.

mod args;
mod assume;
mod commands;
mod commit;
mod environment;
mod export;
mod failure;
mod failure_report;
mod file;
mod folder;
mod help;
mod imported;
mod link;
mod packing;
mod planning;
mod private;
mod report;
mod sides;
mod stack;
mod stdin;
mod subject;
mod variables;
mod why;

use std::process::ExitCode;

use args::{Cli, Command};
use failure::Failure;

/// A plan is millions of small allocations, and the process is short, so the system's allocator and its page
/// faults would take about a third of the time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// How a command ended. The value is the exit code.
#[derive(Debug, Clone, Copy)]
enum Outcome {
    Success = 0,
    Errors = 1,
    Changes = 2,
}

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().collect();
    let outcome = match Cli::read(arguments.iter().cloned()) {
        Ok(cli) => run(&cli).unwrap_or_else(|failure| {
            failure_report::print(&failure, &arguments);
            report::print_failure(&failure, cli.command.prints_log());
            Outcome::Errors
        }),
        // clap would exit with 2, which scripts take for "there are changes".
        Err(usage) if usage.use_stderr() => {
            failure_report::print(&failure_report::of_usage(&usage), &arguments);
            let _ = usage.print();
            Outcome::Errors
        }
        Err(help) => {
            let _ = help.print();
            Outcome::Success
        }
    };
    ExitCode::from(outcome as u8)
}

fn run(cli: &Cli) -> Result<Outcome, Failure> {
    if cli.no_color {
        anstream::ColorChoice::Never.write_global();
    }
    if let Some(folder) = &cli.chdir {
        std::env::set_current_dir(folder).map_err(|error| Failure::unreadable(folder, &error))?;
    }
    match &cli.command {
        Command::Plan(args) => commands::plan(args),
        Command::Show(args) => imported::show(args),
        Command::Changeset(args) => stack::change_set(args),
        Command::Graph(args) => commands::graph(args),
        Command::Why(args) => why::why(args),
        Command::Eval(args) => why::eval(args),
        Command::Link(args) => link::link(args),
        Command::Completions { shell } => commands::completions(*shell),
    }
}
