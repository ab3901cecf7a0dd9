//! A position and the moves that the rules allow in it.

use std::fmt;

use super::marks::{FULL, Marks, in_line};
use super::{Player, SmallBox, Square};

/// The board after some legal moves. The default is the empty board.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Position {
    /// By player, then by box.
    marks: [[Marks; 9]; 2],
    last_move: Option<Square>,
    moves_made: u8,
}

/// How a game ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// This player won.
    Win(Player),
    /// The board is full and nobody has three in a row.
    Draw,
}

/// Why a move is not allowed. Where several reasons apply, the one listed first is given.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum IllegalMove {
    /// The game had already ended.
    GameOver,
    /// The row or the column is not from 1 to 9.
    OffBoard,
    /// The square already has a mark.
    Taken,
    /// The square is outside the box that the previous move named.
    WrongBox,
}

impl Position {
    /// Whose move it is, or would be if the game went on.
    pub fn turn(&self) -> Player {
        if self.moves_made.is_multiple_of(2) { Player::X } else { Player::O }
    }

    /// The move that led here.
    pub fn last_move(&self) -> Option<Square> {
        self.last_move
    }

    /// Whose mark is on `square`.
    pub fn mark_at(&self, square: Square) -> Option<Player> {
        [Player::X, Player::O].into_iter().find(|&p| self.marks(p, square.small_box()) >> square.place() & 1 == 1)
    }

    /// The box that the next move must go in; `None` at the start and when the named box is full.
    pub fn required_box(&self) -> Option<SmallBox> {
        let named = self.last_move?.sends_to();
        (self.marks(Player::X, named) | self.marks(Player::O, named) != FULL).then_some(named)
    }

    /// The squares open to the next move, box by box; none once the game is over.
    pub fn legal_moves(&self) -> Vec<Square> {
        if self.outcome().is_some() {
            return Vec::new();
        }
        let required = self.required_box();
        let boxes = SmallBox::all().filter(|&small_box| required.is_none_or(|required| required == small_box));
        boxes.flat_map(SmallBox::squares).filter(|&square| self.mark_at(square).is_none()).collect()
    }

    /// The position after the player to move marks `square`.
    ///
    /// # Errors
    /// The rule that the move breaks.
    pub fn play(mut self, square: Square) -> Result<Self, IllegalMove> {
        if self.outcome().is_some() {
            return Err(IllegalMove::GameOver);
        }
        if self.mark_at(square).is_some() {
            return Err(IllegalMove::Taken);
        }
        if self.required_box().is_some_and(|required| required != square.small_box()) {
            return Err(IllegalMove::WrongBox);
        }
        self.marks[self.turn() as usize][square.small_box().index()] |= 1 << square.place();
        self.last_move = Some(square);
        self.moves_made += 1;
        Ok(self)
    }

    /// The result, once there is three in a row or the board is full.
    pub fn outcome(&self) -> Option<Outcome> {
        let mover = !self.turn();
        match in_line(self.marks(mover, self.last_move?.small_box())) {
            0 => (self.moves_made == 81).then_some(Outcome::Draw),
            _ => Some(Outcome::Win(mover)),
        }
    }

    /// The squares of the winning line in reading order, or of all the lines if the last move made several.
    /// Empty while nobody has three in a row.
    pub fn winning_line(&self) -> Vec<Square> {
        let Some(small_box) = self.last_move.map(Square::small_box) else { return Vec::new() };
        let won = in_line(self.marks(!self.turn(), small_box));
        small_box.squares().filter(|square| won >> square.place() & 1 == 1).collect()
    }

    pub(super) fn marks(&self, player: Player, small_box: SmallBox) -> Marks {
        self.marks[player as usize][small_box.index()]
    }
}

impl Outcome {
    /// The winner, unless it is a draw.
    pub fn winner(self) -> Option<Player> {
        match self {
            Self::Win(player) => Some(player),
            Self::Draw => None,
        }
    }
}

impl fmt::Display for IllegalMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::GameOver => "the game is over",
            Self::OffBoard => "it is off the board",
            Self::Taken => "the cell is taken",
            Self::WrongBox => "it is in the wrong box",
        })
    }
}

impl std::error::Error for IllegalMove {}

#[cfg(test)]
mod tests {
    use serde::Deserialize;

    use super::super::Game;
    use super::*;

    fn perft(position: Position, depth: usize) -> u64 {
        let moves = position.legal_moves();
        match depth {
            1 => moves.len() as u64,
            _ => moves.into_iter().map(|square| perft(position.play(square).unwrap(), depth - 1)).sum(),
        }
    }

    #[test]
    fn move_counts_agree_with_the_oracle() {
        #[derive(Deserialize)]
        struct Case {
            moves: Vec<[i32; 2]>,
            perft: Vec<u64>,
        }
        let cases: Vec<Case> =
            serde_json::from_str(include_str!("../../../tests/fixtures/super-xo/perft.json")).unwrap();
        assert_eq!(cases.len(), 8);
        for case in cases {
            let position = *Game::replay(case.moves.iter().copied()).position();
            // The empty board's two deepest counts take too long for a test; the benchmark checks them.
            for (depth, &count) in (1..=6).zip(&case.perft) {
                assert_eq!(perft(position, depth), count, "depth {depth} after {:?}", case.moves);
            }
        }
    }

    #[test]
    fn a_move_that_makes_two_lines_shows_both() {
        let mut position = Position::default();
        position.marks[Player::X as usize][0] = 0o116;
        let won = position.play(Square::new(1, 1).unwrap()).unwrap();
        let line: Vec<[i32; 2]> = won.winning_line().into_iter().map(Into::into).collect();
        assert_eq!(line, [[1, 1], [1, 2], [1, 3], [2, 1], [3, 1]]);
    }
}
