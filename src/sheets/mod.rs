//! The games' workbooks as blueprints, and the list of games.

pub(crate) mod blueprint;
pub(crate) mod chomp;
mod stamp;
pub(crate) mod style;

use std::collections::HashMap;

use blueprint::Blueprint;
pub(crate) use stamp::Stamp;

use crate::calc::{Grid, Value, Workbook};
use crate::texts::Texts;
use crate::{Error, Language, Picture, Result};

/// Rebuilds a design from its stamp, unless this release does not know the stamp's version or variant.
type Reviver = fn(&Stamp) -> Option<Box<dyn Design>>;

/// Every game, by the name in its stamp.
const GAMES: &[(&str, Reviver)] = &[(chomp::GAME, chomp::revive)];

/// One game's workbook in one language and variant: all that `build`, `check` and `docs` need to know of it.
pub(crate) trait Design {
    fn stamp(&self) -> Stamp;

    /// Its wording. The PDF takes `manual.*` from here.
    fn texts(&self) -> &Texts;

    /// The workbook with nothing typed in.
    fn blueprint(&self) -> Blueprint;

    /// What to type for the game in a text file.
    fn parse(&self, text: &str) -> Result<Inputs>;

    /// The game that the PDF draws.
    fn sample(&self) -> Inputs;

    /// What the native rules make of what is typed.
    fn expect(&self, inputs: &Inputs) -> Expectation;
}

/// What is typed into the input ranges: by defined name, rows of values from the range's top left.
#[derive(Debug, Clone, Default)]
pub(crate) struct Inputs(HashMap<&'static str, Vec<Vec<Value>>>);

impl Inputs {
    pub fn with(mut self, name: &'static str, rows: Vec<Vec<Value>>) -> Self {
        self.0.insert(name, rows);
        self
    }

    pub fn with_grid(self, name: &'static str, grid: &Grid<Value>) -> Self {
        self.with(name, grid.rows().map(<[Value]>::to_vec).collect())
    }

    pub fn rows(&self, name: &str) -> &[Vec<Value>] {
        self.0.get(name).map_or(&[], Vec::as_slice)
    }
}

/// What a workbook should show.
pub(crate) struct Expectation {
    /// How the game stands, in the workbook's language.
    pub summary: String,
    pub picture: Picture,
    pub results: Vec<Expected>,
}

/// The values of one named range of results, in reading order.
pub(crate) struct Expected {
    pub name: &'static str,
    /// What each value is, for messages.
    pub meaning: &'static str,
    pub values: Vec<Value>,
}

/// The games whose stamps a workbook bears; none if it is not ours.
pub(crate) fn designs_in(book: &Workbook) -> Result<Vec<Box<dyn Design>>> {
    let stamped =
        GAMES.iter().filter_map(|(game, revive)| Some((book.named_range(&Stamp::defined_name(game))?, revive)));
    stamped
        .map(|(range, revive)| {
            let saved = book.sheets[range.sheet].cells.get(&range.area.first).and_then(|content| content.saved());
            let text = saved.map(Value::to_string).unwrap_or_default();
            Stamp::parse(&text).and_then(|stamp| revive(&stamp)).ok_or_else(|| {
                Error::new(format!("\"{text}\" names no workbook that this release of playsheet knows"))
                    .at(book.place(range.sheet, range.area))
                    .mend("undo any change to that cell, or update playsheet")
            })
        })
        .collect()
}

/// The same design in another language, if it has texts in that.
pub(crate) fn translated(design: Box<dyn Design>, language: Language) -> Box<dyn Design> {
    let stamp = Stamp { language, ..design.stamp() };
    GAMES.iter().find(|(game, _)| *game == stamp.game).and_then(|(_, revive)| revive(&stamp)).unwrap_or(design)
}
