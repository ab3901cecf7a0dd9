use std::path::{Path, PathBuf};

use playsheet::check::{Finding, Report, check};
use playsheet::games::chomp::Board;
use playsheet::{Error, Result};
use serde_json::json;

use super::terminal::{self, BAD, BOLD, GOOD};
use super::{Exit, chomp, drawing};

/// Replay the game in a filled playsheet workbook and compare every saved result with the rules
#[derive(clap::Args)]
#[command(
    after_help = "Exit status: 0 all agree, 1 some disagree, 2 a file cannot be used.\n\nExample:\n  playsheet check output/i482.xlsx"
)]
pub struct Args {
    /// Workbooks built by playsheet, saved as .xlsx, .ods or .xls
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Refuse a Chomp workbook of another width [default: whatever it was built with]
    #[arg(long, value_name = "N")]
    cols: Option<u16>,
    /// Refuse a Chomp workbook of another height [default: whatever it was built with]
    #[arg(long, value_name = "N")]
    rows: Option<u16>,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<Exit> {
    let (mut exit, mut files) = (Exit::Done, Vec::new());
    for path in &args.files {
        let source = path.display().to_string();
        match check(path).and_then(|reports| of_wanted_size(reports, args).map_err(|error| error.in_file(path))) {
            Ok(reports) => {
                if reports.iter().any(|report| report.finding != Finding::Agrees) {
                    exit = exit.max(Exit::Disagreement);
                }
                if !args.json {
                    reports.iter().try_for_each(|report| terminal::print(describe(path, report)))?;
                }
                files.push(json!({ "source": source, "games": reports }));
            }
            Err(error) => {
                terminal::error(&error);
                exit = Exit::Unusable;
                files.push(json!({ "source": source, "games": [], "error": error.to_string() }));
            }
        }
    }
    if args.json {
        terminal::print_json(&json!({ "files": files }))?;
    }
    Ok(exit)
}

fn of_wanted_size(reports: Vec<Report>, args: &Args) -> Result<Vec<Report>> {
    let differs =
        |board: &Board| args.cols.is_some_and(|n| n != board.cols()) || args.rows.is_some_and(|n| n != board.rows());
    match reports.iter().filter_map(|report| report.board).find(differs) {
        Some(board) => Err(Error::new(format!("its board has {} columns and {} rows", board.cols(), board.rows()))
            .mend("check that this is the right file, or leave out --cols and --rows")),
        None => Ok(reports),
    }
}

fn describe(path: &Path, report: &Report) -> String {
    let Report { game, summary, picture, .. } = report;
    let mut text = format!("{BOLD}{}: {game}{BOLD:#}\n{}{summary}\n", path.display(), drawing::draw(picture));
    text.extend(report.analysis.as_ref().map(chomp::commentary));
    let shown = |value: &str| if value.is_empty() { "nothing".to_owned() } else { value.escape_debug().to_string() };
    for difference in &report.differences {
        let (found, expected) = (shown(&difference.found), shown(&difference.expected));
        text += &format!("  {} ({}): found {found}, expected {expected}\n", difference.cell, difference.meaning);
    }
    if let [first, ..] = &report.edited[..] {
        let more = report.edited.len() - 1;
        text += &format!(
            "Edited since it was built: {first}{}\n",
            if more > 0 { format!(" and {more} more") } else { String::new() }
        );
    }
    let (style, verdict) = match report.finding {
        Finding::Agrees => (GOOD, "Every saved result agrees with the rules."),
        Finding::NotRecalculated => (
            BAD,
            "The formulas are right, but the file was saved without recalculation. Open it, press Ctrl+Shift+F9 (Ctrl+Alt+F9 in Excel) and save it.",
        ),
        Finding::WrongFormula => (BAD, "A formula gives a wrong result. Undo the edit, or build the workbook anew."),
        _ => (BAD, "Saved results are wrong, and the formulas cannot be recalculated here to tell why."),
    };
    format!("{text}{style}{verdict}{style:#}\n")
}
