//! Unescaped bytes to text: in runs by a kernel, and a unit at a time where a run ends.

use std::ops::Range;

use unpercent_bytes::{Backend, ByteSet, Replace};

use crate::codec::{Codec, Memo, Unit, utf8};
use crate::kept::Kept;
use crate::{Charset, Error};

/// The most bytes in one run, because a kernel first makes room for three times as many.
const LONGEST_RUN: usize = 16 * 1024;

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
    /// Whether it writes U+FFFD for bad text itself. A gap would be traced back to the input.
    replaces: bool,
    /// How often it has done so.
    pub(crate) replaced: u64,
}

impl Converter {
    pub(crate) fn new(charset: Charset, kept: Kept, replaces: bool) -> Self {
        Self {
            codec: charset.codec(),
            memo: Memo::of(charset),
            kept,
            replaces,
            replaced: 0,
        }
    }

    /// `bytes` as text, if one look shows that they need no conversion.
    pub(crate) fn unchanged<'a>(&self, bytes: &'a [u8]) -> Option<&'a str> {
        let is_own_text = match self.codec {
            Codec::Utf8 => true,
            Codec::Iso2022Jp(_) => bytes.is_empty(),
            _ => bytes.is_ascii(),
        };
        is_own_text.then(|| simdutf8::basic::from_utf8(bytes).ok())?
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
        let stops = self.stops(literals);
        let (mut at, mut run_end) = (0, 0);
        while at < bytes.len() {
            if !stops.contains(bytes[at]) && !self.is_surely_a_gap(&bytes[at..]) {
                // It is remembered so that bad text before it does not repeat the search.
                if run_end <= at {
                    let reach = &bytes[at..bytes.len().min(at + LONGEST_RUN)];
                    let stop = (!stops.is_empty()).then(|| stops.find(reach));
                    run_end = at + stop.flatten().unwrap_or(reach.len());
                }
                at += self.run(&bytes[at..run_end], out);
                if at == run_end {
                    continue;
                }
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
                Unit::Unfinished | Unit::Invalid if self.replaces => {
                    out.push(char::REPLACEMENT_CHARACTER);
                    self.replaced += 1;
                }
                Unit::Unfinished | Unit::Invalid => fill(Gap::Invalid, at..at + len, out)?,
            }
            at += len;
        }
        Ok(at)
    }

    /// The bytes that end a run, because a kept character may start with them.
    fn stops(&self, literals: ByteSet) -> ByteSet {
        match self.codec {
            Codec::Iso2022Jp(_) => const { ByteSet::range(0, 0xFF) },
            Codec::Utf8 => self.kept.leads().difference(literals),
            _ => (self.kept.leads().difference(literals)).difference(ByteSet::NON_ASCII),
        }
    }

    /// In dense bad text, this spares starting a run that would end at once.
    #[inline]
    fn is_surely_a_gap(&self, bytes: &[u8]) -> bool {
        !self.replaces
            && match self.memo {
                Some(memo) => memo.0.invalid_len(bytes).is_some(),
                None => matches!(utf8::next(bytes).0, Unit::Invalid),
            }
    }

    /// Appends the text of as many of `bytes` as need no decision, and returns how many they are.
    /// A character that their end cuts short is left.
    #[inline]
    fn run(&mut self, bytes: &[u8], out: &mut String) -> usize {
        if let Some(Memo(table)) = self.memo {
            let replace = if self.replaces {
                Replace::Invalid
            } else {
                Replace::Nothing
            };
            let translated = Backend::best().push_codes(table, bytes, replace, out);
            self.replaced += translated.replaced as u64;
            return translated.read;
        }
        let valid = utf8::valid_prefix(bytes);
        out.push_str(valid);
        if !self.replaces || valid.len() == bytes.len() {
            return valid.len();
        }
        let rest = utf8::finished(&bytes[valid.len()..]);
        self.replaced += Backend::best().push_lossy(rest, out) as u64;
        valid.len() + rest.len()
    }
}
