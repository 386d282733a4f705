//! UTF-8 with vectors, for input that is short or has many faults. On long, valid text the charset
//! crate uses simdutf8, which is faster there but tells only of the first fault.
//!
//! A character is a lead byte and one to three continuation bytes, of which the first must suit the
//! lead. A bad sequence is as much of a character as there is, and at least one byte.
//!
//! 1. Three lookups by nibble tell which lanes are a lead with a suitable byte after it.
//! 2. The rest is arithmetic on a bit for each lane: a sequence goes on for as long as its lead
//!    asks and continuation bytes follow.
//! 3. Only sequences that start before the last three lanes are judged, since those end within the
//!    block. The next block starts after them.
//! 4. The tail is padded with zeros, so a character that the end cuts short is bad without a
//!    special case.

use super::vector::{
    Vector, at_least, equal, is_zero, load_block, load_window, low_bits, nibbles, splat,
};
use crate::kernel::{REPLACEMENT, WIDE_SLACK};

/// The ranges of a second byte, as a bit each: from 0x80, 0x90 and 0xA0 up.
const FROM_80: u8 = 0b001;
const FROM_90: u8 = 0b010;
const FROM_A0: u8 = 0b100;
const ANY: u8 = FROM_80 | FROM_90 | FROM_A0;

/// The rows of leads. Cx and Dx take any range, and have a bit each. Ex and Fx have three each.
const C: u8 = 1;
const D: u8 = 1 << 1;
const E: u8 = 1 << 2;
const F: u8 = 1 << 5;

/// A lead and the next byte suit each other if the three lookups have a bit in common.
const BY_LEAD_ROW: [u8; 16] = [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, C, D, E * ANY, F * ANY];
const BY_LEAD_COLUMN: [u8; 16] = {
    let mut columns = [C + D + E * ANY; 16];
    // C0, C1, and E0 or F0 with a low second byte would be overlong.
    columns[0x0] = D + E * FROM_A0 + F * (FROM_90 + FROM_A0);
    columns[0x1] = D + E * ANY + F * ANY;
    columns[0x2] += F * ANY;
    columns[0x3] += F * ANY;
    // F4 90 is past U+10FFFF, and ED A0 is a surrogate.
    columns[0x4] += F * FROM_80;
    columns[0xD] -= E * FROM_A0;
    columns
};
const BY_SECOND_ROW: [u8; 16] = {
    let mut rows = [0; 16];
    rows[0x8] = C + D + (E + F) * FROM_80;
    rows[0x9] = C + D + (E + F) * FROM_90;
    rows[0xA] = C + D + (E + F) * FROM_A0;
    rows[0xB] = rows[0xA];
    rows
};

/// The sequences that start in a block.
struct Sequences<V> {
    bytes: V,
    /// How many bytes they are.
    len: usize,
    /// The lanes where a bad one starts.
    bad: u64,
    /// The lanes that belong to the sequence before them.
    trails: u64,
}

impl<V: Vector> Sequences<V> {
    /// # Safety
    ///
    /// The CPU has the instructions of `V`, and `rest` is not empty.
    #[inline(always)]
    unsafe fn new(rest: &[u8]) -> Self {
        // SAFETY: each load has the length that it needs; the caller vouches for the CPU.
        let [bytes, next, _] = unsafe {
            match rest.len() >= V::LANES + 2 {
                true => load_window::<V>(rest),
                false => V::load_tail(rest),
            }
        };
        let ([row, column], [next_row, _]) = (nibbles(bytes), nibbles(next));
        let lead = row
            .look_up(&BY_LEAD_ROW)
            .and(column.look_up(&BY_LEAD_COLUMN));
        let suits = lead.and(next_row.look_up(&BY_SECOND_ROW));
        let starts = if rest.len() <= V::LANES {
            rest.len()
        } else {
            V::LANES - 3
        };
        let judged = low_bits(starts);

        let continuations = equal(bytes.and(splat(bytes, 0xC0)), 0x80);
        let (needs_third, needs_fourth) = (at_least(bytes, 0xE0), at_least(bytes, 0xF0));
        let has_second = !V::bits(is_zero(suits)) & judged;
        let has_third = has_second & needs_third & continuations >> 2;
        let has_fourth = has_third & needs_fourth & continuations >> 3;
        let trails = has_second << 1 | has_third << 2 | has_fourth << 3;
        let whole = has_second & !needs_third | has_third & !needs_fourth | has_fourth;
        Self {
            bytes,
            len: (judged | trails).trailing_ones() as usize,
            bad: at_least(bytes, 0x80) & judged & !trails & !whole,
            trails,
        }
    }
}

