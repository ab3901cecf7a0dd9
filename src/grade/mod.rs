//! Grading pupils' submissions by playing games in them.

mod chomp;
mod class;
mod copies;
mod documentation;
mod engines;
mod finding;
mod grader;
mod hue;
mod inbox;
mod intake;
mod isolation;
mod judge;
mod overrides;
mod points;
mod report;
mod rubric;
mod rubric_file;
#[cfg(test)]
mod samples;
mod settings;
mod submission;
mod task;
mod verdict;

pub use class::{Class, Entry, Override};
pub use grader::Grader;
pub use inbox::Inbox;
pub use isolation::{Isolation, LimitedAllocator, serve_as_worker};
use judge::blank;
#[cfg(test)]
use judge::judge;
pub use points::Points;
pub use report::{MoodleWorksheet, ResultsFolder};
pub use rubric::Rubric;
pub use settings::{EngineChoice, Settings};
pub use verdict::{EngineKind, Mark, Status, Verdict, Witness};
