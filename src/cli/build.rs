use std::path::PathBuf;

use playsheet::build::{self, Played};
use playsheet::{Language, Result};

use super::{Exit, terminal};

/// Build the workbooks and their PDF documentation
#[derive(clap::Args)]
#[command(after_help = "Example:\n  playsheet build chomp --lang en --out english")]
pub struct Args {
    /// The game to build; without it, all of them
    #[arg(value_parser = ["chomp"])]
    game: Option<String>,
    /// The folder to write into
    #[arg(long, value_name = "DIR", default_value = "output")]
    out: PathBuf,
    /// Type this game in: a text file with one move a line, like `3 4`
    #[arg(long, value_name = "FILE")]
    moves: Option<PathBuf>,
    /// The language of labels and PDF: hu or en
    #[arg(long, value_name = "LANG")]
    lang: Option<Language>,
    /// The spreadsheet program that the PDF names, like "Microsoft Excel 2016"
    #[arg(long, value_name = "NAME VERSION")]
    app: Option<String>,
    /// Overwrite a workbook even if a game is typed into it
    #[arg(long)]
    force: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let mut options = build::Options::default();
    (options.language, options.app, options.moves) = (args.lang, args.app, args.moves);
    let played = if args.force { Played::Overwrite } else { Played::Keep };
    for path in build::save(&build::build(&options)?, &args.out, played)? {
        terminal::print(format_args!("{}\n", path.display()))?;
    }
    Ok(Exit::Done)
}
