//! One decoder for each of `--times`, each reading what the one before wrote.

use unpercent::{Charset, ErrorKind, Output, Profile, Rejection, Stream, bytes};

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
}

/// How often input did not become text, without being rejected.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub invalid_text: u64,
    pub invalid_input: u64,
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
        };
        Ok(())
    }
}
