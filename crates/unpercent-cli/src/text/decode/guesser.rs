//! `--charset auto`, for each of `--times`. It rejects nothing.

use std::borrow::Cow;
use std::mem::swap;
use std::ops::Range;

use unpercent::Decoder;
use unpercent_recover::{Detector, Language};

use super::guesses::{Guesses, decode_parts};
use crate::lines::Worker;

#[derive(Clone)]
pub struct Guesser {
    detector: Detector,
    decoder: Decoder,
    times: u8,
    /// What the last round wrote, and the one before it.
    texts: [String; 2],
    /// How many values so far had a close guess, and how many had bytes that are no text.
    pub ambiguous: usize,
    pub undecoded: usize,
}

impl Guesser {
    pub fn new(language: Option<Language>, decoder: Decoder, times: u8) -> Self {
        Self {
            detector: Detector::new(language),
            decoder,
            times,
            texts: Default::default(),
            ambiguous: 0,
            undecoded: 0,
        }
    }

    pub fn line(&mut self, line: &[u8]) -> &str {
        let [text, earlier] = &mut self.texts;
        for round in 0..self.times {
            swap(text, earlier);
            text.clear();
            let input = if round == 0 { line } else { earlier.as_bytes() };
            match self.detector.decode_into(input, &self.decoder, text) {
                Ok(doubts) => {
                    self.ambiguous += doubts.ambiguous();
                    self.undecoded += doubts.undecoded();
                }
                // Only a later round can be too long: raw bytes grow when they are left escaped.
                Err(_) => (self.decoder.decode_into(input, text)).expect("a guess refuses nothing"),
            }
        }
        text
    }

    /// The text of each of `parts`, with the guesses of the last round.
    pub fn parts(
        &mut self,
        line: &[u8],
        mut parts: Vec<Range<usize>>,
        with_alternatives: bool,
    ) -> Vec<(String, Guesses)> {
        let (mut line, mut decoded) = (Cow::Borrowed(line), Vec::new());
        for round in 0..self.times {
            if round > 0 {
                let (spliced, places) = splice(&line, &parts, &decoded);
                (line, parts) = (spliced.into(), places);
            }
            let with_alternatives = with_alternatives && round + 1 == self.times;
            decoded = decode_parts(
                &line,
                &parts,
                &mut self.detector,
                &self.decoder,
                with_alternatives,
            );
            for value in decoded.iter().flat_map(|(_, guesses)| &guesses.values) {
                self.ambiguous += usize::from(value.ambiguous);
                self.undecoded += usize::from(value.is_partial);
            }
        }
        decoded
    }
}

impl Worker for Guesser {
    fn convert(&mut self, value: &[u8], out: &mut String) -> Option<()> {
        out.push_str(self.line(value));
        Some(())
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
