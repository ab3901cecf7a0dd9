use clap::CommandFactory;
use clap_complete::Shell;
use playsheet::Result;

use super::{Cli, Exit, terminal};

/// Print a script that teaches your shell to complete playsheet's commands
#[derive(clap::Args)]
#[command(after_help = "Example:\n  playsheet completions powershell >> $PROFILE")]
pub struct Args {
    /// Your shell
    shell: Shell,
}

pub fn run(args: &Args) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "playsheet", &mut script);
    terminal::print(String::from_utf8_lossy(&script))?;
    Ok(Exit::Done)
}
