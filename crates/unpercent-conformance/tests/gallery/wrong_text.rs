//! Decoders that go wrong in UTF-8, or in the rules of one runtime.

use encoding_rs::{UTF_8, WINDOWS_1252};
use unpercent_conformance::{Charset, Reply};

use crate::Exhibit;
use crate::right::*;
use crate::wrong_charsets::{BAD, edited, only, unflushed};

pub const GALLERY: &[Exhibit] = &[
    ("a character for each byte", "whatwg", |input, charset| {
        only(UTF_8, input, charset, latin1)
    }),
    ("bad bytes are dropped", "whatwg", |input, charset| {
        only(UTF_8, input, charset, |bytes| {
            recover(bytes, |_| String::new())
        })
    }),
    ("U+FFFD for each bad byte", "whatwg", |input, charset| {
        only(UTF_8, input, charset, |bytes| {
            recover(bytes, |bad| BAD.repeat(bad.len()))
        })
    }),
    (
        "U+FFFD once for a run of bad sequences",
        "whatwg",
        |input, charset| edited(UTF_8, input, charset, &BAD.repeat(2), BAD),
    ),
    (
        "bad bytes are read as Latin-1",
        "python3",
        |input, charset| only(UTF_8, input, charset, |bytes| recover(bytes, latin1)),
    ),
    (
        "a cut character at the end is never flushed",
        "whatwg",
        |input, charset| only(UTF_8, input, charset, |bytes| unflushed(UTF_8, bytes)),
    ),
    ("the BOM is dropped", "whatwg", |input, charset| {
        only(UTF_8, input, charset, |bytes| {
            UTF_8.decode_with_bom_removal(bytes).0.into()
        })
    }),
    ("a BOM overrides the charset", "whatwg", |input, charset| {
        only(WINDOWS_1252, input, charset, |bytes| {
            WINDOWS_1252.decode(bytes).0.into()
        })
    }),
    ("noncharacters are replaced", "whatwg", |input, charset| {
        edited(UTF_8, input, charset, "\u{ffff}", BAD)
    }),
    ("the text is normalised", "whatwg", |input, charset| {
        edited(UTF_8, input, charset, "e\u{301}", "é")
    }),
    (
        "code points are cut to 16 bits",
        "whatwg",
        |input, charset| {
            only(UTF_8, input, charset, |bytes| {
                String::from_utf16_lossy(&Vec::from_iter(
                    lossy(UTF_8, bytes).chars().map(|c| c as u16),
                ))
            })
        },
    ),
    (
        "literals are cut to their low byte beside a bad escape",
        "whatwg",
        |input, charset| match unescape_strictly(input) {
            Some(_) => in_utf8(charset, whatwg(input, charset)),
            None => in_utf8(
                charset,
                Reply::output(lossy(
                    UTF_8,
                    &unescape(&Vec::from_iter(text(input).chars().map(|c| c as u8))),
                )),
            ),
        },
    ),
    ("full-width digits count", "whatwg", |input, charset| {
        let narrow = |c: char| {
            if c.is_ascii() {
                Some(c as u8)
            } else {
                ('０'..='ｆ').contains(&c).then(|| c as u8 + 0x20)
            }
        };
        let bytes = scan(input, |after| {
            let mut digits = after[..after.len().min(6)]
                .utf8_chunks()
                .next()?
                .valid()
                .chars();
            let (high, low) = (digits.next()?, digits.next()?);
            Some((
                vec![pair(narrow(high)?, narrow(low)?)?],
                high.len_utf8() + low.len_utf8(),
            ))
        });
        in_utf8(charset, Reply::output(lossy(UTF_8, &bytes)))
    }),
    (
        "text is decoded in blocks of 1024 bytes",
        "whatwg",
        |input, charset| {
            only(UTF_8, input, charset, |bytes| {
                bytes
                    .chunks(1024)
                    .map(|block| lossy(UTF_8, block))
                    .collect()
            })
        },
    ),
    (
        "a real U+FFFD is taken for an error",
        "whatwg-fatal",
        |input, charset| {
            in_encoding(input, charset, |encoding, bytes| {
                Some(lossy(encoding, bytes)).filter(|text| !text.contains(BAD))
            })
        },
    ),
    (
        "literals need not be ASCII",
        "strict",
        |input, charset| match unescape_strictly(input) {
            Some(_) => whatwg_fatal(input, charset),
            None => or_reject(None::<String>),
        },
    ),
    (
        "overlong forms are let through",
        "ecmascript-component",
        |input, _| {
            also_accepting(input, |bytes| {
                matches!(bytes, [0xc0 | 0xc1, 0x80..=0xbf, ..])
            })
        },
    ),
    (
        "surrogates are let through",
        "ecmascript-component",
        |input, _| {
            also_accepting(input, |bytes| {
                matches!(bytes, [0xed, 0xa0..=0xbf, 0x80..=0xbf, ..])
            })
        },
    ),
    (
        "codes past U+10FFFF are let through",
        "ecmascript-component",
        |input, _| {
            also_accepting(input, |bytes| {
                matches!(bytes, [0xf4, 0x90..=0xbf, _, _, ..])
            })
        },
    ),
    ("%23 is decoded", "ecmascript-uri", |input, _| {
        decode_uri(input, b";/?:@&=+$,")
    }),
    (
        "brackets stay escaped, as in RFC 3986",
        "ecmascript-uri",
        |input, _| decode_uri(input, b";/?:@&=+$,#[]"),
    ),
    ("%25 stays escaped", "ecmascript-uri", |input, _| {
        decode_uri(input, b";/?:@&=+$,#%")
    }),
    ("%U starts an escape", "ecmascript-unescape", |input, _| {
        Reply::output(wtf8(&js_unescape(input, "uU")))
    }),
    (
        "lone surrogates are replaced",
        "ecmascript-unescape",
        |input, _| Reply::output(String::from_utf16_lossy(&js_unescape(input, "u"))),
    ),
    (
        "surrogates are never paired",
        "ecmascript-unescape",
        |input, _| Reply::Output(js_unescape(input, "u").chunks(1).flat_map(wtf8).collect()),
    ),
    ("bad text is replaced as WHATWG does", "java", |input, _| {
        or_reject(unescape_strictly(&spaced(input)).map(|bytes| lossy(UTF_8, &bytes)))
    }),
    (
        "bytes are read as windows-1252",
        "python27-unicode",
        |input, _| by_stretch(input, |bytes| Some(lossy(WINDOWS_1252, bytes))),
    ),
    (
        "mixed case is decoded, as in 2.7",
        "python25-unicode",
        |input, charset| match charset {
            Some(Charset::ASCII) => by_stretch(input, |bytes| Some(latin1(bytes))),
            _ => Reply::Unsupported,
        },
    ),
    (
        "int's leniency is mended",
        "python25-unquote-u",
        |input, charset| match charset {
            Some(Charset::ASCII) => {
                or_reject(unescape_strictly(input).filter(|bytes| bytes.is_ascii()))
            }
            _ => Reply::Unsupported,
        },
    ),
    (
        "wide literals survive",
        "python25-double-conversion",
        |input, charset| {
            in_utf8(
                charset,
                or_reject(String::from_utf8(unescape_with(input, same_case)).ok()),
            )
        },
    ),
    ("bidi controls are decoded", "readable", |input, charset| {
        in_utf8(
            charset,
            readable(input, |c| c.is_control() || "\u{2028}\u{2029}".contains(c)),
        )
    }),
];

fn recover(bytes: &[u8], replacement: fn(&[u8]) -> String) -> String {
    bytes
        .utf8_chunks()
        .map(|chunk| chunk.valid().to_owned() + &replacement(chunk.invalid()))
        .collect()
}

/// A strict decoder that overlooks a fault if `is_overlooked` holds for the bytes from there on.
fn also_accepting(input: &[u8], is_overlooked: fn(&[u8]) -> bool) -> Reply {
    let is_fine = |bytes: &Vec<u8>| {
        str::from_utf8(bytes)
            .err()
            .is_none_or(|error| is_overlooked(&bytes[error.valid_up_to()..]))
    };
    or_reject(unescape_strictly(input).filter(is_fine))
}
