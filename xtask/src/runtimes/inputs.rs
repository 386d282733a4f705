//! Random inputs that dwell on the places where decoders differ.

use fastrand::Rng;

use super::java;

/// What the escapes of an input spell.
#[derive(Debug, Clone, Copy)]
pub enum Alphabet {
    /// UTF-8, between literals that are any bytes.
    Bytes,
    /// UTF-8.
    Utf8,
    /// Shift_JIS or one of its kin.
    ShiftJis,
    /// EUC-JP.
    EucJp,
}

/// Literal ASCII that some decoder treats specially.
const SPECIAL: &[u8] = b"+++ ;/?:@&=$,#\\~\"\0\t\n\r\x7f";
/// Hex digits, their neighbours, and what number parsers take besides.
const NEAR_HEX: &[u8] = b"000199aAfF/:@G`g++-- \t_xXuU%\0";
/// Both sides of each bound in the grammars of UTF-8, Shift_JIS and EUC-JP.
const EDGE_BYTES: &[u8] = b"\x00\x3f\x40\x5c\x7e\x7f\x80\x81\x8e\x8f\x90\x9f\xa0\xa1\xbf\
    \xc0\xc1\xc2\xdf\xe0\xe1\xec\xed\xee\xef\xf0\xf1\xf3\xf4\xf5\xf8\xfc\xfd\xfe\xff";
const EDGE_CHARS: &str = "\u{80}\u{a5}\u{ff}\u{100}\u{125}\u{141}\u{7ff}\u{800}\u{2028}\u{d7ff}\
    \u{e000}\u{feff}\u{ff05}\u{fffd}\u{fffe}\u{ffff}\u{10000}\u{1d7d8}\u{10ffff}";

/// An endless series of inputs, the same for the same seed.
#[derive(Debug, Clone)]
pub struct Inputs {
    rng: Rng,
    alphabet: Alphabet,
    input: Vec<u8>,
}

