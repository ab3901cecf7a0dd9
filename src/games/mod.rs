//! The games' rules and solvers. Nothing here reads a file or knows of spreadsheets.

pub mod chomp;
pub mod super_xo;
pub mod triples;
