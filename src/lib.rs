//! Board games in spreadsheets.

pub mod games;

mod error;
mod files;
mod input;
#[cfg(test)]
mod testing;
mod texts;

pub use error::{Error, Result};
pub use files::write_file;
pub use texts::Language;
