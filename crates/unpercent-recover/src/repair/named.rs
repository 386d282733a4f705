//! The rule for a charset that the user has named: it claims every word that is valid in it.
//!
//! Two kinds of correct text are valid in many charsets by chance, and are left to be judged by
//! how they read: letters in a Latin word (`élève`), and what the charset itself can spell (`3×4`).
//! The second also keeps a repair from being claimed again.

use unpercent_charset::Encoder;

use super::units::{Units, is_gap};
use crate::reader::Reader;

/// Sets `claimed` for each unit: whether it starts a character that must be repaired.
pub fn claim(units: &Units, reader: &mut Reader, claimed: &mut Vec<bool>) {
    claimed.clear();
    claimed.resize(units.bytes.len(), false);
    let mut start = 0;
    for word in units.bytes.split_inclusive(|&byte| is_gap(byte)) {
        let mut range = start..start + word.len();
        start = range.end;
        // French quotation marks hold on to their word with a no-break space.
        if let ['«', '\u{A0}', ..] = units.looks[range.clone()] {
            range.start += 2;
        }
        if let [.., '\u{A0}', '»', _] = units.looks[range.clone()] {
            range.end -= 3;
        }
        let word = &units.bytes[range.clone()];
        let (looks, claimed) = (&units.looks[range.clone()], &mut claimed[range]);
        if !can_spell(looks, reader) && claim_word(word, looks, reader, claimed).is_none() {
            claimed.fill(false);
        }
    }
}

/// `None` if the word is not valid.
fn claim_word(
    word: &[u8],
    looks: &[char],
    reader: &mut Reader,
    claimed: &mut [bool],
) -> Option<()> {
    let mut at = 0;
    while at < word.len() {
        if word[at].is_ascii() {
            at += 1;
        } else {
            let around = &looks[at.saturating_sub(2)..looks.len().min(at + 3)];
            claimed[at] = !around.windows(3).any(is_latin);
            at += reader.next(&word[at..])?.length();
        }
    }
    Some(())
}

/// Whether three characters could be from a Latin word.
fn is_latin(three: &[char]) -> bool {
    if !three.iter().any(char::is_ascii_alphabetic) {
        return false;
    }
    let is_small = |c: char| c.is_lowercase() && !matches!(c, 'ƒ' | 'ª' | 'µ' | 'º');
    match *three {
        [first, '’', last] => first.is_alphabetic() && last.is_alphabetic(),
        [first, second, third] if is_small(second) => {
            (is_small(first) || first.is_uppercase()) && is_small(third)
        }
        _ => three.iter().all(|c| c.is_uppercase()),
    }
}

fn can_spell(looks: &[char], reader: &Reader) -> bool {
    let encoder = Encoder::new(reader.charset);
    let is_in_charset =
        |c: &char| c.is_ascii() || encoder.encode(c.encode_utf8(&mut [0; 4])).is_ok();
    !reader.is_utf8()
        && !looks.iter().any(|c| ('\u{80}'..'\u{A0}').contains(c))
        && looks.iter().all(is_in_charset)
}
