//! Options that several of the contest's commands share.

use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use playsheet::contest::{Confinement, Referee, Rules, Source};
use playsheet::games::super_xo::Bot;
use playsheet::{Error, Result};

use crate::cli::terminal;

#[derive(clap::Args)]
pub struct BotOptions {
    /// Milliseconds to think about a move
    #[arg(long, value_name = "N", default_value_t = 1000)]
    move_ms: u32,
    /// Decides among equally good moves [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

impl BotOptions {
    pub fn bot(&self) -> Bot {
        Bot::new(self.seed.unwrap_or_else(|| fastrand::u64(..)))
    }

    pub fn time(&self) -> Duration {
        Duration::from_millis(self.move_ms.into())
    }
}

#[derive(clap::Args)]
pub struct RuleOptions {
    /// Games between two programs, which take turns to start [default: 100]
    #[arg(long, value_name = "N")]
    games: Option<u32>,
    /// Seconds for a move [default: 5]
    #[arg(long, value_name = "SECONDS")]
    move_limit: Option<f64>,
    /// Megabytes of memory for a program [default: 1024]
    #[arg(long, value_name = "MB")]
    memory_mb: Option<u32>,
}

impl RuleOptions {
    /// `rules` with whatever the user has changed.
    pub fn applied_to(&self, mut rules: Rules) -> Result<Rules> {
        rules.games = self.games.unwrap_or(rules.games);
        rules.move_limit = self.move_limit.unwrap_or(rules.move_limit);
        rules.memory_mb = self.memory_mb.unwrap_or(rules.memory_mb);
        rules.validate()?;
        if self.games.is_some_and(|games| games % 2 == 1) {
            terminal::warning(
                "with an odd number of games one program starts more often, and starting is an advantage",
            );
        }
        Ok(rules)
    }
}

#[derive(clap::Args)]
pub struct RefereeOptions {
    /// Games to play at a time [default: one for each processor]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Let the programs do whatever you can do; only for code that you trust
    #[arg(long)]
    no_sandbox: bool,
}

impl RefereeOptions {
    pub fn referee(&self) -> Result<Referee> {
        let referee = referee(self.no_sandbox)?;
        Ok(match self.jobs {
            Some(jobs) => referee.with_jobs(jobs),
            None => referee,
        })
    }
}

/// A referee that clears up at the first Ctrl-C. A second one ends everything at once.
pub fn referee(no_sandbox: bool) -> Result<Referee> {
    let referee = Referee::new(if no_sandbox { Confinement::None } else { Confinement::Sandbox })?;
    let playsheet = std::env::current_exe().map_err(|e| Error::new(format!("cannot find playsheet itself: {e}")))?;
    let stop = Arc::new(AtomicBool::new(false));
    let pressed = Arc::clone(&stop);
    // This fails under nohup, whose wish must stand. A signal then costs no more than some temporary files.
    let _ = ctrlc::try_set_handler(move || {
        if pressed.swap(true, Ordering::Relaxed) {
            std::process::exit(130);
        }
    });
    Ok(referee.with_bot(playsheet).with_stop(stop))
}

/// The program in a file, or ours for the word `bot`.
pub fn source(path: &Path) -> Result<Source> {
    if path.as_os_str() == "bot" { Ok(Source::bot()) } else { Source::read(path) }
}
