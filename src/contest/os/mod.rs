//! Starting, confining and ending processes: the only part of the contest that depends on the system.

// Where there is no referee or no sandbox, some of what describes a process goes unread.
#![cfg_attr(not(target_os = "linux"), allow(dead_code))]

#[cfg(not(unix))]
#[path = "windows.rs"]
mod process;
#[cfg(unix)]
mod process;
#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
#[path = "linux/mod.rs"]
mod system;
#[cfg(all(unix, not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))))]
#[path = "other_unix.rs"]
mod system;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitStatus;
use std::time::Duration;

pub(super) use process::{Host, Process, make_executable, private_folder};

/// A command, and what it may read besides the system's programs and libraries.
#[derive(Debug, Clone)]
pub(super) struct Launch {
    pub program: PathBuf,
    args: Vec<OsString>,
    readable: Vec<PathBuf>,
}

impl Launch {
    pub fn new(program: PathBuf) -> Self {
        Self { readable: vec![program.clone()], program, args: Vec::new() }
    }

    pub fn args(mut self, args: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        self.args.extend(args.into_iter().map(Into::into));
        self
    }

    pub fn may_read(mut self, paths: impl IntoIterator<Item = PathBuf>) -> Self {
        self.readable.extend(paths);
        self
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// Our tool on an entrant's text. It may start other tools.
    Compiler,
    /// An entrant's code. It stays one process.
    Player { memory_mb: u32 },
}

/// What came of waiting for a process's stdout.
pub(super) enum Output {
    Bytes(Vec<u8>),
    Nothing,
    Closed,
}

pub(super) struct Ending {
    /// `None` if it had to be killed.
    pub status: Option<ExitStatus>,
    /// The start of a compiler's stderr, or the end of a player's, safe to print.
    pub stderr: String,
}

/// What the scheduler has given a process so far. All zero where the system does not tell.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Usage {
    pub running: Duration,
    /// Time that it, or the referee serving it, waited for a processor.
    pub queued: Duration,
    /// Whether it is running or waiting to, at this moment.
    pub runnable: bool,
}
