//! Bytes to escapes.

use alloc::borrow::Cow;
use alloc::string::String;

use crate::{ByteSet, EncodeSet};

/// Each byte's escape, padded so that it is written with one store.
static ESCAPES: [[u8; 4]; 256] = {
    let digits = b"0123456789ABCDEF";
    let mut escapes = [[0; 4]; 256];
    let mut byte = 0;
    while byte < 256 {
        escapes[byte] = [b'%', digits[byte / 16], digits[byte % 16], 0];
        byte += 1;
    }
    escapes
};

/// How many bytes are encoded one by one before looking for a run to copy.
const BATCH: usize = 32;

/// Escapes the bytes of an [`EncodeSet`], with upper-case hex digits.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Encoder {
    /// The bytes that are not copied. All non-ASCII ones are among them.
    changed: ByteSet,
    space_as_plus: bool,
}

impl Encoder {
    /// An encoder for [`EncodeSet::UNRESERVED`], whose output is safe in any part of a URL.
    pub const fn new() -> Self {
        Self {
            changed: EncodeSet::UNRESERVED.escaped,
            space_as_plus: false,
        }
    }

    /// The set of bytes to escape.
    pub const fn set(mut self, set: EncodeSet) -> Self {
        const FORM_SIGNS: ByteSet = ByteSet::of(b" +");
        self.space_as_plus = set.space_as_plus;
        self.changed = match set.space_as_plus {
            true => set.escaped.union(FORM_SIGNS),
            false => set.escaped,
        };
        self
    }

    /// Encodes `input`, which is bytes or text. Borrows when nothing changes.
    #[inline]
    pub fn encode<'a>(&self, input: &'a (impl AsRef<[u8]> + ?Sized)) -> Cow<'a, str> {
        let input = input.as_ref();
        let Some(first) = self.changed.find(input) else {
            // SAFETY: no byte is in `changed`, so all are ASCII.
            return Cow::Borrowed(unsafe { str::from_utf8_unchecked(input) });
        };
        // Room for the worst case spares a short value any regrowth.
        let growth = 2 * (input.len() - first).min(1024);
        let mut out = String::with_capacity(input.len() + growth);
        self.encode_into(input, &mut out);
        Cow::Owned(out)
    }

    /// Appends the encoded `input` to `out`. Input may be split anywhere.
    pub fn encode_into(&self, input: impl AsRef<[u8]>, out: &mut String) {
        self.append(input.as_ref(), out);
    }

    fn append(&self, mut input: &[u8], out: &mut String) {
        // SAFETY: only ASCII is appended: escapes, `+`, and bytes that are not in `changed`.
        let out = unsafe { out.as_mut_vec() };
        let mut encoded = [0; 3 * BATCH + 1];
        while !input.is_empty() {
            let (run, rest) = input.split_at(self.changed.find(input).unwrap_or(input.len()));
            out.extend_from_slice(run);
            let (batch, rest) = rest.split_at(rest.len().min(BATCH));
            let mut len = 0;
            for &byte in batch {
                let (spelling, width) = self.spell(byte);
                encoded[len..len + 4].copy_from_slice(&spelling.to_le_bytes());
                len += width;
            }
            out.extend_from_slice(&encoded[..len]);
            input = rest;
        }
    }

    /// Chooses without a branch: in text with spaces or accents, none could be predicted.
    #[inline(always)]
    fn spell(&self, byte: u8) -> (u32, usize) {
        use core::hint::select_unpredictable as select;
        let escape = (u32::from_le_bytes(ESCAPES[usize::from(byte)]), 3);
        let changed = select(
            self.space_as_plus & (byte == b' '),
            (u32::from(b'+'), 1),
            escape,
        );
        select(self.changed.contains(byte), changed, (u32::from(byte), 1))
    }
}

impl Default for Encoder {
    fn default() -> Self {
        Self::new()
    }
}
