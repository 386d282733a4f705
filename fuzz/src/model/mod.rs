//! Slow and simple decoders, written from the documentation, for the real ones to agree with.
//!
//! They hold a whole input at once, and have no fast path, window or resumption.

mod charset;
mod profile;
mod python2;
mod text;

use std::ops::Range;

pub(crate) use profile::{Verdict, answer, real_answer};
pub(crate) use text::decode_text;
use unpercent::{Charset, Errors, Literals};

/// The options of both real decoders. That of bytes has only the last three.
#[derive(Clone, Debug)]
pub(crate) struct Options {
    pub charset: Charset,
    pub errors: Errors,
    pub literals: Literals,
    pub utf16_escapes: bool,
    pub keep_controls: bool,
    pub strict_escapes: bool,
    pub plus_as_space: bool,
    pub keep: Vec<u8>,
}

impl Options {
    pub fn new(charset: Charset) -> Self {
        Self {
            charset,
            errors: Errors::Strict,
            literals: Literals::Utf8,
            utf16_escapes: false,
            keep_controls: false,
            strict_escapes: false,
            plus_as_space: false,
            keep: Vec::new(),
        }
    }
}

/// A byte, and where the input spells it.
pub(crate) type Spelled = (u8, Range<usize>);

/// The number that the first `digits` bytes spell in hex.
fn hex_number(input: &[u8], digits: usize) -> Option<u16> {
    let digits = input.get(..digits)?;
    let is_hex = digits.iter().all(u8::is_ascii_hexdigit);
    u16::from_str_radix(str::from_utf8(digits).ok().filter(|_| is_hex)?, 16).ok()
}

/// The code unit of a `%uXXXX` at the start of `input`.
fn code_unit(input: &[u8]) -> Option<u16> {
    hex_number(input.strip_prefix(b"%u")?, 4)
}

/// The byte that is spelled at `at`, or the range of a malformed escape that `options` refuse.
fn next_byte(options: &Options, input: &[u8], at: usize) -> Result<Spelled, Range<usize>> {
    let after = &input[at + 1..];
    match input[at] {
        b'%' => match hex_number(after, 2) {
            Some(byte) => Ok((byte as u8, at..at + 3)),
            None if !options.strict_escapes => Ok((b'%', at..at + 1)),
            None if hex_number(after, 1).is_some() => Err(at..at + 2),
            None => Err(at..at + 1),
        },
        b'+' if options.plus_as_space => Ok((b' ', at..at + 1)),
        byte => Ok((byte, at..at + 1)),
    }
}

/// The bytes up to the first refused escape, and the range of that.
pub(crate) fn spelled_bytes(
    options: &Options,
    input: &[u8],
) -> (Vec<Spelled>, Option<Range<usize>>) {
    let (mut bytes, mut at) = (Vec::new(), 0);
    while at < input.len() {
        match next_byte(options, input, at) {
            Ok((byte, range)) => {
                at = range.end;
                bytes.push((byte, range));
            }
            Err(range) => return (bytes, Some(range)),
        }
    }
    (bytes, None)
}

/// The output up to the first refused escape, and the range of that.
pub(crate) fn decode_bytes(options: &Options, input: &[u8]) -> (Vec<u8>, Option<Range<usize>>) {
    let (bytes, fault) = spelled_bytes(options, input);
    let mut out = Vec::new();
    for (byte, range) in bytes {
        if range.len() == 3 && options.keep.contains(&byte) {
            out.extend_from_slice(&input[range]);
        } else {
            out.push(byte);
        }
    }
    (out, fault)
}

/// The `bytes` profile.
pub(crate) fn unescape(input: &[u8]) -> Vec<u8> {
    decode_bytes(&Options::new(Charset::UTF_8), input).0
}

pub(crate) fn escape(byte: u8) -> String {
    format!("%{byte:02X}")
}

/// Where the input spells the `range` of `bytes`, which is not empty.
fn spelling(bytes: &[Spelled], range: Range<usize>) -> Range<usize> {
    bytes[range.start].1.start..bytes[range.end - 1].1.end
}

fn values(bytes: &[Spelled]) -> Vec<u8> {
    bytes.iter().map(|(byte, _)| *byte).collect()
}

/// Code units as UTF-8, with a lone surrogate in its three-byte form.
fn wtf8(units: Vec<u16>) -> Vec<u8> {
    let mut out = Vec::new();
    for decoded in char::decode_utf16(units) {
        match decoded.map_err(|error| error.unpaired_surrogate()) {
            Ok(c) => out.extend(c.encode_utf8(&mut [0; 4]).bytes()),
            Err(unit) => out.extend([
                0xED,
                0x80 | (unit >> 6 & 63) as u8,
                0x80 | (unit & 63) as u8,
            ]),
        }
    }
    out
}
