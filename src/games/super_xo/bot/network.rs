//! The evaluation: a network with one small hidden layer, learned by `examples/train_super_xo.rs`.
//!
//! It sees counts, not squares: for each box, who threatens there and how many ways lead in and out. All nine boxes
//! share the same weights, so the board's symmetries hold by construction.

use super::board::Board;

pub(crate) const HIDDEN: usize = 16;
pub(crate) const FEATURES: usize = 2 * EXITS + ENTRANCES + SHAPES;
/// The stored weights are the learned ones times this.
pub(crate) const SCALE: i32 = 512;
/// A score is the log-odds of winning times this.
pub(crate) const SCORE_SCALE: i32 = 256;

const EXITS: usize = 6 * 8 * 4 * 4;
const ENTRANCES: usize = 4 * 8 * 8;
const SHAPES: usize = 4 * 8 * 8;

/// Without a population-count instruction, which a portable build lacks, a table is faster.
static ONES: [u8; 512] = {
    let mut ones = [0; 512];
    let mut bits = 0;
    while bits < 512 {
        ones[bits] = bits.count_ones() as u8;
        bits += 1;
    }
    ones
};

fn count(bits: u16, most: u8) -> usize {
    ONES[usize::from(bits & 511)].min(most).into()
}

/// The four features of each box, from the point of view of the player to move.
pub(crate) fn features(board: &Board) -> [[u16; 4]; 9] {
    let sides = [board.mover(), board.mover() ^ 1];
    let allowed = sides.map(|side| !board.forbidden(side));
    // The boxes where a side can safely make a threat, which the other would rather not send it to.
    let mut promising = [0; 2];
    for small_box in 0..9 {
        for i in 0..2 {
            promising[i] |= u16::from(board.threatening[sides[i]][small_box] & allowed[i] != 0) << small_box;
        }
    }
    std::array::from_fn(|small_box| {
        let has = |boxes: u16| usize::from(boxes >> small_box & 1);
        let threats = has(board.threats[sides[0]]) * 2 + has(board.threats[sides[1]]);
        // The mover has no threat in an open box: the previous move was safe.
        let role = if has(board.open) == 1 { 4 + threats % 2 } else { threats };
        let threatening = |i: usize| board.threatening[sides[i]][small_box];
        let exits = |i: usize| {
            let safe = board.empty(small_box) & allowed[i];
            let quiet = safe & !promising[i ^ 1];
            ((role * 8 + count(safe, 7)) * 4 + count(safe & threatening(i), 3)) * 4 + count(quiet, 3)
        };
        let entrances = |i: usize| count(board.entrances[small_box] & !board.threats[sides[i]], 7);
        [
            exits(0),
            EXITS + exits(1),
            2 * EXITS + (threats * 8 + entrances(0)) * 8 + entrances(1),
            2 * EXITS + ENTRANCES + (threats * 8 + count(threatening(0), 7)) * 8 + count(threatening(1), 7),
        ]
        .map(|feature| feature as u16)
    })
}

/// One row of weights for each feature, then the row of the output.
#[derive(Clone)]
pub(crate) struct Network(Box<[[i16; HIDDEN]; FEATURES + 1]>);

impl Network {
    pub(super) fn learned() -> Self {
        Self::from_bytes(include_bytes!("weights.bin"))
    }

    /// Reads the rows as little-endian 16-bit numbers.
    pub(crate) fn from_bytes(bytes: &[u8; (FEATURES + 1) * HIDDEN * 2]) -> Self {
        let mut rows = Box::new([[0; HIDDEN]; FEATURES + 1]);
        for (weight, &pair) in rows.as_flattened_mut().iter_mut().zip(bytes.as_chunks().0) {
            *weight = i16::from_le_bytes(pair);
        }
        Self(rows)
    }

    /// How good the position looks for the player to move.
    pub(super) fn score(&self, board: &Board) -> i32 {
        let mut hidden = [0_i16; HIDDEN];
        for &feature in features(board).as_flattened() {
            let row = &self.0[usize::from(feature)];
            hidden = std::array::from_fn(|i| hidden[i].saturating_add(row[i]));
        }
        let output =
            hidden.iter().zip(&self.0[FEATURES]).map(|(&sum, &weight)| i32::from(sum.max(0)) * i32::from(weight));
        output.sum::<i32>() / (SCALE * SCALE / SCORE_SCALE)
    }
}
