//! What `--charset auto --json` says of its guesses.

use serde::Serialize;
use unpercent::{Charset, Decoder, Literals};
use unpercent_recover::Detector;

/// The guesses for a line. With one value in it, they are that value's.
#[derive(Debug, Serialize)]
pub struct Guesses {
    /// `None` unless all values have the same.
    charset: Option<&'static str>,
    ambiguous: bool,
    alternatives: Vec<Reading>,
    values: Vec<Value>,
}

#[derive(Debug, Serialize)]
struct Value {
    start: usize,
    end: usize,
    #[serde(flatten)]
    reading: Reading,
    ambiguous: bool,
    alternatives: Vec<Reading>,
}

#[derive(Clone, Debug, Serialize)]
struct Reading {
    charset: Option<&'static str>,
    text: String,
}

impl Guesses {
    pub fn new(line: &[u8], detector: &mut Detector, decoder: &Decoder) -> Option<Self> {
        let values = detector.values(line).ok()?.iter().map(|value| {
            let (range, guess) = (value.range(), value.guess());
            let input = &line[range.clone()];
            let literals = if str::from_utf8(input).is_ok() {
                Literals::Utf8
            } else {
                Literals::Raw
            };
            let read = |charset: Option<Charset>| {
                let decoder = decoder
                    .charset(charset.unwrap_or(Charset::ASCII))
                    .literals(literals);
                let text = decoder.decode(input).unwrap_or_default().into_owned();
                Reading {
                    charset: charset.map(Charset::name),
                    text,
                }
            };
            Value {
                start: range.start,
                end: range.end,
                reading: read(guess.charset()),
                ambiguous: guess.is_ambiguous(),
                alternatives: guess.alternatives().map(Some).map(read).collect(),
            }
        });
        let values: Vec<Value> = values.collect();
        let first = values
            .first()
            .map_or(Some(Charset::UTF_8.name()), |value| value.reading.charset);
        Some(Self {
            charset: first.filter(|_| values.iter().all(|value| value.reading.charset == first)),
            ambiguous: values.iter().any(|value| value.ambiguous),
            alternatives: match &values[..] {
                [only] => only.alternatives.clone(),
                _ => Vec::new(),
            },
            values,
        })
    }
}
