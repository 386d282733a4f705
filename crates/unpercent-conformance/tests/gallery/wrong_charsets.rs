//! Decoders that go wrong in a legacy charset.

use encoding_rs::{
    BIG5, EUC_JP, EUC_KR, Encoding, GB18030, GBK, ISO_2022_JP, SHIFT_JIS, WINDOWS_1252,
};
use unpercent_conformance::{Charset, Reply};

use crate::Exhibit;
use crate::right::*;

pub const BAD: &str = "\u{fffd}";

pub const GALLERY: &[Exhibit] = &[
    ("the charset is ignored", "whatwg", |input, _| {
        whatwg(input, None)
    }),
    ("UTF-8 is tried first", "whatwg", |input, charset| {
        in_encoding(input, charset, |encoding, bytes| {
            Some(
                String::from_utf8(bytes.to_vec())
                    .ok()
                    .filter(|text| !text.is_ascii())
                    .unwrap_or_else(|| lossy(encoding, bytes)),
            )
        })
    }),
    ("latin-1 is windows-1252", "whatwg", |input, charset| {
        as_windows_1252(Charset::LATIN_1, input, charset)
    }),
    ("ascii is windows-1252", "whatwg", |input, charset| {
        as_windows_1252(Charset::ASCII, input, charset)
    }),
    ("windows-1252 is latin-1", "whatwg", |input, charset| {
        only(WINDOWS_1252, input, charset, latin1)
    }),
    ("windows-1252 has five holes", "whatwg", |input, charset| {
        edited(WINDOWS_1252, input, charset, "\u{81}", BAD)
    }),
    ("bare trail bytes are missed", "whatwg", |input, charset| {
        by_runs(SHIFT_JIS, input, charset)
    }),
    (
        "bare trail bytes are missed in Big5",
        "whatwg",
        |input, charset| by_runs(BIG5, input, charset),
    ),
    (
        "bare trail bytes are missed in GBK",
        "whatwg",
        |input, charset| by_runs(GBK, input, charset),
    ),
    (
        "the shift state is lost between escapes",
        "whatwg",
        |input, charset| by_runs(ISO_2022_JP, input, charset),
    ),
    (
        "literal text is decoded as Shift_JIS too",
        "whatwg",
        |input, charset| match charset {
            Some(Charset::SHIFT_JIS) => Reply::output(lossy(SHIFT_JIS, &unescape(input))),
            _ => Reply::Unsupported,
        },
    ),
    ("recovery swallows a quote", "whatwg", |input, charset| {
        edited(SHIFT_JIS, input, charset, "\u{fffd}\"", BAD)
    }),
    ("the wave dash is JIS's", "whatwg", |input, charset| {
        edited(SHIFT_JIS, input, charset, "\u{ff5e}", "\u{301c}")
    }),
    ("the backslash is a yen sign", "whatwg", |input, charset| {
        edited(SHIFT_JIS, input, charset, "\\", "¥")
    }),
    ("NEC's row is missing", "whatwg", |input, charset| {
        edited(SHIFT_JIS, input, charset, "①", BAD)
    }),
    (
        "a lead byte at the end is never flushed",
        "whatwg",
        |input, charset| only(EUC_JP, input, charset, |bytes| unflushed(EUC_JP, bytes)),
    ),
    ("JIS X 0212 is missing", "whatwg", |input, charset| {
        only(EUC_JP, input, charset, |bytes| {
            lossy(EUC_JP, &swap(bytes, 0x8f, 0xff))
        })
    }),
    ("four-byte codes are missing", "whatwg", |input, charset| {
        only(GB18030, input, charset, |bytes| {
            lossy(GB18030, bytes).replace(|c| c > '\u{ffff}', BAD)
        })
    }),
    (
        "Big5's two-character codes lose their mark",
        "whatwg",
        |input, charset| {
            only(BIG5, input, charset, |bytes| {
                lossy(BIG5, bytes).replace(['\u{304}', '\u{30c}'], "")
            })
        },
    ),
    (
        "EUC-KR lacks the extension of code page 949",
        "whatwg",
        |input, charset| {
            only(EUC_KR, input, charset, |bytes| {
                lossy(
                    EUC_KR,
                    &Vec::from_iter(bytes.iter().map(|&byte| {
                        if (0x81..0xa1).contains(&byte) {
                            0xff
                        } else {
                            byte
                        }
                    })),
                )
            })
        },
    ),
    (
        "Python's shift_jis is WHATWG's",
        "python3",
        |input, charset| match charset {
            Some(charset) if charset.name() == "python:shift_jis" => {
                whatwg(input, Some(Charset::SHIFT_JIS))
            }
            _ => Reply::Unsupported,
        },
    ),
];

/// An implementation of one encoding, so that a failure cannot come from another.
pub fn only(
    own: &'static Encoding,
    input: &[u8],
    charset: Option<Charset>,
    to_text: impl Fn(&[u8]) -> String,
) -> Reply {
    match charset.is_some_and(|charset| own.name().eq_ignore_ascii_case(charset.name())) {
        true => by_stretch(input, |bytes| Some(to_text(bytes))),
        false => Reply::Unsupported,
    }
}

pub fn edited(
    own: &'static Encoding,
    input: &[u8],
    charset: Option<Charset>,
    from: &str,
    to: &str,
) -> Reply {
    only(own, input, charset, |bytes| {
        lossy(own, bytes).replace(from, to)
    })
}

pub fn unflushed(encoding: &'static Encoding, bytes: &[u8]) -> String {
    let mut text = String::with_capacity(3 * bytes.len() + 8);
    let _ = encoding
        .new_decoder_without_bom_handling()
        .decode_to_string(bytes, &mut text, false);
    text
}

fn as_windows_1252(own: Charset, input: &[u8], charset: Option<Charset>) -> Reply {
    match charset == Some(own) {
        true => by_stretch(input, |bytes| Some(lossy(WINDOWS_1252, bytes))),
        false => Reply::Unsupported,
    }
}

/// Decodes each run of escapes by itself, as a regular expression would.
fn by_runs(own: &'static Encoding, input: &[u8], charset: Option<Charset>) -> Reply {
    if only(own, b"", charset, latin1) == Reply::Unsupported {
        return Reply::Unsupported;
    }
    Reply::Output(scan(input, |after| {
        let more = after
            .get(2..)?
            .chunks(3)
            .map_while(|escape| escape_at(escape.strip_prefix(b"%")?));
        let run: Vec<u8> = [escape_at(after)?].into_iter().chain(more).collect();
        Some((lossy(own, &run).into_bytes(), 3 * run.len() - 1))
    }))
}
