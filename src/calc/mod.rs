//! Opens any workbook, types into it and tells what it shows. It knows no game.

mod address;
mod colour;
mod corrected;
mod embedded;
mod excelerate;
pub(crate) mod formula;
mod grid;
mod libreoffice;
mod read;
mod rule;
mod trust;
mod value;
mod workbook;

pub(crate) use address::{Area, Cell, MAX_COLS, MAX_ROWS, Range, column_letters};
pub use colour::Rgb;
pub(crate) use colour::{Look, Paint, Program};
pub(crate) use embedded::{Construct, Embedded, Refusal};
pub(crate) use grid::Grid;
#[cfg(test)]
pub(crate) use libreoffice::Book;
pub(crate) use libreoffice::{Failure, LibreOffice, Link, Office, Script};
#[cfg(any(test, fuzzing))]
pub(crate) use read::skeletons;
pub(crate) use read::{Element, Package, workbook_bytes};
pub(crate) use rule::{Rule, Test};
pub(crate) use trust::{Distrust, trusted_in};
pub(crate) use value::{Fault, Value};
pub(crate) use workbook::{Content, DefinedName, Extent, Feature, Format, Sheet, Workbook};

use crate::Result;

/// An open workbook that recalculates. The file itself is never changed.
pub(crate) trait Engine {
    /// Types a value into a cell, over whatever was there. A blank clears it.
    fn enter(&mut self, sheet: usize, cell: Cell, value: Value);

    /// The values of a range after recalculation.
    fn values(&mut self, range: Range) -> Result<Grid<Value>>;

    /// The colours that a range shows after recalculation, with its colour rules applied.
    fn looks(&mut self, range: Range) -> Result<Grid<Look>>;
}
