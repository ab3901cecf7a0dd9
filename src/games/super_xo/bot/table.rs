//! The transposition table: what earlier searches found out about a position.

use super::board::Move;

/// What a stored score says of the true one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Bound {
    Exact,
    AtLeast,
    AtMost,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Entry {
    pub score: i16,
    pub bound: Bound,
    pub depth: u8,
    pub best: Move,
}

/// Each slot packs an entry with the top 31 bits of its hash. Plain zeros cost no time to allocate.
pub(super) struct Table(Vec<u64>);

impl Table {
    pub fn with_slots(power_of_two: u32) -> Self {
        Self(vec![0; 1 << power_of_two])
    }

    fn index(&self, hash: u64) -> usize {
        hash as usize & (self.0.len() - 1)
    }

    pub fn get(&self, hash: u64) -> Option<Entry> {
        let slot = self.0[self.index(hash)];
        (slot >> 33 == hash >> 33 && slot != 0).then_some(Entry {
            score: slot as i16,
            depth: (slot >> 16) as u8,
            best: (slot >> 24) as u8 & 127,
            bound: match slot >> 31 & 3 {
                0 => Bound::Exact,
                1 => Bound::AtLeast,
                _ => Bound::AtMost,
            },
        })
    }

    pub fn set(&mut self, hash: u64, Entry { score, bound, depth, best }: Entry) {
        let index = self.index(hash);
        self.0[index] = hash >> 33 << 33
            | (bound as u64) << 31
            | u64::from(best) << 24
            | u64::from(depth) << 16
            | u64::from(score as u16);
    }
}
