//! The library against percent-encoding and urlencoding.

use std::borrow::Cow;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use unpercent::bytes::{self, Backend};
use unpercent::{ByteSet, Charset, Decoder, Errors, Profile};

use crate::race::{gigabytes_a_second, heading, over, race, ratio, row};
use crate::workloads;

fn percent_encoding(value: &str) -> Cow<'_, [u8]> {
    percent_decode_str(value).into()
}

fn urlencoding(value: &str) -> Cow<'_, [u8]> {
    urlencoding::decode_binary(value.as_bytes())
}

/// The times of the faster peer and of `ours`.
fn against_peers<'a, T>(values: &'a [String], ours: impl FnMut(&'a str) -> T) -> (f64, f64) {
    let [first, second, ours] = race([
        &mut over(values, percent_encoding),
        &mut over(values, urlencoding),
        &mut over(values, ours),
    ]);
    (first.min(second), ours)
}

fn decode_one(value: &str) -> Cow<'_, [u8]> {
    bytes::decode(value.as_bytes())
}

pub fn decode() {
    heading(&[
        "workload",
        "bulk, GB/s",
        "bulk",
        "bulk, share of memcpy",
        "short",
        "short, `decode_into`",
    ]);
    for workload in workloads::all() {
        let mut out = Vec::new();
        let mut decode_into = |value: &str| {
            out.clear();
            bytes::decode_into(value.as_bytes(), &mut out);
            out.last().copied()
        };
        for value in workload.short.iter().chain(&workload.bulk) {
            assert!(
                decode_one(value) == percent_encoding(value)
                    && decode_one(value) == urlencoding(value)
            );
            assert_eq!(decode_into(value), urlencoding(value).last().copied());
        }
        let escaped: Vec<String> = workload
            .short
            .iter()
            .filter(|value| value.contains('%'))
            .cloned()
            .collect();
        let bulk = against_peers(&workload.bulk, decode_one);
        let [copy, ours] = race([
            &mut over(&workload.bulk, str::to_owned),
            &mut over(&workload.bulk, decode_one),
        ]);
        let short = against_peers(&workload.short, decode_one);
        let into = against_peers(&escaped, decode_into);
        row(&[
            workload.name.into(),
            gigabytes_a_second(&workload.bulk, bulk.1),
            ratio(bulk.0, bulk.1, 6.0),
            format!("{:.2}", copy / ours),
            ratio(short.0, short.1, 1.5),
            ratio(into.0, into.1, 3.0),
        ]);
    }
}

/// Each kernel in bulk, on short values, and in bulk with all options on.
pub fn kernels() {
    let names: Vec<String> = Backend::available()
        .map(|backend| format!("{backend:?}"))
        .collect();
    heading(
        &[
            &["bulk / short / bulk with options"][..],
            &names.iter().map(String::as_str).collect::<Vec<_>>(),
        ]
        .concat(),
    );
    for workload in workloads::all() {
        let cells = Backend::available().map(|backend| {
            let plain = bytes::Decoder::new().backend(backend);
            let is_sound = plain
                .strict(true)
                .decode(workload.bulk[0].as_bytes())
                .is_ok();
            let options = plain
                .strict(is_sound)
                .plus_as_space(true)
                .keep(ByteSet::of(b"\x01"));
            let runs = [
                (&workload.bulk[..], plain),
                (&workload.short, plain),
                (&workload.bulk, options),
            ];
            let ratios = runs.map(|(values, decoder)| {
                let decode = |value| decoder.decode(str::as_bytes(value)).unwrap();
                let plus = decode("+");
                for value in values {
                    let spaced = value.replace('+', str::from_utf8(&plus).unwrap());
                    assert!(decode(value) == urlencoding(&spaced));
                }
                let (theirs, ours) = against_peers(values, decode);
                ratio(theirs, ours, 0.0)
            });
            ratios.join(" / ")
        });
        row(&[vec![workload.name.into()], cells.collect()].concat());
    }
}

/// All the way to text, against the faster peer followed by encoding_rs.
pub fn text() {
    heading(&["to text", "bulk, GB/s", "bulk", "short"]);
    for workload in workloads::all() {
        let decoder = Decoder::new(workload.charset).errors(Errors::Replace);
        let encoding = workload.charset.encoding().unwrap();
        let finish = |bytes: Cow<[u8]>| encoding.decode_without_bom_handling(&bytes).0.len();
        let [bulk, short] = [&workload.bulk[..], &workload.short].map(|values| {
            for value in values {
                assert!(
                    decoder.decode(value).unwrap()
                        == encoding.decode_without_bom_handling(&urlencoding(value)).0
                );
            }
            let [first, second, ours] = race([
                &mut over(values, |value| finish(percent_encoding(value))),
                &mut over(values, |value| finish(urlencoding(value))),
                &mut over(values, |value| decoder.decode(value)),
            ]);
            (first.min(second), ours)
        });
        let speed = gigabytes_a_second(&workload.bulk, bulk.1);
        row(&[
            workload.name.into(),
            speed,
            ratio(bulk.0, bulk.1, 0.0),
            ratio(short.0, short.1, 0.0),
        ]);
    }
}

pub fn encode() {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC
        .remove(b'-')
        .remove(b'.')
        .remove(b'_')
        .remove(b'~');
    fn theirs(text: &str) -> Cow<'_, str> {
        utf8_percent_encode(text, RESERVED).into()
    }
    heading(&["`encode`, against percent-encoding", "bulk", "short"]);
    for workload in workloads::all()
        .into_iter()
        .filter(|workload| workload.charset == Charset::UTF_8)
    {
        let ratios = [&workload.bulk[..], &workload.short].map(|values| {
            let texts: Vec<String> = values
                .iter()
                .map(|value| unpercent::decode(value).into())
                .collect();
            assert!(
                texts
                    .iter()
                    .all(|text| unpercent::encode(text) == theirs(text))
            );
            let [theirs, ours] = race([
                &mut over(&texts, theirs),
                &mut over(&texts, unpercent::encode),
            ]);
            ratio(theirs, ours, 1.0)
        });
        row(&[&[workload.name.into()][..], &ratios].concat());
    }
}

/// Ten times the input should take ten times as long.
pub fn worst_cases() {
    let decoders = [
        (Profile::Bytes, Charset::UTF_8),
        (Profile::Readable, Charset::UTF_8),
        (Profile::Readable, Charset::SHIFT_JIS),
        (Profile::Python25Unicode, Charset::ASCII),
    ];
    heading(&[
        "time of 10 MB ÷ 1 MB (GB/s)",
        "`bytes`",
        "`readable`",
        "`readable`, Shift_JIS",
        "`python25-unicode`",
    ]);
    for piece in ["%", "%FF", "%0A", "é%41", "%5A"] {
        let [small, large] =
            [1, 10].map(|megabytes| [piece.repeat(megabytes * 1_000_000 / piece.len())]);
        let cells = decoders.map(|(profile, charset)| {
            let decode = |value: &str| {
                profile
                    .decode(value, Some(charset))
                    .unwrap()
                    .as_bytes()
                    .len()
            };
            let [short, long] = race([&mut over(&small, decode), &mut over(&large, decode)]);
            format!("{:.1} ({})", long / short, gigabytes_a_second(&large, long))
        });
        row(&[&[format!("`{piece}` repeated")][..], &cells].concat());
    }
}
