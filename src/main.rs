//! The `playsheet` command.

mod cli;

#[global_allocator]
static ALLOCATOR: playsheet::grade::LimitedAllocator = playsheet::grade::LimitedAllocator;

fn main() -> std::process::ExitCode {
    cli::run()
}
