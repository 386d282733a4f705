//! Unescaped bytes to text: copied in runs where they are their own text, and else a unit at a time.

use std::ops::Range;

use unpercent_bytes::ByteSet;

use crate::codec::{Codec, Memo, Unit, utf8};
use crate::kept::Kept;
use crate::{Charset, Error};

/// Why some bytes were not written as text.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Gap {
    Kept,
    Invalid,
}

#[derive(Clone, Debug)]
pub(crate) struct Converter {
    pub(crate) codec: Codec,
    memo: Option<Memo>,
    kept: Kept,
    /// Valid UTF-8 without any of these bytes is its own text.
    stops: ByteSet,
}

impl Converter {
    pub(crate) fn new(charset: Charset, kept: Kept) -> Self {
        const EVERY_BYTE: ByteSet = ByteSet::range(0, 0xFF);
        let codec = charset.codec();
        let stops = match codec {
            Codec::Utf8 => kept.leads(),
            Codec::Iso2022Jp(_) => EVERY_BYTE,
            _ => kept.leads().union(ByteSet::NON_ASCII),
        };
        Self {
            codec,
            memo: Memo::of(charset),
            kept,
            stops,
        }
    }

    /// `bytes` as text, if one look shows that it needs no conversion.
    pub(crate) fn unchanged<'a>(&self, bytes: &'a [u8]) -> Option<&'a str> {
        self.stops
            .find(bytes)
            .map_or_else(|| simdutf8::basic::from_utf8(bytes).ok(), |_| None)
    }

    /// Appends the text of `bytes` to `out`, and lets `fill` deal with each gap in it.
    ///
    /// `literals` are kept characters that the input never escapes, so they can simply be copied.
    ///
    /// Returns how many bytes it used: all, but for an unfinished character if they are not the
    /// `last`.
    pub(crate) fn convert(
        &mut self,
        bytes: &[u8],
        literals: ByteSet,
        last: bool,
        out: &mut String,
        mut fill: impl FnMut(Gap, Range<usize>, &mut String) -> Result<(), Error>,
    ) -> Result<usize, Error> {
        let stops = if self.codec.keeps_ascii() {
            self.stops.difference(literals)
        } else {
            self.stops
        };
        let (mut at, mut next_stop) = (0, 0);
        while at < bytes.len() {
            if !stops.contains(bytes[at]) {
                // A lone space between words is not worth a search.
                if bytes[at].is_ascii()
                    && bytes.get(at + 1).is_some_and(|&next| stops.contains(next))
                {
                    out.push(bytes[at].into());
                    at += 1;
                    continue;
                }
                // It is remembered so that bad UTF-8 before it does not repeat the search.
                if next_stop <= at {
                    next_stop = stops
                        .find(&bytes[at..])
                        .map_or(bytes.len(), |stop| at + stop);
                }
                let same = utf8::valid_prefix(&bytes[at..next_stop]);
                out.push_str(same);
                at += same.len();
                if at == next_stop {
                    continue;
                }
            }
            if let Some(len @ 1..) = self.memo.map(|memo| memo.run(&bytes[at..], out)) {
                at += len;
                continue;
            }
            let (unit, len) = match self.memo {
                Some(memo) => memo.next(&mut self.codec, &bytes[at..]),
                None => self.codec.next(&bytes[at..]),
            };
            match unit {
                Unit::Char(c) if self.kept.contains(c) => fill(Gap::Kept, at..at + len, out)?,
                Unit::Char(c) => out.push(c),
                Unit::Pair(letter, mark) => out.extend([letter, mark]),
                Unit::Shift => {}
                Unit::Unfinished if !last => break,
                Unit::Unfinished | Unit::Invalid => fill(Gap::Invalid, at..at + len, out)?,
            }
            at += len;
        }
        Ok(at)
    }
}
