//! Detection and repair may guess wrongly, but must account for all of their input.

use unpercent::{Charset, Errors, Literals};
use unpercent_recover::{Change, Damage, Detector, Language, Repairer};

use super::OLD;
use crate::Sample;
use crate::model::{self, Options};

fn language(sample: &Sample) -> Option<Language> {
    Language::ALL.get(usize::from(sample.flags >> 13)).copied()
}

pub(crate) fn detection(sample: &Sample) {
    let (line, base) = (&sample.input, sample.options());
    let base = Options {
        utf16_escapes: false,
        ..base
    };
    let decode = |part: &[u8], charset, errors| {
        let literals = str::from_utf8(part).map_or(Literals::Raw, |_| Literals::Utf8);
        let options = Options {
            charset,
            literals,
            errors,
            strict_escapes: false,
            ..base.clone()
        };
        model::decode_text(&options, part)
    };
    let keeping = |part, charset| decode(part, charset, Errors::KeepEscaped).text;

    let mut detector = Detector::new(language(sample));
    let values = detector.values(line).unwrap().to_vec();
    let (mut expected, mut done) = (String::from(OLD), 0);
    for value in &values {
        let (range, guess) = (value.range(), value.guess());
        assert!(done <= range.start && !range.is_empty(), "{values:?}");
        expected += &keeping(&line[done..range.start], Charset::UTF_8);
        done = range.end;
        let part = &line[range];
        expected += &keeping(part, guess.charset().unwrap_or(Charset::ASCII));
        for other in guess.alternatives() {
            assert_ne!(Some(other), guess.charset());
            assert_eq!(
                decode(part, other, Errors::Strict).fault,
                None,
                "{other} {value:?}"
            );
        }
    }
    expected += &keeping(&line[done..], Charset::UTF_8);

    let mut out = String::from(OLD);
    let doubts = detector
        .decode_into(line, &base.decoder(), &mut out)
        .unwrap();
    assert_eq!(out, expected, "{values:?}");
    let ambiguous = values.iter().filter(|value| value.guess().is_ambiguous());
    assert_eq!(doubts.ambiguous(), ambiguous.count(), "{values:?}");
    let afresh = Detector::new(language(sample)).guess(line);
    assert_eq!(detector.guess(line), afresh, "earlier calls must not count");
}

/// Damages the input's bytes as Latin-1 or windows-1252 does, once or twice, or leaves them as text.
pub(crate) fn with_damage(sample: &mut Sample) {
    for layer in [0, 2] {
        if sample.flag(layer) {
            let text = match sample.flag(layer + 1) {
                true => {
                    encoding_rs::WINDOWS_1252
                        .decode_without_bom_handling(&sample.input)
                        .0
                }
                false => encoding_rs::mem::decode_latin1(&sample.input),
            };
            sample.input = text.into_owned().into();
        }
    }
}

pub(crate) fn repair(sample: &Sample) {
    let line = sample.text();
    let mut repairer = match sample.flag(4) {
        true => Repairer::for_charset(sample.charset),
        false => Repairer::new(language(sample)),
    };
    let repair = repairer.repair(&line).unwrap();
    let (mut spliced, mut done) = (String::new(), 0);
    for change in repair.changes() {
        assert_eq!(&line[change.range()], change.before());
        assert_ne!(change.before(), change.after());
        assert!(undoes_damage(&change), "{change:?}");
        spliced.extend([&line[done..change.range().start], change.after()]);
        done = change.range().end;
    }
    spliced += &line[done..];
    assert_eq!(repair.text(), spliced);
    assert_eq!(repair.is_changed(), spliced != line);
    assert_eq!(
        repairer.repair(&spliced).unwrap().text(),
        spliced,
        "a second repair"
    );
}

/// Whether the new text is just what the old one's bytes say in the charset.
fn undoes_damage(change: &Change<'_>) -> bool {
    // The record does not have the text between the layers.
    if change.damage() == Damage::Repeated {
        return !change.after().is_empty();
    }
    let byte = |c: char| {
        let text = c.to_string();
        let (bytes, _, is_unmappable) = encoding_rs::WINDOWS_1252.encode(&text);
        u8::try_from(c)
            .ok()
            .or((!is_unmappable).then_some(bytes[0]))
    };
    let bytes: Option<Vec<u8>> = change.before().chars().map(byte).collect();
    bytes.is_some_and(|bytes| change.charset().decode(&bytes).as_deref() == Ok(change.after()))
}
