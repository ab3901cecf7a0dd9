//! Numbers that the model has typed a second time, such as the first of a running balance.

use crate::marking::address::Address;
use crate::marking::labels::label_of;
use crate::marking::likeness::{is_telling, number, same_value};
use crate::marking::locate::{Label, Survey};
use crate::marking::open_book::OpenBook;
use crate::marking::task::Task;
use crate::marking::uses::Reach;

/// Each copy with its original. A pupil may rightly refer to the original, so the copy must follow it.
pub(crate) fn typed_copies(open: &mut OpenBook, model: &Survey, task: &Task, reach: &Reach) -> Vec<(Address, Address)> {
    let book = model.book;
    let heads_formulas = |cell: Address| {
        let is_filled = |next: Address, is_down: bool| {
            model
                .uses
                .at(next)
                .is_some_and(|it| if is_down { it.range.area.rows() > 2 } else { it.range.area.cols() > 2 })
        };
        [(1, 0), (0, 1)].into_iter().any(|(down, right)| {
            let is_first = cell.moved(-down, -right).and_then(|it| model.at(it)).is_none_or(|it| it.is_word());
            is_first && cell.moved(down, right).is_some_and(|next| is_filled(next, down == 1))
        })
    };
    let heads_numbers = |cell: Address| {
        (1..=3).all(|down| cell.moved(down, 0).and_then(|it| it.constant(book)).and_then(number).is_some())
            && reach.ranges.iter().any(|&range| cell.is_in(range) && range.area.rows() > 3)
    };
    let settings = reach.ranges.iter().filter(|range| range.area.size() == 1).map(|&range| Address::first_of(range));
    let starts = reach.ranges.iter().chain(&task.inputs).map(|&range| Address::first_of(range));
    let mut cells: Vec<Address> = settings.chain(starts).filter(|cell| number(cell.saved(book)).is_some()).collect();
    cells.sort();
    cells.dedup();
    let is_input = |cell: Address| task.is_input(cell);
    let label = |cell: Address| label_of(book, cell.range()).and_then(|(_, text)| Label::of(text));
    let mut copies: Vec<(Address, Address)> = Vec::new();
    for &copy in &cells {
        let is_rare = copy.constant(book).and_then(number).is_some_and(is_telling);
        let is_original = |original: &Address| {
            let is_same = *original != copy && same_value(original.saved(book), copy.saved(book));
            let is_named_alike = || {
                let is_later = (is_input(copy), copy) > (is_input(*original), *original) || !is_input(copy);
                is_later
                    && copy.sheet != original.sheet
                    && !heads_numbers(copy)
                    && label(copy).zip(label(*original)).is_some_and(|(a, b)| a.likeness(&b) == 1.0)
            };
            is_same
                && (is_input(*original) || original.formula(book).is_some())
                && !copies.iter().any(|(known, _)| known == original)
                && (heads_formulas(copy) || is_named_alike())
                && !model.uses.reach(open, &[original.range()], false, |_| false).contains(copy)
        };
        let original = is_rare.then(|| cells.iter().copied().find(is_original)).flatten();
        copies.extend(original.map(|original| (copy, original)));
    }
    copies
}
