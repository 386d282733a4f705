//! What `--charset auto` makes of the parts of a line, and what `--json` says of its guesses.

use std::ops::Range;

use serde::Serialize;
use unpercent::{Charset, Decoder, Literals};
use unpercent_recover::{Detector, Guess};

/// The guesses for a line, or for a name or value of a form. With one value in it, they are that
/// value's.
#[derive(Debug, Serialize)]
pub struct Guesses {
    /// `None` unless all values have the same.
    charset: Option<&'static str>,
    ambiguous: bool,
    alternatives: Vec<Reading>,
    pub values: Vec<Value>,
}

#[derive(Debug, Serialize)]
pub struct Value {
    start: usize,
    end: usize,
    #[serde(flatten)]
    reading: Reading,
    pub ambiguous: bool,
    alternatives: Vec<Reading>,
    #[serde(skip)]
    pub is_partial: bool,
}

#[derive(Clone, Debug, Serialize)]
struct Reading {
    charset: Option<&'static str>,
    text: String,
}

/// Decodes `parts` of a line, which are in order. All of the line informs each guess.
pub fn decode_parts(
    line: &[u8],
    parts: &[Range<usize>],
    detector: &mut Detector,
    decoder: &Decoder,
    with_alternatives: bool,
) -> Vec<(String, Guesses)> {
    // A line that has outgrown the limit in an earlier round is read as UTF-8.
    let mut found = detector.values(line).unwrap_or_default();
    let decode = |part: &Range<usize>| {
        found = &found[found.partition_point(|it| it.range().end <= part.start)..];
        let input = &line[part.clone()];
        let (mut text, mut values, mut done) = (String::new(), Vec::new(), 0);
        for value in found.iter().take_while(|it| it.range().start < part.end) {
            // A value in ISO-2022-JP may hold the `&` or `=` at which a form is cut.
            let [start, end] = [value.range().start, value.range().end]
                .map(|at| at.clamp(part.start, part.end) - part.start);
            let value = Value::new(input, start..end, value.guess(), decoder, with_alternatives);
            text += &read(&input[done..start], Some(Charset::UTF_8), decoder).text;
            text += &value.reading.text;
            done = end;
            values.push(value);
        }
        text += &read(&input[done..], Some(Charset::UTF_8), decoder).text;
        (text, Guesses::new(values))
    };
    parts.iter().map(decode).collect()
}

impl Guesses {
    fn new(values: Vec<Value>) -> Self {
        let first = values
            .first()
            .map_or(Some(Charset::UTF_8.name()), |value| value.reading.charset);
        Self {
            charset: first.filter(|_| values.iter().all(|value| value.reading.charset == first)),
            ambiguous: values.iter().any(|value| value.ambiguous),
            alternatives: match &values[..] {
                [only] => only.alternatives.clone(),
                _ => Vec::new(),
            },
            values,
        }
    }
}

impl Value {
    fn new(
        input: &[u8],
        range: Range<usize>,
        guess: Guess,
        decoder: &Decoder,
        with_alternatives: bool,
    ) -> Self {
        let alternatives = guess.alternatives().filter(|_| with_alternatives);
        let read = |charset| read(&input[range.clone()], charset, decoder);
        Self {
            start: range.start,
            end: range.end,
            reading: read(guess.charset()),
            ambiguous: guess.is_ambiguous(),
            alternatives: alternatives.map(Some).map(read).collect(),
            is_partial: guess.is_partial(),
        }
    }
}

fn read(input: &[u8], charset: Option<Charset>, decoder: &Decoder) -> Reading {
    let literals = str::from_utf8(input).map_or(Literals::Raw, |_| Literals::Utf8);
    let decoder = decoder
        .charset(charset.unwrap_or(Charset::ASCII))
        .literals(literals);
    let text = decoder.decode(input).expect("a guess refuses nothing");
    Reading {
        charset: charset.map(Charset::name),
        text: text.into_owned(),
    }
}
