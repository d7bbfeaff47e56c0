//! The `planscope` binary.

mod args;
mod assume;
mod commands;
mod commit;
mod configuration;
mod environment;
mod failure;
mod failure_report;
mod file;
mod folder;
mod modules;
mod output;
mod private;
#[cfg_attr(not(target_os = "linux"), path = "providers_elsewhere.rs")]
mod providers;
mod report;
mod run;
mod stack;
mod stdin;
mod subject;
mod tool_output;

use std::process::ExitCode;

use args::Cli;
use failure::Failure;
use output::Outcome;

/// A plan is millions of small allocations, and the process is short, so the system's allocator and its page
/// faults would take about a third of the time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    if providers::serve_in_sandbox() {
        return ExitCode::SUCCESS;
    }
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
    commands::run(&cli.command)
}
