//! Pivot tables as they were saved. Their results stand in the sheet's cells as constants.

use super::formula::Formula;
use super::{Area, Range, Value, Workbook};

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct PivotTable {
    pub name: String,
    pub area: Area,
    /// The range, table or name that it sums up, if that is in this workbook.
    pub source: Option<Formula>,
    /// The names of the fields that head its rows and its columns, the outermost first, and of those that filter it.
    pub row_fields: Vec<String>,
    pub column_fields: Vec<String>,
    pub filter_fields: Vec<String>,
    /// Those that a slicer or a timeline filters it by.
    pub slicer_fields: Vec<String>,
    /// What the names of the fields stand for.
    pub fields: Vec<PivotField>,
    pub data_fields: Vec<DataField>,
    /// What each row and each column of results stands for. An .ods file does not say.
    pub rows: Vec<PivotLine>,
    pub columns: Vec<PivotLine>,
}

impl PivotTable {
    /// The cells that it sums up.
    pub fn source_in(&self, book: &Workbook) -> Option<Range> {
        book.ranges_of(&self.source.as_ref()?.text, None)?.first().copied()
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct PivotField {
    pub name: String,
    /// The heading of the source's column that it comes from.
    pub heading: String,
    pub grouping: Option<Grouping>,
    /// The names of the months or quarters that it groups dates by, by their numbers.
    pub periods: Vec<Value>,
    /// Whether all its items hide the fields within them.
    pub is_folded: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Grouping {
    /// Dates by `years`, `quarters`, `months`, `days` and so on.
    Period(String),
    /// Numbers in bands of this width.
    Bands(f64),
    ByHand,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct DataField {
    /// As shown: "Sum of Price".
    pub caption: String,
    /// "Price".
    pub field: String,
    /// As .xlsx names it: `sum`, `count`, `countNums`, `average`, `max` and so on.
    pub function: String,
    /// As .xlsx names it, such as `percentOfRow`, unless the numbers are shown as they are.
    pub shown_as: Option<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct PivotLine {
    /// Its row or column in the sheet.
    pub index: u32,
    /// Its item in each of the first so many fields. A subtotal has fewer than there are fields, the grand total none.
    pub items: Vec<Value>,
    /// Which data field it shows, if the data fields are spread this way.
    pub data_field: Option<usize>,
}
