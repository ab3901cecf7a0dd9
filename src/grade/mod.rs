//! Grading pupils' submissions by playing games in them.

mod points;
mod submission;
mod verdict;

pub use points::Points;
pub use verdict::{EngineKind, Mark, Status, Verdict, Witness};
