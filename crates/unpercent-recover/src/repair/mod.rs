//! Undoes the damage of decoders that made a character of each byte.

mod cause;
mod change;
mod edits;
mod exact;
mod lane;
mod lanes;
mod latin;
mod lookalike;
mod misreading;
mod pass;
mod run;
mod search;
mod units;
mod utf8;
mod word;
mod writer;

use std::mem::swap;

pub use self::cause::{Damage, Reason};
pub use self::change::{Change, Repair};
use self::edits::Edits;
pub use self::exact::{ExactError, ExactRepairer};
use self::pass::Pass;
use crate::{Charset, Language, TooLong, check_length};

/// Each layer of damage doubles the text, so real text has nowhere near this many.
const MOST_PASSES: usize = 12;
const LONG_LINE: usize = 1 << 16;

/// Repairs text whose bytes were read in the wrong charset, and leaves correct text beside it alone.
///
/// It undoes any charset that was read as Latin-1 or windows-1252, and UTF-8 that was read as one
/// of the other charsets that [`Damage`] lists.
#[derive(Clone, Debug)]
pub struct Repairer {
    pass: Pass,
    text: String,
    edits: Edits,
    next_text: String,
    next_edits: Edits,
    joined: Edits,
}

impl Repairer {
    /// A repairer that finds the charset of each damaged part, among those that a
    /// [`Detector`](crate::Detector) tries. It expects `language`, or any.
    pub fn new(language: Option<Language>) -> Self {
        Self::with_pass(Pass::guessing(language))
    }

    /// A repairer for damage in `charset`, which may be any.
    ///
    /// Much correct text is valid in a charset by chance (`£5` is Shift_JIS), so it still judges
    /// how the text reads, but needs less evidence. An [`ExactRepairer`] judges nothing.
    pub fn for_charset(charset: Charset) -> Self {
        Self::with_pass(Pass::named(charset))
    }

    fn with_pass(pass: Pass) -> Self {
        Self {
            pass,
            text: String::new(),
            edits: Edits::default(),
            next_text: String::new(),
            next_edits: Edits::default(),
            joined: Edits::default(),
        }
    }

    /// Repairs one line. Repairing the result again changes nothing.
    ///
    /// Pass the line as it is: U+0085 and U+00A0, which `trim` removes, are bytes of the damage.
    pub fn repair<'a>(&'a mut self, line: &'a str) -> Result<Repair<'a>, TooLong> {
        check_length(line.as_bytes())?;
        if !self.settle(line) {
            self.edits.clear();
        }
        if line.len() > LONG_LINE {
            // The caller may need the memory for its own output.
            (self.next_text, self.next_edits, self.joined) = Default::default();
        }
        let edits = &self.edits;
        let output = if edits.is_empty() { line } else { &self.text };
        Ok(Repair {
            input: line,
            output,
            edits,
        })
    }

    /// Repeats the pass until it finds nothing, and says whether there is a repair. A line that
    /// does not settle is left alone, so either way a second repair would change nothing.
    fn settle(&mut self, line: &str) -> bool {
        self.pass.run(line, &mut self.text, &mut self.edits);
        if self.edits.is_empty() {
            return false;
        }
        for _ in 1..MOST_PASSES {
            (self.pass).run(&self.text, &mut self.next_text, &mut self.next_edits);
            if self.next_edits.is_empty() {
                return true;
            }
            (self.joined).compose(&self.edits, &self.next_edits, line, &self.next_text);
            swap(&mut self.edits, &mut self.joined);
            swap(&mut self.text, &mut self.next_text);
        }
        false
    }
}
