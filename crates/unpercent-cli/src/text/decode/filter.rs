//! Decodes lines, whole or pair by pair, to text or JSON.

use std::borrow::Cow;
use std::ops::Range;

use serde::Serialize;
use unpercent::{Charset, ErrorKind, Output, form};

use super::guesses::Guesses;
use super::notes::{Notes, RAW_HINT};
use super::rounds::Rounds;
use crate::lines::json::{self, Text};
use crate::lines::{Fault, Filter, Line};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Split {
    None,
    Form,
    Query,
}

pub struct DecodeFilter {
    pub rounds: Rounds,
    pub notes: Notes,
    pub charset: Option<Charset>,
    pub split: Split,
    pub json: bool,
    /// Whether a line since the last block had a fault. The next block then likely has one too.
    pub had_faults: bool,
}

/// A decoded value, kept until its line is written.
struct Decoded {
    output: Output<'static>,
    guesses: Option<Guesses>,
}

#[derive(Serialize)]
struct Record<'a, T> {
    input: Cow<'a, str>,
    #[serde(flatten)]
    result: T,
}

#[derive(Serialize)]
struct Value<'a> {
    #[serde(flatten)]
    text: Text<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    charset: Option<&'static str>,
    #[serde(flatten)]
    guesses: Option<&'a Guesses>,
}

#[derive(Serialize)]
struct Pairs<'a> {
    pairs: Vec<Pair<'a>>,
}

#[derive(Serialize)]
struct Pair<'a> {
    name: Value<'a>,
    value: Value<'a>,
}

impl Filter for DecodeFilter {
    fn line(&mut self, line: &Line, out: &mut Vec<u8>) -> Result<(), Fault> {
        let input = || String::from_utf8_lossy(line.value);
        if self.split == Split::None && !self.json {
            self.decode(line, 0..line.value.len())?;
            line.write(self.rounds.output().as_bytes(), out);
        } else if self.split == Split::None {
            let decoded = self.decoded(line, 0..line.value.len())?;
            json::write(
                out,
                &Record {
                    input: input(),
                    result: self.value(&decoded),
                },
            );
        } else if self.json {
            let decoded = self.pairs(line)?;
            let pairs = decoded.iter().map(|[name, value]| Pair {
                name: self.value(name),
                value: self.value(value),
            });
            json::write(
                out,
                &Record {
                    input: input(),
                    result: Pairs {
                        pairs: pairs.collect(),
                    },
                },
            );
        } else {
            let end = line.end.filter(|end| !end.is_empty()).unwrap_or("\n");
            for [name, value] in self.pairs(line)? {
                out.extend(
                    [
                        name.output.as_bytes(),
                        b"\t",
                        value.output.as_bytes(),
                        end.as_bytes(),
                    ]
                    .concat(),
                );
            }
        }
        Ok(())
    }

    /// A line end is a character of its own in every charset without a mode, so lines decode
    /// together as they do apart, unless one has a fault.
    fn block(&mut self, lines: &[u8]) -> Option<&[u8]> {
        let had_faults = std::mem::take(&mut self.had_faults);
        if had_faults || !self.takes_pieces() || self.charset == Some(Charset::ISO_2022_JP) {
            return None;
        }
        let before = self.rounds.tally;
        let is_sound = self.rounds.decode(lines, true).is_ok() && self.rounds.tally == before;
        is_sound.then(|| self.rounds.output().as_bytes())
    }

    fn takes_pieces(&self) -> bool {
        self.split == Split::None && !self.json && self.rounds.takes_pieces()
    }

    fn finish(&mut self) {
        if !self.json {
            Notes::finish(self.rounds.tally);
        }
    }
}

impl DecodeFilter {
    fn decode(&mut self, line: &Line, part: Range<usize>) -> Result<(), Fault> {
        let before = self.rounds.tally;
        if let Err(fault) = self
            .rounds
            .decode(&line.value[part.clone()], line.end.is_some())
        {
            let fault = fault.in_part(part.start);
            let takes_raw = fault.kind() == ErrorKind::InvalidInput && self.rounds.takes_pieces();
            return Err(if takes_raw {
                fault.hint(RAW_HINT)
            } else {
                fault
            });
        }
        if self.rounds.tally != before {
            self.had_faults = true;
            self.notes.observe(
                line,
                self.rounds.output().as_bytes(),
                before,
                self.rounds.tally,
            );
        }
        Ok(())
    }

    fn decoded(&mut self, line: &Line, part: Range<usize>) -> Result<Decoded, Fault> {
        self.decode(line, part.clone())?;
        let guesses = self
            .json
            .then(|| self.rounds.guesses(&line.value[part]))
            .flatten();
        Ok(Decoded {
            output: self.rounds.output().clone(),
            guesses,
        })
    }

    fn pairs(&mut self, line: &Line) -> Result<Vec<[Decoded; 2]>, Fault> {
        let data = if self.split == Split::Query {
            query(line.value)
        } else {
            0..line.value.len()
        };
        let mut decode =
            |part: Range<usize>| self.decoded(line, data.start + part.start..data.start + part.end);
        form::split(&line.value[data.clone()])
            .map(|(name, value)| Ok([decode(name)?, decode(value)?]))
            .collect()
    }

    fn value<'a>(&self, decoded: &'a Decoded) -> Value<'a> {
        Value {
            text: Text::new(&decoded.output),
            charset: self.charset.map(Charset::name),
            guesses: decoded.guesses.as_ref(),
        }
    }
}

fn query(line: &[u8]) -> Range<usize> {
    match memchr::memchr2(b'?', b'#', line).filter(|&at| line[at] == b'?') {
        Some(mark) => {
            mark + 1
                ..memchr::memchr3(b'#', b' ', b'"', &line[mark..])
                    .map_or(line.len(), |end| mark + end)
        }
        None => 0..0,
    }
}
