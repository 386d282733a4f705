//! Python 2's `unquote` and its remedies, in their own way: split at `%`, then read each item.

use unpercent::Charset;

use super::charset::codes;
use super::{Spelled, Verdict, hex_number, spelling, values, wtf8};

/// What follows each `%`, up to the next, with the offset of the `%`.
fn items(input: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let percents = (0..input.len()).filter(|&at| input[at] == b'%');
    percents.zip(input.split(|&byte| byte == b'%').skip(1))
}

fn literals(input: &[u8]) -> Vec<Option<Spelled>> {
    (input.iter().enumerate())
        .map(|(at, &byte)| Some((byte, at..at + 1)))
        .collect()
}

/// Joins the `len` bytes at `at` into one.
fn join(bytes: &mut [Option<Spelled>], at: usize, len: usize, byte: u8) {
    bytes[at..at + len].fill(None);
    bytes[at] = Some((byte, at..at + len));
}

/// 2.5 looks each item's start up in a table of `%02x` and `%02X`.
fn unquote(input: &[u8]) -> Vec<Spelled> {
    let mut bytes = literals(input);
    for (at, item) in items(input) {
        let is_key = |byte: &u16| {
            [format!("{byte:02x}"), format!("{byte:02X}")]
                .iter()
                .any(|key| item.starts_with(key.as_bytes()))
        };
        if let Some(byte) = hex_number(item, 2).filter(is_key) {
            join(&mut bytes, at, 3, byte as u8);
        }
    }
    bytes.into_iter().flatten().collect()
}

pub(super) fn unquote_str(input: &[u8]) -> Vec<u8> {
    values(&unquote(input))
}

pub(super) fn unquote_unicode(input: &str, default_encoding: Charset) -> Vec<u8> {
    let mut out = Vec::new();
    for (byte, range) in unquote(input.as_bytes()) {
        if range.len() == 1 {
            out.push(byte);
        } else {
            let whole = codes(default_encoding, &[byte], true)[0].0;
            out.extend(
                whole
                    .unwrap_or(byte.into())
                    .encode_utf8(&mut [0; 4])
                    .bytes(),
            );
        }
    }
    out
}

pub(super) fn double_conversion(input: &str, charset: Charset) -> Verdict {
    let mut bytes = Vec::new();
    for (byte, range) in unquote(input.as_bytes()) {
        if range.len() == 3 {
            bytes.push((byte, range));
        } else if let Some(c) = input
            .get(range.start..)
            .and_then(|rest| rest.chars().next())
        {
            let raw = match (u8::try_from(c), c.len_utf16()) {
                (Ok(byte), _) => vec![byte],
                (_, 1) => format!("\\u{:04x}", u32::from(c)).into(),
                _ => format!("\\U{:08x}", u32::from(c)).into(),
            };
            let range = range.start..range.start + c.len_utf8();
            bytes.extend(raw.into_iter().map(|byte| (byte, range.clone())));
        }
    }
    decode(&bytes, charset)
}

pub(super) fn unquote_u(input: &str, charset: Charset) -> Verdict {
    if let Some((at, c)) = input.char_indices().find(|(_, c)| !c.is_ascii()) {
        return Err(("UnicodeEncodeError", at..at + c.len_utf8()));
    }
    let mut bytes = literals(input.as_bytes());
    for (at, item) in items(input.as_bytes()) {
        let len = 1 + item.len().min(2);
        let byte = int(&input[at + 1..at + len]).and_then(|number| number.try_into().ok());
        join(
            &mut bytes,
            at,
            len,
            byte.ok_or(("ValueError", at..at + len))?,
        );
    }
    decode(&Vec::from_iter(bytes.into_iter().flatten()), charset)
}

/// 2.5's `int(text, 16)`: blanks, a sign, digits, blanks. A bare `0x` is zero.
fn int(text: &str) -> Option<i32> {
    match text.trim_matches([' ', '\t', '\n', '\x0B', '\x0C', '\r']) {
        "0x" | "0X" => Some(0),
        number => i32::from_str_radix(number, 16).ok(),
    }
}

/// `str.decode`, whose UTF-8 takes a surrogate as it would any other code of three bytes.
fn decode(spelled: &[Spelled], charset: Charset) -> Verdict {
    let bytes = values(spelled);
    let (mut units, mut end_of_surrogate) = (Vec::new(), 0);
    for (c, range) in codes(charset, &bytes, true) {
        match (c, &bytes[range.start..]) {
            _ if range.start < end_of_surrogate => {}
            (Some(c), _) => units.extend_from_slice(c.encode_utf16(&mut [0; 2])),
            (None, &[0xED, high @ 0xA0..=0xBF, low @ 0x80..=0xBF, ..])
                if charset == Charset::UTF_8 =>
            {
                units.push(0xD000 | u16::from(high & 63) << 6 | u16::from(low & 63));
                end_of_surrogate = range.start + 3;
            }
            (None, _) => return Err(("UnicodeDecodeError", spelling(spelled, range))),
        }
    }
    Ok(wtf8(units))
}
