//! The library against percent-encoding, urlencoding, form_urlencoded and ada.
//!
//! The targets are ratios to the faster of the Rust crates. ada must only not be faster than we are.

use std::borrow::Cow;

use ada_url::UrlSearchParams;
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};
use unpercent::bytes::{self, Backend};
use unpercent::{Charset, Decoder, EncodeSet, Errors, Profile};

use crate::ada;
use crate::race::{
    Report, consume, gigabytes_a_second, heading, nanoseconds_each, over, race, ratio, row,
};
use crate::workloads::{self, Workload};

/// The seconds that each took for the same values.
struct Times {
    ours: f64,
    /// The faster of the Rust crates.
    peer: f64,
    ada: f64,
    /// Allocating and copying each input, which is about the least that any of them could take.
    copy: f64,
}

/// The cells for bulk input and short values: our speed, and its ratios to the peer and to ada, and
/// the ratio of a copy to the peer.
fn cells(
    report: &mut Report,
    work: &Workload,
    times: [Times; 2],
    targets: [f64; 2],
) -> Vec<String> {
    let speeds = [
        gigabytes_a_second(&work.bulk, times[0].ours),
        nanoseconds_each(&work.short, times[1].ours),
    ];
    let mut cells = Vec::new();
    for ((speed, times), target) in speeds.into_iter().zip(times).zip(targets) {
        let peer = report.ratio(times.peer, times.ours, target);
        let ada = report.ratio(times.ada, times.ours, 1.0);
        cells.extend([speed, peer, ratio(times.peer, times.copy), ada]);
    }
    cells
}

const COLUMNS: &[&str] = &[
    "bulk, GB/s",
    "ratio",
    "a copy",
    "to ada",
    "short, ns",
    "ratio",
    "a copy",
    "to ada",
];

fn percent_encoding(value: &str) -> Cow<'_, [u8]> {
    percent_decode_str(value).into()
}

fn urlencoding(value: &str) -> Cow<'_, [u8]> {
    urlencoding::decode_binary(value.as_bytes())
}

/// Races `ours` against each peer's decoder, which `finish` follows.
fn against_decoders<'a, T>(
    values: &'a [String],
    finish: impl Fn(&[u8]),
    ours: impl FnMut(&'a str) -> T,
) -> Times {
    let [copy, first, second, ada, ours] = race([
        &mut over(values, str::to_owned),
        &mut over(values, |value| finish(&percent_encoding(value))),
        &mut over(values, |value| finish(&urlencoding(value))),
        &mut over(values, |value| ada::decode(value, &finish)),
        &mut over(values, ours),
    ]);
    let peer = first.min(second);
    Times {
        ours,
        peer,
        ada,
        copy,
    }
}

fn time_decode(values: &[String]) -> Times {
    for value in values {
        let ours = bytes::decode(value.as_bytes());
        assert!(ours == percent_encoding(value) && ours == urlencoding(value));
        ada::decode(value, |theirs| assert!(*ours == *theirs));
    }
    let ours = |value| bytes::decode(str::as_bytes(value));
    against_decoders(values, |bytes| consume(bytes), ours)
}

pub fn decode(report: &mut Report, workloads: &[Workload]) {
    heading(&[&["to bytes"], COLUMNS, &["`decode_into`"]].concat());
    for work in workloads {
        let times = [&work.bulk[..], &work.short].map(time_decode);
        let cells = cells(report, work, times, [6.0, 1.5]);

        // They are repeated, since a few values take less time than reading the clock.
        let escaped = work.short.iter().filter(|value| value.contains('%'));
        let escaped: Vec<_> = escaped.cycle().take(work.short.len()).cloned().collect();
        let mut out = Vec::new();
        for value in &escaped {
            bytes::decode_into(value.as_bytes(), &mut out);
            assert!(out.split_off(0) == *urlencoding(value));
        }
        let decode_into = |value: &str| {
            out.clear();
            bytes::decode_into(value.as_bytes(), &mut out);
            consume(&out);
        };
        let into = against_decoders(&escaped, |bytes| consume(bytes), decode_into);
        let into = report.ratio(into.peer, into.ours, 3.0);
        row(&[vec![work.name.into()], cells, vec![into]].concat());
    }
}

/// All the way to text, against each peer followed by encoding_rs.
fn time_text(values: &[String], charset: Charset) -> Times {
    let decoder = Decoder::new(charset).errors(Errors::Replace);
    let encoding = charset.encoding().unwrap();
    for value in values {
        let bytes = urlencoding(value);
        assert!(decoder.decode(value).unwrap() == encoding.decode_without_bom_handling(&bytes).0);
    }
    let finish = |bytes: &[u8]| consume(encoding.decode_without_bom_handling(bytes));
    against_decoders(values, finish, |value| decoder.decode(value))
}

pub fn text(report: &mut Report, workloads: &[Workload]) {
    heading(&[&["to text"], COLUMNS].concat());
    let bad_text = workloads::bad_text();
    let mostly_valid = workloads.iter().map(|work| match work.charset {
        Charset::SHIFT_JIS => (work, [5.0, 2.5]),
        _ => (work, [2.5; 2]),
    });
    for (work, targets) in mostly_valid.chain(bad_text.iter().map(|work| (work, [2.0; 2]))) {
        let times = [&work.bulk[..], &work.short].map(|values| time_text(values, work.charset));
        row(&[vec![work.name.into()], cells(report, work, times, targets)].concat());
    }
}

