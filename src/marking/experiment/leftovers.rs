//! The pupil's formulas that no item has earned by. A point is lost only if none of them could be the answer.

use rustc_hash::FxHashSet;

use super::Experiment;
use super::search::MOST_SCATTERED;
use super::trial::{State, Trial};
use crate::marking::address::Address;
use crate::marking::books::Side;
use crate::marking::direction::Direction;
use crate::marking::syntax::Syntax;
use crate::marking::uses::Use;
use crate::workbook::Range;
use crate::workbook::formula::Formula;

const MOST_LEFTOVERS: usize = 240;
/// Under a label that is so like the item's, any formula may be meant.
const SAME_LABEL: f32 = 0.75;

#[derive(Default)]
pub(super) struct Leftovers<'a> {
    all: Vec<&'a Use>,
    /// Those of them that no heading accounts for either.
    unexplained: Vec<&'a Use>,
    /// The pupil's sheets on which anything was found.
    sheets: FxHashSet<usize>,
}

impl<'a> Experiment<'a, '_> {
    /// `earned` are the pupil's cells that are right answers.
    pub(super) fn leftovers(&mut self, earned: &[Range]) -> Leftovers<'a> {
        let (behind, survey) = (self.books.reach(Side::Pupil, earned, false), self.books.survey);
        let books = &self.books;
        let is_left = |&(index, used): &(usize, &Use)| {
            !used.is_rule
                && !used.operands.is_empty()
                && !behind.parts.contains_key(&index)
                && books.places.may_answer(used.range)
        };
        let is_labelled = |place: Address| {
            books.original(place).is_some_and(|cell| {
                // A total or a summary beneath a table may have been taken for one of its records.
                let is_alike = books.model_uses.index_at(cell).is_some()
                    && survey.uses.is_total(place, Direction::Down) <= books.model_uses.is_total(cell, Direction::Down);
                let link = books.places.link(cell);
                is_alike && link.is_some_and(|it| it.is_confirmed && (it.is_labelled || !books.places.is_free))
            })
        };
        let is_unexplained = |used: &&Use| {
            !Address::all_of(used.range).step_by(used.range.area.size().div_ceil(8) as usize).any(is_labelled)
        };
        let all: Vec<&Use> = survey.uses.all.iter().enumerate().filter(is_left).map(|(_, used)| used).collect();
        let found = books.places.links().filter(|(_, it)| it.is_confirmed && !it.is_predicted);
        Leftovers {
            unexplained: all.iter().copied().filter(is_unexplained).take(MOST_LEFTOVERS).collect(),
            sheets: found.map(|(_, it)| it.pupil.sheet).collect(),
            all,
        }
    }

    /// Whether no formula is left that gives the same kind of result. It then does not matter how the rest was read.
    pub(super) fn has_nothing_left(&self, trial: &Trial, leftovers: &Leftovers) -> bool {
        let books = &self.books;
        let kinds = trial.cells.iter().filter_map(|(cell, _)| self.original.entry(*cell)).map(|it| it.is_number);
        let kinds: FxHashSet<bool> = kinds.collect();
        let is_of_its_kind = |used: &&Use| {
            let entry = books.survey.at(Address::first_of(used.range));
            entry.is_none_or(|it| it.key.is_none() || kinds.contains(&it.is_number))
                && (trial.cells.len() > 3 || used.range.area.size() <= u64::from(MOST_SCATTERED))
        };
        !leftovers.all.iter().any(is_of_its_kind)
    }

    /// A leftover that may be the answer, though it could not be shown to be.
    pub(super) fn rival(&mut self, trial: &Trial, leftovers: &Leftovers) -> Option<Range> {
        let mut faulty = trial.cells.iter().zip(&trial.states).filter(|(_, state)| state.is_fault());
        let (&(cell, _), state) = faulty.find(|((cell, _), _)| self.books.model_uses.at(*cell).is_some())?;
        let ours = self.books.reach(Side::Model, &[cell.range()], false);
        let (books, model) = (&self.books, &self.books.model_uses.at(cell)?.formula);
        let (method, families) = (Syntax::of(&model.text).method(), families(model));
        let whole = |range: Range| {
            let filled = books.model_uses.at(Address::first_of(range));
            filled.filter(|_| range.area.size() == 1).map_or(range, |it| it.range)
        };
        let read: Vec<Range> = ours.ranges.iter().filter_map(|&range| books.range(whole(range))).collect();
        let lacks = |it: Address| it.constant(books.model.book).is_some() && books.place(it).is_none();
        let lacks_data = ours.cells(books.model.book).any(lacks);
        let home = books.places.link(cell).map(|it| it.pupil.sheet);
        let (is_free, is_empty) = (books.places.is_free, *state == State::Empty);
        let is_meant_here = books.places.link(cell).is_some_and(|it| it.is_labelled) && !is_free
            || trial.count(State::is_fine) * 2 > trial.cells.len();
        let is_tall = trial.item.cells.iter().any(|range| range.area.rows().max(range.area.cols()) > MOST_SCATTERED);
        let own: Vec<Address> = trial.placed(|it| *it != State::Empty).map(|(_, [_, place])| place).collect();
        let has_its_shape = |used: &&&Use| {
            let size = used.range.area.size();
            (if is_tall { size > 3 } else { size <= u64::from(MOST_SCATTERED) })
                && !own.iter().any(|it| it.is_in(used.range))
        };
        let address = home.map(|sheet| Address { sheet, ..self.original.cell(cell) });
        let is_plainly_meant = |used: &&&Use| match address.is_some_and(|it| it.is_in(used.range)) {
            true => Syntax::of(&used.formula.text).method() == method,
            false => is_empty && is_free && self.likeness_of_labels(trial.item, used.range) > SAME_LABEL,
        };
        if let Some(used) = leftovers.all.iter().take(MOST_LEFTOVERS).filter(has_its_shape).find(is_plainly_meant) {
            return Some(used.range);
        }
        let may_be_the_answer = |used: &&&Use| {
            let theirs = self.books.reach(Side::Pupil, &[used.range], false);
            let reads_the_same =
                !read.is_empty() && read.iter().filter(|&&it| theirs.meets(it)).count() * 2 >= read.len();
            let has_other_data = self.strangers(&theirs) > 0;
            let is_near = leftovers.sheets.contains(&used.range.sheet);
            let its_families = self::families(&used.formula);
            let shares = |family: &String| families.contains(family) && (reads_the_same || family != "IF");
            let has_its_method = Syntax::of(&used.formula.text).method() == method;
            let is_like = has_its_method || its_families.iter().any(shares);
            match () {
                () if is_meant_here => {
                    has_its_method && (lacks_data || (has_other_data && home == Some(used.range.sheet)))
                }
                () if reads_the_same => {
                    is_like || (is_empty && families.is_empty() && its_families.iter().all(|it| it == "SUM"))
                }
                () if has_its_method && !families.is_empty() && families != ["SUM"] => lacks_data || has_other_data,
                () => is_like && (is_free || has_its_method) && (lacks_data || (has_other_data && is_near)),
            }
        };
        leftovers.unexplained.iter().filter(has_its_shape).find(may_be_the_answer).map(|used| used.range)
    }
}

/// The kinds of function that a formula calls: all lookups are one, and so are the ways to count or to add up.
fn families(formula: &Formula) -> Vec<String> {
    let family = |name: String| match () {
        () if name.contains("LOOKUP") || name.contains("MATCH") || name == "INDEX" => "LOOKUP".to_owned(),
        () if name.starts_with("SUM") && name != "SUM" => "SUMIF".to_owned(),
        () => name.chars().take(if name.starts_with("IF") { 2 } else { 5 }).collect(),
    };
    formula.functions().map(family).collect()
}
