//! Learns by experiment which inputs fail as a minimal one does.
//!
//! Each guess at a wider condition stands only if several random inputs that meet it all fail.

use fastrand::Rng;

use super::alphabet::{Alphabet, pick};
use super::subject::Subject;
use super::symptom::{Failure, is_fault};
use super::token::{FILLER, Token, tokens};
use super::trigger::{Condition, Likeness, Pattern, Slot};
use crate::protocol::Request;
use crate::run::Verdict;

/// From this many tokens on, an input is taken to be about its size.
pub(super) const LONG: usize = 8;
/// A pattern with more slots than this is left as it is.
const SLOTS: usize = 12;

pub(super) struct Experiment<'a, 'b> {
    pub subject: &'a mut Subject<'b>,
    pub failure: &'a Failure,
    pub alphabet: &'a Alphabet,
    pub is_allowed: &'a dyn Fn(&Request) -> bool,
    pub rng: Rng,
}

impl Experiment<'_, '_> {
    pub fn condition(&mut self) -> Condition {
        let Request { input, charset } = &self.failure.request;
        let tokens = tokens(input, *charset);
        if input.iter().all(|&byte| byte == FILLER)
            && let Some(condition) = self.length()
        {
            return condition;
        }
        Condition::Pattern(self.pattern(&tokens))
    }

    /// Whether inputs from `sample` all fail. A crash or a hang is too dear to try often.
    fn holds(&mut self, most: usize, mut sample: impl FnMut(&mut Rng) -> Vec<u8>) -> bool {
        let (family, charset) = (self.failure.family(), self.failure.request.charset);
        let count = most.min(match family {
            Verdict::Timeout => 3,
            _ if is_fault(family) => 4,
            _ => 32,
        });
        let mut trials = Vec::new();
        for _ in 0..4 * count {
            let input = sample(&mut self.rng);
            let trial = Request { input, charset };
            let is_new = trial != self.failure.request && !trials.contains(&trial);
            if trials.len() < count
                && is_new
                && super::admits(self.subject.profile, &trial.input)
                && (self.is_allowed)(&trial)
            {
                trials.push(trial);
            }
        }
        self.subject.all_fail(trials, family)
    }

    fn length(&mut self) -> Option<Condition> {
        let length = self.failure.request.input.len();
        let letters = |length: usize, rng: &mut Rng| vec![rng.u8(b'g'..=b'w'); length];
        let with_escape = |length: usize, rng: &mut Rng| {
            [letters(length.saturating_sub(3), rng), b"%41".into()].concat()
        };
        if length > 0 && !self.holds(2, |rng| letters(length, rng)) {
            return None;
        }
        let longer = |rng: &mut Rng| {
            let more = rng.u32(1..=length as u32 + 9) as usize;
            letters(length + more, rng)
        };
        let lengths = match self.holds(8, longer) {
            true => length..=usize::MAX,
            false => length..=length,
        };
        if length < 3 || self.holds(2, |rng| with_escape(length, rng)) {
            return Some(Condition::InputLength(lengths));
        }
        let is_output = self.holds(2, |rng| with_escape(length + 2, rng));
        is_output.then_some(Condition::OutputLength(lengths))
    }

    fn pattern(&mut self, tokens: &[Token]) -> Pattern {
        let Request { input, charset } = &self.failure.request;
        let spelling = |token: &Token| &input[token.span.clone()];
        let mut pattern = Pattern::default();
        if !self.holds(1, |_| [&[FILLER], &input[..]].concat()) {
            let lead = input.iter().take_while(|&&byte| byte == FILLER).count();
            pattern.offset = Some(if lead < input.len() { lead } else { 0 });
        }
        pattern.at_end = !self.holds(1, |_| [&input[..], &[FILLER]].concat());
        let lead = pattern.offset.unwrap_or(0);
        let is_run = |a: &Token, b: &Token| tokens.len() >= LONG && spelling(a) == spelling(b);
        let slots = tokens[lead..].chunk_by(is_run).map(|run| Slot {
            example: run[0].clone(),
            likeness: Likeness::Exact,
            count: run.len(),
        });
        pattern.slots = slots.collect();
        if pattern.slots.len() > SLOTS {
            return pattern;
        }

        let pool = self.alphabet.any[3].iter().filter_map(|piece| {
            let [token] = super::token::tokens(piece, *charset).try_into().ok()?;
            Some((token, &piece[..]))
        });
        let pool: Vec<_> = pool.collect();
        let mut choices: Vec<Vec<&[u8]>> = (pattern.slots.iter())
            .map(|slot| vec![spelling(&slot.example)])
            .collect();
        let counts: Vec<_> = pattern.slots.iter().map(|slot| slot.count).collect();
        let sample = |choices: &[Vec<&[u8]>], gap: &[u8], rng: &mut Rng| {
            let mut sample = input[..lead].to_vec();
            for (choices, &count) in choices.iter().zip(&counts) {
                let piece = [pick(choices, rng), gap].concat();
                sample.extend(piece.repeat(count));
            }
            sample
        };
        for (index, slot) in pattern.slots.iter_mut().enumerate() {
            let exact = choices[index].clone();
            let is_wider = Likeness::LOOSE.into_iter().any(|likeness| {
                slot.likeness = likeness;
                let like = pool.iter().filter(|(token, _)| slot.takes(token));
                choices[index] = like.map(|&(_, piece)| piece).collect();
                choices[index].retain(|piece| *piece != exact[0]);
                !choices[index].is_empty() && self.holds(32, |rng| sample(&choices, b"", rng))
            });
            if is_wider {
                choices[index].extend(exact);
            } else {
                (slot.likeness, choices[index]) = (Likeness::Exact, exact);
            }
        }
        let is_free = pattern.offset.is_none() && !pattern.at_end && tokens.len() > 1;
        pattern.has_gaps = is_free && self.holds(4, |rng| sample(&choices, b"xyz", rng));
        pattern
    }
}
