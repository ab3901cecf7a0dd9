//! Random cells are judged by what they can give.

use std::collections::BTreeSet;

use super::Experiment;
use super::trial::{State, Trial};
use crate::calc::Refusal;
use crate::marking::address::Address;
use crate::marking::evidence::{Evidence, Shortfall};
use crate::marking::hue::Fit;
use crate::marking::likeness::{bounds, number, plain};
use crate::marking::message::Message;
use crate::marking::open_book::OpenBook;
use crate::workbook::Value;

const DRAWS: usize = 4000;
/// So many draws meet each of so many equally likely values.
const FEW_VALUES: usize = 200;

/// The most by which the shares of draws up to some value differ by chance, and the least that chance cannot explain.
const ALIKE: f64 = 0.05;
const UNLIKE: f64 = 0.075;

/// What some cells gave in many draws.
struct Yield {
    values: BTreeSet<String>,
    /// The least and the greatest, if all are numbers.
    bounds: Option<(f64, f64)>,
    are_whole: bool,
    /// All its numbers, sorted.
    numbers: Vec<f64>,
}

impl Yield {
    fn of(book: &mut OpenBook, cells: &[Address]) -> Result<Self, Refusal> {
        book.set(Default::default());
        let mut values: Vec<Value> = Vec::new();
        for seed in 0..DRAWS.div_ceil(cells.len().max(1)) {
            book.set_seed(seed as u64 + 1);
            values.extend(cells.iter().map(|&cell| book.value(cell)).collect::<Result<Vec<_>, _>>()?);
        }
        book.set_seed(0);
        let mut numbers: Option<Vec<f64>> = values.iter().map(number).collect();
        numbers.iter_mut().for_each(|numbers| numbers.sort_by(f64::total_cmp));
        Ok(Self {
            values: values.iter().map(|value| plain(&value.to_string())).collect(),
            bounds: bounds(numbers.iter().flatten().copied()),
            are_whole: numbers.iter().flatten().all(|number| number.fract() == 0.0),
            numbers: numbers.unwrap_or_default(),
        })
    }

    /// Nothing if draws cannot tell.
    fn is_like(&self, model: &Self) -> Option<bool> {
        match (self.bounds, model.bounds) {
            _ if self.values == model.values => Some(true),
            (Some(own), Some((least, most))) if model.values.len() > FEW_VALUES => {
                let is_near = |a: f64, b: f64| (a - b).abs() <= (most - least) / 100.0;
                Some(is_near(own.0, least) && is_near(own.1, most) && self.are_whole == model.are_whole)
            }
            _ => (model.values.len() <= FEW_VALUES / 4).then_some(false),
        }
    }

    /// Whether the two give each value about as often.
    fn odds_fit(&self, model: &Self) -> Fit {
        let share = |of: &[f64], up_to: f64| of.partition_point(|&it| it <= up_to) as f64 / of.len().max(1) as f64;
        let gaps =
            model.numbers.iter().map(|&value| (share(&self.numbers, value) - share(&model.numbers, value)).abs());
        match gaps.fold(0.0, f64::max) {
            ..ALIKE => Fit::Yes,
            ..UNLIKE => Fit::Doubtful,
            _ => Fit::No,
        }
    }

    fn in_words(&self) -> String {
        match self.bounds {
            Some((least, most)) => format!("{} … {}", Value::from(least), Value::from(most)),
            None => self
                .values
                .iter()
                .take(12)
                .map(|value| value.chars().take(20).collect())
                .collect::<Vec<String>>()
                .join(", "),
        }
    }
}

impl Experiment<'_, '_> {
    pub(super) fn judge_chance(&mut self, trial: &mut Trial) -> Evidence {
        let books = &mut self.books;
        books.model.set(Default::default());
        books.pupil.set(Default::default());
        for (state, (cell, place)) in trial.states.iter_mut().zip(&trial.cells) {
            if !books.model.engine.sources(cell.sheet, cell.cell).chance {
                *state = State::Excused;
            } else if *state == State::Right
                && !place.is_some_and(|it| {
                    books.pupil.engine.sources(it.sheet, it.cell).chance || books.pupil.value(it).is_err()
                })
            {
                *state = State::Typed;
            }
        }
        let fixed = trial
            .placed(|state| *state == State::Typed)
            .next()
            .filter(|_| trial.count(State::is_fault) > trial.allowance());
        if let Some((_, [_, place])) = fixed {
            let how = if trial.states.contains(&State::Right) { Shortfall::Incomplete } else { Shortfall::Typed };
            let evidence = Evidence::differs(how, trial.share_right(), self.about_formula("lost.not_random", place));
            // A model may draw its data at random where pupils type theirs.
            let draws = |(cell, _): &(Address, _)| self.books.model_uses.at(*cell).is_some_and(|it| it.draws());
            let is_confirmed = trial.cells.iter().any(draws) || place.formula(self.books.pupil.book).is_none();
            return Evidence { is_confirmed, ..evidence }.at(trial.found());
        } else if trial.count(State::is_fault) > trial.allowance() {
            return self.explain_absent(trial);
        }
        let (ours, theirs): (Vec<Address>, Vec<Address>) =
            trial.placed(|state| *state == State::Right).map(|(_, [a, b])| (a, b)).unzip();
        let evidence =
            match Yield::of(&mut books.model, &ours).and_then(|model| Ok((model, Yield::of(books.pupil, &theirs)?))) {
                Err(refusal) => Evidence::unclear(Message::new("review.declined").with("cause", refusal)),
                Ok((model, pupil)) => {
                    let told = |key| Message::new(key).with("found", pupil.in_words()).with("wanted", model.in_words());
                    match (pupil.is_like(&model), pupil.odds_fit(&model)) {
                        (Some(true), Fit::Yes) => Evidence::agrees(),
                        (Some(true), Fit::No) => Evidence::wrong(self.about_formula("lost.odds", theirs[0])),
                        (Some(false), _) => Evidence::wrong(told("lost.draws")),
                        _ => Evidence::unclear(told("review.draws")),
                    }
                }
            };
        evidence.at(trial.found())
    }
}
