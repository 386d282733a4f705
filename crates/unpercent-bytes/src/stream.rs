//! Decoding of input that comes in pieces.

use alloc::vec::Vec;

use crate::{Decoder, MalformedEscape, unfinished_escape};

/// Decodes input piece by piece, with the same output and error wherever it is split.
///
/// ```
/// let mut stream = unpercent_bytes::Decoder::new().stream();
/// let mut out = Vec::new();
/// stream.push(b"a%2", &mut out)?;
/// stream.push(b"0b%", &mut out)?;
/// stream.finish(&mut out)?;
/// assert_eq!(out, b"a b%");
/// # Ok::<(), unpercent_bytes::MalformedEscape>(())
/// ```
#[derive(Clone, Debug)]
pub struct Stream {
    decoder: Decoder,
    /// The start of an escape that the next piece may complete.
    held: [u8; 3],
    held_len: usize,
    /// How much input came before `held`.
    offset: usize,
    error: Option<MalformedEscape>,
}

impl Stream {
    pub(crate) const fn new(decoder: Decoder) -> Self {
        Self {
            decoder,
            held: [0; 3],
            held_len: 0,
            offset: 0,
            error: None,
        }
    }

    /// Reads all of `piece` and appends to `out` all that is settled. Holds back at most two bytes.
    ///
    /// # Errors
    ///
    /// The first malformed escape, if the decoder is strict; its range counts from the start of
    /// the stream. Later calls, up to and including [`finish`](Self::finish), return it again.
    pub fn push(&mut self, mut piece: &[u8], out: &mut Vec<u8>) -> Result<(), MalformedEscape> {
        while self.held_len > 0
            && let Some((&next, rest)) = piece.split_first()
        {
            let continues = next.is_ascii_hexdigit();
            if continues {
                self.held[self.held_len] = next;
                self.held_len += 1;
                piece = rest;
            }
            if !continues || self.held_len == self.held.len() {
                self.release(out);
            }
        }
        if self.held_len == 0 {
            let (settled, unfinished) = piece.split_at(piece.len() - unfinished_escape(piece));
            self.decode(settled, out);
            self.held[..unfinished.len()].copy_from_slice(unfinished);
            self.held_len = unfinished.len();
        }
        self.error.clone().map_or(Ok(()), Err)
    }

    /// Ends the input, and makes the stream ready for another.
    ///
    /// # Errors
    ///
    /// As for [`push`](Self::push).
    pub fn finish(&mut self, out: &mut Vec<u8>) -> Result<(), MalformedEscape> {
        self.release(out);
        self.offset = 0;
        self.error.take().map_or(Ok(()), Err)
    }

    fn release(&mut self, out: &mut Vec<u8>) {
        let (held, len) = (self.held, core::mem::take(&mut self.held_len));
        self.decode(&held[..len], out);
    }

    fn decode(&mut self, input: &[u8], out: &mut Vec<u8>) {
        if self.error.is_none() {
            let error = self.decoder.decode_into(input, out).err();
            self.error = error.map(|error| error.after(self.offset));
            self.offset = self.offset.saturating_add(input.len());
        }
    }
}
