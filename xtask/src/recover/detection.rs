//! Measures detection, beside chardetng.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use unpercent_recover::{Charset, Decoder, Detector, Language};

use super::accuracy::Set;
use super::report::{Report, Tally};
use super::samples::Words;

/// Values on their own, in each charset of their language.
pub fn values(report: &mut Report, sets: &[Set]) {
    report.header(
        "Wrong values | Values | `--lang` | chardetng, hinted | No hint | chardetng, no hint",
    );
    for set in sets {
        let cases: Vec<_> = set.cases().map(|(word, _, bytes)| (word, bytes)).collect();
        let hint = Some(set.language);
        let tallies = [
            ours(&cases, hint),
            chardetng(&cases, hint),
            ours(&cases, None),
            chardetng(&cases, None),
        ];
        let [_, hinted, _, unhinted] = tallies.each_ref().map(|tally| Some(tally.share()));
        report.judge(set.name, &tallies[0], set.tolerance.or(hinted));
        report.judge(&format!("{}, no hint", set.name), &tallies[2], unhinted);
        let counts = tallies.map(|tally| tally.mistakes.len().to_string());
        println!(
            "| {} | {} | {} |",
            set.name,
            cases.len(),
            counts.join(" | ")
        );
    }
}

/// Correct UTF-8, which must survive any hint.
pub fn utf8(report: &mut Report, rows: &[(&str, &Words)]) {
    report.by_hint(
        "UTF-8 misread | Values",
        rows,
        1.0 / 1000.0,
        |words, hint| {
            let cases: Vec<_> = words.iter().map(|w| (&**w, w.as_bytes().into())).collect();
            ours(&cases, hint)
        },
    );
}

fn ours(cases: &[(&str, Vec<u8>)], hint: Option<Language>) -> Tally {
    let (mut detector, mut tally) = (Detector::new(hint), Tally::default());
    let base = Decoder::new(Charset::UTF_8);
    // Browsers leave letters and digits bare, even as trail bytes.
    let spell = |&byte: &u8| match byte.is_ascii_alphanumeric() {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    for (word, bytes) in cases {
        let (value, mut text) = (bytes.iter().map(spell).collect::<String>(), String::new());
        match detector.decode_into(value.as_bytes(), &base, &mut text) {
            Ok(_) => tally.check(word, &text),
            Err(error) => tally.check(word, &error.to_string()),
        }
    }
    tally
}

fn chardetng(cases: &[(&str, Vec<u8>)], hint: Option<Language>) -> Tally {
    let domain = hint.map(|language| match language {
        Language::Japanese => b"jp".as_slice(),
        Language::SimplifiedChinese => b"cn",
        Language::TraditionalChinese => b"tw",
        Language::Korean => b"kr",
        Language::Russian => b"ru",
        _ => b"fr",
    });
    let mut tally = Tally::default();
    for (word, bytes) in cases {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Allow);
        detector.feed(bytes, true);
        let encoding = detector.guess(domain, Utf8Detection::Allow);
        tally.check(word, &encoding.decode_without_bom_handling(bytes).0);
    }
    tally
}
