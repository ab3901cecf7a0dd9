use std::path::PathBuf;

use playsheet::Result;
use playsheet::contest::MatchRecord;

use crate::cli::{Exit, terminal};

/// Print a recorded game as a moves file, for the Super X-O sheet or for a hint
#[derive(clap::Args)]
#[command(after_help = "Example:
  playsheet super-xo moves contest/results/001-ana+002-ivo.json 7 > game.txt
  playsheet build super-xo --moves game.txt")]
pub struct Args {
    /// A result file of a contest, or the saved output of `match --json`
    record: PathBuf,
    /// The game's number, from 1
    game: usize,
}

pub fn run(args: &Args) -> Result<Exit> {
    terminal::print(MatchRecord::read(&args.record)?.moves_file(args.game).map_err(|e| e.in_file(&args.record))?)?;
    Ok(Exit::Done)
}
