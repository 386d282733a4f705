//! The vector kernel.
//!
//! The naive decoder is:
//!
//! ```text
//! while i < len:
//!     if input[i] == '%' and is_hex(input[i + 1]) and is_hex(input[i + 2]):
//!         push(16 * value(input[i + 1]) + value(input[i + 2])); i += 3
//!     else:
//!         push(input[i]); i += 1
//! ```
//!
//! It looks serial, since each step decides where the next starts. These tricks undo that:
//!
//! 1. A hex digit is never `%`, so escapes cannot overlap, and each lane can tell by itself whether
//!    one starts there. Loads at offsets 0, 1 and 2 put a lane's three bytes side by side.
//! 2. Each `%` that starts an escape is replaced by its value, and a shuffle squeezes out the two
//!    lanes after it. Digits that fall in the next block are carried there as two bits, so the
//!    stride is fixed and no load waits for the block before it.
//! 3. A block without `%` is stored whole: most of a real URL is like that.
//! 4. The tail is one more block, padded with zeros. Zero is no hex digit, so an escape that the
//!    end cuts short is malformed without a special case. A short value is only this block.
//!
//! Closures are avoided here: one does not inherit the instructions of the function that it is
//! inlined into, and then calls each intrinsic.

use core::marker::PhantomData;

use super::vector::{Vector, low_bits};
use crate::ByteSet;
use crate::kernel::{Kernel, Options};

pub(super) struct Generic<V>(PhantomData<V>);

// SAFETY: a block writes no more lanes than it reads, so `written <= read` holds between blocks. A
// whole store is made only where a whole block is left to read, and `store_lanes` stays within
// `SLACK` of what it counts.
unsafe impl<V: Vector> Kernel for Generic<V> {
    #[inline(always)]
    unsafe fn changes(options: &Options, mut rest: &[u8]) -> bool {
        while rest.len() >= V::LANES + 2 {
            // SAFETY: a block and two more bytes are left; the caller vouches for the CPU.
            let window = unsafe { load_window::<V>(rest) };
            if candidates(options, window[0]) != 0 && Block::new(options, window).changes() {
                return true;
            }
            rest = &rest[V::LANES..];
        }
        while !rest.is_empty() {
            // SAFETY: from 1 to `LANES + 1` bytes are left.
            let window = unsafe { V::load_tail(rest) };
            if candidates(options, window[0]) != 0 && Block::new(options, window).changes() {
                return true;
            }
            rest = &rest[rest.len().min(V::LANES)..];
        }
        false
    }

    #[inline(always)]
    unsafe fn decode(options: &Options, input: &[u8], out: *mut u8) -> (usize, Option<usize>) {
        let mut output = Output {
            start: out,
            written: 0,
            carried_digits: 0,
        };
        let mut rest = input;
        while rest.len() >= V::LANES + 2 {
            // SAFETY: a block and two more bytes are left; the caller vouches for the CPU.
            let window = unsafe { load_window::<V>(rest) };
            // One test, since a branch on the carry alone could not be predicted.
            if candidates(options, window[0]) | output.carried_digits == 0 {
                // SAFETY: a whole block is left to read.
                unsafe { window[0].store(out.add(output.written)) };
                output.written += V::LANES;
            } else {
                // SAFETY: the lanes are bytes of the input that were not yet read.
                let pushed = unsafe { output.push(Block::new(options, window), V::LANES) };
                if let Err(lane) = pushed {
                    return (output.written, Some(input.len() - rest.len() + lane));
                }
            }
            rest = &rest[V::LANES..];
        }
        while !rest.is_empty() {
            let lanes = rest.len().min(V::LANES);
            // SAFETY: from 1 to `LANES + 1` bytes are left, and the lanes are among them.
            let pushed = unsafe { output.push(Block::new(options, V::load_tail(rest)), lanes) };
            if let Err(lane) = pushed {
                return (output.written, Some(input.len() - rest.len() + lane));
            }
            rest = &rest[lanes..];
        }
        (output.written, None)
    }

    #[inline(always)]
    unsafe fn find(set: &ByteSet, haystack: &[u8]) -> Option<usize> {
        let mut rest = haystack;
        while !rest.is_empty() {
            let (bytes, lanes) = if rest.len() >= V::LANES {
                // SAFETY: a block is left; the caller vouches for the CPU.
                (unsafe { V::load(rest.as_ptr()) }, V::LANES)
            } else {
                // SAFETY: from 1 to `LANES - 1` bytes are left.
                (unsafe { V::load_tail(rest) }[0], rest.len())
            };
            let found = !V::bits(is_zero(members(set, bytes))) & low_bits(lanes);
            if found != 0 {
                return Some(haystack.len() - rest.len() + found.trailing_zeros() as usize);
            }
            rest = &rest[lanes..];
        }
        None
    }
}

/// A block, decoded in place: the digits of its escapes are still there.
struct Block<V> {
    bytes: V,
    /// The lanes where an escape was replaced by its value.
    escapes: u64,
    /// The lanes where `+` became a space.
    spaces: u64,
    /// The lanes with a `%` that strict mode refuses.
    refused: u64,
}

