//! The intrinsics that `avx512.rs` uses, in scalar code, as Intel's manual defines them.
//!
//! `--cfg avx512_model` puts them in place of the real ones, so that the tests and the fuzzer can run
//! that kernel on any x86-64 CPU. A masked load or store touches only the bytes of its mask, so a
//! guard page or a sanitizer sees just what the hardware would touch.

#![allow(non_camel_case_types, clippy::undocumented_unsafe_blocks)]

use core::array::from_fn;

pub(super) type __m128i = [u8; 16];
pub(super) type __m512i = [u8; 64];

fn is_set(mask: u64, lane: usize) -> bool {
    mask >> lane & 1 == 1
}

pub(super) unsafe fn _mm_loadu_si128(from: *const __m128i) -> __m128i {
    unsafe { from.read() }
}

pub(super) unsafe fn _mm512_loadu_si512(from: *const __m512i) -> __m512i {
    unsafe { from.read() }
}

pub(super) unsafe fn _mm512_storeu_si512(to: *mut __m512i, a: __m512i) {
    unsafe { to.write(a) }
}

pub(super) unsafe fn _mm512_maskz_loadu_epi8(mask: u64, from: *const i8) -> __m512i {
    from_fn(|lane| match is_set(mask, lane) {
        true => unsafe { from.add(lane).read() as u8 },
        false => 0,
    })
}

pub(super) unsafe fn _mm512_mask_storeu_epi8(to: *mut i8, mask: u64, a: __m512i) {
    for lane in (0..64).filter(|&lane| is_set(mask, lane)) {
        unsafe { to.add(lane).write(a[lane] as i8) };
    }
}

pub(super) const _MM_HINT_T0: i32 = 3;

pub(super) unsafe fn _mm_prefetch<const HINT: i32>(_: *const i8) {}

pub(super) unsafe fn _mm512_set1_epi8(byte: i8) -> __m512i {
    [byte as u8; 64]
}

pub(super) unsafe fn _mm512_broadcast_i32x4(a: __m128i) -> __m512i {
    from_fn(|lane| a[lane % 16])
}

macro_rules! lanewise {
    ($($name:ident: $operation:path,)*) => {$(
        pub(super) unsafe fn $name(a: __m512i, b: __m512i) -> __m512i {
            from_fn(|lane| $operation(a[lane], b[lane]))
        }
    )*};
}

lanewise! {
    _mm512_and_si512: core::ops::BitAnd::bitand,
    _mm512_or_si512: core::ops::BitOr::bitor,
    _mm512_xor_si512: core::ops::BitXor::bitxor,
    _mm512_min_epu8: u8::min,
    _mm512_sub_epi8: u8::wrapping_sub,
    _mm512_adds_epu8: u8::saturating_add,
    _mm512_subs_epu8: u8::saturating_sub,
}

fn each_word(a: __m512i, operation: impl Fn(u16) -> u16) -> __m512i {
    let word = |lane: usize| u16::from_le_bytes([a[lane & !1], a[lane | 1]]);
    from_fn(|lane| operation(word(lane)).to_le_bytes()[lane % 2])
}

pub(super) unsafe fn _mm512_slli_epi16<const BITS: u32>(a: __m512i) -> __m512i {
    each_word(a, |word| word << BITS)
}

pub(super) unsafe fn _mm512_srli_epi16<const BITS: u32>(a: __m512i) -> __m512i {
    each_word(a, |word| word >> BITS)
}

pub(super) unsafe fn _mm512_shuffle_epi8(a: __m512i, indices: __m512i) -> __m512i {
    from_fn(|lane| match indices[lane] {
        0x80.. => 0,
        index => a[lane / 16 * 16 + usize::from(index % 16)],
    })
}

pub(super) unsafe fn _mm512_shuffle_i64x2<const CHOICES: usize>(a: __m512i, b: __m512i) -> __m512i {
    from_fn(|lane| [a, b][lane / 32][16 * (CHOICES >> (2 * (lane / 16)) & 3) + lane % 16])
}

pub(super) unsafe fn _mm512_mask_permutexvar_epi8(
    others: __m512i,
    mask: u64,
    indices: __m512i,
    a: __m512i,
) -> __m512i {
    from_fn(|lane| match is_set(mask, lane) {
        true => a[usize::from(indices[lane] % 64)],
        false => others[lane],
    })
}

pub(super) unsafe fn _mm512_maskz_compress_epi8(mask: u64, a: __m512i) -> __m512i {
    let mut kept = (0..64).filter(|&lane| is_set(mask, lane));
    from_fn(|_| kept.next().map_or(0, |lane| a[lane]))
}

pub(super) unsafe fn _mm512_cmpeq_epi8_mask(a: __m512i, b: __m512i) -> u64 {
    (0..64).fold(0, |mask, lane| mask | u64::from(a[lane] == b[lane]) << lane)
}

pub(super) unsafe fn _mm512_mask_blend_epi8(mask: u64, a: __m512i, b: __m512i) -> __m512i {
    from_fn(|lane| if is_set(mask, lane) { b[lane] } else { a[lane] })
}

pub(super) unsafe fn _bzhi_u64(a: u64, index: u32) -> u64 {
    a & !u64::MAX.unbounded_shl(index % 256)
}

pub(super) unsafe fn _pdep_u64(a: u64, mask: u64) -> u64 {
    let places = (0..64).filter(|&place| is_set(mask, place)).enumerate();
    places.fold(0, |all, (bit, place)| all | (a >> bit & 1) << place)
}
