//! `java.net.URLDecoder` of OpenJDK 17, for UTF-8.

use crate::{Output, Rejection, bytes};

pub(super) fn decode(input: &str) -> Result<Output<'_>, Rejection> {
    let bytes = bytes::Decoder::new()
        .strict(true)
        .plus_as_space(true)
        .decode(input.as_bytes())?;
    let mut text = String::with_capacity(bytes.len());
    let mut rest = &*bytes;
    while let Some(chunk) = rest.utf8_chunks().next() {
        text.push_str(chunk.valid());
        rest = &rest[chunk.valid().len()..];
        // Java looks for a surrogate only once it has all of it, so that is one error, not three.
        let invalid = match rest {
            [] => break,
            [0xED, 0xA0..=0xBF, 0x80..=0xBF, ..] => 3,
            [0xED, 0xA0..=0xBF, ..] => 2,
            _ => chunk.invalid().len(),
        };
        text.push(char::REPLACEMENT_CHARACTER);
        rest = &rest[invalid..];
    }
    Ok(Output::Text(text.into()))
}
