//! One decoder for each of `--times`, each reading what the one before wrote.

use std::borrow::Cow;
use std::ops::Range;

use unpercent::{Charset, Decoder, ErrorKind, Output, Profile, Rejection, Stream, bytes};
use unpercent_recover::Detector;

use super::guesses::{Guesses, decode_parts};
use crate::lines::Fault;

pub enum Method {
    Text(Box<Stream>),
    Bytes(bytes::Stream),
    /// A profile with code of its own, which needs each value whole.
    Whole {
        profile: Profile,
        charset: Option<Charset>,
        plus: bool,
    },
    Guess(Box<Detector>, Decoder),
}

/// How often input did not become text, without being rejected.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub invalid_text: u64,
    pub invalid_input: u64,
    pub ambiguous: u64,
    pub unguessed: u64,
}

struct Round {
    method: Method,
    /// The last result. Its buffer is reused.
    output: Output<'static>,
}

pub struct Rounds {
    rounds: Vec<Round>,
    pub tally: Tally,
}

impl Rounds {
    pub fn new(methods: Vec<Method>) -> Self {
        let rounds = methods.into_iter().map(|method| Round {
            method,
            output: Output::Text("".into()),
        });
        Self {
            rounds: rounds.collect(),
            tally: Tally::default(),
        }
    }

    pub fn takes_pieces(&self) -> bool {
        matches!(self.rounds[0].method, Method::Text(_) | Method::Bytes(_))
    }

    /// Decodes a value, or a piece of one that is not the `last`.
    pub fn decode(&mut self, piece: &[u8], last: bool) -> Result<(), Fault> {
        let mut input = piece;
        for (round, number) in self.rounds.iter_mut().zip(1..) {
            match round.decode(input, last, &mut self.tally) {
                Ok(()) => input = round.output.as_bytes(),
                Err(rejection) if number == 1 => return Err(rejection.into()),
                Err(rejection) => return Err(Fault::from(rejection).in_round(number, input)),
            }
        }
        Ok(())
    }

    pub fn output(&self) -> &Output<'static> {
        &self.rounds[self.rounds.len() - 1].output
    }

    /// Decodes `parts` of a line, if the charset is guessed. The guesses are the last round's.
    pub fn guess(&mut self, line: &[u8], parts: &[Range<usize>]) -> Option<Vec<(String, Guesses)>> {
        let (mut line, mut parts) = (Cow::Borrowed(line), Cow::Borrowed(parts));
        let mut decoded: Vec<(String, Guesses)> = Vec::new();
        for round in &mut self.rounds {
            let Method::Guess(detector, decoder) = &mut round.method else {
                return None;
            };
            if !decoded.is_empty() {
                let (spliced, places) = splice(&line, &parts, &decoded);
                (line, parts) = (spliced.into(), places.into());
            }
            decoded = decode_parts(&line, &parts, detector, decoder);
            for value in decoded.iter().flat_map(|(_, guesses)| &guesses.values) {
                self.tally.ambiguous += u64::from(value.ambiguous);
                self.tally.unguessed += u64::from(value.is_partial);
            }
        }
        Some(decoded)
    }
}

/// `line` with the text of each part in its place, and where the parts then are.
fn splice(
    line: &[u8],
    parts: &[Range<usize>],
    decoded: &[(String, Guesses)],
) -> (Vec<u8>, Vec<Range<usize>>) {
    let (mut spliced, mut places, mut done) = (Vec::new(), Vec::new(), 0);
    for (part, (text, _)) in parts.iter().zip(decoded) {
        spliced.extend_from_slice(&line[done..part.start]);
        places.push(spliced.len()..spliced.len() + text.len());
        spliced.extend_from_slice(text.as_bytes());
        done = part.end;
    }
    spliced.extend_from_slice(&line[done..]);
    (spliced, places)
}

impl Round {
    fn decode(&mut self, input: &[u8], last: bool, tally: &mut Tally) -> Result<(), Rejection> {
        let (mut text, mut bytes) =
            match std::mem::replace(&mut self.output, Output::Text("".into())) {
                Output::Text(text) => (text.into_owned(), Vec::new()),
                Output::Bytes(bytes) => (String::new(), bytes.into_owned()),
                _ => Default::default(),
            };
        text.clear();
        bytes.clear();
        self.output = match &mut self.method {
            Method::Text(stream) => {
                let count = |stream: &Stream| {
                    [ErrorKind::InvalidText, ErrorKind::InvalidInput]
                        .map(|kind| stream.recovered(kind))
                };
                let before = count(stream);
                if last {
                    stream.push_last(input, &mut text)
                } else {
                    stream.push(input, &mut text)
                }?;
                let after = count(stream);
                tally.invalid_text += after[0] - before[0];
                tally.invalid_input += after[1] - before[1];
                Output::Text(text.into())
            }
            Method::Bytes(stream) => {
                let pushed = stream.push(input, &mut bytes);
                if last {
                    stream.finish(&mut bytes)
                } else {
                    pushed
                }?;
                Output::Bytes(bytes.into())
            }
            Method::Whole {
                profile,
                charset,
                plus,
            } => {
                bytes.extend(
                    input
                        .iter()
                        .map(|&byte| if *plus && byte == b'+' { b' ' } else { byte }),
                );
                profile.decode(&bytes, *charset)?.into_owned()
            }
            Method::Guess(detector, decoder) => {
                // Only a later round can be too long: raw bytes grow when they are left escaped.
                match detector.decode_into(input, decoder, &mut text) {
                    Ok(doubts) => {
                        tally.ambiguous += doubts.ambiguous() as u64;
                        tally.unguessed += doubts.undecoded() as u64;
                    }
                    Err(_) => decoder.decode_into(input, &mut text)?,
                }
                Output::Text(text.into())
            }
        };
        Ok(())
    }
}
