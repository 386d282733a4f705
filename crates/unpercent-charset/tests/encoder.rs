//! Requoting, IRIs and lower-case hex.

use std::borrow::Cow;

use unpercent_bytes::EncodeSet;
use unpercent_charset::{Charset, Decoder, Encoder};

#[test]
fn requoting_keeps_valid_escapes_only() {
    for (set, text, expected) in [
        (EncodeSet::PATH, "/a b%2f%zz%4", "/a%20b%2f%25zz%254"),
        (EncodeSet::UNRESERVED, "%%41+é", "%25%41%2B%C3%A9"),
        (EncodeSet::FORM, "a+b c%2B", "a+b+c%2B"),
        (EncodeSet::UNRESERVED.escape(b"4"), "%414", "%41%34"),
    ] {
        let encoder = Encoder::new(Charset::UTF_8).set(set).keep_escapes(true);
        assert_eq!(encoder.encode(text).unwrap(), expected);
        assert!(matches!(encoder.encode(expected), Ok(Cow::Borrowed(_))));
    }
}

#[test]
fn bytes_that_only_look_like_an_escape_or_like_utf_8_are_escaped() {
    // In JIS X 0208 these three characters are 25 41, 30 21 and 25 2B.
    let jis = Encoder::new(Charset::ISO_2022_JP).set(EncodeSet::C0_CONTROL.space_as_plus(true));
    assert_eq!(
        jis.keep_escapes(true).encode("チ亜カ%41+").unwrap(),
        "%1B$B%25A0!%25%2B%1B(B%41+"
    );
    let latin = Encoder::new(Charset::LATIN_1).keep_escapes(true);
    assert_eq!(latin.encode("Ã©").unwrap(), "%C3%A9");
}

#[test]
fn an_iri_keeps_characters_that_the_charset_lacks() {
    for charset in Charset::all() {
        let encoder = Encoder::new(charset).keep_non_ascii(true);
        assert_eq!(encoder.encode("日 é/😀%").unwrap(), "日%20é%2F😀%25");
        assert!(matches!(encoder.encode("日a"), Ok(Cow::Borrowed(_))));
    }
}

#[test]
fn lower_case_applies_to_every_escape_that_is_written() {
    let encoder = Encoder::new(Charset::LATIN_1)
        .lower_case(true)
        .keep_escapes(true)
        .character_references(true);
    assert_eq!(
        encoder.encode("É/%2F日").unwrap(),
        "%c9%2f%2F%26%2326085%3b"
    );
}

#[test]
fn requoting_is_idempotent_and_keeps_the_meaning() {
    const PIECES: [&str; 9] = ["%", "4", "%2f", "+", " ", "チ", "表", "g", "%25"];
    for charset in [Charset::UTF_8, Charset::SHIFT_JIS, Charset::ISO_2022_JP] {
        for (set, iri) in [(EncodeSet::PATH, false), (EncodeSet::FORM, true)] {
            let encoder = Encoder::new(charset).set(set).keep_non_ascii(iri);
            let encoder = encoder.keep_escapes(true);
            let decoder = Decoder::new(charset).plus_as_space(set.is_space_as_plus());
            for number in 0..9 * 9 * 9 {
                let text = [1, 9, 81].map(|place| PIECES[number / place % 9]).concat();
                let once = encoder.encode(&text).unwrap();
                assert_eq!(encoder.encode(&once).unwrap(), once, "{charset} {text}");
                assert_eq!(decoder.decode(&*once), decoder.decode(&text), "{text}");
            }
        }
    }
}

#[test]
fn an_escape_is_encoded_again_unless_it_is_kept() {
    let encoder = Encoder::new(Charset::LATIN_1);
    assert_eq!(encoder.encode("é%41").unwrap(), "%E9%2541");
}
