//! The board's 81 squares and its nine boxes.

use std::fmt;

/// One of the 81 squares. It prints as the contest writes it: row, a space, column.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Square {
    small_box: u8,
    /// Where it lies within its box, 0 to 8 in reading order.
    place: u8,
}

impl Square {
    /// The square in `row` and `column`, each 1 to 9 from the top left; `None` off the board.
    pub fn new(row: i32, column: i32) -> Option<Self> {
        let from_zero = |n: i32| (1..=9).contains(&n).then(|| n as u8 - 1);
        let (row, column) = (from_zero(row)?, from_zero(column)?);
        Some(Self { small_box: row / 3 * 3 + column / 3, place: row % 3 * 3 + column % 3 })
    }

    /// Every square, row by row.
    pub fn all() -> impl Iterator<Item = Self> {
        (1..=9).flat_map(|row| (1..=9).filter_map(move |column| Self::new(row, column)))
    }

    /// The row, 1 to 9 from the top.
    pub fn row(self) -> u8 {
        self.small_box / 3 * 3 + self.place / 3 + 1
    }

    /// The column, 1 to 9 from the left.
    pub fn column(self) -> u8 {
        self.small_box % 3 * 3 + self.place % 3 + 1
    }

    /// The box that it lies in.
    pub fn small_box(self) -> SmallBox {
        SmallBox(self.small_box)
    }

    /// The box that a move here names for the reply.
    pub fn sends_to(self) -> SmallBox {
        SmallBox(self.place)
    }

    pub(super) fn place(self) -> usize {
        self.place.into()
    }
}

/// Row and column, as in a move list.
impl From<Square> for [i32; 2] {
    fn from(square: Square) -> Self {
        [square.row().into(), square.column().into()]
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.row(), self.column())
    }
}

/// One of the nine 3×3 boxes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct SmallBox(u8);

impl SmallBox {
    /// Every box, in reading order.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..9).map(Self)
    }

    /// Its number, 1 to 9 in reading order.
    pub fn number(self) -> u8 {
        self.0 + 1
    }

    /// Its nine squares, in reading order.
    pub fn squares(self) -> impl Iterator<Item = Square> {
        (0..9).map(move |place| Square { small_box: self.0, place })
    }

    pub(super) fn index(self) -> usize {
        self.0.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn coordinates_survive_the_round_trip() {
        let expected: Vec<[i32; 2]> = (1..=9).flat_map(|row| (1..=9).map(move |column| [row, column])).collect();
        assert_eq!(Square::all().map(<[i32; 2]>::from).collect::<Vec<_>>(), expected);
        for off in [0, 10, -1, 257, i32::MIN] {
            assert_eq!((Square::new(off, 1), Square::new(1, off)), (None, None));
        }
    }

    #[test]
    fn the_middle_of_a_box_sends_to_the_middle_box() {
        let square = Square::new(2, 5).unwrap();
        assert_eq!((square.small_box().number(), square.sends_to().number()), (2, 5));
        let middle: Vec<String> = square.sends_to().squares().map(|square| square.to_string()).collect();
        assert_eq!((middle[0].as_str(), middle[8].as_str()), ("4 4", "6 6"));
    }
}
