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
    /// Whether the output is just what a standard or a runtime gives.
    pub is_exact: bool,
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
            return Ok(());
        }
        let decoded = self.parts(line)?;
        let (pairs, _) = decoded.as_chunks();
        if self.split == Split::None {
            let result = self.value(&decoded[0]);
            json::write(
                out,
                &Record {
                    input: input(),
                    result,
                },
            );
        } else if self.json {
            let pairs = pairs.iter().map(|[name, value]| Pair {
                name: self.value(name),
                value: self.value(value),
            });
            let result = Pairs {
                pairs: pairs.collect(),
            };
            json::write(
                out,
                &Record {
                    input: input(),
                    result,
                },
            );
        } else {
            let end = line.end.filter(|end| !end.is_empty()).unwrap_or("\n");
            for [name, value] in pairs {
                self.write_column(name, "\t", out);
                self.write_column(value, end, out);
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

    /// The whole line, or each name and value in turn.
    fn parts(&mut self, line: &Line) -> Result<Vec<Decoded>, Fault> {
        let whole = 0..line.value.len();
        let parts = match self.split {
            Split::None => vec![whole],
            Split::Form => names_and_values(line.value, whole),
            Split::Query => names_and_values(line.value, query(line.value)),
        };
        if let Some(guessed) = self.rounds.guess(line.value, &parts) {
            let decoded = guessed.into_iter().map(|(text, guesses)| Decoded {
                output: Output::Text(text.into()),
                guesses: Some(guesses),
            });
            return Ok(decoded.collect());
        }
        let decode = |part| {
            self.decode(line, part)?;
            Ok(Decoded {
                output: self.rounds.output().clone(),
                guesses: None,
            })
        };
        parts.into_iter().map(decode).collect()
    }

    fn write_column(&self, decoded: &Decoded, end: &str, out: &mut Vec<u8>) {
        for &byte in decoded.output.as_bytes() {
            match byte {
                // A literal tab would open another column.
                b'\t' if !self.is_exact => out.extend(b"%09"),
                _ => out.push(byte),
            }
        }
        out.extend(end.bytes());
    }

    fn value<'a>(&self, decoded: &'a Decoded) -> Value<'a> {
        Value {
            text: Text::new(&decoded.output),
            charset: self.charset.map(Charset::name),
            guesses: decoded.guesses.as_ref(),
        }
    }
}

fn names_and_values(line: &[u8], data: Range<usize>) -> Vec<Range<usize>> {
    let parts = form::split(&line[data.clone()]).flat_map(<[_; 2]>::from);
    let in_line = |part: Range<usize>| data.start + part.start..data.start + part.end;
    parts.map(in_line).collect()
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