/// urlencoding takes part only with the one set that it has.
fn time_encode(texts: &[String], set: EncodeSet) -> Times {
    let escaped = (0..=u8::MAX).filter(|&byte| set.contains(byte));
    let ascii = escaped.clone().filter(u8::is_ascii);
    let ascii_set = Box::leak(Box::new(
        ascii.fold(CONTROLS.add(0), |set, byte| set.add(byte)),
    ));
    let ascii_set: &AsciiSet = ascii_set;
    let mut bits = [0; 32];
    escaped.for_each(|byte| bits[usize::from(byte / 8)] |= 1 << (byte % 8));

    let encoder = bytes::Encoder::new().set(set);
    let percent_encoding = |text| Cow::from(utf8_percent_encode(text, ascii_set));
    let has_urlencoding = set == EncodeSet::UNRESERVED;
    for text in texts {
        let ours = encoder.encode(text);
        assert!(ours == percent_encoding(text));
        assert!(!has_urlencoding || ours == urlencoding::encode(text));
        ada::encode(text, &bits, |theirs| assert!(ours.as_bytes() == theirs));
    }
    let [copy, first, second, ada, ours] = race([
        &mut over(texts, str::to_owned),
        &mut over(texts, percent_encoding),
        &mut over(
            if has_urlencoding { texts } else { &[] },
            urlencoding::encode,
        ),
        &mut over(texts, |text| {
            ada::encode(text, &bits, |bytes| consume(bytes))
        }),
        &mut over(texts, |text| encoder.encode(text)),
    ]);
    let peer = if has_urlencoding {
        first.min(second)
    } else {
        first
    };
    Times {
        ours,
        peer,
        ada,
        copy,
    }
}

pub fn encode(report: &mut Report, workloads: &[Workload], backend: Backend) {
    heading(&[&["encode"], COLUMNS].concat());
    let bulk_target = if backend.name() == "avx512" {
        10.0
    } else {
        4.0
    };
    for (name, set) in [
        ("unreserved", EncodeSet::UNRESERVED),
        ("path", EncodeSet::PATH),
    ] {
        for work in workloads.iter().filter(|it| it.charset == Charset::UTF_8) {
            let work = work.decoded();
            let times = [&work.bulk[..], &work.short].map(|texts| time_encode(texts, set));
            let cells = cells(report, &work, times, [bulk_target, 3.0]);
            row(&[vec![format!("{}, `{name}`", work.name)], cells].concat());
        }
    }
}

pub fn form(report: &mut Report) {
    heading(&["`form::parse`", "ns", "ratio", "to ada"]);
    for Workload { name, short, .. } in workloads::queries() {
        for query in &short {
            let ours = Vec::from_iter(unpercent::form::parse(query));
            assert!(ours == Vec::from_iter(form_urlencoded::parse(query.as_bytes())));
            let ours = ours.iter().map(|(name, value)| (&**name, &**value));
            assert!(ours.eq(UrlSearchParams::parse(query).unwrap().entries()));
        }
        let [peer, ada, ours] = race([
            &mut over(&short, |it| {
                form_urlencoded::parse(it.as_bytes()).for_each(consume)
            }),
            &mut over(&short, UrlSearchParams::parse),
            &mut over(&short, |it| unpercent::form::parse(it).for_each(consume)),
        ]);
        let ratios = [report.ratio(peer, ours, 2.5), report.ratio(ada, ours, 1.0)];
        row(&[&[name.into(), nanoseconds_each(&short, ours)][..], &ratios].concat());
    }
}

/// The kernels for older and other CPUs must keep up with the peers.
pub fn other_kernels(report: &mut Report, workloads: &[Workload]) {
    heading(&["bulk / short", "to bytes", "to text", "encode"]);
    for backend in Backend::available()
        .skip(1)
        .filter(|it| it.name() != "avx2")
    {
        backend.force();
        let target = if backend.name() == "portable" {
            0.8
        } else {
            1.0
        };
        for work in [&workloads[0], &workloads[2]] {
            let mut cell = |work: &Workload, time: &dyn Fn(&[String]) -> Times| {
                let times = [time(&work.bulk), time(&work.short)];
                times
                    .map(|it| report.ratio(it.peer, it.ours, target))
                    .join(" / ")
            };
            row(&[
                format!("{}: {}", backend.name(), work.name),
                cell(work, &time_decode),
                cell(work, &|values| time_text(values, work.charset)),
                cell(&work.decoded(), &|texts| {
                    time_encode(texts, EncodeSet::UNRESERVED)
                }),
            ]);
        }
    }
}

/// Ten times the input should take ten times as long. Quadratic time would give a hundred.
pub fn worst_cases(report: &mut Report) {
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
            let decode = |value| profile.decode(value, Some(charset)).unwrap();
            let [short, long] = race([&mut over(&small, decode), &mut over(&large, decode)]);
            let figure = format!("{:.1} ({})", long / short, gigabytes_a_second(&large, long));
            report.check(figure, long / short <= 30.0)
        });
        row(&[&[format!("`{piece}` repeated")][..], &cells].concat());
    }
}
