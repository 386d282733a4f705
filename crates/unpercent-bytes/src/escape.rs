//! What an escape is, one at a time.

use core::fmt;
use core::ops::Range;

use crate::ByteSet;

const NOT_HEX: u8 = 0xFF;

static HEX_VALUES: [u8; 256] = {
    let mut values = [NOT_HEX; 256];
    let mut byte = 0;
    while byte < 256 {
        if let Some(value) = (byte as u8 as char).to_digit(16) {
            values[byte] = value as u8;
        }
        byte += 1;
    }
    values
};

/// The byte that the escape at the start of `input` names, if there is one.
///
/// ```
/// assert_eq!(unpercent_bytes::escaped_byte(b"%4a..."), Some(b'J'));
/// assert_eq!(unpercent_bytes::escaped_byte(b"%+1"), None);
/// ```
#[inline]
pub fn escaped_byte(input: &[u8]) -> Option<u8> {
    let &[b'%', high, low, ..] = input else {
        return None;
    };
    let [high, low] = [high, low].map(|digit| HEX_VALUES[usize::from(digit)]);
    (high.max(low) != NOT_HEX).then(|| high * 16 + low)
}

/// How many bytes at the end of `input` more input could make into an escape: 0, 1 or 2.
///
/// ```
/// assert_eq!(unpercent_bytes::unfinished_escape(b"a%4"), 2);
/// assert_eq!(unpercent_bytes::unfinished_escape(b"a%z"), 0);
/// ```
#[inline]
pub fn unfinished_escape(input: &[u8]) -> usize {
    match input {
        [.., b'%'] => 1,
        [.., b'%', digit] if digit.is_ascii_hexdigit() => 2,
        _ => 0,
    }
}

/// Where in `input` the byte at `offset` of [`decode(input)`](crate::decode) is spelled.
///
/// An offset past the last byte gives the length of the input.
///
/// ```
/// assert_eq!(unpercent_bytes::input_offset(b"a%20b", 2), 4);
/// ```
pub fn input_offset(input: &[u8], mut offset: usize) -> usize {
    const PERCENT: ByteSet = ByteSet::of(b"%");
    let mut rest = input;
    while offset > 0 && !rest.is_empty() {
        let (spelled, decoded) = if escaped_byte(rest).is_some() {
            (3, 1)
        } else {
            let reach = &rest[1..offset.min(rest.len())];
            let literals = 1 + PERCENT.find(reach).unwrap_or(reach.len());
            (literals, literals)
        };
        rest = &rest[spelled..];
        offset -= decoded;
    }
    input.len() - rest.len()
}

/// A strict decoder met a `%` without two hex digits after it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MalformedEscape {
    range: Range<usize>,
}

impl MalformedEscape {
    pub(crate) fn new(input: &[u8], percent: usize) -> Self {
        let has_digit = input.get(percent + 1).is_some_and(u8::is_ascii_hexdigit);
        let range = percent..percent + 1 + usize::from(has_digit);
        Self { range }
    }

    pub(crate) fn after(self, offset: usize) -> Self {
        let Range { start, end } = self.range;
        let range = start.saturating_add(offset)..end.saturating_add(offset);
        Self { range }
    }

    /// The `%` in the input, with the one hex digit after it if there is one.
    pub fn range(&self) -> Range<usize> {
        self.range.clone()
    }
}

impl fmt::Display for MalformedEscape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let at = self.range.start;
        write!(f, "malformed escape at byte {at}: `%` needs two hex digits")
    }
}

impl core::error::Error for MalformedEscape {}
