//! Finds which of the pupil's cells stand for which of the model's, and on what grounds.
//!
//! The model's tables are placed first, field by field, and then its single cells and labels. The grounds are equal
//! data, headings, kinds of content, the formulas' outlines, which cells feed which, and the neighbours' places. Each of
//! the pupil's cells stands for one of the model's.

mod anchors;
mod blocks;
mod correspondence;
mod label;
mod like_fields;
mod linking;
mod matching;
mod pairing;
mod part;
mod pivots;
mod placing;
mod records;
mod rivals;
mod sheets;
mod singles;
mod survey;
mod tables;

pub(crate) use blocks::blocks;
pub(crate) use correspondence::{Correspondence, Link, Pair};
pub(crate) use label::Label;
use linking::Linker;
use matching::Located;
use placing::{Placement, Placer};
pub(crate) use rivals::Rival;
use rustc_hash::FxHashSet;
use sheets::Contents;
use survey::Run;
pub(crate) use survey::{Entry, Key, Survey};
use tables::Table;

use super::address::{Address, used_area};
use super::checks::{Check, charts};
use super::fit::typed_copies;
use super::open_book::OpenBook;
use super::task::Task;
use super::task::item::Item;
use super::uses::Reach;
use crate::calc::Refusal;
use crate::workbook::{Range, Workbook};

/// No more copies of a sheet are tried.
const MOST_COPIES: usize = 5;
/// A part of the task is looked for on so many sheets; on fewer if all those readings would come to more cells than this.
const MOST_HOMES: usize = 8;
const MOST_CELLS_REREAD: usize = 40_000;

/// Whose labels and lookup tables the model computes with. The inputs are always the pupil's.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Constants {
    Pupils,
    /// The pupil's may be built otherwise, or not be read at all.
    Models,
}

/// One way of reading a workbook that holds its work more than once.
#[derive(Clone, Default)]
pub(crate) struct Version {
    /// A sheet of the model, and the pupil's on which to look for all that is on it.
    sheets: Option<(usize, usize)>,
    /// The number of a table of data, and a second copy of it that some formulas read.
    copy: Option<(usize, Placement)>,
    /// The model's sheets that are looked for, if not all.
    only: Option<FxHashSet<usize>>,
}

impl Version {
    fn looks_for(&self, sheet: usize) -> bool {
        self.only.as_ref().is_none_or(|only| only.contains(&sheet))
    }

    /// Whether it is a reading of an item at all.
    pub fn covers(&self, item: &Item) -> bool {
        self.only.is_none() || item.cells.first().map(|it| it.sheet) == self.sheets.map(|(ours, _)| ours)
    }
}

pub(crate) struct Locator<'a> {
    pub task: &'a Task,
    pub model: &'a Survey<'a>,
    pub pupil: &'a Survey<'a>,
    /// The task's, with the lines of a form that a pupil may fill in and the model does not.
    pub inputs: Vec<Range>,
    /// The model's cells that the items are about, or that their charts draw.
    judged: Vec<Range>,
    /// All that the items rest on in the model.
    pub reach: Reach,
    /// The pupil's sheets that are no part of the work.
    unrelated: Vec<usize>,
    /// The model's typed copies, each with its original.
    pub copies: Vec<(Address, Address)>,
    tables: Vec<Table>,
    placer: Placer<'a>,
    /// For each table.
    seeds: Vec<Vec<Run>>,
    /// The model's and the pupil's cells that may stand by themselves.
    loose: [Vec<Address>; 2],
}

