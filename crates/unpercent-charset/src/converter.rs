//! Unescaped bytes to text: in runs while all is well, and a unit at a time where it is not.

use std::ops::Range;

use unpercent_bytes::ByteSet;

use crate::codec::{Codec, Unit, utf8, whatwg};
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
        Self { codec, kept, stops }
    }

    /// `bytes` as text, if one look shows that it needs no conversion.
    pub(crate) fn unchanged<'a>(&self, bytes: &'a [u8]) -> Option<&'a str> {
        let text = simdutf8::basic::from_utf8(bytes).ok();
        text.filter(|_| self.stops.find(bytes).is_none())
    }

    /// Appends the text of `bytes` to `out`, and lets `fill` deal with each gap in it.
    ///
    /// Returns how many bytes it used: all, but for an unfinished character if they are not the
    /// `last`.
    pub(crate) fn convert(
        &mut self,
        bytes: &[u8],
        last: bool,
        out: &mut String,
        mut fill: impl FnMut(Gap, Range<usize>, &mut String) -> Result<(), Error>,
    ) -> Result<usize, Error> {
        // Both are remembered so that no byte is searched or tried in a run twice.
        let (mut next_stop, mut runs_from) = (0, 0);
        let mut at = 0;
        while at < bytes.len() {
            if at >= next_stop {
                next_stop = self
                    .stops
                    .find(&bytes[at..])
                    .map_or(bytes.len(), |stop| at + stop);
            }
            let same = utf8::valid_prefix(&bytes[at..next_stop]);
            out.push_str(same);
            at += same.len();
            if at == bytes.len() {
                break;
            }
            if let Codec::Whatwg(encoding) = self.codec
                && at >= runs_from
            {
                let (len, taken) =
                    whatwg::convert_run(encoding, &bytes[at..], |text| self.take(text, out));
                runs_from = at + len;
                if taken {
                    at += len;
                    continue;
                }
            }
            let (unit, len) = self.codec.next(&bytes[at..]);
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

    /// Appends a run's text, unless there is none or some of it may have to be kept.
    fn take(&self, text: &str, out: &mut String) -> bool {
        let is_whole = !text.is_empty() && self.kept.leads().find(text.as_bytes()).is_none();
        if is_whole {
            out.push_str(text);
        }
        is_whole
    }
}
