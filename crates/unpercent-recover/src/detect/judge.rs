//! Scores the values of a line, and weighs them together where the scores are close.

use std::cell::OnceCell;
use std::ops::Range;

use super::context::{self, Context, Evidence};
use super::guess::{Choice, Guess, Value};
use super::has_raw_bytes;
use super::score::{self, AMBIGUOUS, PLAIN_UTF_8, Scores};
use super::split::is_delimiter;
use crate::candidate::{self, COUNT};
use crate::iso_2022_jp::{self, ESC};
use crate::model::Cost;
use crate::reader::Reader;
use crate::{Charset, Language};

/// A beam that keeps every reading.
const ALL: Cost = score::DROPPED / 2;
/// How many values inform one another. It bounds the memory that a huge line takes.
const NEIGHBOURS: usize = 256;

/// Which alternatives a guess lists. The answer is the same either way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Alternatives {
    All,
    Close,
}

#[derive(Clone, Debug)]
enum Reading {
    Certain(Guess),
    Scored(Scores),
}

#[derive(Clone, Debug)]
pub struct Judge {
    readers: [Reader; COUNT],
    priors: [Cost; COUNT],
    /// The bytes of the value at hand.
    bytes: Vec<u8>,
    batch: Vec<(Range<usize>, Reading, Evidence)>,
}

impl Judge {
    pub fn new(language: Option<Language>) -> Self {
        Self {
            readers: candidate::readers(),
            priors: candidate::priors(language),
            bytes: Vec::new(),
            batch: Vec::new(),
        }
    }

    /// Reports a guess for each of `ranges`, in order.
    pub fn decide(
        &mut self,
        line: &[u8],
        mut ranges: impl Iterator<Item = Range<usize>>,
        alternatives: Alternatives,
        mut report: impl FnMut(Value),
    ) {
        let cell = OnceCell::new();
        let line_context = || cell.get_or_init(|| Context::new(line));
        // A lone value of escapes has no context to search for.
        let is_bare = || {
            line.iter()
                .all(|&byte| byte.is_ascii() && !is_delimiter(byte))
        };
        let mut batch = std::mem::take(&mut self.batch);
        loop {
            let unread = |range| {
                (
                    range,
                    Reading::Certain(Guess::only(PLAIN_UTF_8)),
                    Evidence::default(),
                )
            };
            batch.extend(ranges.by_ref().take(NEIGHBOURS).map(unread));
            let has_neighbours = batch.len() > 1;
            let mut is_close = false;
            for (range, reading, _) in &mut batch {
                self.unescape(&line[range.clone()]);
                *reading = self.certain().map_or_else(
                    || {
                        // A reading further behind changes neither the answer nor its ambiguity.
                        let is_alone = !has_neighbours && (is_bare() || line_context().is_silent());
                        let close = AMBIGUOUS + if is_alone { 0 } else { context::MOST };
                        let scores = self.score(if alternatives == Alternatives::All {
                            ALL
                        } else {
                            close
                        });
                        is_close |= !is_alone && scores.is_within(close);
                        Reading::Scored(scores)
                    },
                    Reading::Certain,
                );
            }
            let context = is_close.then(|| {
                let mut context = *line_context();
                if has_neighbours {
                    for (range, reading, evidence) in &mut batch {
                        *evidence = self.evidence(&line[range.clone()], reading);
                        context.add(evidence);
                    }
                }
                context
            });
            let is_last = batch.len() < NEIGHBOURS;
            for (range, reading, own) in batch.drain(..) {
                let guess = match reading {
                    Reading::Certain(guess) => guess,
                    Reading::Scored(scores) => {
                        scores.rank(context.map_or([0; COUNT], |context| context.for_value(&own)))
                    }
                };
                report(Value { range, guess });
            }
            if is_last {
                self.batch = batch;
                return;
            }
        }
    }

    /// Puts the bytes that `value` spells in `self.bytes`, with a space for its literal text.
    fn unescape(&mut self, value: &[u8]) {
        self.bytes.clear();
        if value.is_ascii() || has_raw_bytes(value) {
            return unpercent_bytes::decode_into(value, &mut self.bytes);
        }
        for stretch in value.split(|byte| !byte.is_ascii()) {
            unpercent_bytes::decode_into(stretch, &mut self.bytes);
            self.bytes.push(b' ');
        }
    }

    /// The guess for the bytes at hand, if they need no scores.
    fn certain(&self) -> Option<Guess> {
        let bytes = &self.bytes;
        if bytes.is_ascii()
            && memchr::memchr_iter(ESC, bytes).any(|at| iso_2022_jp::opens(&bytes[at..]))
        {
            let mut guess = Guess::only(Choice::Iso2022Jp);
            guess.partial = Charset::ISO_2022_JP.decode(bytes).is_err();
            return Some(guess);
        }
        score::is_plain_utf8(bytes).then(|| Guess::only(PLAIN_UTF_8))
    }

    fn score(&mut self, beam: Cost) -> Scores {
        score::shorten_ascii(&mut self.bytes);
        Scores::new(&self.bytes, &mut self.readers, &self.priors, beam)
    }

    fn evidence(&mut self, value: &[u8], reading: &Reading) -> Evidence {
        match reading {
            Reading::Scored(scores) => Evidence::of_scores(scores, &self.priors),
            Reading::Certain(guess) if guess.best == PLAIN_UTF_8 => {
                self.unescape(value);
                Evidence::of_utf8(str::from_utf8(&self.bytes).unwrap_or_default())
            }
            Reading::Certain(_) => Evidence::of_language(Language::Japanese),
        }
    }
}
