//! How much a path has read in its lane.
//!
//! Correct text often holds one or two symbols that are a character in some charset, as `£5` and
//! `«¹»` do, but seldom a whole word.

use crate::model::{Cost, bits};

/// The doubt of a segment whose longest word has no suspects, one, two, and so on.
const SHORT_WORD: [Cost; 5] = [0, bits(60), bits(5), bits(1), 0];
/// More doubt for these, if the window has suspects that they do not explain.
const BESIDE_OTHERS: Cost = bits(5);
/// The doubt of a lone control in Latin text: `it\x92s` is `it’s`, and not `it痴`.
const LONE_CONTROL: Cost = bits(6);

#[derive(Clone, Copy, Debug, Default)]
pub struct Word {
    /// The suspects since the last ASCII character, and the most that there have been.
    current: u16,
    longest: u16,
    total: u16,
    has_control: bool,
    /// Whether a small ASCII letter came just before the path, or has come in it.
    is_in_prose: bool,
}

impl Word {
    /// Nothing read yet, after the text `before`.
    #[inline]
    pub fn after(before: &[char]) -> Self {
        Self {
            is_in_prose: matches!(before, [.., 'a'..='z'] | [.., 'a'..='z', ' ']),
            ..Self::default()
        }
    }

    /// Adds the units of one character.
    #[inline]
    pub fn add(&mut self, chars: &[char]) {
        let suspects = chars.iter().filter(|c| !c.is_ascii()).count() as u16;
        self.total += suspects;
        self.current = if suspects == 0 {
            0
        } else {
            self.current + suspects
        };
        self.longest = self.longest.max(self.current);
        self.has_control |= chars.iter().any(|c| ('\u{80}'..'\u{A0}').contains(c));
        self.is_in_prose |= matches!(chars, ['a'..='z']);
    }

    /// What it costs to end a segment here, in a window with this many `suspects`.
    #[inline]
    pub fn doubt(self, suspects: u16, is_named: bool) -> Cost {
        // Correct text has no C1 controls, so only the charset is in doubt.
        if self.has_control {
            let is_lone = self.is_in_prose && self.longest == 1;
            return LONE_CONTROL * Cost::from(is_lone && !is_named);
        }
        let beside_others = BESIDE_OTHERS * Cost::from(self.total < suspects);
        SHORT_WORD
            .get(usize::from(self.longest))
            .map_or(0, |cost| cost + beside_others)
    }
}
