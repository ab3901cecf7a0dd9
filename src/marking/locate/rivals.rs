//! Other cells of the pupil's that may be meant for some of the model's: a cleaned copy of a column, or a second version.

use super::part::Part;
use super::{Constants, Correspondence, Link, Linker, Locator};
use crate::marking::address::Address;
use crate::marking::checks::Check;
use crate::marking::direction::Direction;
use crate::marking::labels::label_of;
use crate::workbook::{Area, Range};

const MOST_HEADINGS: usize = 400;
const MOST_RIVALS: usize = 8;
const SAME_DATA: f32 = 0.5;
const SAME_HEADING: f32 = 0.65;

pub(crate) struct Rival {
    /// It knows these cells only.
    pub places: Correspondence,
    pub range: Range,
    /// Whether it holds the same and stands for nothing else, so that it is plainly another version.
    pub is_a_version: bool,
}

impl Locator<'_> {
    /// For a range of an item with this check, which the `first` reading has put somewhere else.
    pub fn rivals(&self, range: Range, check: Check, first: &Correspondence) -> Vec<Rival> {
        let asked = self.task.items.iter().filter(|item| item.check == check).flat_map(|item| &item.cells);
        let located: Vec<Range> = asked.filter_map(|&range| first.range(range)).collect();
        let starts = if range.area.rows() > 1 { self.like_columns(range) } else { self.like_texts(range) };
        let rival = |(start, is_the_same): (Address, bool)| {
            let own = Range::new(start.sheet, Area::sized(start.cell, range.area.rows(), range.area.cols()));
            let is_spare = !first.claims(start);
            let is_new = located.iter().all(|it| !it.meets(own)) && !first.is_unrelated(start.sheet);
            (is_new && (is_spare || range.area.rows() > 1)).then(|| Rival {
                places: self.moved(range, start),
                range: own,
                is_a_version: is_the_same && is_spare,
            })
        };
        starts.into_iter().filter_map(rival).take(MOST_RIVALS).collect()
    }

    /// Where the columns begin that have the heading or the data of a range's first, each with whether it has the data.
    fn like_columns(&self, range: Range) -> Vec<(Address, bool)> {
        let column = |first: Address| Range::new(first.sheet, Area::sized(first.cell, range.area.rows(), 1));
        let (first, pupil) = (Address::first_of(range), self.pupil);
        let Some((heading, _)) = label_of(self.model.book, column(first)) else { return Vec::new() };
        let ours = Part::field(self.model, column(first), Direction::Down);
        let is_word = |cell: Option<Address>| cell.and_then(|it| pupil.at(it)).is_some_and(|it| it.is_word());
        let headings = pupil.cells().filter(|&it| is_word(Some(it)) && !is_word(it.moved(-1, 0))).take(MOST_HEADINGS);
        let like = |start: Address| {
            let theirs = Part::field(pupil, column(start), Direction::Down);
            let has_the_data = ours.same_data(&theirs) > SAME_DATA;
            (has_the_data || ours.same_labels(&theirs) > SAME_HEADING).then_some((start, has_the_data))
        };
        let is_worth_a_look = |start: &Address| {
            ours.filled == 0.0
                || pupil.at(*start).is_some()
                || start.moved(1, 0).is_some_and(|it| pupil.at(it).is_some())
        };
        headings.filter_map(|it| first.carried(heading, it, false)).filter(is_worth_a_look).filter_map(like).collect()
    }

    /// The cells that say what a title or the first of some headings does, each with whether the others follow.
    fn like_texts(&self, range: Range) -> Vec<(Address, bool)> {
        let Some(own) = self.model.at(Address::first_of(range)).filter(|it| it.is_word()) else { return Vec::new() };
        let says_the_same = |cell: &Address| self.pupil.at(*cell).is_some_and(|it| it.key == own.key);
        let says_it_all = |start: Address| {
            let theirs = |cell: Address| self.pupil.at(cell.carried(Address::first_of(range), start, false)?)?.key;
            let word = |cell: Address| self.model.at(cell).filter(|it| it.is_word())?.key;
            Address::all_of(range).all(|cell| word(cell).is_none_or(|it| theirs(cell) == Some(it)))
        };
        self.pupil.cells().filter(says_the_same).take(MOST_HEADINGS).map(|cell| (cell, says_it_all(cell))).collect()
    }

    fn moved(&self, range: Range, start: Address) -> Correspondence {
        let mut places = Linker::new(self, Constants::Models).unlinked(Vec::new());
        for cell in Address::all_of(range) {
            if let Some(pupil) = cell.carried(Address::first_of(range), start, false) {
                places.set(cell, Link { pupil, is_confirmed: true, is_labelled: true, is_predicted: false });
            }
        }
        places
    }
}
