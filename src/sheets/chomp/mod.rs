//! The Chomp workbook of KöMaL I.482: the sheets Játék and Segéd.

mod codes;
mod game_sheet;
mod helper_sheet;
#[cfg(test)]
mod tests;

use super::blueprint::Blueprint;
use super::{Design, Edition, Expectation, Expected, Inputs, Kind, moves};
use crate::calc::{Area, Cell, Look, Rgb, Value};
use crate::games::chomp::{Board, Entry, Game, Move, Player};
use crate::input::{Axes, parse_moves};

use crate::{Error, Language, Picture, Result, Tile};

pub(crate) const KIND: Kind = Kind {
    name: "chomp",
    version: 1,
    templates: &[
        (Language::Hungarian, include_str!("../../../templates/chomp/hu.toml")),
        (Language::English, include_str!("../../../templates/chomp/en.toml")),
    ],
    extras: &[],
    make: |edition| Ok(Box::new(Chomp::of(edition)?)),
};

/// The task fixes these two names, in every language.
pub(crate) const GAME_SHEET: &str = "Játék";
pub(crate) const HELPER_SHEET: &str = "Segéd";

const MOVES: &str = "chomp_moves";
const BOARD: &str = "chomp_board";
const STATES: &str = "chomp_states";
const OWNERS: &str = "chomp_owners";
const BITES: &str = "chomp_bites";
const END: &str = "chomp_end";
const OUTCOME: &str = "chomp_outcome";

pub(crate) const BROWN: Look = Look { fill: Rgb(0x7B4A21), font: Rgb::WHITE };
pub(crate) const YELLOW: Look = Look { fill: Rgb(0xFFE733), font: Rgb::BLACK };
pub(crate) const GREEN: Look = Look { fill: Rgb(0x5CBF5C), font: Rgb::BLACK };
pub(crate) const RED: Look = Look { fill: Rgb(0xE02020), font: Rgb::WHITE };
pub(crate) const BLACK: Look = Look { fill: Rgb::BLACK, font: Rgb::WHITE };
pub(crate) const WHITE: Look = Look { fill: Rgb::WHITE, font: Rgb::WHITE };
const POISON_MARK: &str = "☠";

pub(crate) struct Chomp {
    board: Board,
    edition: Edition,
}

/// Where the task puts a board of this size: from D1.
pub(crate) fn board_area(board: Board) -> Area {
    Area::sized(Cell::new(0, 3), board.rows().into(), board.cols().into())
}

impl Chomp {
    fn of(Edition { mut stamp, texts }: Edition) -> Result<Self> {
        let board = Board::I482;
        if stamp.variant.iter().any(|word| word != "10x12") {
            return Err(Error::new("there is no such Chomp workbook"));
        }
        stamp.variant = vec!["10x12".into()];
        let values: [(&str, &dyn std::fmt::Display); 4] =
            [("cols", &board.cols()), ("rows", &board.rows()), ("size", &board.size()), ("board", &board_area(board))];
        Ok(Self { board, edition: Edition { stamp, texts: texts.filled(&values) } })
    }

    /// The pieces as they lie on a sheet: from the top left, row by row.
    fn pieces_as_drawn(&self) -> impl Iterator<Item = Move> + use<> {
        let (cols, rows) = (i32::from(self.board.cols()), i32::from(self.board.rows()));
        (1..=rows).rev().flat_map(move |row| (1..=cols).map(move |col| Move::new(col, row)))
    }

    fn piece_text(&self, game: &Game, piece: Move) -> Value {
        game.taken_by(piece).map_or(if piece == self.board.poison() { POISON_MARK } else { "" }.into(), Value::from)
    }

    fn picture(&self, game: &Game) -> Picture {
        let tile = |piece| {
            let look = match game.taken_by(piece).map(Player::of_move) {
                None => BROWN,
                Some(Player::First) => YELLOW,
                Some(Player::Second) => GREEN,
            };
            Tile::new(self.piece_text(game, piece), look)
        };
        let (cols, rows) = (1..=i32::from(self.board.cols()), 1..=i32::from(self.board.rows()));
        let row =
            |row| std::iter::once(Tile::label(row)).chain(cols.clone().map(|col| tile(Move::new(col, row)))).collect();
        let axis = std::iter::once(Tile::label("")).chain(cols.clone().map(Tile::label)).collect();
        Picture { rows: rows.rev().map(row).chain([axis]).collect() }
    }
}

/// Reads a row of A:B as the sheet does. What is no whole number names no piece.
fn entry(row: &[Value]) -> Entry {
    moves::pair(row).map_or(Entry::Unfinished, |pair| Entry::Move(pair.into()))
}

impl Design for Chomp {
    fn edition(&self) -> &Edition {
        &self.edition
    }

    fn stem(&self) -> String {
        "i482".into()
    }

    fn blueprint(&self) -> Blueprint {
        let layout = helper_sheet::Layout::new(self.board);
        let sheets = vec![game_sheet::plan(self, &layout), helper_sheet::plan(self, &layout)];
        Blueprint { title: self.texts().get("title").to_owned(), sheets }
    }

    fn parse(&self, text: &str) -> Result<Inputs> {
        Ok(moves::typed(MOVES, parse_moves(text, Axes::ColumnRow)?))
    }

    fn sample(&self) -> Inputs {
        moves::typed(MOVES, [[3, 4], [6, 2], [2, 9], [8, 5], [5, 10], [10, 3]])
    }

    fn expect(&self, inputs: &Inputs) -> Expectation {
        let rows = inputs.rows(MOVES);
        let game = Game::replay(self.board, rows.iter().map(|row| entry(row)));

        let outcome = codes::Standing::of(&game, moves::any_filled(&rows[game.bites().len()..]));
        let results = [
            (BOARD, "what a piece shows", self.pieces_as_drawn().map(|piece| self.piece_text(&game, piece)).collect()),
            (
                OWNERS,
                "the move that took a piece",
                self.pieces_as_drawn().map(|piece| game.taken_by(piece).unwrap_or(0).into()).collect(),
            ),
            (
                STATES,
                "a move's state",
                (1..=self.board.size()).map(|number| codes::State::of(game.state(number)).code().into()).collect(),
            ),
            (BITES, "the number of legal moves", vec![game.bites().len().into()]),
            (END, "the move that ended the game", vec![game.end().unwrap_or(0).into()]),
            (OUTCOME, "the outcome", vec![outcome.code().into()]),
        ];
        Expectation {
            summary: self.texts().get(outcome.key()).replace('#', &(game.bites().len() + 1).to_string()),
            picture: self.picture(&game),
            results: Expected::list(results),
        }
    }
}
