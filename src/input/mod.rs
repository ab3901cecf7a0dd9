//! The one place that reads text as people type and save it.

mod moves;
mod table;
mod text;

pub(crate) use moves::{Axes, parse_moves};
pub(crate) use table::{Row, Table, decimal};
pub(crate) use text::{decode, fold, read_text};
