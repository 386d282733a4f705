//! The options that no profile uses. Each answer follows from the option's documentation.

use unpercent_bytes::ByteSet;
use unpercent_charset::{Charset, Decoder, Encoder, ErrorKind, Errors, Literals};

const UTF_8: Decoder = Decoder::new(Charset::UTF_8);
const SHIFT_JIS: Decoder = Decoder::new(Charset::SHIFT_JIS);

/// Decodes whole and at every split, and gives the text or the fault.
fn decode(decoder: Decoder, input: impl AsRef<[u8]>) -> String {
    let input = input.as_ref();
    let whole = decoder.decode(input).map(String::from);
    for split in 0..=input.len() {
        let (mut stream, mut out) = (decoder.stream(), String::new());
        let _ = stream.push(&input[..split], &mut out);
        assert_eq!(
            stream.push_last(&input[split..], &mut out).map(|()| out),
            whole,
            "{split}"
        );
    }
    whole.unwrap_or_else(|error| format!("{} {:?}", error.kind().name(), error.range()))
}

#[test]
fn error_policies() {
    let with = |errors| decode(SHIFT_JIS.errors(errors), "é%93%fa%85%aD%81%22");
    assert_eq!(with(Errors::Strict), "invalid-text 8..14");
    assert_eq!(with(Errors::Replace), "é日\u{FFFD}\u{FFFD}\"");
    assert_eq!(with(Errors::Ignore), "é日\"");
    assert_eq!(with(Errors::KeepEscaped), "é日%85%aD%81\"");
}

#[test]
fn raw_bytes() {
    let input = b"a\x93\xfa%96{\x8c%EA\xe6\x97";
    assert_eq!(decode(SHIFT_JIS, input), "invalid-input 1..2");
    assert_eq!(
        decode(SHIFT_JIS.errors(Errors::KeepEscaped), input),
        "a%93%FA本%8C%EA%E6%97"
    );
    assert_eq!(
        decode(SHIFT_JIS.literals(Literals::Raw), &input[..11]),
        "a日本語"
    );
    assert_eq!(decode(UTF_8.literals(Literals::Raw), b"\xe6%97\xa5"), "日");
    assert_eq!(decode(UTF_8, b"\xe6%97\xa5"), "invalid-input 0..1");
    assert_eq!(
        decode(UTF_8.literals(Literals::Refused), "%41日"),
        "non-ascii 3..6"
    );
}

#[test]
fn keeping_is_by_character() {
    let keep = ByteSet::of(b"\\ \xe9");
    assert_eq!(decode(SHIFT_JIS.keep(keep), "%95%5C%5c\\"), "表%5c\\");
    assert_eq!(
        decode(UTF_8.keep(keep).plus_as_space(true), "%20+%C3%A9"),
        "%20 é"
    );
    assert_eq!(decode(UTF_8.keep(keep), "%5C+%E9%A6%99"), "%5C+香");
}

#[test]
fn utf16_escapes() {
    let decoder = SHIFT_JIS.utf16_escapes(true);
    assert_eq!(
        decode(decoder, "u%u5C71%93%FA%ud83d%uDE00%83u%U0041%u12"),
        "u山日😀ブ%U0041%u12"
    );
    assert_eq!(decode(decoder, "%u12g4%25u0041%%u0041"), "%u12g4%u0041%A");
    assert_eq!(decode(decoder, "a%uD83D%u0041"), "invalid-text 1..7");
    assert_eq!(decode(decoder, "%93%u0041"), "invalid-text 0..3");
    assert_eq!(
        decode(decoder.strict_escapes(true), "%u0041%u12"),
        "malformed-escape 6..7"
    );
    let readable = decoder.errors(Errors::KeepEscaped).keep_controls(true);
    assert_eq!(
        decode(readable, "%u000a%uDE00%u202E%uD83D"),
        "%u000a%uDE00%u202E%uD83D"
    );
    assert_eq!(decode(UTF_8.utf16_escapes(true), "%u00e9%C3%A9"), "éé");
    assert_eq!(
        decode(
            Decoder::new(Charset::ISO_2022_JP).utf16_escapes(true),
            "%1B$BF|%u0041F|"
        ),
        "日AF|"
    );
}

#[test]
fn a_stream_starts_each_input_afresh_and_counts_its_faults() {
    let mut stream = Decoder::new(Charset::ISO_2022_JP)
        .errors(Errors::Ignore)
        .stream();
    let mut out = String::new();
    stream.push_last("%1B$BF|%FF%FF%FF", &mut out).unwrap();
    stream.push_last(b"F|\xff\xff", &mut out).unwrap();
    assert_eq!(out, "日F|");
    let kinds = [
        ErrorKind::InvalidText,
        ErrorKind::InvalidInput,
        ErrorKind::NonAscii,
    ];
    assert_eq!(kinds.map(|kind| stream.recovered(kind)), [3, 2, 0]);
}

#[test]
fn a_stream_reports_an_error_as_soon_as_it_is_certain() {
    let (mut stream, mut out) = (UTF_8.stream(), String::new());
    assert_eq!(stream.push("ab%E6%9", &mut out), Ok(()));
    assert_eq!(stream.push("7z", &mut out).unwrap_err().range(), 2..8);
    assert_eq!(out, "ab");
}

#[test]
fn plain_bytes() {
    assert_eq!(Charset::SHIFT_JIS.decode(b"%41\x93\xfa").unwrap(), "%41日");
    assert_eq!(Charset::LATIN_1.decode("é".as_bytes()).unwrap(), "Ã©");
    assert_eq!(
        Charset::EUC_JP.decode(b"a\x8f\xa2").unwrap_err().range(),
        1..3
    );
    assert!(matches!(
        Charset::GBK.decode(b"abc"),
        Ok(std::borrow::Cow::Borrowed("abc"))
    ));
}

/// The answers are those of CPython 3.11's `quote(text, encoding=...)`.
#[test]
fn python_tables_encode_as_python_does() {
    let encode = |charset, text| Encoder::new(charset).encode(text).ok();
    assert_eq!(
        encode(Charset::PYTHON_SHIFT_JIS, "〜ｱ").unwrap(),
        "%81%60%B1"
    );
    assert_eq!(
        encode(Charset::PYTHON_CP932, "ⅰ①\u{E000}").unwrap(),
        "%EE%EF%87%40%F0%40"
    );
    assert_eq!(
        encode(Charset::PYTHON_EUC_JP, "~é日").unwrap(),
        "~%8F%AB%B1%C6%FC"
    );
    assert_eq!(encode(Charset::PYTHON_SHIFT_JIS, "①"), None);
}

#[test]
fn messages() {
    let decoder = SHIFT_JIS.strict_escapes(true);
    let errors = [
        decoder.decode("a%zz").unwrap_err(),
        decoder.decode("a%FF").unwrap_err(),
        decoder.decode(b"a\xff").unwrap_err(),
        decoder
            .literals(Literals::Refused)
            .decode("aé")
            .unwrap_err(),
        Encoder::new(Charset::PYTHON_CP932)
            .encode("aæ")
            .unwrap_err(),
    ];
    let lines = errors.map(|error| format!("{}: {error}\n  {error:#}\n", error.kind().name()));
    insta::assert_snapshot!(lines.concat());
}
