//! The position as the search needs it: small, hashed, and aware of threats.
//!
//! A player has a *threat* in a box where one more mark would win. A move is *safe* unless it lets the opponent into
//! such a box. Only safe moves are searched, so a player without one has lost.

use super::super::marks::{FULL, LINES, Marks};
use super::super::{Player, Position, SmallBox, Square};

/// Nine bits, one for each box. A place in a box has the bit of the box that it sends to.
pub(super) type Boxes = u16;

/// Nine times the box, plus the place.
pub(crate) type Move = u8;

pub(super) fn move_to(square: Square) -> Move {
    (square.small_box().index() * 9 + square.place()) as Move
}

/// Sets of places that depend on one player's marks alone.
struct Shapes {
    /// The places that would complete a line.
    completing: [Marks; 512],
    /// The lines that the marks lie on, a bit for each.
    lines_touched: [u8; 512],
    /// The places on a set of lines.
    places_on: [Marks; 256],
}

static SHAPES: Shapes = {
    let mut shapes = Shapes { completing: [0; 512], lines_touched: [0; 512], places_on: [0; 256] };
    let mut i = 0;
    while i < 512 * 8 {
        let (bits, line) = (i / 8, i % 8);
        let missing = LINES[line] & !(bits as Marks);
        if missing.count_ones() == 1 {
            shapes.completing[bits] |= missing;
        }
        if missing != LINES[line] {
            shapes.lines_touched[bits] |= 1 << line;
        }
        if bits < 256 && bits >> line & 1 == 1 {
            shapes.places_on[bits] |= LINES[line];
        }
        i += 1;
    }
    shapes
};

fn completing(marks: Marks) -> Marks {
    SHAPES.completing[usize::from(marks & FULL)]
}

fn lines_touched(marks: Marks) -> u8 {
    SHAPES.lines_touched[usize::from(marks & FULL)]
}

/// The indices of the set bits, lowest first.
fn ones(mut bits: u16) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

/// The finaliser of SplitMix64.
fn scramble(n: u64) -> u64 {
    let n = (n + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let n = (n ^ n >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let n = (n ^ n >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    n ^ n >> 31
}

/// Arrays of two are indexed by side: 0 for X, 1 for O.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Board {
    marks: [[Marks; 9]; 2],
    /// The empty places where a mark would make a threat.
    pub(super) threatening: [[Marks; 9]; 2],
    pub(super) threats: [Boxes; 2],
    /// For each box, the boxes that still have an empty place which sends to it.
    pub(super) entrances: [Boxes; 9],
    full: Boxes,
    /// Where the next move may go.
    pub(super) open: Boxes,
    pub(super) moves_made: u8,
    marks_hash: u64,
}

impl From<&Position> for Board {
    fn from(position: &Position) -> Self {
        let mut board = Self {
            marks: [[0; 9]; 2],
            threatening: [[0; 9]; 2],
            threats: [0; 2],
            entrances: [FULL; 9],
            full: 0,
            open: 0,
            moves_made: 0,
            marks_hash: 0,
        };
        for square in SmallBox::all().flat_map(SmallBox::squares) {
            if let Some(player) = position.mark_at(square) {
                board.mark(usize::from(player == Player::O), move_to(square));
            }
        }
        board.open = position.required_box().map_or(FULL, |required| 1 << required.index());
        board
    }
}

impl Board {
    pub(super) fn mover(&self) -> usize {
        usize::from(self.moves_made & 1)
    }

    pub(super) fn hash(&self) -> u64 {
        self.marks_hash ^ scramble(u64::from(self.open) << 8)
    }

    pub(super) fn empty(&self, small_box: usize) -> Marks {
        FULL & !(self.marks[0][small_box] | self.marks[1][small_box])
    }

    pub(super) fn after(mut self, chosen: Move) -> Self {
        self.mark(self.mover(), chosen);
        self.open = reach(1 << (chosen % 9), self.full);
        self
    }

    fn mark(&mut self, side: usize, chosen: Move) {
        let (small_box, place) = (usize::from(chosen / 9), usize::from(chosen % 9));
        self.marks[side][small_box] |= 1 << place;
        self.entrances[place] &= !(1 << small_box);
        self.moves_made += 1;
        self.marks_hash ^= scramble(u64::from(chosen) * 2 + side as u64);

        let empty = self.empty(small_box);
        self.full |= u16::from(empty == 0) << small_box;
        for side in 0..2 {
            let (own, other) = (self.marks[side][small_box], self.marks[side ^ 1][small_box]);
            let threat = u16::from(completing(own) & empty != 0);
            self.threats[side] = self.threats[side] & !(1 << small_box) | threat << small_box;
            let begun = lines_touched(own) & !lines_touched(other);
            self.threatening[side][small_box] = SHAPES.places_on[usize::from(begun)] & empty;
        }
    }

    /// The places that `side` must not mark, unless that very mark changes the threats or fills the box.
    pub(super) fn forbidden(&self, side: usize) -> Marks {
        match self.threats[side ^ 1] {
            0 => 0,
            threats => threats | self.full,
        }
    }

    /// Calls `visit` with each safe move.
    pub(super) fn safe_moves(&self, mut visit: impl FnMut(Move)) {
        for small_box in ones(self.open) {
            for place in ones(self.safe_places(small_box)) {
                visit((small_box * 9 + place) as Move);
            }
        }
    }

    pub(super) fn has_safe_move(&self) -> bool {
        ones(self.open).any(|small_box| self.safe_places(small_box) != 0)
    }

    fn safe_places(&self, small_box: usize) -> Marks {
        let (opponent, empty, here) = (self.mover() ^ 1, self.empty(small_box), 1 << small_box);
        let threats = self.threats[opponent];
        if threats & here == 0 && empty != here {
            return empty & !self.forbidden(self.mover());
        }
        let winning = completing(self.marks[opponent][small_box]) & empty;
        let is_safe = |&mark: &Marks| {
            let threats = if winning == mark { threats & !here } else { threats };
            let full = if empty == mark { self.full | here } else { self.full };
            threats & reach(mark, full) == 0
        };
        ones(empty).map(|place| 1 << place).filter(is_safe).sum()
    }
}

/// Where the reply may go when it is sent to `named`.
fn reach(named: Boxes, full: Boxes) -> Boxes {
    if named & full == 0 { named } else { FULL }
}

#[cfg(test)]
mod tests {
    use super::super::wins_at_once;
    use super::*;

    #[test]
    fn safe_moves_are_those_that_the_rules_call_safe() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut free_moves = 0;
        for game in 0..1500 {
            let mut position = Position::default();
            let mut board = Board::from(&position);
            loop {
                let mut safe = position.legal_moves();
                safe.retain(|&square| wins_at_once(&position.play(square).unwrap()).is_none());
                let mut found = Vec::new();
                board.safe_moves(|safe| found.push(safe));
                assert_eq!(found, safe.iter().copied().map(move_to).collect::<Vec<_>>(), "{position:?}");
                assert_eq!((board, board.has_safe_move()), (Board::from(&position), !safe.is_empty()));

                // Random play hardly ever fills a box, so moves into one box are favoured, and threats are not.
                random.shuffle(&mut safe);
                let threats = |square| board.after(move_to(square)).threats[board.mover()].count_ones();
                let urge = |&square: &Square| (threats(square), square.place() != game % 9);
                let Some(square) = safe.into_iter().min_by_key(urge) else { break };
                (position, board) = (position.play(square).unwrap(), board.after(move_to(square)));
                free_moves += usize::from(position.required_box().is_none());
            }
        }
        assert!(free_moves > 20, "{free_moves}");
    }
}
