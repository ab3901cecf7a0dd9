//! Board games in spreadsheets.

pub mod games;
pub mod grade;

mod calc;
mod error;
mod files;
mod input;
mod picture;
mod render;
#[cfg(test)]
mod testing;
mod texts;

pub use calc::Rgb;
pub use error::{Error, Result};
pub use files::write_file;
pub use picture::{Picture, Tile};
pub use texts::Language;
