//! What a check is given: the two workbooks, and which of their cells correspond.

use super::address::Address;
use super::checks::PivotFields;
use super::locate::Correspondence;
pub(crate) use super::locate::Pair;
use super::open_book::{Entries, OpenBook};
use super::task::Task;
use super::task::item::Item;
use crate::Language;
use crate::workbook::Range;

pub(crate) struct Comparison<'a> {
    pub task: &'a Task,
    pub model: OpenBook<'a>,
    pub pupil: OpenBook<'a>,
    pub places: Correspondence,
    /// By the pupil's cells: what the model makes of the pupil's own data, where an item asks for the values only.
    pub own_results: Entries,
    pub model_fields: PivotFields,
    pub pupil_fields: PivotFields,
    pub language: Language,
}

impl<'a> Comparison<'a> {
    pub fn items(&self) -> &'a [Item] {
        &self.task.items
    }

    /// The same cells in the model, if some of the pupil's are on a sheet that no item is about, such as an example.
    pub fn as_given(&self, pupils: Range) -> Option<Range> {
        let sheet = self.model.book.sheet_index(&self.pupil.book.sheets[pupils.sheet].name)?;
        self.items().iter().flat_map(|it| &it.cells).all(|it| it.sheet != sheet).then(|| Range::new(sheet, pupils.area))
    }

    pub fn cell(&self, model: Address) -> Option<Address> {
        self.places.cell(model)
    }

    pub fn range(&self, model: Range) -> Option<Range> {
        self.places.range(model)
    }

    pub fn pairs(&self, ranges: &[Range]) -> Vec<Pair> {
        self.places.pairs(ranges)
    }
}
