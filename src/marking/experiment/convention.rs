//! Ways of giving the same result: in other units or words, rounded to what is shown, within a tolerance, or in other colours.

use super::vocabulary::Vocabulary;
use crate::marking::address::Address;
use crate::marking::hue::Fit;
use crate::marking::likeness::{Marking, Shown, is_nothing, number, rounded, same_value};
use crate::marking::task::item::{Item, Tolerance};
use crate::workbook::{DateSystem, FormatCode, Locale, NumberFormat, Value, Workbook};

const MOST_DECIMALS: i32 = 6;
/// A greater number is no share, so a hundred times it is no per cent.
const GREATEST_SHARE: f64 = 10.0;

/// How the pupil's results are held against the model's. It is settled on the present data, and kept for all others.
#[derive(Debug, Clone, Default)]
pub(super) struct Convention {
    tolerance: Option<Tolerance>,
    /// The pupil's numbers are the model's times this.
    factor: Option<f64>,
    /// The pupil's are rounded to so many decimals.
    decimals: Option<i32>,
    /// Each of the model's looks with the pupil's, where any colours will do.
    palette: Option<Vec<[Marking; 2]>>,
    pub vocabulary: Option<Vocabulary>,
    /// The key of the question that it raises, if a teacher might not accept it.
    pub doubt: Option<&'static str>,
}

/// The two results of a cell, with the formats that show them.
pub(super) struct Sample<'a> {
    pub found: f64,
    pub wanted: f64,
    pub formats: [&'a FormatCode; 2],
}

/// What the two formulas and the layout make it plausible that the pupil has done otherwise.
#[derive(Clone, Copy)]
pub(super) struct Liberties {
    pub rounds: bool,
    pub negates: bool,
    pub chooses_units: bool,
}

impl Convention {
    pub fn of(item: &Item) -> Self {
        Self { tolerance: item.tolerance, palette: item.allows_any("colour").then(Vec::new), ..Self::default() }
    }

    /// Takes on the first that explains all the numbers but `allowance`.
    pub fn settle(&mut self, samples: &[Sample], allowance: usize, liberties: Liberties) {
        let explains =
            |it: &Self| samples.iter().filter(|sample| !it.agree(sample.found, sample.wanted)).nth(allowance).is_none();
        let Some(first) = samples.iter().find(|it| it.wanted != 0.0).filter(|_| !explains(self)) else { return };
        let are_shares =
            samples.iter().flat_map(|it| [it.found, it.wanted]).any(|it| it != 0.0 && it.abs() <= GREATEST_SHARE);
        let others = [
            (&[100.0, 0.01][..], are_shares),
            (&[1e3, 1e-3, 1e6, 1e-6, 1e9, 1e-9], liberties.chooses_units),
            (&[-1.0], liberties.negates),
        ];
        let factors = others.into_iter().filter(|it| it.1).flat_map(|it| it.0).copied().map(Some);
        let roundings = || [None].into_iter().chain((0..=MOST_DECIMALS).map(Some).filter(|_| liberties.rounds));
        let all = [None].into_iter().chain(factors).flat_map(|factor| roundings().map(move |it| (factor, it)));
        let Some(found) = all.map(|(factor, decimals)| Self { factor, decimals, ..self.clone() }).find(explains) else {
            return;
        };
        if samples.iter().all(|it| it.found == 0.0) {
            return;
        }
        let [ours, theirs] = first.formats.map(is_per_cent);
        let is_rounding_unseen = |it: &Sample| {
            let show = |value: f64| {
                NumberFormat::of(it.formats[0], Locale::UnitedStates)
                    .show(&value.into(), DateSystem::of(&Workbook::default()))
            };
            found.decimals.is_none()
                || (*it.formats[0] != FormatCode::default()
                    && show(it.found / found.factor.unwrap_or(1.0)) == show(it.wanted))
        };
        let doubt = match (found.factor, ours, theirs) {
            // It then shows a hundred times too much.
            (Some(100.0), _, true) => return,
            (None, ..) | (Some(100.0), true, false) | (Some(0.01), false, true) => {
                (!samples.iter().all(is_rounding_unseen)).then_some("review.rounded")
            }
            (Some(100.0 | 0.01), ..) => Some("review.per_cent"),
            (Some(-1.0), ..) => Some("review.sign"),
            (Some(_), ..) => Some("review.units"),
        };
        *self = Self { doubt, ..found };
    }

    /// Whether the pupil's results are in other units or words.
    pub fn translates(&self) -> bool {
        self.factor.is_some() || self.vocabulary.is_some()
    }

    /// A result of the model's as the pupil would give it.
    pub fn translated(&self, wanted: Value) -> Value {
        match (&self.vocabulary, number(&wanted).zip(self.factor)) {
            (Some(vocabulary), _) => vocabulary.word_for(&wanted).unwrap_or(wanted),
            (None, Some((number, factor))) => (number * factor).into(),
            (None, None) => wanted,
        }
    }

    pub fn fit(&mut self, found: &Shown, wanted: &Shown) -> Fit {
        let is_same = match (found, wanted) {
            (Shown::Marking(found), Shown::Marking(wanted)) => return self.fit_marking(*found, *wanted),
            _ if let Some(vocabulary) = &self.vocabulary => return vocabulary.fit(found.value(), wanted.value()),
            (Shown::Value(Value::Number(found)), Shown::Value(Value::Number(wanted))) => self.agree(*found, *wanted),
            _ => same_value(found.value(), wanted.value()),
        };
        if is_same { Fit::Yes } else { Fit::No }
    }

    fn agree(&self, found: f64, wanted: f64) -> bool {
        let scaled = wanted * self.factor.unwrap_or(1.0);
        let expected = self.decimals.map_or(scaled, |decimals| rounded(scaled, decimals));
        same_value(&found.into(), &expected.into()) || is_within(self.tolerance, found, expected)
    }

    fn fit_marking(&mut self, found: Marking, wanted: Marking) -> Fit {
        let Some(palette) = self.palette.as_mut().filter(|_| !found.is_none() && !wanted.is_none()) else {
            return found.fit(wanted);
        };
        match palette.iter().find(|[ours, theirs]| *ours == wanted || *theirs == found) {
            Some(known) if *known == [wanted, found] => Fit::Yes,
            Some(_) => Fit::No,
            None => {
                palette.push([wanted, found]);
                Fit::Yes
            }
        }
    }
}

pub(crate) fn is_within(tolerance: Option<Tolerance>, found: f64, wanted: f64) -> bool {
    tolerance.is_some_and(|tolerance| {
        let most = match tolerance {
            Tolerance::Absolute(most) => most,
            Tolerance::Relative(share) => share * wanted.abs(),
        };
        (found - wanted).abs() <= most * (1.0 + 1e-9)
    })
}

fn is_per_cent(format: &FormatCode) -> bool {
    let shown = NumberFormat::of(format, Locale::UnitedStates).show(&7.0.into(), DateSystem::of(&Workbook::default()));
    shown.contains("700") && shown.contains('%')
}

/// A value as a cell shows it to its reader.
pub(super) fn as_seen(value: &Value, book: &Workbook, cell: Address, language: crate::Language) -> Value {
    match number(value) {
        _ if is_nothing(value) => Value::Blank,
        Some(_) => {
            crate::marking::message::show(value, &cell.style(book).number_format, DateSystem::of(book), language).into()
        }
        None => value.clone(),
    }
}
