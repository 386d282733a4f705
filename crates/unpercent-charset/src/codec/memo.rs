//! Remembers what a codec made of each code.
//!
//! A URL has a few characters between stretches of ASCII, and at that length a call to encoding_rs
//! costs far more than the conversion. So each code is asked for once in the life of the process.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::{Codec, Unit};
use crate::Charset;

/// An entry is 0 until it is known, and then a length times this plus a code point.
const LENGTH: u32 = 1 << 24;
/// Stands for [`Unit::Invalid`], since it is no code point.
const INVALID: u32 = 0x11_0000;

/// A row of 128 entries for each first byte alone, and in a charset of longer codes, one more row
/// for each second byte: 128 KiB.
#[derive(Clone, Copy)]
pub(crate) struct Memo(&'static [AtomicU32]);

impl Memo {
    /// The memo of `charset`, if it has no state and is slower than a memo.
    pub(crate) fn of(charset: Charset) -> Option<Self> {
        static MEMOS: [OnceLock<Box<[AtomicU32]>>; Charset::COUNT] =
            [const { OnceLock::new() }; Charset::COUNT];
        let rows = match charset.codec() {
            Codec::Whatwg(encoding) if encoding.is_single_byte() => 1,
            Codec::Whatwg(_) | Codec::Python(_) => 257,
            Codec::Utf8 | Codec::Ascii | Codec::Latin1 | Codec::Iso2022Jp(_) => return None,
        };
        let unknown = || (0..128 * rows).map(|_| AtomicU32::new(0)).collect();
        Some(Self(MEMOS[charset.index()].get_or_init(unknown)))
    }

    /// The same as `codec.next(bytes)`.
    #[inline(always)]
    pub(crate) fn next(self, codec: &mut Codec, bytes: &[u8]) -> (Unit, usize) {
        let Some(first) = bytes[0].checked_sub(0x80).map(usize::from) else {
            return codec.next(bytes);
        };
        let pair = bytes
            .get(1)
            .and_then(|&second| self.0.get(128 * (1 + usize::from(second)) + first));
        let (slot, key_len) = pair.map_or((&self.0[first], 1), |slot| (slot, 2));
        match slot.load(Relaxed) {
            0 => learn(slot, codec, &bytes[..key_len]).unwrap_or_else(|| codec.next(bytes)),
            entry => (
                char::from_u32(entry % LENGTH).map_or(Unit::Invalid, Unit::Char),
                (entry / LENGTH) as usize,
            ),
        }
    }
}

/// Threads that race here store the same entry.
#[cold]
fn learn(slot: &AtomicU32, codec: &mut Codec, key: &[u8]) -> Option<(Unit, usize)> {
    let (unit, len) = codec.next(key);
    let code_point = match unit {
        Unit::Char(c) => c.into(),
        Unit::Invalid => INVALID,
        Unit::Pair(..) | Unit::Shift | Unit::Unfinished => return None,
    };
    slot.store(len as u32 * LENGTH + code_point, Relaxed);
    Some((unit, len))
}

impl std::fmt::Debug for Memo {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Memo")
    }
}
