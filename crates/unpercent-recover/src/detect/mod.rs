//! Chooses a charset for each value of a line.

mod context;
mod guess;
mod score;
mod split;

use std::ops::Range;

use unpercent_charset::{Errors, Literals};

use self::context::{Context, Evidence};
use self::guess::Choice;
pub use self::guess::{Doubts, Guess, Value};
use self::score::{AMBIGUOUS, PLAIN_UTF_8, Scores};
use crate::candidate::{self, COUNT};
use crate::iso_2022_jp::{self, ESC};
use crate::model::Cost;
use crate::reader::Reader;
use crate::{Charset, Decoder, Language, TooLong, check_length};

/// A reading that is further behind than this changes neither the answer nor its ambiguity.
const CLOSE: Cost = context::MOST + AMBIGUOUS;
/// Keeps every reading, to list it as an alternative.
const ALL: Cost = score::DROPPED / 2;
/// How many values inform one another. It bounds the memory that a huge line takes.
const NEIGHBOURS: usize = 256;

/// Finds the charsets of percent-encoded values.
///
/// It tries UTF-8, Shift_JIS, EUC-JP, ISO-2022-JP, GBK, Big5, EUC-KR, windows-1251, KOI8-R and
/// windows-1252.
#[derive(Clone, Debug)]
pub struct Detector {
    judge: Judge,
    values: Vec<Value>,
}

impl Detector {
    /// A detector that expects `language`, or any.
    pub fn new(language: Option<Language>) -> Self {
        let judge = Judge {
            readers: candidate::readers(),
            priors: candidate::priors(language),
            bytes: Vec::new(),
            batch: Vec::new(),
        };
        Self {
            judge,
            values: Vec::new(),
        }
    }

    /// The charset of `value`, taken as a whole. Plain ASCII counts as UTF-8.
    pub fn guess(&mut self, value: &[u8]) -> Result<Guess, TooLong> {
        check_length(value)?;
        let mut guess = Guess::only(PLAIN_UTF_8);
        let whole = std::iter::once(0..value.len());
        (self.judge).decide(value, whole, ALL, |found| guess = found.guess);
        Ok(guess)
    }

    /// The values in a URL, query string or log line that need a charset, in order.
    ///
    /// Values end at blanks and at `/ ? & = ; # " < >`. Each gets its own guess, in the light of
    /// the rest of the line.
    pub fn values(&mut self, line: &[u8]) -> Result<&[Value], TooLong> {
        check_length(line)?;
        self.values.clear();
        let ranges = split::Values::new(line);
        (self.judge).decide(line, ranges, ALL, |value| self.values.push(value));
        Ok(&self.values)
    }

    /// Appends `line` to `output`, with each of its [values](Self::values) decoded in its own
    /// charset. It is faster than `values`, which works out every alternative.
    ///
    /// `base` gives the options, such as whether controls stay escaped. Its charset and its
    /// ways to refuse input are replaced: bytes that are no text always come out as escapes.
    pub fn decode_into(
        &mut self,
        line: &[u8],
        base: &Decoder,
        output: &mut String,
    ) -> Result<Doubts, TooLong> {
        check_length(line)?;
        let base = base.errors(Errors::KeepEscaped).strict_escapes(false);
        let mut decode = |part: &[u8], charset| {
            let literals = if has_raw_bytes(part) {
                Literals::Raw
            } else {
                Literals::Utf8
            };
            let decoded = base
                .charset(charset)
                .literals(literals)
                .decode_into(part, output);
            decoded.expect("these options refuse nothing");
        };
        let (mut doubts, mut done) = (Doubts::default(), 0);
        let ranges = split::Values::new(line);
        (self.judge).decide(line, ranges, CLOSE, |Value { range, guess }| {
            doubts.ambiguous += usize::from(guess.ambiguous);
            doubts.undecoded += usize::from(guess.partial);
            // Sound UTF-8 is decoded along with the text around it.
            if guess.best != PLAIN_UTF_8 || guess.partial || !line[range.clone()].is_ascii() {
                decode(&line[done..range.start], Charset::UTF_8);
                done = range.end;
                decode(&line[range], guess.charset().unwrap_or(Charset::ASCII));
            }
        });
        decode(&line[done..], Charset::UTF_8);
        Ok(doubts)
    }
}

/// Whether `input` has unescaped bytes of a legacy charset, as some clients send them.
fn has_raw_bytes(input: &[u8]) -> bool {
    !input.is_ascii() && str::from_utf8(input).is_err()
}

#[derive(Clone, Debug)]
enum Reading {
    Certain(Guess),
    Scored(Scores),
}

#[derive(Clone, Debug)]
struct Judge {
    readers: [Reader; COUNT],
    priors: [Cost; COUNT],
    /// The bytes of the value at hand.
    bytes: Vec<u8>,
    batch: Vec<(Range<usize>, Reading, Evidence)>,
}

impl Judge {
    fn decide(
        &mut self,
        line: &[u8],
        mut ranges: impl Iterator<Item = Range<usize>>,
        beam: Cost,
        mut report: impl FnMut(Value),
    ) {
        let mut line_context = None;
        let mut batch = std::mem::take(&mut self.batch);
        loop {
            let mut is_close = false;
            for range in ranges.by_ref().take(NEIGHBOURS) {
                let reading = self.read(&line[range.clone()], beam);
                is_close |= matches!(&reading, Reading::Scored(scores) if scores.is_within(CLOSE));
                batch.push((range, reading, Evidence::default()));
            }
            let context = is_close.then(|| {
                let mut context = *line_context.get_or_insert_with(|| Context::new(line));
                if batch.len() > 1 {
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

    fn read(&mut self, value: &[u8], beam: Cost) -> Reading {
        self.unescape(value);
        let bytes = &mut self.bytes;
        if bytes.is_ascii()
            && memchr::memchr_iter(ESC, bytes).any(|at| iso_2022_jp::opens(&bytes[at..]))
        {
            let mut guess = Guess::only(Choice::Iso2022Jp);
            guess.partial = Charset::ISO_2022_JP.decode(bytes).is_err();
            return Reading::Certain(guess);
        }
        if score::is_plain_utf8(bytes) {
            return Reading::Certain(Guess::only(PLAIN_UTF_8));
        }
        score::shorten_ascii(bytes);
        Reading::Scored(Scores::new(bytes, &mut self.readers, &self.priors, beam))
    }

    fn evidence(&mut self, value: &[u8], reading: &Reading) -> Evidence {
        match reading {
            Reading::Scored(scores) => Evidence::of_scores(scores),
            Reading::Certain(guess) if guess.best == PLAIN_UTF_8 => {
                self.unescape(value);
                Evidence::of_utf8(str::from_utf8(&self.bytes).unwrap_or_default())
            }
            Reading::Certain(_) => Evidence::of_language(Language::Japanese),
        }
    }
}