impl<'a> Locator<'a> {
    pub fn new(task: &'a Task, open: &mut OpenBook, model: &'a Survey<'a>, pupil: &'a Survey<'a>) -> Self {
        let cells_of = |check: fn(Check) -> bool| -> Vec<Range> {
            task.items.iter().filter(|item| check(item.check)).flat_map(|item| item.cells.iter().copied()).collect()
        };
        let by_rules = model.uses.reach(open, &cells_of(|check| check == Check::ColourRule), true, |_| false);
        let computed = cells_of(|check| matches!(check, Check::Formula | Check::Values | Check::ColourRule));
        let mut reach = model.uses.reach(open, &[computed, by_rules.ranges.clone()].concat(), false, |_| false);
        reach.ranges.extend(by_rules.ranges);
        let copies = typed_copies(open, model, task, &reach);
        let charts =
            task.items.iter().filter(|item| item.check == Check::Chart).flat_map(|item| drawn(model.book, item));
        let judged: Vec<Range> = cells_of(|_| true).into_iter().chain(charts).collect();
        let inputs: Vec<Range> = task.inputs.iter().map(|&it| tables::with_empty_lines(model, &reach, it)).collect();
        let mut loose = [model, pupil].map(singles::loose_cells);
        let unrelated = sheets::unrelated(model, pupil, &[&judged[..], &inputs, &reach.ranges].concat(), &loose[0]);
        let (mut tables, placer) = (tables::of(model, &inputs, &judged, &reach), Placer::new(model, pupil, &unrelated));
        loose[1].retain(|cell| !unrelated.contains(&cell.sheet));
        tables.iter_mut().for_each(|table| table.apparent = Placer::apparent(model, table));
        let seeds = tables.iter().map(|table| placer.seeds(table)).collect();
        Self { task, model, pupil, inputs, judged, reach, unrelated, copies, tables, placer, seeds, loose }
    }

    pub fn locate(&self, version: &Version, constants: Constants) -> Correspondence {
        if version.sheets.is_none() && version.copy.is_none() && self.has_the_models_layout() {
            return Linker::new(self, constants).in_place();
        }
        let best = |index: usize, table: &Table, located: &Located| {
            if let Some((_, placement)) = version.copy.as_ref().filter(|(copied, _)| *copied == index) {
                return Some(placement.clone());
            }
            if !version.looks_for(table.sheet) {
                return None;
            }
            let places = self.placer.places(table, &self.seeds[index], located);
            let wanted = version.sheets.filter(|(ours, _)| *ours == table.sheet).map(|(_, theirs)| theirs);
            places.into_iter().find(|placement| wanted.is_none_or(|sheet| placement.sheet == sheet))
        };
        // The surest table chooses first, so that one which is missing does not take another's place.
        let sureness = |(index, table): (usize, &Table)| {
            let has_inputs = self.task.inputs.iter().any(|input| input.meets(table.range()));
            let preference = best(index, table, &Located::default()).map_or(0.0, |it| it.preference);
            (index, preference / (table.fields.len() as f32).sqrt() * if has_inputs { 2.0 } else { 1.0 })
        };
        let mut order: Vec<(usize, f32)> = match self.tables.len() {
            1 => vec![(0, 0.0)],
            _ => self.tables.iter().enumerate().map(sureness).collect(),
        };
        order.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut linker = Linker::new(self, constants);
        for (index, _) in order {
            if let Some(placement) = best(index, &self.tables[index], &linker.located) {
                linker.add_table(&self.tables[index], placement);
            }
        }
        if version.sheets.is_none() {
            linker.add_scattered_fields();
        }
        linker.finish(version)
    }

    /// For a last try, in which the pupil's `earned` answers serve no second time.
    pub fn without_places(&self, earned: Vec<Range>) -> Correspondence {
        Linker::new(self, Constants::Models).unlinked(earned)
    }

    /// Whether the same cells are filled, and each word is the model's. So the model always finds itself.
    fn has_the_models_layout(&self) -> bool {
        let word = |survey: &Survey, cell| survey.at(cell).filter(|entry| entry.is_word()).map(|entry| entry.key);
        self.model.book.sheets.len() <= self.pupil.book.sheets.len()
            && self.model.cells().eq(self.pupil.cells())
            && self.model.cells().all(|cell| word(self.model, cell) == word(self.pupil, cell))
    }

    pub fn other_versions(&self, first: &Correspondence) -> Vec<Version> {
        [self.copies_of_sheets(first), self.copies_of_data(first)].concat()
    }

    /// The further places of each table of data, as long as the pupil's formulas read its inputs there.
    fn copies_of_data(&self, first: &Correspondence) -> Vec<Version> {
        let mut versions = Vec::new();
        for (index, table) in self.tables.iter().enumerate() {
            let is_input = |range: Range| self.task.inputs.iter().any(|input| input.meets(range));
            let placed =
                table.fields.iter().filter_map(|&field| Some([table.field(field), first.range(table.field(field))?]));
            let mut located = Located {
                ranges: if is_input(table.range()) { placed.collect() } else { continue },
                ..Located::default()
            };
            for _ in 0..MOST_COPIES {
                let is_read = |placement: &Placement| {
                    let mut inputs = placement.fields.iter().filter(|field| is_input(field.ours.range));
                    inputs.any(|it| it.theirs.is_named && it.grounds.data > 0.5 && !first.claims(it.theirs.first()))
                };
                let Some(placement) = self.placer.places(table, &self.seeds[index], &located).into_iter().find(is_read)
                else {
                    break;
                };
                located.ranges.extend(placement.fields.iter().map(|field| [field.ours.range, field.theirs.range]));
                versions.push(Version { copy: Some((index, placement)), ..Version::default() });
            }
        }
        versions.truncate(MOST_COPIES);
        versions
    }

