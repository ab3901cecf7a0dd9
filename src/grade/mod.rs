//! Grading pupils' submissions by playing games in them.

mod chomp;
mod documentation;
mod engines;
mod finding;
mod hue;
mod judge;
mod points;
mod rubric;
mod settings;
mod submission;
mod verdict;

use judge::{blank, judge};
pub use points::Points;
pub use rubric::Rubric;
pub use settings::{EngineChoice, Settings};
pub use verdict::{EngineKind, Mark, Status, Verdict, Witness};
