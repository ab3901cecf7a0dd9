//! What perfect play says of a game.

use serde::Serialize;

use super::Solution;
use crate::games::chomp::{Board, Game, Move, Outcome, Player, Position};

/// A game, judged move by move.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Analysis {
    /// The size of the bar.
    pub board: Board,
    /// Whose turn it is, unless the game is over.
    pub to_move: Option<Player>,
    /// Who has won, or wins with best play. Nobody, if an illegal move stopped the game.
    pub winner: Option<Player>,
    /// Every move that wins for the player to move.
    pub winning_moves: Vec<Move>,
    /// The moves so far that threw a win away.
    pub mistakes: Vec<Mistake>,
    /// How many positions the whole board has.
    pub positions: u64,
    /// How many of those are lost for the player to move, the lone poison included.
    pub losing_positions: usize,
}

/// A move that threw a win away.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Mistake {
    /// Its number, from 1.
    pub number: usize,
    /// The move.
    pub played: Move,
    /// Every move that would have kept the win.
    pub winning_moves: Vec<Move>,
}

impl Solution {
    /// Judges a game on this board.
    pub fn analyse(&self, game: &Game) -> Analysis {
        let (to_move, winning_moves) = match game.outcome() {
            Outcome::ToMove(player) => (Some(player), self.winning_moves(game.position())),
            _ => (None, Vec::new()),
        };
        let winner = match game.outcome() {
            Outcome::ToMove(player) if winning_moves.is_empty() => Some(player.opponent()),
            Outcome::ToMove(player) | Outcome::Won(player) => Some(player),
            Outcome::Stopped { .. } => None,
        };
        let (board, mistakes) = (game.position().board(), self.mistakes(game));
        Analysis {
            board,
            to_move,
            winner,
            winning_moves,
            mistakes,
            positions: self.positions(),
            losing_positions: self.lost.len(),
        }
    }

    fn mistakes(&self, game: &Game) -> Vec<Mistake> {
        let mut position = Position::new(game.position().board());
        let judge = |(number, &played): (usize, &Move)| {
            let winning_moves = self.winning_moves(&position);
            position.play(played).ok()?;
            let threw_away = !winning_moves.is_empty() && !winning_moves.contains(&played);
            threw_away.then_some(Mistake { number, played, winning_moves })
        };
        (1..).zip(game.bites()).filter_map(judge).collect()
    }
}
