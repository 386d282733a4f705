//! The stateless legacy encodings, through encoding_rs.

use encoding_rs::{DecoderResult, Encoding};

use super::Unit;
use super::utf8::valid_prefix;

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
