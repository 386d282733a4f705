//! Queries and form bodies: `application/x-www-form-urlencoded`.
//!
//! As WHATWG does, the input is split at `&` and `=` first and decoded afterwards, so an escaped
//! `&` or `=` is data. `+` is a space. A leading `?` is part of the first name.
//!
//! ```
//! let pairs: Vec<_> = unpercent::form::parse("q=a%26b+c&&empty").collect();
//! assert_eq!(pairs, [("q".into(), "a&b c".into()), ("empty".into(), "".into())]);
//! ```

use std::borrow::Cow;
use std::ops::Range;

use crate::{Charset, Decoder, EncodeSet, Encoder, Error, Errors, bytes};

/// A name and its value.
pub type Pair<'a, T> = (Cow<'a, T>, Cow<'a, T>);

/// The pairs of `input`, in UTF-8, with U+FFFD for bad text.
pub fn parse(input: &(impl AsRef<[u8]> + ?Sized)) -> impl Iterator<Item = Pair<'_, str>> {
    let decoder = Decoder::new(Charset::UTF_8)
        .errors(Errors::Replace)
        .literals(crate::Literals::Raw);
    parse_with(input, decoder).map(|pair| pair.expect("this decoder refuses nothing"))
}

/// The pairs of `input`, each part decoded by `decoder`. An error's range is one of `input`.
///
/// ```
/// use unpercent::{Charset, Decoder, form};
///
/// let mut pairs = form::parse_with("q=%93%FA&r=%FF", Decoder::new(Charset::SHIFT_JIS));
/// assert_eq!(pairs.next().unwrap()?.1, "日");
/// assert_eq!(pairs.next().unwrap().unwrap_err().range(), 11..14);
/// # Ok::<(), unpercent::Error>(())
/// ```
pub fn parse_with(
    input: &(impl AsRef<[u8]> + ?Sized),
    decoder: Decoder,
) -> impl Iterator<Item = Result<Pair<'_, str>, Error>> {
    let (input, decoder) = (input.as_ref(), decoder.plus_as_space(true));
    let decode = move |part: Range<usize>| {
        decoder
            .decode(&input[part.clone()])
            .map_err(|error| error.after(part.start))
    };
    split(input).map(move |(name, value)| Ok((decode(name)?, decode(value)?)))
}

/// The pairs of `input`, as bytes.
pub fn parse_bytes(input: &[u8]) -> impl Iterator<Item = Pair<'_, [u8]>> {
    const DECODER: bytes::Decoder = bytes::Decoder::new().plus_as_space(true);
    let decode = |part| {
        DECODER
            .decode(&input[part])
            .expect("this decoder refuses nothing")
    };
    split(input).map(move |(name, value)| (decode(name), decode(value)))
}

/// Where each name and value lies in `input`, not yet decoded.
pub fn split(input: &[u8]) -> impl Iterator<Item = (Range<usize>, Range<usize>)> {
    let mut next = 0;
    input.split(|&byte| byte == b'&').filter_map(move |pair| {
        let (start, end) = (next, next + pair.len());
        next = end + 1;
        match pair.iter().position(|&byte| byte == b'=') {
            Some(equals) => Some((start..start + equals, start + equals + 1..end)),
            None => (!pair.is_empty()).then_some((start..end, end..end)),
        }
    })
}

/// Writes `pairs` as a browser submits them from a page in `charset`, where a character that the
/// charset lacks becomes `&#N;`.
///
/// ```
/// use unpercent::{Charset, form};
///
/// assert_eq!(form::serialize([("q", "a&b c"), ("r", "日")], Charset::EUC_JP), "q=a%26b+c&r=%C6%FC");
/// ```
pub fn serialize(
    pairs: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
    charset: Charset,
) -> String {
    let encoder = Encoder::new(charset)
        .set(EncodeSet::FORM)
        .character_references(true);
    let mut out = String::new();
    for (name, value) in pairs {
        for (part, separator) in [(name.as_ref(), '='), (value.as_ref(), '&')] {
            encoder
                .encode_into(part, &mut out)
                .expect("this encoder refuses nothing");
            out.push(separator);
        }
    }
    out.pop();
    out
}