    /// The other sheets that hold much the same texts as one on which the work was found.
    fn copies_of_sheets(&self, first: &Correspondence) -> Vec<Version> {
        let contents = Contents::of(self.pupil);
        let used: indexmap::IndexSet<(usize, usize)> =
            first.anchors.iter().map(|it| (it.model.sheet, it.pupil.sheet)).collect();
        let main = |ours: usize| used.iter().find(|it| it.0 == ours).map(|it| it.1);
        let mains: Vec<(usize, usize)> =
            (0..self.model.book.sheets.len()).filter_map(|ours| Some((ours, main(ours)?))).collect();
        let free = self.related_sheets().rev().filter(|&sheet| mains.iter().all(|&(_, theirs)| theirs != sheet));
        let copies = free.flat_map(|sheet| {
            Vec::from_iter(mains.iter().filter(|it| contents.is_copy(it.1, sheet)).map(|it| (it.0, sheet)))
        });
        copies.take(MOST_COPIES).map(|sheets| Version { sheets: Some(sheets), ..Version::default() }).collect()
    }

    /// Where the model has a sheet for each part of the task, the pupil may have them together, or in another order.
    /// So each of the `open` ones is looked for by itself, on the pupil's sheets that are most like it. In the
    /// model's own layout, only sheets that are copies of one another can have been mixed up.
    pub fn parts(&self, open: &[usize], is_free: bool) -> Vec<Version> {
        if open.is_empty() || self.model.book.sheets.len() == 1 {
            return Vec::new();
        }
        let [ours, theirs] = [self.model, self.pupil].map(Contents::of);
        let mut versions = Vec::new();
        for &sheet in open {
            let needed = sheets::with_sources(self.model, sheet);
            let may_mislead = |other: usize| !needed.contains(&other) && (is_free || ours.is_copy(sheet, other));
            if !self.tables.iter().any(|table| may_mislead(table.sheet)) {
                continue;
            }
            let mut homes: Vec<usize> =
                self.related_sheets().filter(|&it| ours.shared(sheet, &theirs, it) > 0).collect();
            homes.sort_by_cached_key(|&it| std::cmp::Reverse(ours.shared(sheet, &theirs, it)));
            let version = |home| Version { sheets: Some((sheet, home)), only: Some(needed.clone()), copy: None };
            versions.extend(homes.into_iter().take(MOST_HOMES).map(version).enumerate());
        }
        versions.sort_by_key(|(rank, _)| *rank);
        versions.into_iter().take(MOST_CELLS_REREAD / theirs.size().max(1)).map(|(_, version)| version).collect()
    }

    fn related_sheets(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.pupil.book.sheets.len()).filter(|sheet| !self.unrelated.contains(sheet))
    }
}

/// The model's cells whose numbers an item's chart draws. Those of a pivot table are found by what they hold.
pub(crate) fn drawn(model: &Workbook, item: &Item) -> Vec<Range> {
    let series = charts(model).nth(item.chart).into_iter().flat_map(|chart| &chart.series);
    let ranges = series.filter_map(|series| series.values.ranges(model)).flatten();
    let is_of_pivot = |range: &Range| {
        model.sheets[range.sheet].pivot_tables.iter().any(|it| it.area.intersection(range.area).is_some())
    };
    let used = |range: Range| Some(Range { area: range.area.intersection(used_area(model, range.sheet)?)?, ..range });
    ranges.filter(|range| !is_of_pivot(range)).filter_map(used).collect()
}

/// Where an assignment's cells are in a changed model.
pub(crate) fn carry_over(old: &Workbook, new: &Workbook, task: &Task) -> Result<Correspondence, Refusal> {
    let mut open = OpenBook::open(old)?;
    let (old, new) = (Survey::of(&mut open), Survey::of(&mut OpenBook::open(new)?));
    Ok(Locator::new(task, &mut open, &old, &new).locate(&Version::default(), Constants::Pupils))
}
