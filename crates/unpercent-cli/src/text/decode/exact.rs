//! Decoding in one charset, with notes on what did not become text.

use std::ops::Range;

use unpercent::{Charset, ErrorKind, Output};

use super::notes::{Notes, RAW_HINT};
use super::rounds::Rounds;
use crate::lines::{Fault, Line};

pub struct Exact {
    pub rounds: Rounds,
    pub notes: Notes,
    pub charset: Option<Charset>,
    /// Whether a line since the last block had a fault. The next block then likely has one too.
    pub had_faults: bool,
}

impl Exact {
    pub fn part(&mut self, line: &Line, part: Range<usize>) -> Result<&Output<'static>, Fault> {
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
        let output = self.rounds.output();
        if self.rounds.tally != before {
            self.had_faults = true;
            self.notes
                .observe(line, output.as_bytes(), before, self.rounds.tally);
        }
        Ok(output)
    }

    /// A line end is a character of its own in every charset without a mode, so lines decode
    /// together as they do apart, unless one has a fault.
    pub fn block(&mut self, lines: &[u8]) -> Option<&[u8]> {
        let had_faults = std::mem::take(&mut self.had_faults);
        if had_faults || !self.rounds.takes_pieces() || self.charset == Some(Charset::ISO_2022_JP) {
            return None;
        }
        let before = self.rounds.tally;
        let is_sound = self.rounds.decode(lines, true).is_ok() && self.rounds.tally == before;
        is_sound.then(|| self.rounds.output().as_bytes())
    }
}
