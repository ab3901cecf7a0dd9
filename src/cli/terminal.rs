//! All printing. Colour is dropped for pipes and `NO_COLOR`, and a closed pipe is no failure.

use std::fmt::Display;
use std::io::{ErrorKind, Write};

use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressStyle};
use playsheet::{Error, Result};
use serde::Serialize;

pub const BOLD: Style = Style::new().bold();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const DOUBTFUL: Style = AnsiColor::Yellow.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();

/// Writes a result to stdout, as it is: end it with a newline.
pub fn print(text: impl Display) -> Result<()> {
    let mut stdout = anstream::stdout().lock();
    match write!(stdout, "{text}").and_then(|()| stdout.flush()) {
        Err(e) if e.kind() != ErrorKind::BrokenPipe => Err(Error::new(format!("cannot write the output: {e}"))),
        _ => Ok(()),
    }
}

/// Writes one JSON document to stdout.
pub fn print_json(value: &impl Serialize) -> Result<()> {
    let json = serde_json::to_string_pretty(value).map_err(|e| Error::new(e.to_string()))?;
    print(format_args!("{json}\n"))
}

/// Writes a line to stderr; if that fails there is nowhere left to say so.
pub fn note(text: impl Display) {
    let _ = writeln!(anstream::stderr(), "{text}");
}

pub fn warning(text: impl Display) {
    note(format_args!("{DOUBTFUL}warning:{DOUBTFUL:#} {text}"));
}

pub fn error(error: &Error) {
    note(format_args!("{BAD}error:{BAD:#} {error}"));
}

/// A bar on stderr, hidden when that is no terminal.
pub fn progress(steps: u64, doing: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}, {eta} left");
    ProgressBar::new(steps).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar())).with_message(doing)
}
