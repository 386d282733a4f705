//! What no profile's whole answer shows. Each expected value follows from the documentation.

use std::borrow::Cow;

use unpercent_bytes::ByteSet;
use unpercent_charset::{
    Charset, Decoder, Encoder, ErrorKind, Errors, Literals, WINDOW, Wtf8, is_control,
};

const UTF_8: Decoder = Decoder::new(Charset::UTF_8);

fn wtf8(units: &[u16]) -> Wtf8 {
    let mut text = Wtf8::default();
    units.iter().for_each(|&unit| text.push_code_unit(unit));
    text
}

#[test]
fn a_lone_surrogate_takes_its_three_byte_form() {
    for (unit, bytes) in [
        (0xD800, b"\xED\xA0\x80"),
        (0xDB7E, b"\xED\xAD\xBE"),
        (0xDFFF, b"\xED\xBF\xBF"),
    ] {
        let text = wtf8(&[unit]);
        assert_eq!(
            (text.as_bytes(), Wtf8::surrogate(bytes)),
            (&bytes[..], Some(unit))
        );
        assert_eq!(text.clone().into_string(), Err(text));
    }
    assert_eq!(Wtf8::surrogate("\u{D7FF}".as_bytes()), None);
}

#[test]
fn only_a_high_surrogate_and_then_a_low_one_join() {
    let text = wtf8(&[0x61, 0xDE00, 0xD83D, 0xD83D, 0xDE00, 0xD83D, 0xE9]);
    assert_eq!(text.to_string_lossy(), "a\u{FFFD}\u{FFFD}😀\u{FFFD}é");
    assert_eq!(Wtf8::from(String::from("é")).into_string().unwrap(), "é");
}

#[test]
fn controls_are_cc_the_two_separators_and_bidi_control() {
    let expected = [
        0..=0x1F,
        0x7F..=0x9F,
        0x61C..=0x61C,
        0x200E..=0x200F,
        0x2028..=0x202E,
        0x2066..=0x2069,
    ];
    let controls = ('\0'..='\u{2100}')
        .filter(|&c| is_control(c))
        .map(u32::from);
    assert!(controls.eq(expected.into_iter().flatten()));
}

#[test]
fn a_long_input_keeps_what_a_short_one_does() {
    let (readable, line) = (UTF_8.keep_controls(true), "%41\n".repeat(200));
    for (end, kept) in [("", ""), ("%0a", "%0a"), ("%C2%85", "%C2%85")] {
        assert_eq!(
            readable.decode(&(line.clone() + end)).unwrap(),
            "A\n".repeat(200) + kept
        );
    }
    let slashes = UTF_8.keep(ByteSet::of(b"/"));
    assert_eq!(
        slashes.decode(&(line + "/%2F")).unwrap(),
        "A\n".repeat(200) + "/%2F"
    );
}

/// The second time, each code is one that the process has met before.
#[test]
fn a_code_reads_the_same_each_time() {
    for (charset, input, output) in [
        (Charset::ISO_8859_2, "%B1%85%B1", "ą%85ą"),
        (
            Charset::SHIFT_JIS,
            "%93%FA%B1%80%81%22%85%40%B1",
            "日ｱ%80%81\"%85@ｱ",
        ),
        (Charset::BIG5, "%88%62%A4%FF%A4%40", "Ê\u{304}%A4%FF一"),
    ] {
        let readable = Decoder::new(charset)
            .errors(Errors::KeepEscaped)
            .keep_controls(true);
        assert_eq!(readable.decode(&input.repeat(2)).unwrap(), output.repeat(2));
    }
}

#[test]
fn a_character_may_straddle_the_end_of_a_window() {
    let decoder = UTF_8.utf16_escapes(true);
    for start in ["", "%2E"] {
        for spelling in ["😀", "%F0%9F%98%80", "%uD83D%uDE00"] {
            for inside in [1, 2, 3, 6, 7, 11] {
                let padding = ".".repeat(WINDOW - inside - start.len());
                let input = [start, &padding, spelling, "z"].concat();
                assert_eq!(
                    decoder.decode(&input).unwrap().trim_start_matches('.'),
                    "😀z"
                );
            }
        }
    }
}

#[test]
fn a_long_piece_may_finish_a_held_character() {
    let (mut stream, mut out) = (UTF_8.stream(), String::new());
    let long = format!("7%A5{}%E6", "%E6%97%A5".repeat(9));
    stream.push("a%E6%9", &mut out).unwrap();
    stream.push(&long, &mut out).unwrap();
    let error = stream.push_last(format!("%9{long}"), &mut out).unwrap_err();
    assert_eq!(
        (out, error.range()),
        (format!("a{}", "日".repeat(20)), 181..184)
    );
}

