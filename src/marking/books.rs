//! The fitted model and the pupil's workbook, which are typed into together.

use rustc_hash::FxHashMap;

use super::address::Address;
use super::fit::Fitted;
use super::locate::{Correspondence, Link, Survey};
use super::open_book::OpenBook;
use super::uses::{Reach, Uses};
use crate::calc::{Environment, Refusal};
use crate::workbook::{Range, Value};

/// Values for cells of the fitted model, and so for their counterparts.
pub(crate) type Changes = Vec<(Address, Value)>;

/// What is done about the earlier results that an item rests on, so that their mistakes are not charged again.
#[derive(Debug, Clone, Default)]
pub(crate) enum Steps {
    #[default]
    AsTheyAre,
    /// These cells of the model give their results to the pupil's.
    PutRight(Vec<Address>),
    /// They take the pupil's results.
    TakenOver(Vec<Address>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Side {
    Model,
    Pupil,
}

pub(crate) struct Books<'a, 'p> {
    pub fitted: &'a Fitted,
    pub model: OpenBook<'a>,
    pub pupil: &'a mut OpenBook<'p>,
    pub model_uses: Uses,
    pub survey: &'a Survey<'a>,
    pub places: &'a mut Correspondence,
    /// The model's random cells with one draw, which both workbooks are given.
    pub drawn: Changes,
    /// By the pupil's cells.
    originals: FxHashMap<Address, Address>,
    today: f64,
}

impl<'a, 'p> Books<'a, 'p> {
    pub fn open(
        fitted: &'a Fitted,
        pupil: &'a mut OpenBook<'p>,
        survey: &'a Survey<'a>,
        places: &'a mut Correspondence,
    ) -> Result<Self, Refusal> {
        let mut model = OpenBook::unaudited(&fitted.book)?;
        let today = Environment::of(pupil.book).now;
        model.set_clock(today);
        let originals = places.links().map(|(cell, link)| (link.pupil, cell)).collect();
        Ok(Self {
            fitted,
            model_uses: Uses::of(&mut model),
            model,
            pupil,
            survey,
            places,
            drawn: Changes::new(),
            originals,
            today,
        })
    }

    /// The counterpart of a cell of the model, if it was found or is read where it is expected.
    pub fn place(&self, cell: Address) -> Option<Address> {
        let is_there = |link: &Link| !link.is_predicted || self.survey.is_read(link.pupil.range());
        self.places.link(cell).filter(is_there).map(|link| link.pupil)
    }

    /// The range around the counterparts of the cells in one of the model's.
    pub fn range(&self, Range { sheet, area }: Range) -> Option<Range> {
        let cells = self.model.book.sheets[sheet].cells_in(area).map(|(cell, _)| Address { sheet, cell });
        super::address::around(cells.filter_map(|cell| self.place(cell)))
    }

    /// The model's cell that one of the pupil's stands for.
    pub fn original(&self, place: Address) -> Option<Address> {
        self.originals.get(&place).copied()
    }

    /// A cell of either workbook as the model's.
    pub fn in_model(&self, side: Side, cell: Address) -> Option<Address> {
        if side == Side::Model { Some(cell) } else { self.original(cell) }
    }

    pub fn relocate(&mut self, cell: Address, link: Link) {
        if let Some(old) = self.places.link(cell) {
            self.originals.remove(&old.pupil);
        }
        self.originals.insert(link.pupil, cell);
        self.places.set(cell, link);
    }

    /// Gives these cells other counterparts, which others may have had. The result takes that back.
    pub fn relink(&mut self, links: Vec<(Address, Option<Link>)>) -> Vec<(Address, Option<Link>)> {
        let mut before = Vec::new();
        for (cell, link) in links {
            let displaced = link.and_then(|it| self.original(it.pupil)).filter(|&other| other != cell);
            for (cell, link) in displaced.map(|other| (other, None)).into_iter().chain([(cell, link)]) {
                let old = self.places.replace(cell, link);
                if let Some(old) = old {
                    self.originals.remove(&old.pupil);
                }
                self.originals.extend(link.map(|link| (link.pupil, cell)));
                before.push((cell, old));
            }
        }
        before.reverse();
        before
    }

    pub fn uses(&self, side: Side) -> &Uses {
        if side == Side::Model { &self.model_uses } else { &self.survey.uses }
    }

    /// Makes both workbooks their files with just these changes, so many days from now.
    pub fn enter(&mut self, changes: &[(Address, Value)], days_later: f64, steps: &Steps) {
        let all = || self.drawn.iter().chain(changes);
        let mut typed = self.fitted.steadied.clone();
        typed.extend(all().filter_map(|(cell, value)| Some((self.place(*cell)?, value.clone()))));
        for (cell, value) in all() {
            typed.extend(self.fitted.repeats.get(cell).into_iter().flatten().map(|&place| (place, value.clone())));
        }
        self.model.set(all().cloned().collect());
        self.pupil.set(typed);
        self.model.set_clock(self.today + days_later);
        self.pupil.set_clock(self.today + days_later);
        let is_free = |cell: &&Address| changes.iter().all(|(changed, _)| changed != *cell);
        let (right, taken): (&[Address], &[Address]) = match steps {
            Steps::AsTheyAre => (&[], &[]),
            Steps::PutRight(cells) => (cells, &[]),
            Steps::TakenOver(cells) => (&[], cells),
        };
        for &cell in self.fitted.mirrored.iter().chain(taken).filter(is_free) {
            if let Some(place) = self.places.link(cell).map(|link| link.pupil) {
                let value = self.pupil.value(place).unwrap_or_else(|_| place.saved(self.pupil.book).clone());
                self.model.enter(cell, value);
            }
        }
        let results: Changes = right
            .iter()
            .filter_map(|&cell| Some((self.places.link(cell)?.pupil, self.model.value(cell).ok()?)))
            .collect();
        results.into_iter().for_each(|(place, value)| self.pupil.enter(place, value));
    }

    /// Both as they were saved, but for what must stand still.
    pub fn reset(&mut self) {
        self.enter(&[], 0.0, &Steps::AsTheyAre);
    }
}

/// Runs an expression on the open workbook of a side. The two have different lifetimes, so no function can return either.
macro_rules! on_side {
    ($books:expr, $side:expr, |$open:ident| $body:expr) => {
        match $side {
            $crate::marking::books::Side::Model => {
                let $open = &mut $books.model;
                $body
            }
            $crate::marking::books::Side::Pupil => {
                let $open = &mut *$books.pupil;
                $body
            }
        }
    };
}
pub(crate) use on_side;

impl Books<'_, '_> {
    /// What a cell of the pupil's shows, and what its counterpart in the model does. Blank where that cannot be computed.
    pub fn found_and_wanted(&mut self, [cell, place]: [Address; 2]) -> [Value; 2] {
        [self.pupil.value(place), self.model.value(cell)].map(Result::unwrap_or_default)
    }

    /// What a cell of the model's rests on, and what one of the pupil's does.
    pub fn reaches(&mut self, [cell, place]: [Address; 2], with_rules: bool) -> [Reach; 2] {
        [(Side::Model, cell), (Side::Pupil, place)].map(|(side, at)| self.reach(side, &[at.range()], with_rules))
    }

    /// What these cells of a side rest on.
    pub fn reach(&mut self, side: Side, from: &[Range], with_rules: bool) -> Reach {
        let uses = if side == Side::Model { &self.model_uses } else { &self.survey.uses };
        on_side!(self, side, |open| uses.reach(open, from, with_rules, |_| false))
    }
}
