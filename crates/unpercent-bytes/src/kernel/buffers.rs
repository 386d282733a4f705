//! Gives a kernel its room in a `Vec`.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use super::{Appended, Decoded, Kernel, Options, SLACK};
use crate::MalformedEscape;

/// # Safety
///
/// The CPU has the instructions of `K`.
#[inline(always)]
pub(super) unsafe fn decode<'a, K: Kernel>(options: &Options, input: &'a [u8]) -> Decoded<'a> {
    // SAFETY: the caller vouches for the CPU.
    if !unsafe { K::changes(options, input) } {
        return Ok(Cow::Borrowed(input));
    }
    let mut out = Vec::with_capacity(input.len() + SLACK);
    // SAFETY: as above, and the room was just allocated.
    unsafe { append::<K>(options, input, &mut out) }?;
    Ok(Cow::Owned(out))
}

/// # Safety
///
/// The CPU has the instructions of `K`.
#[inline(always)]
pub(super) unsafe fn decode_into<K: Kernel>(
    options: &Options,
    input: &[u8],
    out: &mut Vec<u8>,
) -> Appended {
    out.reserve(input.len() + SLACK);
    // SAFETY: the caller vouches for the CPU, and the room was just reserved.
    unsafe { append::<K>(options, input, out) }
}

/// # Safety
///
/// The CPU has the instructions of `K`, and `out` has room for `input.len() + SLACK` more bytes.
#[inline(always)]
unsafe fn append<K: Kernel>(options: &Options, input: &[u8], out: &mut Vec<u8>) -> Appended {
    let len = out.len();
    // SAFETY: the caller vouches for both.
    let (written, malformed) = unsafe { K::decode(options, input, out.as_mut_ptr().add(len)) };
    // SAFETY: a kernel initialises as many bytes as it says.
    unsafe { out.set_len(len + written) };
    malformed.map_or(Ok(()), |percent| Err(MalformedEscape::new(input, percent)))
}
