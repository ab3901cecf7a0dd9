//! Super X-O: nine noughts-and-crosses boxes on one 9×9 board.
//!
//! The first three in a row inside any one box wins the whole game. X starts anywhere. A move's place within its box
//! names the box for the reply; if that box is full, the reply may go anywhere. An illegal move loses, and a full board
//! is a draw.
//!
//! ```
//! use playsheet::games::super_xo::{Game, IllegalMove, Player};
//!
//! // 2 5 is the middle of its box, so O must answer in the middle box.
//! let game = Game::replay([[2, 5], [1, 1]]);
//! assert_eq!(game.foul().map(|foul| (foul.number, foul.reason)), Some((2, IllegalMove::WrongBox)));
//! assert_eq!(game.winner(), Some(Player::X));
//! ```

pub(crate) mod bot;
mod game;
mod marks;
mod player;
mod position;
mod square;

pub use bot::Bot;
pub use game::{Foul, Game, MoveState};
pub use player::Player;
pub use position::{IllegalMove, Outcome, Position};
pub use square::{SmallBox, Square};
