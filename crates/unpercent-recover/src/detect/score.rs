//! Reads the bytes of one value in every candidate charset, and ranks the readings.

use super::guess::{Choice, Guess};
use crate::candidate::{COUNT, UTF_8};
use crate::model::{ASCII, ASCII_CONTEXT, Cost, bits};
use crate::reader::{Reader, next_utf8};

/// The cost of a reading that was dropped. Costs can still be added to it.
pub const DROPPED: Cost = Cost::MAX / 4;
const STRAY_BYTE: Cost = bits(24);
const BYTES_PER_STRAY: usize = 3;
/// Text hardly ever costs less, so a reading is dropped early if even this would put it behind.
const LEAST_PER_BYTE: Cost = 5;
/// Logs and databases cut long values, often inside a character.
const CUT_SHORT: Cost = bits(16);
/// A value may be no text at all: a hash, say.
const BINARY: Cost = bits(18);
const BINARY_BYTE: Cost = bits(10);
pub const AMBIGUOUS: Cost = bits(5);

/// The readings of one value.
#[derive(Clone, Debug)]
pub struct Scores {
    /// With the priors.
    pub costs: [Cost; COUNT],
    /// Hashes, which tell when two charsets give the same text.
    texts: [u32; COUNT],
    flawed: [bool; COUNT],
    binary: Cost,
}

impl Scores {
    /// Readings that fall more than `beam` behind the best are dropped.
    pub fn new(bytes: &[u8], readers: &mut [Reader], priors: &[Cost; COUNT], beam: Cost) -> Self {
        // Next to text, binary data has few letters and many controls.
        let byte_cost = |byte: &u8| match byte {
            ..b'\t' | 0x0E..b' ' => 0,
            b'A'..=b'Z' | b'a'..=b'z' => ASCII + bits(3),
            ..0x80 => ASCII,
            _ => BINARY_BYTE,
        };
        let mut scores = Self {
            costs: [DROPPED; COUNT],
            texts: [0; COUNT],
            flawed: [false; COUNT],
            binary: BINARY + bytes.iter().map(byte_cost).sum::<Cost>(),
        };
        let mut best = scores.binary;
        for (i, reader) in readers.iter_mut().enumerate() {
            if let Some(reading) = read(bytes, reader, priors[i], best + beam) {
                (scores.costs[i], scores.texts[i], scores.flawed[i]) = reading;
                best = best.min(scores.costs[i]);
            }
        }
        scores
    }

    /// Whether a lead of `margin` is more than the best reading has.
    pub fn is_within(&self, margin: Cost) -> bool {
        let best = self.costs.into_iter().fold(self.binary, Cost::min);
        let all = self.costs.iter().chain([&self.binary]);
        all.filter(|&&cost| cost <= best + margin).count() > 1
    }

    /// Whether the best reading is one of text.
    pub fn is_text(&self) -> bool {
        self.costs.iter().any(|&cost| cost <= self.binary)
    }

    /// The guess, once `context` is added to the costs.
    pub fn rank(&self, context: [Cost; COUNT]) -> Guess {
        let cost = |i: usize| self.costs[i] + context[i];
        let mut ranked = [0; COUNT];
        let mut count = 0;
        for i in (0..COUNT).filter(|&i| self.costs[i] != DROPPED) {
            ranked[count] = i;
            count += 1;
        }
        let ranked = &mut ranked[..count];
        ranked.sort_by_key(|&i| cost(i));

        let best = ranked.first().copied().filter(|&i| cost(i) <= self.binary);
        let mut guess = Guess::only(best.map_or(Choice::Nothing, |i| Choice::Candidate(i as u8)));
        guess.partial = best.is_none_or(|i| self.flawed[i]);
        let differs = |i: usize| best.is_none_or(|best| self.texts[i] != self.texts[best]);
        let others = ranked.iter().filter(|&&i| differs(i) && !self.flawed[i]);
        for (slot, &i) in guess.alternatives.iter_mut().zip(others) {
            *slot = Some(i as u8);
            guess.ambiguous |= cost(i) <= best.map_or(self.binary, cost) + AMBIGUOUS;
        }
        guess
    }
}

/// The cost, hash and flaws of one reading, unless it costs more than `limit` or reads nothing.
fn read(bytes: &[u8], reader: &mut Reader, prior: Cost, limit: Cost) -> Option<(Cost, u32, bool)> {
    let model = reader.model;
    let mut state = model.start();
    let (mut cost, mut hash, mut strays, mut read_any) = (prior, 0u32, 0, false);
    let mut rest = bytes;
    while let Some(&byte) = rest.first() {
        if cost + LEAST_PER_BYTE * rest.len() as Cost > limit {
            return None;
        }
        let (tag, length) = if byte.is_ascii() {
            cost += model.step(&mut state, char::from(byte));
            (u32::from(byte), 1)
        } else if let Some(symbol) = reader.next(rest) {
            cost += model.step_beyond_ascii(&mut state, symbol.entry());
            read_any = true;
            (symbol.tag(), symbol.length())
        } else if reader.is_cut_short(rest) {
            cost += CUT_SHORT;
            strays += 1;
            break;
        } else if strays <= (bytes.len() - rest.len()) / BYTES_PER_STRAY {
            cost += STRAY_BYTE;
            strays += 1;
            (0, 1)
        } else {
            return None;
        };
        hash = (hash ^ tag).wrapping_mul(0x9E37_79B1);
        rest = &rest[length..];
    }
    cost += model.step(&mut state, ' ');
    (read_any && cost <= limit).then_some((cost, hash, strays > 0))
}

pub const PLAIN_UTF_8: Choice = Choice::Candidate(UTF_8 as u8);

/// Whether `bytes` is ASCII, or UTF-8 with more structure than other text has by chance: two
/// characters of three or four bytes, or six of two.
pub fn is_plain_utf8(bytes: &[u8]) -> bool {
    let mut weight = 0;
    let mut rest = bytes;
    while let Some(at) = rest.iter().position(|byte| !byte.is_ascii()) {
        let Some((_, length)) = next_utf8(&rest[at..]) else {
            return false;
        };
        weight += if length == 2 { 1 } else { 3 };
        rest = &rest[at + length..];
    }
    weight == 0 || weight >= 6
}

/// Drops the middle of each run of ASCII, which costs the same in every reading.
pub fn shorten_ascii(bytes: &mut Vec<u8>) {
    let (mut kept, mut run) = (0, 0);
    for at in 0..bytes.len() {
        let byte = bytes[at];
        run = if byte.is_ascii() { run + 1 } else { 0 };
        if run > 2 * ASCII_CONTEXT {
            kept -= 1;
            bytes[kept - 1] = bytes[kept];
        }
        bytes[kept] = byte;
        kept += 1;
    }
    bytes.truncate(kept);
}
