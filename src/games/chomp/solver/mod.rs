//! Perfect play.

mod analysis;
mod bits;
mod search;
mod shapes;
#[cfg(test)]
mod tests;

pub use self::analysis::{Analysis, Mistake};

use self::shapes::Shapes;
use super::{Board, Move, Position};

/// Every lost position of a board, and so the best move in every other.
///
/// ```
/// use playsheet::games::chomp::{Board, Move, Position, Solution};
///
/// let solution = Solution::of(Board::I482)?;
/// assert_eq!(solution.winning_moves(&Position::new(Board::I482)), [Move::new(9, 8)]);
/// # Ok::<(), playsheet::games::chomp::TooLarge>(())
/// ```
#[derive(Debug, Clone)]
pub struct Solution {
    shapes: Shapes,
    /// Their ranks, in order.
    lost: Vec<u64>,
}

/// Why a board is not solved.
#[derive(Debug, Clone, Copy, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum TooLarge {
    /// It has more than [`Solution::MAX_POSITIONS`].
    #[error(
        "it has {} positions and would need {} of memory; the limit is {} positions",
        rounded(*.positions), memory(*.bytes), rounded(Solution::MAX_POSITIONS as f64)
    )]
    Positions {
        /// How many it has.
        positions: f64,
        /// The memory that solving it would take.
        bytes: f64,
    },
    /// A side is longer than [`Solution::MAX_SIDE`].
    #[error("a side is longer than the limit of {}", Solution::MAX_SIDE)]
    Side,
}

fn rounded(count: f64) -> String {
    match count {
        ..1e12 => format!("{:.1} billion", count / 1e9),
        ..1e300 => format!("{count:.1e}"),
        _ => "over 1e300".into(),
    }
}

fn memory(bytes: f64) -> String {
    match bytes {
        ..1e9 => format!("{:.0} MB", (bytes / 1e6).ceil()),
        ..1e12 => format!("{:.1} GB", bytes / 1e9),
        ..1e18 => format!("{:.0} TB", bytes / 1e12),
        _ => "over a million TB".into(),
    }
}

impl Solution {
    /// The most positions that a board may have: 17×18 is within it, 18×18 is not.
    pub const MAX_POSITIONS: u64 = 5_000_000_000;
    /// The longest side that a board may have.
    pub const MAX_SIDE: u16 = 1000;

    /// Solves a board.
    ///
    /// # Errors
    /// At once, when the board is past a limit.
    pub fn of(board: Board) -> Result<Self, TooLarge> {
        Self::with_progress(board, |_| {})
    }

    /// Solves a board, and on a large one tells `progress` now and then what share is done, from 0 to 1.
    ///
    /// # Errors
    /// At once, when the board is past a limit.
    pub fn with_progress(board: Board, mut progress: impl FnMut(f64)) -> Result<Self, TooLarge> {
        let (short, long) = (board.cols().min(board.rows()), board.cols().max(board.rows()));
        let positions = Self::count_positions(board);
        if positions > Self::MAX_POSITIONS as f64 {
            // The search keeps two bits for every ending of a shape.
            let endings = positions * f64::from(short) / (f64::from(long) + 1.0);
            return Err(TooLarge::Positions { positions, bytes: endings / 4.0 });
        }
        if long > Self::MAX_SIDE {
            return Err(TooLarge::Side);
        }
        let shapes = Shapes::new(board);
        let lost = search::lost_ranks(&shapes, &mut |done| progress(done as f64 / positions));
        Ok(Self { shapes, lost })
    }

    /// How many positions any board has; exactly, as long as that is within the limit.
    pub(crate) fn count_positions(board: Board) -> f64 {
        (1..=board.cols()).map(f64::from).fold(1.0, |count, k| count * (f64::from(board.rows()) + k) / k)
    }

    /// How many positions the board has, the whole bar and the empty one included.
    pub fn positions(&self) -> u64 {
        self.shapes.below(self.shapes.lines(), self.shapes.height() + 1)
    }

    /// The positions that the player to move loses, the lone poison first.
    pub fn lost_positions(&self) -> impl ExactSizeIterator<Item = Position> {
        self.lost.iter().map(|&rank| self.shapes.position(rank))
    }

    /// Every move that wins from a position of this board, by column. There are none in a lost one.
    pub fn winning_moves(&self, position: &Position) -> Vec<Move> {
        let heights = self.shapes.heights(position);
        let cuts = heights.iter().enumerate().flat_map(|(line, &height)| (0..height).map(move |to| (line, to)));
        let wins = |&(line, to): &(usize, usize)| {
            let after = heights.iter().enumerate().map(|(at, &height)| if at < line { height } else { height.min(to) });
            self.lost.binary_search(&self.shapes.rank(after)).is_ok()
        };
        let mut moves: Vec<Move> = cuts.filter(wins).map(|(line, to)| self.shapes.cut(line, to)).collect();
        moves.sort();
        moves
    }
}
