//! CPython's Japanese tables, as differences from WHATWG's, with CPython 3's error recovery.
//!
//! `cargo xtask python-tables` compares them with a real Python.

use std::collections::HashMap;
use std::sync::OnceLock;

use super::{Unit, whatwg};

/// Where Python follows JIS X 0208 and WHATWG follows Microsoft: in Shift_JIS, in EUC-JP, and
/// Python's character.
const JIS_READINGS: [([u8; 2], [u8; 2], char); 6] = [
    ([0x81, 0x60], [0xA1, 0xC1], '\u{301C}'),
    ([0x81, 0x61], [0xA1, 0xC2], '\u{2016}'),
    ([0x81, 0x7C], [0xA1, 0xDD], '\u{2212}'),
    ([0x81, 0x91], [0xA1, 0xF1], '\u{A2}'),
    ([0x81, 0x92], [0xA1, 0xF2], '\u{A3}'),
    ([0x81, 0xCA], [0xA2, 0xCC], '\u{AC}'),
];

#[derive(Clone, Copy, Debug)]
pub(crate) enum Python {
    ShiftJis,
    Cp932,
    EucJp,
}

impl Python {
    /// Python takes a code's length from its first byte. If the input ends sooner, all that is left
    /// is one error. If the code is unknown, the error is its first byte alone.
    pub(super) fn next(self, bytes: &[u8]) -> (Unit, usize) {
        match bytes.get(..self.code_len(bytes[0])) {
            None => (Unit::Unfinished, bytes.len()),
            Some(code) => self
                .look_up(code)
                .map_or((Unit::Invalid, 1), |c| (Unit::Char(c), code.len())),
        }
    }

    /// The code for `c`, which is not ASCII. Of several, Python writes the lowest.
    pub(crate) fn code(self, c: char) -> Option<&'static [u8]> {
        static CODES: [OnceLock<HashMap<char, Vec<u8>>>; 3] = [const { OnceLock::new() }; 3];
        let codes = CODES[self as usize].get_or_init(|| {
            let mut codes = HashMap::new();
            self.collect_codes(&mut Vec::new(), &mut codes);
            codes
        });
        codes.get(&c).map(Vec::as_slice)
    }

    fn collect_codes(self, code: &mut Vec<u8>, codes: &mut HashMap<char, Vec<u8>>) {
        for byte in 0..=u8::MAX {
            code.push(byte);
            if code.len() < self.code_len(code[0]) {
                self.collect_codes(code, codes);
            } else if let Some(c) = self.look_up(code) {
                codes.entry(c).or_insert_with(|| code.clone());
            }
            code.pop();
        }
    }

    fn code_len(self, first: u8) -> usize {
        match (self, first) {
            (Self::EucJp, 0x8F) => 3,
            (Self::EucJp, 0x80..)
            | (Self::ShiftJis, 0x81..=0x9F | 0xE0..=0xEA)
            | (Self::Cp932, 0x81..=0x9F | 0xE0..=0xFC) => 2,
            _ => 1,
        }
    }

    fn look_up(self, code: &[u8]) -> Option<char> {
        let jis_reading = JIS_READINGS
            .iter()
            .find(|(shift_jis, euc_jp, _)| match self {
                Self::ShiftJis => shift_jis == code,
                Self::EucJp => euc_jp == code,
                Self::Cp932 => false,
            });
        let encoding = match (self, code, jis_reading) {
            (_, _, Some(&(_, _, c))) => return Some(c),
            (Self::EucJp, [0x8F, 0xA2, 0xB7], _) => return Some('~'),
            (Self::Cp932, [0xA0], _) => return Some('\u{F8F0}'),
            (Self::Cp932, &[byte @ 0xFD..=0xFF], _) => {
                return char::from_u32(0xF8F1 + u32::from(byte - 0xFD));
            }
            // The rows that NEC and IBM added.
            (Self::ShiftJis, [0x80 | 0x87, ..], _) | (Self::EucJp, [0xAD | 0xF9.., _], _) => {
                return None;
            }
            (Self::ShiftJis | Self::Cp932, ..) => encoding_rs::SHIFT_JIS,
            (Self::EucJp, ..) => encoding_rs::EUC_JP,
        };
        match whatwg::next(encoding, code) {
            (Unit::Char(c), _) => Some(c),
            _ => None,
        }
    }
}
