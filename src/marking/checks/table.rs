//! `table`: the cells are a table, or a database range.

use super::Definition;
use super::counterpart::not_found;
use super::rating::Rating;
use super::wording::{excerpt, range_name};
use crate::marking::comparison::Comparison;
use crate::marking::evidence::{Evidence, Finding};
use crate::marking::message::Message;
use crate::marking::task::item::Item;
use crate::workbook::{Area, Range, Table, Workbook};

pub(super) const DEFINITION: Definition = Definition {
    lack: |book, item| item.cells.iter().any(|&range| body_in(book, range).is_none()).then_some("lack.table"),
    judge: Some(judge),
    ..Definition::PLAIN
};

fn tables_at(book: &Workbook, range: Range) -> impl Iterator<Item = &Table> {
    book.sheets[range.sheet].tables.iter().filter(move |table| table.area.intersection(range.area).is_some())
}

/// The rows of data that a table has in a range.
fn body_in(book: &Workbook, range: Range) -> Option<Range> {
    tables_at(book, range).find_map(|table| Some(Range::new(range.sheet, table.body()?.intersection(range.area)?)))
}

fn judge(comparison: &mut Comparison, item: &Item) -> Evidence {
    let each =
        item.cells.iter().map(|&range| judge_range(comparison, range).unwrap_or_else(|| not_found(comparison, item)));
    each.min_by_key(|evidence| matches!(evidence.finding, Finding::Agrees)).unwrap_or_else(Evidence::agrees)
}

fn judge_range(comparison: &Comparison, range: Range) -> Option<Evidence> {
    let pupil = comparison.pupil.book;
    let place = comparison.range(body_in(comparison.model.book, range)?)?;
    let reason = |key| Message::new(key).with("cells", range_name(pupil, place));
    // Its row of totals may have been taken for one of the pupil's own records.
    let under_headings = |table: &Table| Some(Area::new(table.body()?.first, table.area.last));
    let shared = |table: &&Table| under_headings(table)?.intersection(place.area);
    let Some(table) = tables_at(pupil, place).max_by_key(|table| shared(table).map(|area| area.size())) else {
        return Some(Evidence::absent(reason("table.none")).at(Some(place)));
    };
    let partial = || reason("table.partial").with("name", excerpt(&table.name)).with("found", table.area.to_string());
    let rating = match shared(&table) {
        Some(area) if area == place.area => Rating::Agrees,
        // A column that was added later may stand beside it.
        Some(area) if area.rows() == place.area.rows() && area.cols() * 2 > place.area.cols() => {
            Rating::Doubtful(partial())
        }
        _ => Rating::Differs(partial()),
    };
    Some(Evidence::from(rating).at(Some(Range::new(place.sheet, table.area))))
}
