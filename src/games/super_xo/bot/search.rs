//! Iteratively deepened alpha-beta over safe moves.
//!
//! A move uses up depth by the logarithm of the number of moves that there were to choose from. Forcing lines are thus
//! followed far, as in a proof-number search, and no move is ever skipped, so a win that is found is proven.

use std::time::Instant;

use super::board::{Board, Move};
use super::network::Network;
use super::table::{Bound, Entry, Table};

/// A win scores this less the number of the winning move, so that it means the same wherever it is looked up.
const WIN: i32 = 30_000;
/// Scores beyond this are proven results.
const PROVEN: i32 = WIN - 100;

/// The depth that a choice between two moves uses up.
const BIT: i32 = 4;
/// From this depth on it pays to order moves by the evaluation and to try the later ones less deeply first.
const DEEP: i32 = 4 * BIT;

/// When to stop thinking.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Budget {
    Until(Instant),
    /// Repeatable, for training and tests.
    Positions(u64),
}

pub(crate) struct Search {
    network: Network,
    table: Table,
    /// How often each move of each side has refuted something.
    history: [[i32; 81]; 2],
    budget: Budget,
    positions: u64,
}

impl Search {
    pub(crate) fn new(network: Network, table_bits: u32) -> Self {
        let table = Table::with_slots(table_bits);
        Self { network, table, history: [[0; 81]; 2], budget: Budget::Positions(0), positions: 0 }
    }

    /// The best safe move and its score, if there is a safe move. The mover must have no win at once.
    pub(crate) fn best(&mut self, board: &Board, budget: Budget, random: &mut fastrand::Rng) -> Option<(Move, i32)> {
        (self.budget, self.positions) = (budget, 0);
        self.history.as_flattened_mut().iter_mut().for_each(|count| *count /= 4);
        let mut moves = Vec::new();
        board.safe_moves(|safe| moves.push(safe));
        random.shuffle(&mut moves);
        moves.sort_by_cached_key(|&safe| self.evaluate(&board.after(safe)));

        let mut score = -self.evaluate(&board.after(*moves.first()?));
        for depth in (BIT..=u8::MAX.into()).step_by(BIT as usize) {
            let forced = moves.len() == 1 && matches!(budget, Budget::Until(_));
            if forced || score > PROVEN || self.deepen(board, &mut moves, depth, &mut score).is_none() {
                break;
            }
        }
        Some((moves[0], score))
    }

    /// Brings the best move to the front. What an unfinished pass has found still counts.
    fn deepen(&mut self, board: &Board, moves: &mut [Move], depth: i32, best: &mut i32) -> Option<()> {
        *best = -self.score(&board.after(moves[0]), depth, -WIN, WIN)?;
        for rank in 1..moves.len() {
            let score = self.challenge(&board.after(moves[rank]), depth, 0, *best, WIN)?;
            if score > *best {
                *best = score;
                moves[..=rank].rotate_right(1);
            }
        }
        Some(())
    }

    /// The score of a move that is expected not to beat `alpha`, looked at properly only if it does.
    fn challenge(&mut self, next: &Board, depth: i32, reduction: i32, alpha: i32, beta: i32) -> Option<i32> {
        let mut score = -self.score(next, depth - reduction, -alpha - 1, -alpha)?;
        if score > alpha && reduction > 0 {
            score = -self.score(next, depth, -alpha - 1, -alpha)?;
        }
        if score > alpha && score < beta {
            score = -self.score(next, depth, -beta, -alpha)?;
        }
        Some(score)
    }

    /// The score for the player to move, or a bound beyond `alpha` or `beta`; `None` when the budget has run out.
    fn score(&mut self, board: &Board, depth: i32, mut alpha: i32, beta: i32) -> Option<i32> {
        self.count_position()?;
        if depth <= 0 || board.moves_made == 81 || !board.has_safe_move() {
            return Some(self.evaluate(board));
        }
        let hash = board.hash();
        let known = self.table.get(hash);
        if let Some(score) = known.and_then(|entry| settled(entry, depth, alpha, beta)) {
            return Some(score);
        }

        let mut ranked = [0; 81];
        let ranked = self.rank_moves(board, depth, known.map(|entry| entry.best), &mut ranked);
        let left = depth - cost(ranked.len());
        let mut best = Entry { score: -WIN as i16, bound: Bound::AtMost, depth: depth as u8, best: 0 };
        for (rank, chosen) in ranked.iter().map(|&key| key as Move).enumerate() {
            let next = board.after(chosen);
            let score = if rank == 0 || left <= 0 {
                -self.score(&next, left, -beta, -alpha)?
            } else {
                let reduction = if depth >= DEEP { cost(rank + 1) } else { 0 };
                self.challenge(&next, left, reduction, alpha, beta)?
            };
            if score > best.score.into() {
                (best.score, best.best) = (score as i16, chosen);
            }
            if score >= beta {
                best.bound = Bound::AtLeast;
                let count = &mut self.history[board.mover()][usize::from(chosen)];
                *count = (*count + depth).min(1 << 20);
                break;
            }
            if score > alpha {
                (alpha, best.bound) = (score, Bound::Exact);
            }
        }
        self.table.set(hash, best);
        Some(best.score.into())
    }

    /// The safe moves, likeliest first, each in the low byte of its sorting key.
    fn rank_moves<'a>(&self, board: &Board, depth: i32, hint: Option<Move>, keys: &'a mut [i32; 81]) -> &'a [i32] {
        let mut count = 0;
        board.safe_moves(|safe| {
            let doubt = if Some(safe) == hint {
                -(1 << 22)
            } else if depth >= DEEP {
                self.evaluate(&board.after(safe))
            } else {
                let threatens = board.threatening[board.mover()][usize::from(safe / 9)] >> (safe % 9) & 1;
                -self.history[board.mover()][usize::from(safe)] - (i32::from(threatens) << 20)
            };
            keys[count] = doubt << 8 | i32::from(safe);
            count += 1;
        });
        keys[..count].sort_unstable();
        &keys[..count]
    }

    fn evaluate(&self, board: &Board) -> i32 {
        if board.moves_made == 81 {
            0
        } else if board.has_safe_move() {
            self.network.score(board).clamp(-PROVEN, PROVEN)
        } else {
            i32::from(board.moves_made) + 2 - WIN
        }
    }

    fn count_position(&mut self) -> Option<()> {
        self.positions += 1;
        let spent = match self.budget {
            Budget::Until(deadline) => self.positions.is_multiple_of(256) && Instant::now() >= deadline,
            Budget::Positions(most) => self.positions > most,
        };
        (!spent).then_some(())
    }
}

/// The stored score, if it makes searching needless. A proof holds at any depth.
fn settled(entry: Entry, depth: i32, alpha: i32, beta: i32) -> Option<i32> {
    let (score, deep_enough) = (i32::from(entry.score), i32::from(entry.depth) >= depth);
    let high = entry.bound != Bound::AtMost && score >= beta && (deep_enough || score > PROVEN);
    let low = entry.bound != Bound::AtLeast && score <= alpha && (deep_enough || score < -PROVEN);
    (high || low || entry.bound == Bound::Exact && deep_enough).then_some(score)
}

/// About `BIT` times the binary logarithm of the number of moves.
fn cost(moves: usize) -> i32 {
    const COSTS: [i32; 10] = [0, 0, 4, 6, 8, 9, 10, 11, 12, 13];
    COSTS.get(moves).copied().unwrap_or(4 * BIT)
}
