//! The stateless legacy encodings, through encoding_rs.
//!
//! Output goes through small buffers on the stack: given a `String`, encoding_rs touches every
//! page of its spare capacity on each call.

use encoding_rs::{DecoderResult, Encoding};

use super::Unit;
use super::utf8::valid_prefix;

/// The most bytes that one call of [`convert_run`] takes.
const RUN: usize = 80;

pub(crate) fn next(encoding: &'static Encoding, bytes: &[u8]) -> (Unit, usize) {
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let mut buffer = [0; 16];
    for (byte, fed) in bytes.chunks(1).zip(1..) {
        let (result, _, written) =
            decoder.decode_to_utf8_without_replacement(byte, &mut buffer, false);
        if let DecoderResult::Malformed(len, _) = result {
            return (Unit::Invalid, len.into());
        }
        let mut chars = valid_prefix(&buffer[..written]).chars();
        match (chars.next(), chars.next()) {
            (Some(letter), Some(mark)) => return (Unit::Pair(letter, mark), fed),
            (Some(c), None) => return (Unit::Char(c), fed),
            (None, _) => {}
        }
    }
    (Unit::Unfinished, bytes.len())
}

/// Converts whole characters from the start of `bytes`, up to a fault or to plain ASCII, which is
/// cheaper to copy. Gives their text to `take`, and returns their length with its answer.
pub(crate) fn convert_run<T>(
    encoding: &'static Encoding,
    bytes: &[u8],
    take: impl FnOnce(&str) -> T,
) -> (usize, T) {
    let bytes = &bytes[..bytes.len().min(RUN)];
    // One ASCII byte may be a trail byte. The second of two in a row is not.
    let plain = bytes.chunks_exact(2).position(<[u8]>::is_ascii);
    let run = plain.map_or(bytes, |pair| &bytes[..2 * pair + 1]);

    let mut buffer = [0; 3 * RUN + 16];
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let (result, read, written) =
        decoder.decode_to_utf8_without_replacement(run, &mut buffer, true);
    let converted = match result {
        DecoderResult::Malformed(len, after) => read - usize::from(len) - usize::from(after),
        DecoderResult::InputEmpty | DecoderResult::OutputFull => read,
    };
    (converted, take(valid_prefix(&buffer[..written])))
}
