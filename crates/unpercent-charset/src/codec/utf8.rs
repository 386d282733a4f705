//! UTF-8, with one error for each maximal subpart as Unicode and WHATWG ask.

use super::Unit;

pub(crate) fn next(bytes: &[u8]) -> (Unit, usize) {
    let bytes = &bytes[..bytes.len().min(4)];
    let first = bytes
        .utf8_chunks()
        .next()
        .and_then(|chunk| chunk.valid().chars().next());
    match first {
        Some(c) => (Unit::Char(c), c.len_utf8()),
        None => match str::from_utf8(bytes)
            .err()
            .and_then(|error| error.error_len())
        {
            Some(len) => (Unit::Invalid, len),
            None => (Unit::Unfinished, bytes.len()),
        },
    }
}

/// The longest start of `bytes` that is UTF-8. Reads little more than that.
#[inline]
pub(crate) fn valid_prefix(bytes: &[u8]) -> &str {
    simdutf8::compat::from_utf8(bytes).unwrap_or_else(|error| {
        simdutf8::basic::from_utf8(&bytes[..error.valid_up_to()]).unwrap_or_default()
    })
}