#[test]
fn a_stream_writes_text_as_soon_as_it_is_settled() {
    let written = |piece: &str| {
        let mut out = String::new();
        let decoder = UTF_8.utf16_escapes(true).errors(Errors::Replace);
        decoder.stream().push(piece, &mut out).unwrap();
        out
    };
    let pieces = [
        "%41%u004",
        "%u0041",
        "%u00z",
        "%uD83D%uDE0",
        "%uD83Dz",
        "%uD83D%u0041",
    ];
    assert_eq!(
        pieces.map(written),
        ["A", "A", "%u00z", "", "\u{FFFD}z", "\u{FFFD}A"]
    );
}

#[test]
fn a_literal_that_the_end_cuts_short_is_a_fault() {
    for (literals, kind) in [
        (Literals::Utf8, "invalid-input"),
        (Literals::Refused, "non-ascii"),
    ] {
        let error = UTF_8.literals(literals).decode(b"a\xE6\x97").unwrap_err();
        assert_eq!((error.kind().name(), error.range()), (kind, 1..3));
    }
}

#[test]
fn encoding_borrows_just_when_nothing_changes() {
    for charset in [Charset::UTF_8, Charset::GBK, Charset::ISO_2022_JP] {
        assert!(matches!(
            Encoder::new(charset).encode("a"),
            Ok(Cow::Borrowed("a"))
        ));
        assert_eq!(Encoder::new(charset).encode("a/").unwrap(), "a%2F");
    }
}

#[test]
fn debug_output_names_the_charset() {
    assert_eq!(format!("{:?}", Charset::EUC_JP), "Charset(euc-jp)");
}

#[test]
fn every_ascii_character_is_in_ascii() {
    let decoder = Decoder::new(Charset::ASCII).keep_controls(true);
    assert_eq!(decoder.decode("%41%0A").unwrap(), "A%0A");
    assert_eq!(Encoder::new(Charset::ASCII).encode("A\n").unwrap(), "A%0A");
}

#[test]
fn a_character_that_ascii_lacks_is_refused_or_named() {
    let encoder = Encoder::new(Charset::ASCII);
    assert_eq!(encoder.encode("abcé").unwrap_err().range(), 3..5);
    let named = encoder.character_references(true).encode("aé");
    assert_eq!(named.unwrap(), "a%26%23233%3B");
}

#[test]
fn a_stream_does_not_wait_for_a_character_that_was_cut_short() {
    let (mut stream, mut out) = (UTF_8.errors(Errors::Replace).stream(), String::new());
    stream.push(b"\xE6%41%E6\xC3\xA9", &mut out).unwrap();
    assert_eq!(out, "\u{FFFD}A\u{FFFD}é");
}

#[test]
fn finishing_a_stream_settles_what_it_held() {
    let (mut stream, mut out) = (UTF_8.stream(), String::new());
    stream.push("a%E6", &mut out).unwrap();
    assert_eq!(stream.finish(&mut out).unwrap_err().range(), 1..4);
}

#[test]
fn a_code_before_a_nul_does_not_change_how_later_ones_read() {
    let cyrillic = Decoder::new(Charset::WINDOWS_1251);
    assert_eq!(cyrillic.decode("%C1%00%BF").unwrap(), "Б\0ї");

    let decoder = Decoder::new(Charset::EUC_JP).errors(Errors::Replace);
    assert_eq!(decoder.decode("%C6%00").unwrap(), "\u{FFFD}\0");
    let (mut stream, mut out) = (decoder.stream(), String::new());
    stream.push("%C6", &mut out).unwrap();
    stream.push_last("%FC", &mut out).unwrap();
    assert_eq!(out, "日");
}

#[test]
fn a_lead_byte_at_the_end_does_not_change_how_later_pairs_read() {
    for charset in [Charset::SHIFT_JIS, Charset::PYTHON_CP932] {
        let decoder = Decoder::new(charset).errors(Errors::Replace);
        assert_eq!(decoder.decode("%93").unwrap(), "\u{FFFD}");
        assert_eq!(decoder.decode("%93%FA").unwrap(), "日");
    }
}

#[test]
fn each_replacement_is_counted_as_invalid_text() {
    for charset in [Charset::UTF_8, Charset::SHIFT_JIS, Charset::ISO_2022_JP] {
        let mut stream = Decoder::new(charset).errors(Errors::Replace).stream();
        let mut out = String::new();
        stream.push_last("%FFa%FFb%FFc%E3", &mut out).unwrap();
        assert_eq!(out, "\u{FFFD}a\u{FFFD}b\u{FFFD}c\u{FFFD}");
        let kinds = [ErrorKind::InvalidText, ErrorKind::InvalidInput];
        assert_eq!(kinds.map(|it| stream.recovered(it)), [4, 0], "{charset}");
    }
}

#[test]
fn ascii_is_its_own_text_except_in_iso_2022_jp() {
    let shifted = b"\x1B$BF|\x1B(B";
    for charset in Charset::all() {
        let has_shifts = charset == Charset::ISO_2022_JP;
        assert_eq!(Decoder::new(charset).keeps_ascii(), !has_shifts);
        assert_eq!(charset.decode(shifted).unwrap() == "日", has_shifts);
    }
    let text = Charset::UTF_8.decode("日".as_bytes());
    assert!(matches!(text, Ok(Cow::Borrowed("日"))));
}