/// # Safety
///
/// The CPU has the instructions of `V`.
#[inline(always)]
pub(super) unsafe fn is_utf8<V: Vector>(mut rest: &[u8]) -> bool {
    while !rest.is_empty() {
        // SAFETY: `rest` is not empty; the caller vouches for the CPU.
        let sequences = unsafe { Sequences::<V>::new(rest) };
        if sequences.bad != 0 {
            return false;
        }
        rest = &rest[sequences.len..];
    }
    true
}

/// No byte gives more than three, so each store starts within `3 * bytes.len()`. None is longer
/// than `WIDE_SLACK`.
///
/// # Safety
///
/// The CPU has the instructions of `V`, and `out` has room for `3 * rest.len() + WIDE_SLACK` bytes.
#[inline(always)]
pub(super) unsafe fn copy_lossy<V: Vector>(mut rest: &[u8], out: *mut u8) -> (usize, usize) {
    // A copy of the block with room behind it, so that a whole vector can be read from any lane.
    let mut padded = [0; 2 * WIDE_SLACK];
    let (mut written, mut replaced) = (0, 0);
    while !rest.is_empty() {
        // SAFETY: `rest` is not empty, `from` is at most `LANES`, and for the stores see above.
        unsafe {
            let Sequences {
                bytes,
                len,
                mut bad,
                trails,
            } = Sequences::<V>::new(rest);
            bytes.store(padded.as_mut_ptr());
            bytes.store(out.add(written));
            replaced += bad.count_ones() as usize;
            let mut from = 0;
            while bad != 0 {
                let at = bad.trailing_zeros() as usize;
                written += at - from;
                out.add(written).cast::<[u8; 4]>().write(REPLACEMENT);
                written += 3;
                from = at + 1 + (trails >> at >> 1).trailing_ones() as usize;
                debug_assert!(from + V::LANES <= padded.len());
                V::load(padded.as_ptr().add(from)).store(out.add(written));
                bad &= bad - 1;
            }
            written += len - from;
            rest = &rest[len..];
        }
    }
    (written, replaced)
}

/// # Safety
///
/// The CPU has the instructions of `V`, and `out` has room for `bytes.len() + WIDE_SLACK` bytes.
#[inline(always)]
pub(super) unsafe fn copy_ascii<V: Vector>(bytes: &[u8], out: *mut u8) -> usize {
    let mut at = 0;
    while at < bytes.len() {
        // SAFETY: some bytes are left, so the store starts within `bytes.len()`.
        let non_ascii = unsafe {
            let (block, _) = load_block::<V>(&bytes[at..]);
            block.store(out.add(at));
            at_least(block, 0x80)
        };
        if non_ascii != 0 {
            return at + non_ascii.trailing_zeros() as usize;
        }
        at += V::LANES;
    }
    bytes.len()
}

/// A quick check of escaped UTF-8 while it is decoded, which spares reading the output again.
///
/// Each escape has its value in the lane of its `%`, so the bytes of a character lie three lanes
/// apart. The check is sure only of characters of two or three bytes whose lead takes any
/// continuation byte. Where its answer is not used, the compiler removes it.
#[derive(Default)]
pub(super) struct EscapedUtf8 {
    /// The lanes of the next block that must hold a continuation byte.
    carried: u64,
    doubts: u64,
}

impl EscapedUtf8 {
    #[inline(always)]
    pub(super) fn check<V: Vector>(&mut self, bytes: V) {
        let non_ascii = at_least(bytes, 0x80);
        if non_ascii == 0 {
            return self.end_character();
        }
        // A row and a column have a bit in common at C0, C1, E0, ED, and all from F0 up.
        const ROWS: [u8; 16] = [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 2, 4];
        const COLUMNS: [u8; 16] = [7, 5, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 6, 4, 4];
        let [row, column] = nibbles(bytes);
        let usual = V::bits(is_zero(row.look_up(&ROWS).and(column.look_up(&COLUMNS))));
        let (leads, long_leads) = (at_least(bytes, 0xC0), at_least(bytes, 0xE0));
        let expected = (leads << 3 | long_leads << 6 | self.carried) & low_bits(V::LANES);
        self.carried = leads >> (V::LANES - 3) | long_leads >> (V::LANES - 6);
        self.doubts |= (expected ^ (non_ascii & !leads)) | (leads & !usual);
    }

    /// Notes that ASCII or the end comes next.
    #[inline(always)]
    pub(super) fn end_character(&mut self) {
        self.doubts |= self.carried;
    }

    #[inline(always)]
    pub(super) fn is_sure(&self) -> bool {
        self.doubts == 0
    }
}
