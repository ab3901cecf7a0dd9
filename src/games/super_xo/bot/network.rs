//! The evaluation: a network with one small hidden layer, learned by `examples/train_super_xo.rs`.
//!
//! It sees counts, not squares: for each box, who threatens there and how many ways lead in and out. All nine boxes
//! share the same weights, so the board's symmetries hold by construction.

use super::board::Board;

pub(crate) const HIDDEN: usize = 16;
pub(crate) const FEATURES: usize = (2 * EXITS + ENTRANCES + SHAPES) as usize;
/// The stored weights are the learned ones times this.
pub(crate) const SCALE: i32 = 512;
/// A score is the log-odds of winning times this.
pub(crate) const SCORE_SCALE: i32 = 256;

const EXITS: u16 = 6 * 8 * 4 * 4;
const ENTRANCES: u16 = 4 * 8 * 8;
const SHAPES: u16 = 4 * 8 * 8;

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

fn count(bits: u16, most: u8) -> u16 {
    ONES[usize::from(bits & 511)].min(most).into()
}

/// The four features of each box, from the point of view of the player to move.
pub(crate) fn features(board: &Board) -> [[u16; 4]; 9] {
    let sides = [board.mover(), board.mover() ^ 1];
    let allowed = sides.map(|side| !board.forbidden(side));
    let (threats, threatening) = (sides.map(|side| board.threats[side]), sides.map(|side| &board.threatening[side]));
    // A side is never sent into a box where it has a threat.
    let reachable = threats.map(|threats| !threats);
    // The boxes where a side can safely make a threat, which the other would rather not send it to.
    let promising = [0, 1]
        .map(|i| threatening[i].iter().rev().fold(0, |boxes, places| boxes << 1 | u16::from(places & allowed[i] != 0)));
    let mut features = [[0; 4]; 9];
    for (small_box, features) in features.iter_mut().enumerate() {
        let has = |boxes: u16| boxes >> small_box & 1;
        let threats = has(threats[0]) * 2 + has(threats[1]);
        // The mover has no threat in an open box: the previous move was safe.
        let role = if has(board.open) == 1 { 4 + threats % 2 } else { threats };
        let (mut entrances, mut shape) = (threats, threats);
        for i in 0..2 {
            let (safe, threatening) = (board.empty(small_box) & allowed[i], threatening[i][small_box]);
            let quiet = safe & !promising[i ^ 1];
            let exits = ((role * 8 + count(safe, 7)) * 4 + count(safe & threatening, 3)) * 4 + count(quiet, 3);
            features[i] = i as u16 * EXITS + exits;
            entrances = entrances * 8 + count(board.entrances[small_box] & reachable[i], 7);
            shape = shape * 8 + count(threatening, 7);
        }
        (features[2], features[3]) = (2 * EXITS + entrances, 2 * EXITS + ENTRANCES + shape);
    }
    features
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
