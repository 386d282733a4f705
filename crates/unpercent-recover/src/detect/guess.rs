//! What detection answers.

use std::fmt;
use std::ops::Range;

use crate::Charset;
use crate::candidate::{CANDIDATES, COUNT};

/// Where a guess's charset is found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Choice {
    Candidate(u8),
    Iso2022Jp,
    Nothing,
}

/// The charsets that a value may be in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Guess {
    pub(super) best: Choice,
    pub(super) alternatives: [Option<u8>; COUNT],
    pub(super) ambiguous: bool,
    pub(super) partial: bool,
}

impl Guess {
    pub(super) fn only(best: Choice) -> Self {
        Self {
            best,
            alternatives: [None; COUNT],
            ambiguous: false,
            partial: best == Choice::Nothing,
        }
    }

    /// The likeliest charset, or `None` if the value is likelier to be no text at all. A value
    /// that was cut short, or has a stray byte, still gets the charset of the rest.
    pub fn charset(&self) -> Option<Charset> {
        match self.best {
            Choice::Candidate(index) => Some(CANDIDATES[usize::from(index)].charset),
            Choice::Iso2022Jp => Some(Charset::ISO_2022_JP),
            Choice::Nothing => None,
        }
    }

    /// The other charsets in which the whole value is valid and gives another text, likeliest
    /// first. Plain ASCII, ISO-2022-JP and unmistakable UTF-8 have none.
    pub fn alternatives(&self) -> impl Iterator<Item = Charset> + use<> {
        let indexes = self.alternatives.into_iter().flatten();
        indexes.map(|index| CANDIDATES[usize::from(index)].charset)
    }

    /// Whether the first alternative is at least about a thirtieth as likely as the answer.
    pub fn is_ambiguous(&self) -> bool {
        self.ambiguous
    }

    /// Whether some or all of the value's bytes are no text in that charset.
    pub fn is_partial(&self) -> bool {
        self.partial
    }
}

impl fmt::Debug for Guess {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Guess")
            .field("charset", &self.charset())
            .field("alternatives", &self.alternatives().collect::<Vec<_>>())
            .field("ambiguous", &self.ambiguous)
            .field("partial", &self.partial)
            .finish()
    }
}

/// A part of a line that needs a charset: a path segment, a query name or value, or a log field.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Value {
    pub(super) range: Range<usize>,
    pub(super) guess: Guess,
}

impl Value {
    /// Its bytes in the line.
    pub fn range(&self) -> Range<usize> {
        self.range.clone()
    }

    /// Its charset.
    pub fn guess(&self) -> Guess {
        self.guess
    }
}

/// How many values of a decoded line deserve a second look.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Doubts {
    pub(super) ambiguous: usize,
    pub(super) undecoded: usize,
}

impl Doubts {
    /// The values whose guess [is ambiguous](Guess::is_ambiguous).
    pub fn ambiguous(&self) -> usize {
        self.ambiguous
    }

    /// The values that stay escaped, in whole or in part, because their bytes are no text.
    pub fn undecoded(&self) -> usize {
        self.undecoded
    }
}
