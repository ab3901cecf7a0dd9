//! Larger things of the pupil's, found from the counterparts of cells: a sheet, or a set of areas.

use super::seen::{filled_in, filled_on};
use super::wording::range_name;
use crate::marking::address::{Address, around};
use crate::marking::comparison::Comparison;
use crate::marking::evidence::Evidence;
use crate::marking::labels::label_of;
use crate::marking::message::{Message, Part};
use crate::marking::task::item::Item;
use crate::workbook::{Area, Cell, Range, Workbook};

/// The evidence for an item whose cells the pupil has no place for.
pub(super) fn not_found(comparison: &Comparison, item: &Item) -> Evidence {
    let (model, pupil) = (comparison.model.book, comparison.pupil.book);
    let sheets: Vec<Part> = pupil.sheets.iter().take(12).map(|sheet| Part::quoted(&*sheet.name)).collect();
    let range = item.cells.first().copied().unwrap_or(Range::new(0, Cell::default()));
    let first_text = || filled_in(model, range).map(|cell| cell.saved(model).clone()).next();
    let label = label_of(model, range).map(|(_, text)| text.into()).or_else(first_text).unwrap_or_default();
    let reason = Message::new("looks.not_found").with("cells", range_name(model, range));
    Evidence::absent(reason.with("label", Part::quoted(label)).with("sheets", sheets))
}

/// The model's sheet of the item's cells, and the pupil's that stands for it.
pub(super) fn sheets(comparison: &Comparison, item: &Item) -> Option<(usize, usize)> {
    let (model, pupil, range) = (comparison.model.book, comparison.pupil.book, *item.cells.first()?);
    let mut located =
        filled_in(model, range).chain(filled_on(model, range.sheet)).filter_map(|cell| comparison.cell(cell));
    let filled: Vec<usize> = (0..pupil.sheets.len()).filter(|&sheet| !pupil.sheets[sheet].cells.is_empty()).collect();
    let only = filled.first().copied().filter(|_| filled.len() == 1 && model.sheets.len() == 1);
    let named = || pupil.sheet_index(&model.sheets[range.sheet].name);
    Some((range.sheet, located.next().map(|cell| cell.sheet).or_else(named).or(only)?))
}

/// How some areas of the pupil's sheet differ from the model's, in the filled cells that they hold.
#[derive(Default)]
pub(super) struct Coverage {
    /// The pupil's cells that should be in them.
    pub wanted: Vec<Address>,
    pub missing: Vec<Address>,
    pub surplus: Vec<Address>,
}

impl Coverage {
    pub fn of(comparison: &Comparison, (model, pupil): (usize, usize), ours: &[Area], theirs: &[Area]) -> Self {
        let holds = |areas: &[Area], cell: Address| areas.iter().any(|area| area.contains(cell.cell));
        let (mut coverage, mut outside) = (Self::default(), Vec::new());
        for cell in filled_on(comparison.model.book, model) {
            let Some(own) = comparison.cell(cell).filter(|own| own.sheet == pupil) else { continue };
            match (holds(ours, cell), holds(theirs, own)) {
                (true, is_in) => {
                    coverage.wanted.push(own);
                    coverage.missing.extend((!is_in).then_some(own));
                }
                (false, is_in) => outside.extend(is_in.then_some(own)),
            }
        }
        let wanted = around(coverage.wanted.iter().copied()).filter(|_| ours.len() == 1);
        coverage.surplus = outside.into_iter().filter(|cell| wanted.is_none_or(|range| !cell.is_in(range))).collect();
        coverage
    }
}

/// For an item that allows its look nowhere else: a cell that has it, though its counterpart in the model has not.
pub(super) fn also_formatted(
    comparison: &Comparison,
    item: &Item,
    in_model: impl Fn(&Workbook, Address) -> bool,
    in_pupils: impl Fn(&Workbook, Address) -> bool,
) -> Option<Evidence> {
    let (model, pupil) = (comparison.model.book, comparison.pupil.book);
    let cells = (0..model.sheets.len()).filter(|_| item.only_there).flat_map(|sheet| filled_on(model, sheet));
    let mut plain = cells.filter(|&cell| !in_model(model, cell) && !item.cells.iter().any(|&own| cell.is_in(own)));
    let cell = plain.find_map(|cell| comparison.cell(cell).filter(|&own| in_pupils(pupil, own)))?;
    let reason = Message::new("looks.also_there").about(cell, pupil);
    Some(Evidence::wrong(reason).at(Some(Range::new(cell.sheet, cell.cell))))
}
