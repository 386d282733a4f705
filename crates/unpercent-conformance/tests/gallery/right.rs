//! Correct decoders, written from the specifications, and the parts that the wrong ones reuse.

use encoding_rs::Encoding;
use unpercent_conformance::{Charset, Reply};

use crate::Exhibit;

pub const GALLERY: &[Exhibit] = &[
    ("a loop over bytes", "bytes", |input, _| {
        Reply::output(unescape(input))
    }),
    ("percent-encoding", "bytes", |input, _| {
        Reply::output(Vec::from_iter(percent_encoding::percent_decode(input)))
    }),
    ("plus, then escapes", "bytes-form", |input, _| {
        Reply::output(unescape(&spaced(input)))
    }),
    ("check, then decode", "rfc3986", |input, _| {
        or_reject(unescape_strictly(input))
    }),
    ("plus, check, decode", "rfc3986-form", |input, _| {
        or_reject(unescape_strictly(&spaced(input)))
    }),
    ("encoding_rs", "whatwg", whatwg),
    ("plus, then encoding_rs", "whatwg-form", |input, charset| {
        whatwg(&spaced(input), charset)
    }),
    ("encoding_rs, fatal", "whatwg-fatal", whatwg_fatal),
    ("urlencoding", "whatwg-fatal", |input, charset| {
        in_utf8(
            charset,
            urlencoding::decode(text(input)).map(String::from).into(),
        )
    }),
    (
        "ASCII, check, fatal",
        "strict",
        |input, charset| match unescape_strictly(input) {
            Some(_) if input.is_ascii() => whatwg_fatal(input, charset),
            _ => or_reject(None::<String>),
        },
    ),
    ("ECMA-262's Decode", "ecmascript-component", |input, _| {
        decode_uri(input, b"")
    }),
    (
        "ECMA-262's Decode, with its set",
        "ecmascript-uri",
        |input, _| decode_uri(input, b";/?:@&=+$,#"),
    ),
    ("ECMA-262's unescape", "ecmascript-unescape", |input, _| {
        Reply::output(wtf8(&js_unescape(input, "u")))
    }),
    ("runs of escapes", "java", |input, _| {
        or_reject(unescape_strictly(&spaced(input)).map(|bytes| java_text(&bytes)))
    }),
    ("a table of same-case pairs", "python25-str", |input, _| {
        Reply::output(unescape_with(input, same_case))
    }),
    (
        "a character for each byte",
        "python27-unicode",
        |input, _| by_stretch(input, |bytes| Some(latin1(bytes))),
    ),
    ("keep what cannot be shown", "readable", |input, charset| {
        in_utf8(charset, readable(input, is_control))
    }),
];

pub fn text(input: &[u8]) -> &str {
    str::from_utf8(input).expect("a text profile gets text")
}

pub fn or_reject(output: Option<impl AsRef<[u8]>>) -> Reply {
    output.ok_or("rejected").into()
}

pub fn in_utf8(charset: Option<Charset>, reply: Reply) -> Reply {
    if charset.is_none_or(|charset| charset == Charset::UTF_8) {
        reply
    } else {
        Reply::Unsupported
    }
}

pub fn digit(byte: u8) -> Option<u8> {
    char::from(byte).to_digit(16).map(|value| value as u8)
}

pub fn pair(high: u8, low: u8) -> Option<u8> {
    Some(digit(high)? << 4 | digit(low)?)
}

pub fn same_case(high: u8, low: u8) -> Option<u8> {
    let is_mixed = [high, low].iter().all(u8::is_ascii_alphabetic)
        && high.is_ascii_lowercase() != low.is_ascii_lowercase();
    pair(high, low).filter(|_| !is_mixed)
}

/// Copies `input`. At each `%`, `escape` sees what follows, and may give bytes for so many of them.
pub fn scan(input: &[u8], escape: impl Fn(&[u8]) -> Option<(Vec<u8>, usize)>) -> Vec<u8> {
    let (mut output, mut rest) = (Vec::new(), input);
    while let [first, after @ ..] = rest {
        rest = after;
        match (*first == b'%').then(|| escape(after)).flatten() {
            Some((bytes, length)) => {
                output.extend(bytes);
                rest = &after[length.min(after.len())..];
            }
            None => output.push(*first),
        }
    }
    output
}

pub fn unescape_with(input: &[u8], pair: impl Fn(u8, u8) -> Option<u8>) -> Vec<u8> {
    scan(input, |after| {
        Some((vec![pair(*after.first()?, *after.get(1)?)?], 2))
    })
}

pub fn unescape(input: &[u8]) -> Vec<u8> {
    unescape_with(input, pair)
}

pub fn escape_at(after: &[u8]) -> Option<u8> {
    pair(*after.first()?, *after.get(1)?)
}

pub fn unescape_strictly(input: &[u8]) -> Option<Vec<u8>> {
    let mut after_percents = input.split(|&byte| byte == b'%').skip(1);
    after_percents
        .all(|after| escape_at(after).is_some())
        .then(|| unescape(input))
}

pub fn swap(bytes: &[u8], from: u8, to: u8) -> Vec<u8> {
    bytes
        .iter()
        .map(|&byte| if byte == from { to } else { byte })
        .collect()
}

pub fn spaced(input: &[u8]) -> Vec<u8> {
    swap(input, b'+', b' ')
}

