//! ISO-2022-JP as the Encoding Standard decodes it.
//!
//! encoding_rs has the table but hides the mode, and reports a fault only after reading past it.
//! Keeping the mode here lets this charset be read a unit at a time, like all the others.

use super::{Unit, whatwg};

const ESC: u8 = 0x1B;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Iso2022Jp {
    mode: Mode,
    /// Two shifts in a row could hide text from a filter, so the second is an error.
    just_shifted: bool,
}

#[derive(Clone, Copy, Debug)]
enum Mode {
    Ascii,
    Roman,
    Katakana,
    JisX0208,
}

impl Iso2022Jp {
    pub(crate) const START: Self = Self {
        mode: Mode::Ascii,
        just_shifted: false,
    };

    pub(super) fn next(&mut self, bytes: &[u8]) -> (Unit, usize) {
        let mode = match bytes {
            [ESC] | [ESC, b'(' | b'$'] => return (Unit::Unfinished, 1),
            [ESC, b'(', b'B', ..] => Mode::Ascii,
            [ESC, b'(', b'J', ..] => Mode::Roman,
            [ESC, b'(', b'I', ..] => Mode::Katakana,
            [ESC, b'$', b'@' | b'B', ..] => Mode::JisX0208,
            _ => {
                self.just_shifted = false;
                return self.character(bytes);
            }
        };
        let unit = if self.just_shifted {
            Unit::Invalid
        } else {
            Unit::Shift
        };
        *self = Self {
            mode,
            just_shifted: true,
        };
        (unit, 3)
    }

    /// EUC-JP has the same katakana and JIS X 0208, with the top bits set.
    fn character(&self, bytes: &[u8]) -> (Unit, usize) {
        let in_euc_jp = |code: [u8; 2]| whatwg::next(encoding_rs::EUC_JP, &code).0;
        match (self.mode, bytes) {
            (_, [ESC | 0x0E | 0x0F | 0x80.., ..]) => (Unit::Invalid, 1),
            (Mode::Roman, [b'\\', ..]) => (Unit::Char('¥'), 1),
            (Mode::Roman, [b'~', ..]) => (Unit::Char('‾'), 1),
            (Mode::Ascii | Mode::Roman, &[byte, ..]) => (Unit::Char(byte.into()), 1),
            (Mode::Katakana, &[byte @ 0x21..=0x5F, ..]) => (in_euc_jp([0x8E, byte + 0x80]), 1),
            (Mode::JisX0208, &[lead @ 0x21..=0x7E, ref rest @ ..]) => match *rest {
                [] => (Unit::Unfinished, 1),
                [ESC, ..] => (Unit::Invalid, 1),
                [trail @ 0x21..=0x7E, ..] => (in_euc_jp([lead + 0x80, trail + 0x80]), 2),
                _ => (Unit::Invalid, 2),
            },
            _ => (Unit::Invalid, 1),
        }
    }
}
