//! The evidence on some items in one reading of a workbook, and how far it rests on that reading.

use indexmap::IndexSet;

use super::address::Address;
use super::books::Books;
use super::checks::{self, Check};
use super::comparison::Comparison;
use super::evidence::{Evidence, Finding};
use super::experiment::Experiment;
use super::fit::Fitted;
use super::locate::{self, Constants, Locator};
use super::task::item::Item;
use crate::calc::Refusal;
use crate::workbook::{Range, Workbook};

/// Whether it is judged by what it does with other data.
pub(super) fn is_tried(model: &Workbook, item: &Item) -> bool {
    item.check.definition().judge.is_none()
        && !(item.check == Check::ColourRule && checks::gradient::is_asked_for(model, item))
}

/// The evidence on some items in one reading of the work, and whether that has labels or lookup tables of its own.
/// The items `along` are tried with them.
pub(super) fn judge(
    locator: &Locator,
    comparison: &mut Comparison,
    numbers: &[usize],
    along: &[usize],
) -> Result<(Vec<(usize, Evidence)>, bool), Refusal> {
    let (task, is_retry) = (comparison.task, comparison.places.constants == Constants::Models);
    let is_wanted = |number: &usize| numbers.contains(number) || along.contains(number);
    let tried: Vec<usize> =
        (0..task.items.len()).filter(|&it| is_tried(locator.model.book, &task.items[it])).filter(is_wanted).collect();
    let (mut judged, mut has_own_constants) = (Vec::new(), false);
    if numbers.iter().any(|number| tried.contains(number) || task.items[*number].check == Check::Values) {
        let fitted = Fitted::of(locator, &comparison.places, &mut comparison.pupil);
        let books = Books::open(&fitted, &mut comparison.pupil, locator.pupil, &mut comparison.places)?;
        let mut experiment = Experiment::new(books, locator.model, comparison.language);
        judged = experiment.judge(&tried);
        comparison.own_results = experiment.into_own_results();
        judged.retain(|(number, _)| numbers.contains(number));
        has_own_constants = fitted.has_own_constants;
    }
    for &number in numbers.iter().filter(|number| !tried.contains(number) && !is_retry) {
        let item = &task.items[number];
        let evidence = look(comparison, item);
        let is_proven = needs_no_place(comparison.pupil.book, item);
        let is_confirmed = is_proven || (evidence.is_confirmed && is_placed(comparison, item, &evidence));
        judged.push((number, Evidence { is_confirmed, is_proven, ..evidence }));
    }
    Ok((judged, has_own_constants))
}

/// For an item that is not tried.
pub(super) fn look(comparison: &mut Comparison, item: &Item) -> Evidence {
    match item.check.definition().judge {
        Some(judge) => judge(comparison, item),
        None => checks::gradient::judge(comparison, item).unwrap_or_else(Evidence::agrees),
    }
}

/// Whether a check would have found the same at any cells.
fn needs_no_place(pupil: &Workbook, item: &Item) -> bool {
    match item.check {
        // It is found by what it holds.
        Check::Pivot => true,
        Check::Chart => pupil.sheets.iter().all(|it| it.charts.is_empty()),
        Check::Validation => pupil.sheets.iter().all(|it| it.validations.is_empty()),
        Check::Page | Check::Sheet => pupil.sheets.len() == 1,
        _ => false,
    }
}

/// Whether a check has looked at the right cells, or the workbook has no others that it could have looked at.
fn is_placed(comparison: &Comparison, item: &Item, evidence: &Evidence) -> bool {
    let (places, pupil) = (&comparison.places, comparison.pupil.book);
    let are_confirmed = |ranges: &[Range]| ranges.iter().all(|&range| places.is_confirmed(range));
    let is_on_one_sheet = |range: &Range| {
        let sheets = places.pairs(&[*range]).into_iter().filter_map(|it| Some(it.pupil?.sheet));
        IndexSet::<usize>::from_iter(sheets).len() <= 1
    };
    let has_stray_formulas = || {
        let sheets = pupil.sheets.iter().enumerate();
        sheets
            .flat_map(|(sheet, of)| of.formulas().map(move |(cell, ..)| Address { sheet, cell }))
            .any(|it| !places.claims(it) && !places.is_unrelated(it.sheet))
    };
    match (item.check, &evidence.finding) {
        (Check::Chart, Finding::Differs { .. }) => {
            are_confirmed(&locate::drawn(comparison.model.book, item)) || !has_stray_formulas()
        }
        (Check::NumberFormat | Check::Style, Finding::Differs { .. }) if !item.cells.iter().all(is_on_one_sheet) => {
            false
        }
        (_, Finding::Differs { .. }) => are_confirmed(&item.cells),
        (Check::NumberFormat | Check::Style, Finding::Absent(_)) => are_confirmed(&item.cells) || !has_stray_formulas(),
        _ => true,
    }
}
