//! Finding the lost positions.
//!
//! The search fixes the heights line by line, and keeps a bit for each way to finish the shape: set if some move in the
//! lines so far leads from it to a lost position. When a line grows from height h - 1 to h, an ending can be won by
//! cutting that line just if the same ending, cut down to h - 1, was lost or could be won so. In rank order those cut
//! endings are the old row of bits followed by ever shorter tails of it, so one copy marks 64 positions. Once all
//! endings of a beginning are won, which is soon, the search skips them.

use super::bits::Bits;
use super::shapes::Shapes;

/// The ranks of the lost positions, in order. `progress` hears how many ranks are done.
pub(super) fn lost_ranks(shapes: &Shapes, progress: &mut dyn FnMut(u64)) -> Vec<u64> {
    let room = |lines| Bits::with_room(shapes.below(lines, shapes.height() + 1));
    let mut levels: Vec<Level> =
        (0..shapes.lines()).rev().map(|n| Level { by_this: room(n), by_any: room(n) }).collect();
    // With the poison gone, the player to move has won.
    let mut won = Bits::default();
    won.reset(true);
    let mut search = Search { shapes, lost: Vec::new(), progress };
    search.endings(&mut levels, shapes.height(), &won, 0);
    search.lost
}

/// For one line, which endings after it are won.
struct Level {
    /// By a move in this line.
    by_this: Bits,
    /// By a move in this line or one before it.
    by_any: Bits,
}

struct Search<'a> {
    shapes: &'a Shapes,
    lost: Vec<u64>,
    progress: &'a mut dyn FnMut(u64),
}

/// Progress is reported after a block of more positions than this.
const WORTH_REPORTING: u64 = 1 << 18;

impl Search<'_> {
    /// Settles the endings no higher than `limit`. Their ranks start at `first`; `won` marks those already won.
    fn endings(&mut self, levels: &mut [Level], limit: usize, won: &Bits, first: u64) {
        let Some((Level { by_this, by_any }, later)) = levels.split_first_mut() else {
            return self.lost.push(first);
        };
        by_this.reset(false);
        for height in 0..=limit {
            if height > 0 {
                (0..later.len()).rev().for_each(|lines| by_this.repeat_tail(self.shapes.below(lines, height)));
            }
            let offset = self.shapes.below(later.len() + 1, height);
            if by_any.join(by_this, won, offset) {
                let known = self.lost.len();
                self.endings(later, height, by_any, first + offset);
                self.lost[known..].iter().for_each(|rank| by_this.set(rank - first - offset));
            }
            if by_this.len() > WORTH_REPORTING {
                (self.progress)(first + offset + by_this.len());
            }
        }
    }
}
