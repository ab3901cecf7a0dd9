//! A growing row of bits, handled 64 at a time.

/// Bits past the end read as zero.
#[derive(Default)]
pub(super) struct Bits {
    words: Vec<u64>,
    len: u64,
}

/// A word with its lowest `count` bits set.
fn low(count: u64) -> u64 {
    if count >= 64 { u64::MAX } else { (1 << count) - 1 }
}

impl Bits {
    pub fn with_room(bits: u64) -> Self {
        Self { words: Vec::with_capacity(bits.div_ceil(64) as usize), len: 0 }
    }

    /// Makes it a single bit.
    pub fn reset(&mut self, bit: bool) {
        self.words.clear();
        self.words.push(bit.into());
        self.len = 1;
    }

    pub fn len(&self) -> u64 {
        self.len
    }

    pub fn set(&mut self, at: u64) {
        self.words[(at / 64) as usize] |= 1 << (at % 64);
    }

    /// The 64 bits from `at` on.
    fn word_at(&self, at: u64) -> u64 {
        let word = |index: u64| u128::from(self.words.get(index as usize).copied().unwrap_or(0));
        ((word(at / 64) | word(at / 64 + 1) << 64) >> (at % 64)) as u64
    }

    /// Appends a copy of its own last `count` bits.
    pub fn repeat_tail(&mut self, count: u64) {
        let end = self.len;
        let mut from = end - count;
        while from < end {
            let (used, word) = (self.len % 64, self.word_at(from));
            let step = (64 - used).min(end - from);
            match self.words.last_mut() {
                Some(last) if used > 0 => *last |= (word & low(step)) << used,
                _ => self.words.push(word & low(step)),
            }
            from += step;
            self.len += step;
        }
    }

    /// Becomes `bits` joined with as many of `other` from `offset` on. Says whether any bit is still clear.
    pub fn join(&mut self, bits: &Self, other: &Self, offset: u64) -> bool {
        let mut clear = 0;
        self.len = bits.len;
        self.words.clear();
        self.words.extend(bits.words.iter().enumerate().map(|(index, word)| {
            let at = index as u64 * 64;
            let joined = word | other.word_at(offset + at);
            clear |= !joined & low(bits.len - at);
            joined
        }));
        clear != 0
    }
}
