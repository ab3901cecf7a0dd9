//! What each of the pupil's sheets is: the work, a copy of it, or something that has nothing to do with it.

use rustc_hash::FxHashSet;

use super::survey::{Key, Survey};
use crate::marking::address::Address;
use crate::marking::syntax::Syntax;
use crate::marking::uses::Use;
use crate::support::input::{fold, words_in};
use crate::workbook::{Range, Value};

/// Shorter words are shared by chance, and longer ones are compared so far, whatever their endings.
const STEM: std::ops::RangeInclusive<usize> = 3..=5;
/// So many of a sheet's texts say what it is about.
const MOST_TEXTS: usize = 300;
/// A sheet that shares so many words with one of the model's is about the same.
const FEWEST_SHARED: usize = 6;

type Words = FxHashSet<String>;

/// The pupil's sheets that are no part of the work. `touched` are the model's cells that the task is about, and `labels`
/// those of its cells that may say what others are.
pub(super) fn unrelated(model: &Survey, pupil: &Survey, touched: &[Range], labels: &[Address]) -> Vec<usize> {
    let sheets = 0..model.book.sheets.len();
    let (used, spare): (Vec<usize>, Vec<usize>) = sheets.partition(|&sheet| touched.iter().any(|it| it.sheet == sheet));
    [given(model, pupil, &used, &spare), of_other_exercises(model, pupil, &used, labels)].concat()
}

/// Those that have the name and the formulas of a `spare` one of the model's, such as an example. If the pupil lacks
/// the sheets that the task does use, the work may be on any.
fn given(model: &Survey, pupil: &Survey, used: &[usize], spare: &[usize]) -> Vec<usize> {
    let namesake = |sheet: usize| pupil.book.sheet_index(&model.book.sheets[sheet].name);
    if used.iter().filter(|&&sheet| namesake(sheet).is_some()).count() * 2 <= used.len() {
        return Vec::new();
    }
    let given = |&ours: &usize| {
        let theirs = namesake(ours)?;
        let is_the_models = |used: &&Use| {
            let own = model.uses.at(Address { sheet: ours, cell: used.range.area.first });
            own.is_some_and(|own| Syntax::of(&own.formula.text).method() == Syntax::of(&used.formula.text).method())
        };
        let formulas = || pupil.uses.all.iter().filter(|it| !it.is_rule && it.range.sheet == theirs);
        (formulas().filter(is_the_models).count() * 2 > formulas().count()).then_some(theirs)
    };
    spare.iter().filter_map(given).collect()
}

/// A workbook may hold a whole course. Where each sheet of the task is plainly there, those that speak of other things
/// and exchange no data with the rest are left aside.
fn of_other_exercises(model: &Survey, pupil: &Survey, used: &[usize], labels: &[Address]) -> Vec<usize> {
    let count = pupil.book.sheets.len();
    if count <= used.len() {
        return Vec::new();
    }
    let [labels, with_data, theirs] =
        [words(model, labels.iter().copied()), words(model, model.cells()), words(pupil, pupil.cells())];
    let ours: Vec<&Words> = used.iter().map(|&sheet| &labels[sheet]).collect();
    let shared = |own: &Words, sheet: usize| own.intersection(&theirs[sheet]).count();
    let best: Vec<usize> = ours.iter().map(|own| (0..count).map(|it| shared(own, it)).max().unwrap_or(0)).collect();
    if best.iter().any(|&it| it < FEWEST_SHARED) {
        return Vec::new();
    }
    let is_related = |&sheet: &usize| {
        let is_of_its_words = |&own: &usize| shared(&with_data[own], sheet) * 3 >= theirs[sheet].len();
        ours.iter().zip(&best).any(|(own, &best)| shared(own, sheet) * 5 > best * 2) || used.iter().any(is_of_its_words)
    };
    let related = reached((0..count).filter(is_related), crossings(pupil).flat_map(|[a, b]| [[a, b], [b, a]]));
    (0..count).filter(|sheet| !related.contains(sheet)).collect()
}

/// The sheet of each formula, chart and pivot table, with each sheet that it reads.
fn crossings<'a>(survey: &'a Survey) -> impl Iterator<Item = [usize; 2]> + 'a {
    let book = survey.book;
    let of_formulas = survey.uses.all.iter().flat_map(|used| used.read().map(|it| [used.range.sheet, it.sheet]));
    let of_objects = book.sheets.iter().enumerate().flat_map(move |(sheet, of)| {
        let series = of.charts.iter().flat_map(|chart| &chart.series);
        let drawn = series.filter_map(|series| series.values.ranges(book)).flatten();
        drawn.chain(of.pivot_tables.iter().filter_map(|it| it.source_in(book))).map(move |it| [sheet, it.sheet])
    });
    of_formulas.chain(of_objects)
}

/// A sheet of the model, and those that its formulas rest on.
pub(super) fn with_sources(model: &Survey, sheet: usize) -> FxHashSet<usize> {
    reached([sheet], crossings(model))
}

fn reached(starts: impl IntoIterator<Item = usize>, crossings: impl Iterator<Item = [usize; 2]>) -> FxHashSet<usize> {
    let (crossings, mut sheets) = (FxHashSet::from_iter(crossings), FxHashSet::from_iter(starts));
    while let Some([_, next]) = crossings.iter().find(|[from, to]| sheets.contains(from) && !sheets.contains(to)) {
        sheets.insert(*next);
    }
    sheets
}

/// For each sheet, the stems in its name and in the texts that some of these cells hold.
fn words(survey: &Survey, cells: impl Iterator<Item = Address>) -> Vec<Words> {
    let mut texts = Vec::from_iter(survey.book.sheets.iter().map(|sheet| vec![fold(&sheet.name)]));
    for cell in cells {
        if let Some(Value::Text(text)) = cell.constant(survey.book).filter(|_| texts[cell.sheet].len() <= MOST_TEXTS) {
            texts[cell.sheet].push(fold(text));
        }
    }
    let stems = |text: String| {
        let words = words_in(&text).filter(|it| it.chars().filter(|c| c.is_alphabetic()).count() >= *STEM.start());
        Vec::from_iter(words.map(|word| word.chars().take(*STEM.end()).collect::<String>()))
    };
    texts.into_iter().map(|texts| texts.into_iter().flat_map(stems).collect()).collect()
}

/// The texts on each sheet of a workbook, by which its copies are known.
pub(super) struct Contents {
    texts: Vec<FxHashSet<Key>>,
    sizes: Vec<usize>,
}

impl Contents {
    pub fn of(survey: &Survey) -> Self {
        let count = survey.book.sheets.len();
        let mut contents = Self { texts: vec![FxHashSet::default(); count], sizes: vec![0; count] };
        for cell in survey.cells() {
            contents.sizes[cell.sheet] += 1;
            contents.texts[cell.sheet].extend(survey.at(cell).filter(|it| it.is_word()).and_then(|it| it.key));
        }
        contents
    }

    /// Whether the second sheet holds much the same texts as the first.
    pub fn is_copy(&self, main: usize, other: usize) -> bool {
        let shared = self.texts[main].intersection(&self.texts[other]).count();
        shared * 5 >= 2 * self.texts[main].len().max(self.texts[other].len()).max(3)
            && self.sizes[other] * 4 >= self.sizes[main]
    }

    /// How many texts a sheet shares with one of another workbook.
    pub fn shared(&self, own: usize, other: &Self, its: usize) -> usize {
        self.texts[own].intersection(&other.texts[its]).count()
    }

    pub fn size(&self) -> usize {
        self.sizes.iter().sum()
    }
}
