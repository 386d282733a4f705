//! CPython 2.7. Its `unquote` on a `str` is right, and so is `unpercent_bytes::decode`.

use std::borrow::Cow;

use unpercent_charset::{Charset, Decoder};

/// `urllib.unquote` on a `unicode`: each escaped byte becomes one character, whatever the default
/// encoding.
pub fn unquote_unicode(input: &str) -> Cow<'_, str> {
    unquote(input, false)
}

/// `urllib.unquote_plus` on a `unicode`.
pub fn unquote_plus_unicode(input: &str) -> Cow<'_, str> {
    unquote(input, true)
}

fn unquote(input: &str, plus_as_space: bool) -> Cow<'_, str> {
    let decoder = Decoder::new(Charset::LATIN_1).plus_as_space(plus_as_space);
    decoder
        .decode(input)
        .expect("every byte is a Latin-1 character")
}
