//! Decoders that go wrong between the escapes and the bytes.

use unpercent_conformance::Reply;

use crate::Exhibit;
use crate::right::*;

pub const GALLERY: &[Exhibit] = &[
    ("upper-case digits only", "bytes", |input, _| {
        digits(input, |byte| {
            digit(byte).filter(|_| !byte.is_ascii_lowercase())
        })
    }),
    ("lower-case digits only", "bytes", |input, _| {
        digits(input, |byte| {
            digit(byte).filter(|_| !byte.is_ascii_uppercase())
        })
    }),
    ("no mixed case", "bytes", |input, _| {
        Reply::output(unescape_with(input, same_case))
    }),
    ("any letter is a digit", "bytes", |input, _| {
        digits(input, |byte| {
            char::from(byte).to_digit(36).map(|value| value as u8)
        })
    }),
    ("the digits start one early", "bytes", |input, _| {
        one_more_digit(input, b'/')
    }),
    ("the digits end one late", "bytes", |input, _| {
        one_more_digit(input, b':')
    }),
    ("the capitals start one early", "bytes", |input, _| {
        one_more_digit(input, b'@')
    }),
    ("the capitals end one late", "bytes", |input, _| {
        one_more_digit(input, b'G')
    }),
    ("the small letters start one early", "bytes", |input, _| {
        one_more_digit(input, b'`')
    }),
    ("the small letters end one late", "rfc3986", |input, _| {
        or_reject(unescape_strictly(&swap(input, b'g', b'f')).map(|_| unescape(input)))
    }),
    ("the table ignores the high bit", "bytes", |input, _| {
        digits(input, |byte| digit(byte & 0x7f))
    }),
    (
        "case is folded by setting a bit, so controls are digits",
        "bytes",
        |input, _| digits(input, |byte| digit(byte | 0x20)),
    ),
    ("only the first digit is checked", "bytes", |input, _| {
        Reply::output(unescape_with(input, |high, low| {
            Some(digit(high)? << 4 | digit(low).unwrap_or(0))
        }))
    }),
    ("from_str_radix takes a plus sign", "bytes", |input, _| {
        Reply::output(unescape_with(input, |high, low| {
            u8::from_str_radix(str::from_utf8(&[high, low]).ok()?, 16).ok()
        }))
    }),
    ("strtol takes a minus sign", "bytes", |input, _| {
        Reply::output(unescape_with(input, |high, low| {
            if high == b'-' {
                digit(low).map(u8::wrapping_neg)
            } else {
                pair(high, low)
            }
        }))
    }),
    ("strtol skips a blank", "bytes", |input, _| {
        Reply::output(unescape_with(input, |high, low| {
            if high == b' ' {
                digit(low)
            } else {
                pair(high, low)
            }
        }))
    }),
    ("one digit is enough at the end", "bytes", |input, _| {
        otherwise(input, |after| match after {
            [only] => Some((vec![digit(*only)?], 1)),
            _ => None,
        })
    }),
    ("a bare percent sign is dropped", "bytes", |input, _| {
        otherwise(input, |_| Some((vec![], 0)))
    }),
    ("a trailing percent sign is dropped", "bytes", |input, _| {
        otherwise(input, |after| after.is_empty().then_some((vec![], 0)))
    }),
    (
        "a broken escape takes two bytes with it",
        "bytes",
        |input, _| otherwise(input, |after| Some(([b"%", after.get(..2)?].concat(), 2))),
    ),
    ("%% is one percent sign", "bytes", |input, _| {
        otherwise(input, |after| {
            after.starts_with(b"%").then(|| (vec![b'%'], 1))
        })
    }),
    ("%uXXXX is decoded", "bytes", |input, _| {
        otherwise(input, |after| {
            let digits = after.strip_prefix(b"u")?;
            let code = u32::from(escape_at(digits)?) << 8 | u32::from(escape_at(&digits[2..])?);
            Some((char::from_u32(code)?.to_string().into_bytes(), 5))
        })
    }),
    ("it reads past the end", "bytes", |input, _| {
        Reply::output(scan(input, |after| {
            Some((vec![pair(after[0], after[1])?], 2))
        }))
    }),
    (
        "an escape at the very end is missed",
        "bytes",
        |input, _| {
            Reply::output(scan(input, |after| {
                Some((vec![escape_at(after).filter(|_| after.len() > 2)?], 2))
            }))
        },
    ),
    ("one bad escape spoils all", "bytes", |input, _| {
        Reply::output(unescape_strictly(input).unwrap_or(input.to_vec()))
    }),
    ("it decodes twice", "bytes", |input, _| {
        Reply::output(unescape(&unescape(input)))
    }),
    ("plus is a space in a path", "bytes", |input, _| {
        Reply::output(unescape(&spaced(input)))
    }),
    ("plus is replaced too late", "bytes-form", |input, _| {
        Reply::output(spaced(&unescape(input)))
    }),
    (
        "plus is missed when there is no escape",
        "bytes-form",
        |input, _| {
            Reply::output(if input.contains(&b'%') {
                unescape(&spaced(input))
            } else {
                input.to_vec()
            })
        },
    ),
    (
        "only the first plus is replaced",
        "whatwg-form",
        |input, charset| whatwg(text(input).replacen('+', " ", 1).as_bytes(), charset),
    ),
    ("the output is a C string", "bytes", |input, _| {
        Reply::output(before(&unescape(input), 0))
    }),
    ("the input is a C string", "bytes", |input, _| {
        Reply::output(unescape(before(input, 0)))
    }),
    ("zero means no digit pair", "bytes", |input, _| {
        Reply::output(unescape_with(input, |high, low| {
            pair(high, low).filter(|&byte| byte != 0)
        }))
    }),
    ("%FF is taken for -1", "bytes", |input, _| {
        Reply::output(unescape_with(input, |high, low| {
            pair(high, low).filter(|&byte| byte != 0xff)
        }))
    }),
    ("%2F stays escaped", "bytes", |input, _| {
        Reply::output(unescape_with(input, |high, low| {
            pair(high, low).filter(|&byte| byte != b'/')
        }))
    }),
    ("it stops at a fragment", "bytes", |input, _| {
        Reply::output(unescape(before(input, b'#')))
    }),
    ("it stops at a line feed", "bytes", |input, _| {
        Reply::output(unescape(before(input, b'\n')))
    }),
    ("the input is trimmed", "bytes", |input, _| {
        Reply::output(unescape(input.trim_ascii()))
    }),
    ("the output is trimmed", "bytes", |input, _| {
        Reply::output(unescape(input).trim_ascii_end())
    }),
    ("backslashes become slashes", "bytes", |input, _| {
        Reply::output(unescape(&swap(input, b'\\', b'/')))
    }),
    ("printf %b reads backslashes", "bytes", |input, _| {
        Reply::output(unescape(&replace(input, "\\n", "\n")))
    }),
    ("line ends are normalised", "bytes", |input, _| {
        Reply::output(replace(&unescape(input), "\r\n", "\n"))
    }),
    (
        "blocks of 16 bytes are decoded apart",
        "bytes",
        |input, _| in_blocks(input, 16),
    ),
    (
        "blocks of 4096 bytes are decoded apart",
        "bytes",
        |input, _| in_blocks(input, 4096),
    ),
    ("blocks of 64 KiB are decoded apart", "bytes", |input, _| {
        in_blocks(input, 65536)
    }),
    ("the length is held in 16 bits", "bytes", |input, _| {
        Reply::output(unescape(&input[..input.len() % 65536]))
    }),
    ("bytes pass through lossy text", "bytes", |input, _| {
        Reply::output(&*String::from_utf8_lossy(&unescape(input)))
    }),
    ("the empty input is refused", "bytes", |input, _| {
        or_reject((!input.is_empty()).then(|| unescape(input)))
    }),
    (
        "a cut escape at the end is let through",
        "rfc3986",
        |input, _| or_reject(unescape_strictly(&[input, b"00"].concat()).map(|_| unescape(input))),
    ),
    ("only the first escape is checked", "rfc3986", |input, _| {
        let first = input.split(|&byte| byte == b'%').nth(1);
        or_reject(
            first
                .is_none_or(|after| escape_at(after).is_some())
                .then(|| unescape(input)),
        )
    }),
    (
        "a plus sign counts as a digit",
        "rfc3986-form",
        |input, _| or_reject(unescape_strictly(&spaced(&replace(input, "%+", "%0")))),
    ),
    (
        "mixed case is decoded, as in later versions",
        "python25-str",
        |input, _| Reply::output(unescape(input)),
    ),
];

fn digits(input: &[u8], digit: impl Fn(u8) -> Option<u8>) -> Reply {
    Reply::output(unescape_with(input, |high, low| {
        Some(digit(high)? << 4 | digit(low)?)
    }))
}

fn one_more_digit(input: &[u8], extra: u8) -> Reply {
    digits(input, |byte| {
        digit(byte).or((byte == extra).then_some(byte & 15))
    })
}

/// Decodes good escapes, and leaves the rest to `malformed`.
fn otherwise(input: &[u8], malformed: impl Fn(&[u8]) -> Option<(Vec<u8>, usize)>) -> Reply {
    Reply::output(scan(input, |after| {
        escape_at(after)
            .map(|byte| (vec![byte], 2))
            .or_else(|| malformed(after))
    }))
}

fn before(bytes: &[u8], end: u8) -> &[u8] {
    bytes.split(|&byte| byte == end).next().unwrap()
}

fn replace(bytes: &[u8], from: &str, to: &str) -> Vec<u8> {
    latin1(bytes)
        .replace(from, to)
        .chars()
        .map(|c| c as u8)
        .collect()
}

fn in_blocks(input: &[u8], size: usize) -> Reply {
    Reply::Output(input.chunks(size).flat_map(unescape).collect())
}
