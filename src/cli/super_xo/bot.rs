use std::io;

use playsheet::{Result, contest};

use super::options::BotOptions;
use crate::cli::Exit;

/// Play one game as an entrant: read P or D, then exchange lines of "row col"
#[derive(clap::Args)]
// The referee passes --move-ms, and the user's own comes after it.
#[command(args_override_self = true, after_help = "Example:\n  playsheet super-xo bot --move-ms 200")]
pub struct Args {
    #[command(flatten)]
    options: BotOptions,
}

pub fn run(args: &Args) -> Result<Exit> {
    contest::serve(&mut args.options.bot(), args.options.time(), io::stdin().lock(), io::stdout().lock())?;
    Ok(Exit::Done)
}