pub fn latin1(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}

/// Unescapes each stretch of ASCII, and has `to_text` read it. Other text passes through.
pub fn by_stretch(input: &[u8], to_text: impl Fn(&[u8]) -> Option<String>) -> Reply {
    let stretches = input.chunk_by(|a, b| a.is_ascii() == b.is_ascii());
    let pieces = stretches.map(|stretch| match stretch.is_ascii() {
        true => to_text(&unescape(stretch)),
        false => Some(text(stretch).to_owned()),
    });
    or_reject(pieces.collect::<Option<String>>())
}

pub fn lossy(encoding: &'static Encoding, bytes: &[u8]) -> String {
    encoding.decode_without_bom_handling(bytes).0.into_owned()
}

/// Decodes in a WHATWG encoding. The real `ascii` and `latin-1`, and Python's tables, are lacking.
pub fn in_encoding(
    input: &[u8],
    charset: Option<Charset>,
    to_text: impl Fn(&'static Encoding, &[u8]) -> Option<String>,
) -> Reply {
    let name = charset.map_or("utf-8", |charset| charset.name());
    match Encoding::for_label(name.as_bytes())
        .filter(|encoding| encoding.name().eq_ignore_ascii_case(name))
    {
        Some(encoding) => by_stretch(input, |bytes| to_text(encoding, bytes)),
        None => Reply::Unsupported,
    }
}

pub fn whatwg(input: &[u8], charset: Option<Charset>) -> Reply {
    let ascii = |&byte: &u8| {
        if byte.is_ascii() {
            char::from(byte)
        } else {
            '\u{fffd}'
        }
    };
    match charset {
        Some(Charset::ASCII) => by_stretch(input, |bytes| Some(bytes.iter().map(ascii).collect())),
        Some(Charset::LATIN_1) => by_stretch(input, |bytes| Some(latin1(bytes))),
        _ => in_encoding(input, charset, |encoding, bytes| {
            Some(lossy(encoding, bytes))
        }),
    }
}

pub fn whatwg_fatal(input: &[u8], charset: Option<Charset>) -> Reply {
    in_encoding(input, charset, |encoding, bytes| {
        encoding
            .decode_without_bom_handling_and_without_replacement(bytes)
            .map(String::from)
    })
}

pub fn decode_uri(input: &[u8], preserved: &[u8]) -> Reply {
    let bytes = unescape_with(input, |high, low| {
        pair(high, low).filter(|byte| !preserved.contains(byte))
    });
    or_reject(unescape_strictly(input).and(String::from_utf8(bytes).ok()))
}

/// The UTF-16 result of `unescape`, where any letter of `marks` starts a four-digit escape.
pub fn js_unescape(input: &[u8], marks: &str) -> Vec<u16> {
    let number = |digits: Option<&str>| {
        u16::from_str_radix(
            digits.filter(|it| it.bytes().all(|byte| digit(byte).is_some()))?,
            16,
        )
        .ok()
    };
    let mut parts = text(input).split('%');
    let mut units: Vec<u16> = parts.next().unwrap().encode_utf16().collect();
    for part in parts {
        let long = number(part.get(1..5)).filter(|_| part.starts_with(|c| marks.contains(c)));
        let escape = long
            .map(|unit| (unit, 5))
            .or(number(part.get(..2)).map(|unit| (unit, 2)));
        let (unit, length) = escape.unwrap_or((b'%'.into(), 0));
        units.push(unit);
        units.extend(part[length..].encode_utf16());
    }
    units
}

pub fn wtf8(units: &[u16]) -> Vec<u8> {
    let spell = |unit: u16| {
        vec![
            0xed,
            0x80 | (unit >> 6) as u8 & 0x3f,
            0x80 | unit as u8 & 0x3f,
        ]
    };
    let characters = char::decode_utf16(units.iter().copied());
    characters
        .flat_map(|c| {
            c.map_or_else(
                |lone| spell(lone.unpaired_surrogate()),
                |c| c.to_string().into_bytes(),
            )
        })
        .collect()
}

/// Java replaces an encoded surrogate, or the start of one, as a whole.
fn java_text(mut bytes: &[u8]) -> String {
    let mut text = String::new();
    while let Some(chunk) = bytes.utf8_chunks().next() {
        text += chunk.valid();
        bytes = &bytes[chunk.valid().len()..];
        let length = match bytes {
            [] => break,
            [0xed, 0xa0..=0xbf, 0x80..=0xbf, ..] => 3,
            [0xed, 0xa0..=0xbf, ..] => 2,
            _ => chunk.invalid().len(),
        };
        text.push('\u{fffd}');
        bytes = &bytes[length..];
    }
    text
}

fn is_control(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

pub fn readable(input: &[u8], keep: fn(char) -> bool) -> Reply {
    Reply::Output(scan(input, |after| {
        let is_escape = |index: &usize| *index == 0 || after.get(3 * index - 1) == Some(&b'%');
        let bytes: Vec<u8> = (0..4)
            .take_while(is_escape)
            .map_while(|index| escape_at(after.get(3 * index..)?))
            .collect();
        let c = bytes
            .utf8_chunks()
            .next()?
            .valid()
            .chars()
            .next()
            .filter(|&c| !keep(c))?;
        Some((c.to_string().into_bytes(), 3 * c.len_utf8() - 1))
    }))
}