impl Inputs {
    pub fn new(seed: u64, alphabet: Alphabet) -> Self {
        Self {
            rng: Rng::with_seed(seed),
            alphabet,
            input: Vec::new(),
        }
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.rng.usize(..items.len())]
    }

    fn character(&mut self) -> char {
        match self.rng.u8(..6) {
            0 => self.rng.char('\0'..='\x7f'),
            1 => self.rng.char('\u{80}'..='\u{7ff}'),
            2 | 3 => self.rng.char('\u{800}'..='\u{ffff}'),
            4 => self.rng.char('\u{10000}'..),
            _ => self.pick(&Vec::from_iter(EDGE_CHARS.chars())),
        }
    }

    /// The bytes of one character, though perhaps of none that the table assigns.
    fn sequence(&mut self) -> Vec<u8> {
        let rng = &mut self.rng;
        match (self.alphabet, rng.u8(..6)) {
            (Alphabet::Bytes | Alphabet::Utf8, _) => self.character().to_string().into_bytes(),
            (Alphabet::ShiftJis, 0) => vec![rng.u8(0xa1..=0xdf)],
            (Alphabet::ShiftJis, 1) => vec![rng.u8(0xe0..=0xfc), rng.u8(0x40..=0xfc)],
            (Alphabet::ShiftJis, _) => vec![rng.u8(0x81..=0x9f), rng.u8(0x40..=0xfc)],
            (Alphabet::EucJp, 0) => vec![0x8e, rng.u8(0xa1..=0xdf)],
            (Alphabet::EucJp, 1) => vec![0x8f, rng.u8(0xa1..=0xfe), rng.u8(0xa1..=0xfe)],
            (Alphabet::EucJp, _) => vec![rng.u8(0xa1..=0xfe), rng.u8(0xa1..=0xfe)],
        }
    }

    fn push_char(&mut self, character: char) {
        self.input.extend(character.to_string().bytes());
    }

    /// Hex digits, each in either case.
    fn push_hex(&mut self, bytes: &[u8]) {
        for digit in hex::encode(bytes).bytes() {
            let upper = digit.to_ascii_uppercase();
            let digit = self.pick(&[digit, upper, upper]);
            self.input.push(digit);
        }
    }

    /// Escapes `bytes`, but now and then leaves an ASCII trail byte bare, as browsers do.
    fn push_escaped(&mut self, bytes: &[u8]) {
        for (index, &byte) in bytes.iter().enumerate() {
            if index > 0 && byte.is_ascii() && byte != b'%' && self.rng.bool() {
                self.input.push(byte);
            } else {
                self.input.push(b'%');
                self.push_hex(&[byte]);
            }
        }
    }

    fn push_sound_piece(&mut self) {
        match self.rng.u8(..12) {
            0..=4 => {
                let sequence = self.sequence();
                self.push_escaped(&sequence);
            }
            5 => {
                let byte = self.pick(SPECIAL);
                self.push_escaped(&[byte]);
            }
            6 => {
                let byte = self.rng.u8(..);
                self.input.extend(b"%25");
                self.push_hex(&[byte]);
            }
            7 => {
                let byte = self.pick(SPECIAL);
                self.input.push(byte);
            }
            8 | 9 => {
                // Some runs are long, to move what follows across a vector's width.
                for _ in 0..=self.pick(&[0, 0, 0, 1, 2, 6, 13, 30]) {
                    self.input.push(self.rng.alphanumeric() as u8);
                }
            }
            10 if matches!(self.alphabet, Alphabet::Bytes) => self.input.push(self.rng.u8(0x80..)),
            _ => {
                let character = self.character();
                self.push_char(character);
            }
        }
    }

    fn push_near_digit(&mut self) {
        let character = match self.rng.u8(..10) {
            0 => java::foreign_digit(&mut self.rng),
            1 => self.character(),
            _ => self.pick(NEAR_HEX).into(),
        };
        self.push_char(character);
    }

    fn push_faulty_piece(&mut self) {
        match self.rng.u8(..10) {
            0..=2 => {
                self.input.push(b'%');
                (0..self.pick(&[0, 1, 2, 2])).for_each(|_| self.push_near_digit());
            }
            3 => {
                let sequence = self.sequence();
                let cut = self.rng.usize(1..=sequence.len().max(2) - 1);
                self.push_escaped(&sequence[..cut]);
            }
            4 => {
                let mut sequence = self.sequence();
                let at = self.rng.usize(..sequence.len());
                sequence[at] = self.rng.u8(..);
                self.push_escaped(&sequence);
            }
            5 | 6 => {
                let length = self.rng.usize(1..=4);
                let bytes: Vec<u8> = (0..length).map(|_| self.pick(EDGE_BYTES)).collect();
                self.push_escaped(&bytes);
            }
            7 => {
                let surrogate = [0xed, self.rng.u8(0xa0..=0xbf), self.rng.u8(0x80..=0xbf)];
                let length = self.pick(&[2, 3, 3, 3]);
                self.push_escaped(&surrogate[..length]);
            }
            _ => self.push_utf16_escapes(),
        }
    }

    /// `%uXXXX`: single, paired, lone, cut short or misspelt.
    fn push_utf16_escapes(&mut self) {
        for _ in 0..self.rng.u8(1..=2) {
            let any = self.rng.u8(..);
            let unit = [
                self.pick(&[0x00, 0xd8, 0xdb, 0xdc, 0xdf, any]),
                self.rng.u8(..),
            ];
            let marker = self.pick(b"uuuuuuuU");
            self.input.extend([b'%', marker]);
            self.push_hex(&unit);
        }
        if self.rng.u8(..4) == 0 {
            self.input
                .truncate(self.input.len() - self.rng.usize(1..=4));
            (0..self.rng.u8(..=1)).for_each(|_| self.push_near_digit());
        }
    }
}

impl Iterator for Inputs {
    type Item = Vec<u8>;

    fn next(&mut self) -> Option<Vec<u8>> {
        // One fault ends a strict decoder's work, so many inputs have few or none.
        let faults_in_16 = self.pick(&[0, 1, 4, 8, 14]);
        let most_pieces = self.pick(&[2, 4, 4, 6, 6, 8, 12, 40]);
        for _ in 0..self.rng.usize(1..=most_pieces) {
            if self.rng.u8(..16) < faults_in_16 {
                self.push_faulty_piece();
            } else {
                self.push_sound_piece();
            }
        }
        Some(std::mem::take(&mut self.input))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_byte_inputs_are_ever_invalid_text() {
        let all_text = |alphabet| {
            let mut inputs = Inputs::new(1, alphabet).take(2000);
            inputs.all(|input| str::from_utf8(&input).is_ok())
        };
        assert!(all_text(Alphabet::Utf8));
        assert!(all_text(Alphabet::ShiftJis));
        assert!(all_text(Alphabet::EucJp));
        assert!(!all_text(Alphabet::Bytes));
    }
}
