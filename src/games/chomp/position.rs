//! What is left of the bar.

use super::{Board, Move};

/// Why a move is illegal.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Foul {
    /// It names no piece of the board.
    #[error("names no piece of the board")]
    NoSuchPiece,
    /// Its corner is already eaten, so it takes nothing.
    #[error("takes nothing")]
    AlreadyEaten,
}

/// A move that the rules refuse.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("{bite} {foul}")]
pub struct IllegalMove {
    /// The move.
    pub bite: Move,
    /// What is wrong with it.
    pub foul: Foul,
}

/// The pieces that remain.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Position {
    board: Board,
    /// How many pieces are gone from the bottom of each column. It never rises from left to right.
    eaten: Vec<u16>,
}

impl Position {
    /// The whole bar.
    pub fn new(board: Board) -> Self {
        Self { board, eaten: vec![0; board.cols().into()] }
    }

    /// The size of the bar.
    pub fn board(&self) -> Board {
        self.board
    }

    /// Whether `piece` is still there.
    pub fn has(&self, piece: Move) -> bool {
        self.board.contains(piece) && i32::from(self.eaten[piece.col as usize - 1]) < piece.row
    }

    /// Every legal move, the poison last.
    pub fn legal_moves(&self) -> impl Iterator<Item = Move> {
        self.board.pieces().filter(|&piece| self.has(piece))
    }

    /// Takes a bite.
    ///
    /// # Errors
    /// When the move is illegal; the position then stays as it was.
    pub fn play(&mut self, bite: Move) -> Result<(), IllegalMove> {
        if !self.has(bite) {
            let foul = if self.board.contains(bite) { Foul::AlreadyEaten } else { Foul::NoSuchPiece };
            return Err(IllegalMove { bite, foul });
        }
        for eaten in &mut self.eaten[..bite.col as usize] {
            *eaten = (*eaten).max(bite.row as u16);
        }
        Ok(())
    }
}
