//! The kernel for any CPU: literals move a word at a time, escapes one by one.

use super::{Kernel, Options, Table, table};
use crate::{ByteSet, escaped_byte};

pub(super) static TABLE: Table = table!("portable", Portable, || true);

const WORD: usize = 8;

struct Portable;

/// How many bytes at the start of `word` are surely copied as they are.
#[inline(always)]
fn literal_prefix(options: &Options, word: [u8; WORD]) -> usize {
    const ONES: u64 = u64::from_ne_bytes([1; WORD]);
    // Subtracting 1 sets the top bit of a zero byte. Its borrow can mark only later bytes.
    let matches = |needle: u8| {
        let difference = u64::from_le_bytes(word) ^ (ONES * u64::from(needle));
        difference.wrapping_sub(ONES) & !difference & (ONES * 0x80)
    };
    (matches(b'%') | matches(options.second_needle())).trailing_zeros() as usize / 8
}

/// What the start of `rest` decodes to and how much of it that takes; `None` if it is refused.
#[inline(always)]
fn step(options: &Options, first: u8, rest: &[u8]) -> Option<(u8, usize)> {
    match escaped_byte(rest) {
        Some(byte) if options.keep.is_empty() || !options.keep.contains(byte) => Some((byte, 3)),
        None if options.strict && first == b'%' => None,
        None if options.plus_as_space && first == b'+' => Some((b' ', 1)),
        _ => Some((first, 1)),
    }
}

// SAFETY: no step writes more than it reads, so a word written where a word is left to read, or a
// byte where a byte is, lies within `input.len()`. `written` counts only bytes that were written.
unsafe impl Kernel for Portable {
    #[inline(always)]
    unsafe fn changes(options: &Options, mut rest: &[u8]) -> bool {
        loop {
            while let Some((&word, after)) = rest.split_first_chunk() {
                let literals = literal_prefix(options, word);
                if literals < WORD {
                    rest = &rest[literals..];
                    break;
                }
                rest = after;
            }
            let [first, after @ ..] = rest else {
                return false;
            };
            if step(options, *first, rest) != Some((*first, 1)) {
                return true;
            }
            rest = after;
        }
    }

    #[inline(always)]
    unsafe fn decode(options: &Options, input: &[u8], out: *mut u8) -> (usize, Option<usize>) {
        let (mut rest, mut written) = (input, 0);
        while let Some(&first) = rest.first() {
            if first != b'%'
                && let Some((&word, after)) = rest.split_first_chunk()
            {
                // SAFETY: a word is left to read.
                unsafe { out.add(written).cast::<[u8; WORD]>().write(word) };
                let literals = literal_prefix(options, word);
                // Apart from the next case, so that a long run does not wait for the count.
                if literals == WORD {
                    (rest, written) = (after, written + WORD);
                    continue;
                }
                if literals > 0 {
                    (rest, written) = (&rest[literals..], written + literals);
                    continue;
                }
            }
            let Some((byte, read)) = step(options, first, rest) else {
                return (written, Some(input.len() - rest.len()));
            };
            // SAFETY: a byte is left to read.
            unsafe { out.add(written).write(byte) };
            (rest, written) = (&rest[read..], written + 1);
        }
        (written, None)
    }

    #[inline(always)]
    unsafe fn find(set: &ByteSet, haystack: &[u8]) -> Option<usize> {
        haystack.iter().position(|&byte| set.contains(byte))
    }
}
