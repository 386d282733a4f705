//! 64 lanes, on x86-64 since Ice Lake and Zen 4. VBMI2 brings the compress instruction, and rules
//! out the earlier CPUs that lower their clock for 512-bit work.

#[cfg(not(avx512_model))]
use core::arch::x86_64::*;

#[cfg(avx512_model)]
use super::avx512_model::*;
use super::generic::Generic;
use super::vector::{Vector, lanewise, low_bits};
use crate::kernel::{Table, table};

#[cfg(not(avx512_model))]
cpufeatures::new!(
    cpu,
    "avx512f",
    "avx512bw",
    "avx512vbmi",
    "avx512vbmi2",
    "bmi1",
    "bmi2",
    "popcnt"
);

#[cfg(avx512_model)]
pub(super) static TABLE: Table = table!("avx512", Generic<Avx512>, || true, #[inline]);
#[cfg(not(avx512_model))]
pub(super) static TABLE: Table = table!(
    "avx512",
    Generic<Avx512>,
    cpu::get,
    #[target_feature(enable = "avx512f,avx512bw,avx512vbmi,avx512vbmi2,bmi1,bmi2,popcnt")]
);

/// The first of each three lanes, for 16 input bytes.
const FIRST_OF_THREE: u64 = 0x2492_4924_9249;

/// A half of a block has 32 first bytes, and then its 32 second bytes. For each 16 of its lanes,
/// the permutation that gives each three places: one for `%`, and one for each of its two bytes.
static TRIPLES: [[u8; 64]; 2] = {
    let mut triples = [[0; 64]; 2];
    let mut lane = 0;
    while lane < 32 {
        triples[lane / 16][3 * (lane % 16) + 1] = lane as u8;
        triples[lane / 16][3 * (lane % 16) + 2] = lane as u8 + 32;
        lane += 1;
    }
    triples
};

#[derive(Clone, Copy)]
struct Avx512(__m512i);

// SAFETY: each method is its intrinsics. In each block the instructions are proved by `self`, or
// vouched for by the caller, who also vouches for the pointers. A masked load or store touches
// only the lanes of its mask.
#[allow(clippy::undocumented_unsafe_blocks)]
unsafe impl Vector for Avx512 {
    const LANES: usize = 64;
    type Mask = u64;

    #[inline(always)]
    unsafe fn splat(byte: u8) -> Self {
        Self(unsafe { _mm512_set1_epi8(byte as i8) })
    }

    #[inline(always)]
    unsafe fn load(from: *const u8) -> Self {
        Self(unsafe { _mm512_loadu_si512(from.cast()) })
    }

    #[inline(always)]
    unsafe fn load_tail(tail: &[u8]) -> [Self; 3] {
        let start = tail.as_ptr().cast::<i8>();
        unsafe {
            // Without these, short values that are not in the cache take up to four times as long
            // on Zen 5, where masked loads seem not to be prefetched. A prefetch never faults.
            _mm_prefetch::<_MM_HINT_T0>(start);
            _mm_prefetch::<_MM_HINT_T0>(start.wrapping_add(64));
            let after_first = _bzhi_u64(u64::MAX, tail.len() as u32 - 1);
            [
                Self(_mm512_maskz_loadu_epi8(low_bits(tail.len().min(64)), start)),
                Self(_mm512_maskz_loadu_epi8(after_first, start.wrapping_add(1))),
                Self(_mm512_maskz_loadu_epi8(
                    after_first >> 1,
                    start.wrapping_add(2),
                )),
            ]
        }
    }

    #[inline(always)]
    unsafe fn store(self, to: *mut u8) {
        unsafe { _mm512_storeu_si512(to.cast(), self.0) }
    }

    #[inline(always)]
    unsafe fn store_lanes(self, lanes: u64, to: *mut u8) -> usize {
        let count = lanes.count_ones();
        // Two steps, since compressing straight to memory is microcoded on Zen 4.
        unsafe {
            let packed = _mm512_maskz_compress_epi8(lanes, self.0);
            _mm512_mask_storeu_epi8(to.cast(), _bzhi_u64(u64::MAX, count), packed);
        }
        count as usize
    }

    #[inline(always)]
    unsafe fn store_escaped(self, second: Self, escapes: u64, to: *mut u8) {
        unsafe {
            // A permutation of one register costs half as much as one of two.
            let low = _mm512_shuffle_i64x2::<0b01_00_01_00>(self.0, second.0);
            let high = _mm512_shuffle_i64x2::<0b11_10_11_10>(self.0, second.0);
            let percents = Self::splat(b'%').0;
            let mut written = 0;
            for (quarter, half) in [low, low, high, high].into_iter().enumerate() {
                let triples = Self::load(TRIPLES[quarter % 2].as_ptr()).0;
                let spelled =
                    _mm512_mask_permutexvar_epi8(percents, !FIRST_OF_THREE, triples, half);
                // Each lane keeps its middle place, and an escape also the two around it.
                let escapes = _pdep_u64(escapes >> (16 * quarter), FIRST_OF_THREE);
                let kept = 0b010 * FIRST_OF_THREE + 0b101 * escapes;
                // A masked store would need less room, but takes a third longer on Zen 5.
                Self(_mm512_maskz_compress_epi8(kept, spelled)).store(to.add(written));
                written += kept.count_ones() as usize;
            }
        }
    }

    lanewise! {
        and: _mm512_and_si512,
        or: _mm512_or_si512,
        xor: _mm512_xor_si512,
        min: _mm512_min_epu8,
        wrapping_sub: _mm512_sub_epi8,
        saturating_add: _mm512_adds_epu8,
        saturating_sub: _mm512_subs_epu8,
    }

    #[inline(always)]
    fn times_16(self) -> Self {
        Self(unsafe { _mm512_slli_epi16::<4>(self.0) })
    }

    #[inline(always)]
    fn shift_right_4(self) -> Self {
        Self(unsafe { _mm512_srli_epi16::<4>(self.0) })
    }

    #[inline(always)]
    fn look_up(self, table: &[u8; 16]) -> Self {
        let table = unsafe { _mm512_broadcast_i32x4(_mm_loadu_si128(table.as_ptr().cast())) };
        Self(unsafe { _mm512_shuffle_epi8(table, self.0) })
    }

    #[inline(always)]
    fn eq(self, other: Self) -> u64 {
        unsafe { _mm512_cmpeq_epi8_mask(self.0, other.0) }
    }

    #[inline(always)]
    fn blend(self, mask: u64, other: Self) -> Self {
        Self(unsafe { _mm512_mask_blend_epi8(mask, self.0, other.0) })
    }

    #[inline(always)]
    fn bits(mask: u64) -> u64 {
        mask
    }
}
