//! Numbering the positions of a board.
//!
//! A position is a row of heights that never rise, the poison's line first. Lines run along the board's longer side, so
//! there are few of them. Positions are ranked as words are in a dictionary, so every move lowers the rank.

use crate::games::chomp::{Board, Move, Position};

#[derive(Debug, Clone)]
pub(super) struct Shapes {
    board: Board,
    /// `counts[lines][height]` is how many shapes that many lines make when all are lower than `height`.
    counts: Vec<Vec<u64>>,
}

impl Shapes {
    pub fn new(board: Board) -> Self {
        let (lines, height) = (board.cols().min(board.rows()), board.cols().max(board.rows()));
        let mut counts = vec![(0..=u64::from(height) + 1).map(|height| height.min(1)).collect::<Vec<_>>()];
        for fewer in 0..usize::from(lines) {
            let sums = counts[fewer].iter().scan(0, |sum, count| {
                *sum += count;
                Some(*sum)
            });
            counts.push(sums.collect());
        }
        Self { board, counts }
    }

    pub fn lines(&self) -> usize {
        self.counts.len() - 1
    }

    pub fn height(&self) -> usize {
        self.counts[0].len() - 2
    }

    /// How many shapes `lines` lines make when all are lower than `height`.
    pub fn below(&self, lines: usize, height: usize) -> u64 {
        self.counts[lines][height]
    }

    /// The move that cuts `line`, and all after it, down to `height`.
    pub fn cut(&self, line: usize, height: usize) -> Move {
        let (left, down) = if self.board.cols() <= self.board.rows() { (line, height) } else { (height, line) };
        let poison = self.board.poison();
        Move::new(poison.col - left as i32, poison.row - down as i32)
    }

    pub fn heights(&self, position: &Position) -> Vec<usize> {
        let height = |line| (0..self.height()).take_while(|&height| position.has(self.cut(line, height))).count();
        (0..self.lines()).map(height).collect()
    }

    pub fn rank(&self, heights: impl Iterator<Item = usize>) -> u64 {
        heights.enumerate().map(|(line, height)| self.below(self.lines() - line, height)).sum()
    }

    pub fn position(&self, mut rank: u64) -> Position {
        let mut position = Position::new(self.board);
        for (line, counts) in self.counts[1..].iter().rev().enumerate() {
            let height = counts.partition_point(|&count| count <= rank) - 1;
            rank -= counts[height];
            // A line that is this low already needs no bite.
            let _ = position.play(self.cut(line, height));
        }
        position
    }
}
