//! Decodes lines, whole or pair by pair, to text or JSON.

use std::borrow::Cow;
use std::ops::Range;

use serde::Serialize;
use unpercent::{Output, form};

use super::exact::Exact;
use super::guesser::Guesser;
use super::guesses::Guesses;
use super::notes;
use crate::lines::json::{self, Text};
use crate::lines::{Crew, Fault, Filter, Line};

pub enum Engine {
    Exact(Exact),
    Guess(Box<Crew<Guesser>>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Split {
    None,
    Form,
    Query,
}

pub struct DecodeFilter {
    pub engine: Engine,
    pub split: Split,
    pub json: bool,
    /// Whether the profile is ours, rather than a standard's or a runtime's.
    pub is_readable: bool,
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
        if self.is_plain() {
            let result = match &mut self.engine {
                Engine::Exact(exact) => exact.part(line, 0..line.value.len())?.as_bytes(),
                Engine::Guess(crew) => crew.one().line(line.value).as_bytes(),
            };
            line.write(result, out);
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

    fn block(&mut self, lines: &[u8]) -> Option<&[u8]> {
        if !self.is_plain() {
            return None;
        }
        match &mut self.engine {
            Engine::Exact(exact) => exact.block(lines),
            Engine::Guess(crew) => crew.convert(lines),
        }
    }

    fn shares_blocks(&self) -> bool {
        self.is_plain() && matches!(self.engine, Engine::Guess(_))
    }

    fn takes_pieces(&self) -> bool {
        self.is_plain()
            && matches!(&self.engine, Engine::Exact(exact) if exact.rounds.takes_pieces())
    }

    fn finish(&mut self) {
        if let Engine::Guess(crew) = &self.engine
            && !self.json
        {
            let sum = |count: fn(&Guesser) -> usize| crew.workers().map(count).sum();
            notes::doubts(sum(|it| it.ambiguous), sum(|it| it.undecoded));
        }
    }
}

impl DecodeFilter {
    /// Whether each line becomes a line of text.
    fn is_plain(&self) -> bool {
        self.split == Split::None && !self.json
    }

    /// The whole line, or each name and value in turn.
    fn parts(&mut self, line: &Line) -> Result<Vec<Decoded>, Fault> {
        let whole = 0..line.value.len();
        let parts = match self.split {
            Split::None => vec![whole],
            Split::Form => names_and_values(line.value, whole),
            Split::Query => names_and_values(line.value, query(line.value)),
        };
        match &mut self.engine {
            Engine::Exact(exact) => {
                let decode = |part| {
                    let (output, guesses) = (exact.part(line, part)?.clone(), None);
                    Ok(Decoded { output, guesses })
                };
                parts.into_iter().map(decode).collect()
            }
            Engine::Guess(crew) => {
                let guessed = crew.one().parts(line.value, parts, self.json).into_iter();
                let decoded = guessed.map(|(text, guesses)| Decoded {
                    output: Output::Text(text.into()),
                    guesses: Some(guesses),
                });
                Ok(decoded.collect())
            }
        }
    }

    fn write_column(&self, decoded: &Decoded, end: &str, out: &mut Vec<u8>) {
        for &byte in decoded.output.as_bytes() {
            match byte {
                // A literal tab would open another column.
                b'\t' if self.is_readable => out.extend(b"%09"),
                _ => out.push(byte),
            }
        }
        out.extend(end.bytes());
    }

    fn value<'a>(&self, decoded: &'a Decoded) -> Value<'a> {
        Value {
            text: Text::new(&decoded.output),
            charset: match &self.engine {
                Engine::Exact(exact) => exact.charset.map(|charset| charset.name()),
                Engine::Guess(_) => None,
            },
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
