//! Board games in spreadsheets.

pub mod build;
pub mod check;
pub mod contest;
#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzzing;
pub mod games;
pub mod grade;
pub mod manual;

mod calc;
mod error;
mod files;
mod input;
mod picture;
mod render;
mod sheets;
#[cfg(test)]
mod testing;
mod texts;

pub use calc::Rgb;
pub use error::{Error, Result};
pub use files::write_file;
pub use input::{read_grid, read_grid_from};
pub use picture::{Picture, Tile};
pub use texts::Language;
