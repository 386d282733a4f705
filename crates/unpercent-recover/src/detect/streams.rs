//! A decoder for each charset that was guessed, since setting one up costs as much as a short value.

use unpercent_charset::{Errors, Literals, Stream};

use super::has_raw_bytes;
use crate::{Charset, Decoder};

#[derive(Clone, Debug)]
pub struct Streams {
    base: Decoder,
    streams: Vec<((Charset, Literals), Stream)>,
}

impl Streams {
    pub fn new(base: Decoder) -> Self {
        let streams = Vec::new();
        Self { base, streams }
    }

    pub fn rebase(&mut self, base: &Decoder) {
        if self.base != *base {
            *self = Self::new(*base);
        }
    }

    /// Appends the text of `part`, in which bytes that are no text stay escaped.
    pub fn decode(&mut self, part: &[u8], charset: Charset, output: &mut String) {
        if part.is_empty() {
            return;
        }
        let literals = match has_raw_bytes(part) {
            true => Literals::Raw,
            false => Literals::Utf8,
        };
        let key = (charset, literals);
        let known = self.streams.iter().position(|(other, _)| *other == key);
        let index = known.unwrap_or_else(|| {
            let lenient = self.base.errors(Errors::KeepEscaped).strict_escapes(false);
            let stream = lenient.charset(charset).literals(literals).stream();
            self.streams.push((key, stream));
            self.streams.len() - 1
        });
        let decoded = self.streams[index].1.push_last(part, output);
        decoded.expect("these options refuse nothing");
    }
}