impl<V: Vector> Block<V> {
    #[inline(always)]
    fn new(options: &Options, [first, second, third]: [V; 3]) -> Self {
        let (high, low) = (hex_value(second), hex_value(third));
        let not_hex = high.or(low).and(splat(first, 0xF0));
        let mut flaws = first.xor(splat(first, b'%')).or(not_hex);
        let values = high.and(splat(first, 0x0F)).times_16().or(low);

        let mut block = Self {
            bytes: first,
            escapes: 0,
            spaces: 0,
            refused: 0,
        };
        if options.strict {
            block.refused = V::bits(first.eq(splat(first, b'%'))) & !V::bits(is_zero(flaws));
        }
        if options.plus_as_space {
            let pluses = first.eq(splat(first, b'+'));
            block.bytes = first.blend(pluses, splat(first, b' '));
            block.spaces = V::bits(pluses);
        }
        if !options.keep.is_empty() {
            flaws = flaws.or(members(&options.keep, values));
        }
        let escapes = is_zero(flaws);
        block.bytes = block.bytes.blend(escapes, values);
        block.escapes = V::bits(escapes);
        block
    }

    #[inline(always)]
    fn changes(&self) -> bool {
        self.escapes != 0 || self.spaces != 0 || self.refused != 0
    }
}

struct Output {
    start: *mut u8,
    written: usize,
    /// The lanes of the next block that are digits of an escape in the last.
    carried_digits: u64,
}

impl Output {
    /// Appends the first `lanes` lanes of `block`, or those before a refused lane, which it returns.
    ///
    /// # Safety
    ///
    /// There is room for `lanes + SLACK` more bytes, and `lanes` is from 1 to `LANES`.
    #[inline(always)]
    unsafe fn push<V: Vector>(&mut self, block: Block<V>, lanes: usize) -> Result<(), usize> {
        let digits = (block.escapes << 1 | block.escapes << 2) | self.carried_digits;
        self.carried_digits = block.escapes >> (V::LANES - 1) | block.escapes >> (V::LANES - 2);
        let before_refusal = block.refused.wrapping_sub(1) & !block.refused;
        let kept = low_bits(lanes) & before_refusal & !digits;
        // SAFETY: `kept` has at most `lanes` bits.
        self.written += unsafe { block.bytes.store_lanes(kept, self.start.add(self.written)) };
        match block.refused {
            0 => Ok(()),
            refused => Err(refused.trailing_zeros() as usize),
        }
    }
}

/// # Safety
///
/// The CPU has the instructions of `V`, and `rest` has at least `LANES + 2` bytes.
#[inline(always)]
unsafe fn load_window<V: Vector>(rest: &[u8]) -> [V; 3] {
    let start = rest.as_ptr();
    // SAFETY: the caller vouches for both.
    unsafe { [V::load(start), V::load(start.add(1)), V::load(start.add(2))] }
}

/// The lanes that may change.
#[inline(always)]
fn candidates<V: Vector>(options: &Options, bytes: V) -> u64 {
    let percents = bytes.xor(splat(bytes, b'%'));
    let others = bytes.xor(splat(bytes, options.second_needle()));
    V::bits(is_zero(percents.min(others)))
}

/// The value of each hex digit, and 16 or more for any other byte.
///
/// Digits and letters are each moved to their values in a way that sends all other bytes to 16 or
/// more, so the smaller of the two is the answer.
#[inline(always)]
fn hex_value<V: Vector>(bytes: V) -> V {
    // `0` to `9` become the ten highest bytes, and then the only ones whose high nibble is F.
    let topmost = bytes.wrapping_sub(splat(bytes, b'9' + 1));
    let digit = topmost
        .saturating_sub(splat(bytes, 6))
        .xor(splat(bytes, 0xF0));
    let lower_case = bytes.or(splat(bytes, 0x20));
    let letter = lower_case
        .wrapping_sub(splat(bytes, b'a'))
        .saturating_add(splat(bytes, 10));
    digit.min(letter)
}

/// Not zero in the lanes whose byte is in `set`.
#[inline(always)]
fn members<V: Vector>(set: &ByteSet, bytes: V) -> V {
    const ASCII_ROWS: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0];
    const HIGH_ROWS: [u8; 16] = [0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 4, 8, 16, 32, 64, 128];
    let column = bytes.and(splat(bytes, 0x0F));
    let row = bytes.shift_right_4().and(splat(bytes, 0x0F));
    let ascii = column.look_up(&set.halves[0]).and(row.look_up(&ASCII_ROWS));
    let high = column.look_up(&set.halves[1]).and(row.look_up(&HIGH_ROWS));
    ascii.or(high)
}

#[inline(always)]
fn is_zero<V: Vector>(bytes: V) -> V::Mask {
    bytes.eq(splat(bytes, 0))
}

#[inline(always)]
fn splat<V: Vector>(_proof: V, byte: u8) -> V {
    // SAFETY: a value of `V` proves its instructions.
    unsafe { V::splat(byte) }
}
