use std::fmt::Write;
use std::io::{self, IsTerminal};
use std::path::PathBuf;

use playsheet::Result;
use playsheet::games::triples::{Direction, Grid};
use serde_json::json;

use super::{Exit, terminal};

/// Tic-tac-toe for many players, with a point for every three in a line
#[derive(clap::Args)]
#[command(after_help = "Example:\n  playsheet triples score grid.txt")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Print the winners of a finished grid, and their score
    #[command(after_help = "Example:\n  playsheet triples score grid.txt --explain\n\n\
        where grid.txt holds the rows and columns, the number of players, and the marks:\n  3 3\n  2\n  BBB\n  AA.\n  BAA")]
    Score {
        /// The contest's input; without it, or with -, standard input
        file: Option<PathBuf>,
        /// Also list everyone's points, and every triple as (row,column) from the top left
        #[arg(long)]
        explain: bool,
        /// Print JSON
        #[arg(long, conflicts_with = "explain")]
        json: bool,
    },
}

pub fn run(args: &Args) -> Result<Exit> {
    let Command::Score { file, explain, json } = &args.command;
    let grid = match file.as_deref().filter(|&file| file != "-") {
        Some(file) => playsheet::read_grid(file)?,
        None => read_stdin()?,
    };
    let scores = grid.scores();
    if *json {
        let points: serde_json::Map<_, _> = scores.iter().map(|(mark, n)| (mark.to_string(), n.into())).collect();
        let winners: Vec<char> = scores.winners().map(|mark| mark.letter()).collect();
        terminal::print_json(&json!({ "winners": winners, "score": scores.best(), "points": points }))?;
    } else {
        terminal::print(&scores)?;
    }
    if *explain {
        let points: Vec<String> = scores.iter().map(|(mark, points)| format!("{mark} {points}")).collect();
        terminal::print(format_args!("\nPoints: {}\n", points.join(", ")))?;
        list_triples(&grid)?;
    }
    Ok(Exit::Done)
}

fn read_stdin() -> Result<Grid> {
    if io::stdin().is_terminal() {
        let end = if cfg!(windows) { "Ctrl+Z and Enter" } else { "Ctrl+D" };
        terminal::note(format_args!("Type N and M, then K, then the rows of marks. Finish with {end}."));
    }
    playsheet::read_grid_from(io::stdin().lock()).map_err(|e| e.in_file("standard input"))
}

/// Prints in batches: a large grid has millions of triples.
fn list_triples(grid: &Grid) -> Result<()> {
    let mut batch = String::new();
    for triple in grid.triples() {
        let way = match triple.direction {
            Direction::Right => "row",
            Direction::Down => "column",
            Direction::DownRight => "diagonal \\",
            Direction::DownLeft => "diagonal /",
        };
        let [a, b, c] = triple.cells;
        let _ = writeln!(batch, "{}  {a} {b} {c}  {way}", triple.mark);
        if batch.len() > 1 << 16 {
            terminal::print(std::mem::take(&mut batch))?;
        }
    }
    terminal::print(batch)
}
