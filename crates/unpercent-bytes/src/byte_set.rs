//! A set of bytes, laid out for vector lookups.

use core::fmt;

use crate::Backend;

/// A set of bytes.
///
/// ```
/// use unpercent_bytes::ByteSet;
///
/// const SEPARATORS: ByteSet = ByteSet::of(b"/?").union(ByteSet::range(0, 0x1F));
/// assert!(SEPARATORS.contains(b'\n'));
/// assert_eq!(SEPARATORS.find(b"path?query"), Some(4));
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct ByteSet {
    /// The byte `0bhrrr_cccc` is bit `r` of `halves[h][c]`, so that one shuffle by the low nibbles
    /// looks up a whole vector.
    pub(crate) halves: [[u8; 16]; 2],
}

impl ByteSet {
    /// No byte.
    pub const EMPTY: Self = Self {
        halves: [[0; 16]; 2],
    };

    /// The bytes from 0x80 up.
    pub const NON_ASCII: Self = Self::range(0x80, 0xFF);

    /// The set of `bytes`.
    pub const fn of(mut bytes: &[u8]) -> Self {
        let mut set = Self::EMPTY;
        while let [byte, rest @ ..] = bytes {
            set = set.with(*byte);
            bytes = rest;
        }
        set
    }

    /// The bytes from `first` to `last`, both included.
    pub const fn range(first: u8, last: u8) -> Self {
        let mut set = Self::EMPTY;
        let mut byte = first as u16;
        while byte <= last as u16 {
            set = set.with(byte as u8);
            byte += 1;
        }
        set
    }

    /// The bytes that are in either set.
    #[must_use]
    #[inline]
    pub const fn union(self, other: Self) -> Self {
        let ([a, b], [c, d]) = (self.words(), other.words());
        Self::from_words([a | c, b | d])
    }

    /// The bytes that are in this set and not in `other`.
    #[must_use]
    #[inline]
    pub const fn difference(self, other: Self) -> Self {
        let ([a, b], [c, d]) = (self.words(), other.words());
        Self::from_words([a & !c, b & !d])
    }

    /// Whether `byte` is in the set.
    #[inline]
    pub const fn contains(&self, byte: u8) -> bool {
        let (half, column, bit) = place(byte);
        self.halves[half][column] & bit != 0
    }

    /// Whether the set has no byte.
    #[inline]
    pub const fn is_empty(&self) -> bool {
        matches!(self.words(), [0, 0])
    }

    /// The offset of the first byte of `haystack` that is in the set.
    #[inline]
    pub fn find(&self, haystack: &[u8]) -> Option<usize> {
        Backend::best().find(self, haystack)
    }

    const fn with(mut self, byte: u8) -> Self {
        let (half, column, bit) = place(byte);
        self.halves[half][column] |= bit;
        self
    }

    const fn words(&self) -> [u128; 2] {
        let [ascii, high] = self.halves;
        [u128::from_ne_bytes(ascii), u128::from_ne_bytes(high)]
    }

    const fn from_words([ascii, high]: [u128; 2]) -> Self {
        let halves = [ascii.to_ne_bytes(), high.to_ne_bytes()];
        Self { halves }
    }
}

#[inline]
const fn place(byte: u8) -> (usize, usize, u8) {
    (
        (byte >> 7) as usize,
        (byte & 15) as usize,
        1 << (byte >> 4 & 7),
    )
}

impl fmt::Debug for ByteSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("ByteSet(b\"")?;
        for byte in (0..=u8::MAX).filter(|&byte| self.contains(byte)) {
            write!(f, "{}", byte.escape_ascii())?;
        }
        f.write_str("\")")
    }
}
