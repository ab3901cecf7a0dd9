//! The command line: one file per command, each of which parses, calls the library and prints.

mod completions;
mod terminal;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Board games in spreadsheets: build them, check them, grade them.
#[derive(Parser)]
#[command(name = "playsheet", version, after_help = "Example:\n  playsheet build")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Completions(completions::Args),
}

/// How a command ended; the numbers are the exit status.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    Done = 0,
    Disagreement = 1,
    Unusable = 2,
}

pub fn run() -> ExitCode {
    let result = match Cli::parse().command {
        Command::Completions(args) => completions::run(&args),
    };
    let exit = result.unwrap_or_else(|error| {
        terminal::error(&error);
        Exit::Unusable
    });
    ExitCode::from(exit as u8)
}
