use std::path::PathBuf;

use playsheet::{Result, contest};

use super::options::BotOptions;
use crate::cli::{Exit, terminal};

/// Print the bot's move, as "row col", for the position after some moves
#[derive(clap::Args)]
#[command(after_help = "Example:\n  playsheet super-xo hint game.txt --move-ms 3000")]
pub struct Args {
    /// The moves so far, one "row col" a line
    file: PathBuf,
    #[command(flatten)]
    options: BotOptions,
}

pub fn run(args: &Args) -> Result<Exit> {
    let square = contest::hint(&mut args.options.bot(), args.options.time(), &args.file)?;
    terminal::print(format_args!("{square}\n"))?;
    Ok(Exit::Done)
}
