//! The bar and the names of its pieces.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The size of the bar. Its top right piece is poisoned.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "[u16; 2]", try_from = "[u16; 2]")]
pub struct Board {
    cols: u16,
    rows: u16,
}

impl Board {
    /// The contest task's board: 10 columns and 12 rows.
    pub const I482: Self = Self { cols: 10, rows: 12 };

    /// A board of this size, unless a side is zero.
    pub fn new(cols: u16, rows: u16) -> Option<Self> {
        (cols > 0 && rows > 0).then_some(Self { cols, rows })
    }

    /// Its width.
    pub fn cols(self) -> u16 {
        self.cols
    }

    /// Its height.
    pub fn rows(self) -> u16 {
        self.rows
    }

    /// The number of pieces, which is also the length of the longest game.
    pub fn size(self) -> usize {
        usize::from(self.cols) * usize::from(self.rows)
    }

    /// The move that takes the poisoned piece.
    pub fn poison(self) -> Move {
        Move::new(self.cols.into(), self.rows.into())
    }

    /// Whether the move names one of its pieces.
    pub fn contains(self, corner: Move) -> bool {
        (1..=self.cols.into()).contains(&corner.col) && (1..=self.rows.into()).contains(&corner.row)
    }

    /// Every piece, row by row from the bottom left. Played in this order they make the longest game.
    pub fn pieces(self) -> impl Iterator<Item = Move> {
        (1..=self.rows.into()).flat_map(move |row| (1..=self.cols.into()).map(move |col| Move::new(col, row)))
    }
}

impl From<Board> for [u16; 2] {
    fn from(board: Board) -> Self {
        [board.cols, board.rows]
    }
}

impl TryFrom<[u16; 2]> for Board {
    type Error = &'static str;

    fn try_from([cols, rows]: [u16; 2]) -> Result<Self, Self::Error> {
        Self::new(cols, rows).ok_or("a board has at least one column and one row")
    }
}

/// A bite, named by its top right piece; in JSON, `[col, row]`. It may name a piece that does not exist.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "[i32; 2]", from = "[i32; 2]")]
pub struct Move {
    /// The column, from 1 on the left.
    pub col: i32,
    /// The row, from 1 at the bottom.
    pub row: i32,
}

impl Move {
    /// The move (`col`, `row`).
    pub const fn new(col: i32, row: i32) -> Self {
        Self { col, row }
    }

    /// Whether this bite reaches `piece`.
    pub fn covers(self, piece: Self) -> bool {
        piece.col <= self.col && piece.row <= self.row
    }
}

impl From<[i32; 2]> for Move {
    fn from([col, row]: [i32; 2]) -> Self {
        Self { col, row }
    }
}

impl From<Move> for [i32; 2] {
    fn from(bite: Move) -> Self {
        [bite.col, bite.row]
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({},{})", self.col, self.row)
    }
}
