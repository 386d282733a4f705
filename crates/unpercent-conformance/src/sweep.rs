//! Generated cases: every byte pair after `%`, and whole charset tables.
//!
//! Unlike a vector, such a case gets its answer from our own profile. Its id spells its bytes.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use unpercent::{Charset, Profile};

use crate::error::Error;
use crate::plan::{Selection, Test, Trap};
use crate::protocol::Request;

pub(crate) const PREFIX: &str = "sweep/";
pub(crate) const SOURCE: &str = "computed by unpercent";
const PAIRS: &str = "sweep-pairs";
const TABLES: &str = "sweep-tables";
pub(crate) const TAGS: [&str; 2] = [PAIRS, TABLES];

pub(crate) fn trap(tag: &str) -> Option<Trap<'static>> {
    match tag {
        PAIRS => Some(Trap {
            trap: "Some pair of bytes after % is misread. This sweep tries them all; its answers are computed by unpercent.",
            why: "One wrong entry in a table of digits lets two parsers see different bytes in one URL.",
            fix: "Take exactly 0-9, A-F and a-f for digits, and look at both before consuming either.",
        }),
        TABLES => Some(Trap {
            trap: "Some code of a charset is misread. This sweep tries whole tables; its answers are computed by unpercent.",
            why: "Tables of the same name differ in a few codes, and in how much a bad sequence swallows.",
            fix: "Use the table and the error recovery that the charset's name stands for, or reply `unsupported`.",
        }),
        _ => None,
    }
}

/// The bytes that may stand at each position of a sequence.
type Shape = Vec<RangeInclusive<u8>>;

const ANY: RangeInclusive<u8> = 0..=0xff;

fn table(charset: Charset) -> Vec<Shape> {
    let exactly = |bytes: &[u8]| -> Shape { bytes.iter().map(|&byte| byte..=byte).collect() };
    let shifted = |escape: &[u8], code: Shape| [exactly(escape), code, exactly(b"\x1b(B")].concat();
    let four_bytes = |lead| vec![lead, 0x30..=0x39, 0x81..=0xfe, 0x30..=0x39];
    let (pairs, trail) = (vec![0x80..=0xff, ANY], || 0x80..=0xbf);
    let longer = match charset.name() {
        "utf-8" => vec![
            pairs,
            vec![0xe0..=0xef, trail(), trail()],
            vec![0xf0..=0xf7, trail(), 0x80..=0x80, 0x80..=0x80],
            vec![0xf0..=0xf7, trail(), 0xbf..=0xbf, 0xbf..=0xbf],
        ],
        "euc-jp" | "python:euc_jp" => vec![pairs, vec![0x8f..=0x8f, 0xa1..=0xfe, 0xa1..=0xfe]],
        // The table ends at 84. From 90 to E3 the mapping is arithmetic, so its two ends will do.
        "gbk" | "gb18030" => vec![
            pairs,
            four_bytes(0x81..=0x84),
            four_bytes(0x90..=0x90),
            four_bytes(0xe3..=0xe3),
        ],
        "iso-2022-jp" => vec![
            shifted(b"\x1b$B", vec![0x21..=0x7e, 0x21..=0x7e]),
            shifted(b"\x1b(J", vec![ANY]),
            shifted(b"\x1b(I", vec![ANY]),
        ],
        "shift_jis" | "python:shift_jis" | "python:cp932" | "big5" | "euc-kr" => vec![pairs],
        _ => vec![],
    };
    [vec![vec![ANY]], longer].concat()
}

fn sequences(shape: &Shape) -> Vec<Vec<u8>> {
    shape.iter().fold(vec![Vec::new()], |starts, range| {
        let extend = |start: Vec<u8>| {
            range
                .clone()
                .map(move |byte| [&start[..], &[byte]].concat())
        };
        starts.into_iter().flat_map(extend).collect()
    })
}

fn escaped(bytes: &[u8]) -> Vec<u8> {
    let digits = hex::encode_upper(bytes);
    digits
        .as_bytes()
        .chunks(2)
        .flat_map(|pair| [b'%', pair[0], pair[1]])
        .collect()
}

/// A sweep runs when all are asked for, or when a filter names it.
fn is_wanted(selection: &Selection, tag: &str, prefix: &str) -> bool {
    let could_match = |pattern: &String| {
        let literal = pattern.split('*').next().unwrap_or_default();
        literal.starts_with(prefix) || prefix.starts_with(literal)
    };
    let is_named =
        selection.ids.iter().any(|id| id.starts_with(PREFIX)) || !selection.tags.is_empty();
    (selection.exhaustive || is_named)
        && selection.wants_tags(&[tag])
        && (selection.ids.is_empty() || selection.ids.iter().any(could_match))
}

pub(crate) fn tests(selection: &Selection, profile: Profile) -> Result<Vec<Test<'static>>, Error> {
    let default = profile.default_charset();
    let mut sweeps = vec![(PAIRS, "pair", default, vec![vec![ANY, ANY]])];
    match default {
        Some(_) => sweeps.extend(
            Charset::all().map(|charset| (TABLES, charset.name(), Some(charset), table(charset))),
        ),
        None => sweeps.push((TABLES, "utf-8", None, table(Charset::UTF_8))),
    }

    let only = selection.charset_for(profile)?;
    let mut tests = Vec::new();
    for (trap, name, charset, shapes) in sweeps {
        let prefix = format!("{PREFIX}{name}/");
        if !is_wanted(selection, trap, &prefix) || only.is_some() && only != charset {
            continue;
        }
        for bytes in shapes.iter().flat_map(sequences) {
            let id = prefix.clone() + &hex::encode(&bytes);
            if !selection.wants_id(&id) {
                continue;
            }
            let input = if trap == PAIRS {
                [b"%", &bytes[..]].concat()
            } else {
                escaped(&bytes)
            };
            if profile.takes_text() && str::from_utf8(&input).is_err() {
                continue;
            }
            let expected = match profile.decode(&input, charset) {
                Ok(output) => Ok(Cow::Owned(output.as_bytes().to_vec())),
                Err(error) => Err(error.kind().name()),
            };
            let request = Request { input, charset };
            tests.push(Test {
                id: id.into(),
                request,
                expected,
                trap,
                case: None,
            });
        }
    }
    Ok(tests)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_multi_byte_charset_has_longer_sequences() {
        for charset in Charset::all() {
            let is_multi_byte = charset
                .encoding()
                .is_some_and(|encoding| !encoding.is_single_byte());
            let is_multi_byte = is_multi_byte || charset.name().starts_with("python:");
            assert_eq!(table(charset).len() > 1, is_multi_byte, "{charset}");
        }
    }

    #[test]
    fn a_byte_profile_gets_all_pairs_and_a_text_profile_those_that_are_text() {
        let selection = Selection {
            tags: vec![PAIRS.into()],
            ..Selection::default()
        };
        assert_eq!(tests(&selection, Profile::Bytes).unwrap().len(), 256 * 256);
        assert_eq!(
            tests(&selection, Profile::Whatwg).unwrap().len(),
            128 * 128 + 30 * 64
        );
    }

    #[test]
    fn an_id_is_enough_to_make_its_case_again() {
        let selection = Selection {
            ids: vec!["sweep/shift_jis/93fa".into()],
            ..Selection::default()
        };
        let [test] = &tests(&selection, Profile::Whatwg).unwrap()[..] else {
            panic!("not one case")
        };
        assert_eq!(test.request.input, b"%93%FA");
        assert_eq!(test.expected, Ok("日".as_bytes().into()));
    }
}
