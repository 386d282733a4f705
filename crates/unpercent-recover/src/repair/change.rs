//! What a repair answers, and the record of its changes through several passes.

use std::fmt;
use std::ops::Range;

use crate::Charset;

/// What had happened to a stretch of text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Damage {
    /// Each byte became the code point of its value, as in Python 2's `unquote`.
    Latin1,
    /// The same, but the bytes from 0x80 to 0x9F became windows-1252's punctuation and letters.
    Windows1252,
    /// The damaged text was encoded and damaged again, once or more.
    Repeated,
}

impl Damage {
    /// `latin-1`, `windows-1252` or `repeated`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Latin1 => "latin-1",
            Self::Windows1252 => "windows-1252",
            Self::Repeated => "repeated",
        }
    }
}

/// Why a stretch was taken for damage. It displays as a clause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// It is valid in the charset that the caller named.
    NamedCharset,
    /// It holds control characters, which are gone when it is read in the charset.
    Controls,
    /// It is far likelier as text in the charset than as it stands.
    Likelier,
}

impl Reason {
    /// `named-charset`, `controls` or `likelier`.
    pub fn name(self) -> &'static str {
        match self {
            Self::NamedCharset => "named-charset",
            Self::Controls => "controls",
            Self::Likelier => "likelier",
        }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::NamedCharset => "its bytes are valid in the charset that was named",
            Self::Controls => "it holds control characters, and its bytes read as text",
            Self::Likelier => "its bytes read far better in this charset than it does as it stands",
        })
    }
}

#[derive(Clone, Debug)]
pub(super) struct Edit {
    pub input: Range<usize>,
    pub output: Range<usize>,
    pub charset: Charset,
    pub damage: Damage,
    pub reason: Reason,
}

/// A repaired line.
#[derive(Clone, Copy, Debug)]
pub struct Repair<'a> {
    pub(super) input: &'a str,
    pub(super) output: &'a str,
    pub(super) edits: &'a [Edit],
}

impl<'a> Repair<'a> {
    /// The whole line. Outside the changes it is the input, byte for byte.
    pub fn text(&self) -> &'a str {
        self.output
    }

    /// Whether anything was repaired.
    pub fn is_changed(&self) -> bool {
        !self.edits.is_empty()
    }

    /// The changes, in order. They do not overlap.
    pub fn changes(&self) -> impl ExactSizeIterator<Item = Change<'a>> + use<'a> {
        let Self {
            input,
            output,
            edits,
        } = *self;
        edits.iter().map(move |edit| Change {
            before: &input[edit.input.clone()],
            after: &output[edit.output.clone()],
            edit,
        })
    }
}

/// One repaired stretch.
#[derive(Clone, Copy, Debug)]
pub struct Change<'a> {
    before: &'a str,
    after: &'a str,
    edit: &'a Edit,
}

impl<'a> Change<'a> {
    /// Its bytes in the input.
    pub fn range(&self) -> Range<usize> {
        self.edit.input.clone()
    }

    /// The damaged text.
    pub fn before(&self) -> &'a str {
        self.before
    }

    /// The repaired text.
    pub fn after(&self) -> &'a str {
        self.after
    }

    /// The charset that the text was in before it was first damaged.
    pub fn charset(&self) -> Charset {
        self.edit.charset
    }

    /// What had happened to it.
    pub fn damage(&self) -> Damage {
        self.edit.damage
    }

    /// Why it was taken for damage.
    pub fn reason(&self) -> Reason {
        self.edit.reason
    }
}

/// Joins the edits of two passes into edits from the first's input to the second's output. Those
/// that overlap in the text between the passes become one.
pub(super) fn compose(first: &[Edit], second: &[Edit], joined: &mut Vec<Edit>) {
    joined.clear();
    let (mut first, mut second) = (first.iter().peekable(), second.iter().peekable());
    // Places in the middle text, each with the same place in the input or the output.
    let (mut to_input, mut to_output) = ((0, 0), (0, 0));
    let map = |at: usize, (middle, other): (usize, usize)| at - middle + other;
    loop {
        let starts = [
            first.peek().map(|edit| edit.output.start),
            second.peek().map(|edit| edit.input.start),
        ];
        let Some(start) = starts.into_iter().flatten().min() else {
            return;
        };
        let (input_start, output_start) = (map(start, to_input), map(start, to_output));
        let (mut end, mut outer, mut inner) = (start + 1, None, None);
        loop {
            if let Some(edit) = first.next_if(|edit| edit.output.start < end) {
                end = end.max(edit.output.end);
                (to_input, outer) = ((edit.output.end, edit.input.end), Some(edit));
            } else if let Some(edit) = second.next_if(|edit| edit.input.start < end) {
                end = end.max(edit.input.end);
                (to_output, inner) = ((edit.input.end, edit.output.end), Some(edit));
            } else {
                break;
            }
        }
        let is_repeated = outer.is_some() && inner.is_some();
        joined.extend(inner.or(outer).map(|last| Edit {
            input: input_start..map(end, to_input),
            output: output_start..map(end, to_output),
            damage: if is_repeated {
                Damage::Repeated
            } else {
                last.damage
            },
            ..*last
        }));
    }
}
