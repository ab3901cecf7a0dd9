//! `playsheet super-xo`: the contest's commands.

mod bot;
mod enter;
mod hint;
mod r#match;
mod moves;
mod options;
mod run;

use playsheet::Result;

use super::Exit;

/// Run the Super X-O programming contest, or ask its bot for a move
#[derive(clap::Args)]
#[command(after_help = "Example:\n  playsheet super-xo match ana.cpp bot")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Bot(bot::Args),
    Hint(hint::Args),
    Match(r#match::Args),
    Enter(enter::Args),
    Run(run::Args),
    Moves(moves::Args),
}

pub fn run(args: &Args) -> Result<Exit> {
    match &args.command {
        Command::Bot(args) => bot::run(args),
        Command::Hint(args) => hint::run(args),
        Command::Match(args) => r#match::run(args),
        Command::Enter(args) => enter::run(args),
        Command::Run(args) => run::run(args),
        Command::Moves(args) => moves::run(args),
    }
}
