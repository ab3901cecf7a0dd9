//! Chomp: two players bite a chocolate bar in turn, and whoever takes the poisoned piece loses.
//!
//! ```
//! use playsheet::games::chomp::{Board, Game, Move, Outcome, Player};
//!
//! let game = Game::of_moves(Board::I482, [Move::new(9, 12), Move::new(10, 11), Move::new(10, 12)]);
//! assert_eq!(game.outcome(), Outcome::Won(Player::Second));
//! ```

mod board;
mod game;
mod position;
mod solver;

pub use board::{Board, Move};
pub use game::{Entry, Game, MoveState, Outcome, Player};
pub use position::{Foul, IllegalMove, Position};
pub use solver::{Analysis, Mistake, Solution, TooLarge};
