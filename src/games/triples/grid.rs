//! The table at the end of a game.

use std::fmt;

/// A player's letter, A to Z.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Mark(u8);

impl Mark {
    /// How many there are, and so the most players that a game can have.
    pub const COUNT: usize = 26;

    /// The mark written with this letter, in either case.
    pub fn from_letter(letter: char) -> Option<Self> {
        letter.is_ascii_alphabetic().then(|| Self(letter.to_ascii_uppercase() as u8 - b'A'))
    }

    /// Every mark, from A.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT as u8).map(Self)
    }

    /// Its capital letter.
    pub fn letter(self) -> char {
        (b'A' + self.0).into()
    }

    /// Its place in the alphabet, from 0.
    pub fn index(self) -> usize {
        self.0.into()
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.letter().fmt(f)
    }
}

/// A place in the grid.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Cell {
    /// The row, from 1 at the top.
    pub row: usize,
    /// The column, from 1 on the left.
    pub col: usize,
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({},{})", self.row, self.col)
    }
}

/// The marks of a game, and how many played it. It displays as the contest's input.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Grid {
    cols: usize,
    players: usize,
    marks: Vec<Option<Mark>>,
}

impl Grid {
    /// A grid from its cells, row by row, if they fill whole rows and hold only the first `players` marks.
    pub fn new(cols: usize, players: usize, marks: Vec<Option<Mark>>) -> Option<Self> {
        let whole_rows = !marks.is_empty() && marks.len().is_multiple_of(cols);
        let known = (1..=Mark::COUNT).contains(&players) && marks.iter().flatten().all(|mark| mark.index() < players);
        (whole_rows && known).then_some(Self { cols, players, marks })
    }

    /// Its height, N.
    pub fn rows(&self) -> usize {
        self.marks.len() / self.cols
    }

    /// Its width, M.
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// The number of players, K. Some of them may have no mark in the grid.
    pub fn players(&self) -> usize {
        self.players
    }

    /// The mark in a cell; none if it is free or outside.
    pub fn get(&self, cell: Cell) -> Option<Mark> {
        let (row, col) = (cell.row.checked_sub(1)?, cell.col.checked_sub(1).filter(|&col| col < self.cols)?);
        *self.marks.get(row.checked_mul(self.cols)?.checked_add(col)?)?
    }

    /// Every cell, in reading order.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        (1..self.rows() + 1).flat_map(|row| (1..self.cols + 1).map(move |col| Cell { row, col }))
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} {}\n{}", self.rows(), self.cols, self.players)?;
        let line = |row: &[Option<Mark>]| row.iter().map(|mark| mark.map_or('.', Mark::letter)).collect::<String>();
        self.marks.chunks(self.cols).try_for_each(|row| writeln!(f, "{}", line(row)))
    }
}
