//! The rule for a charset that the user has named: it claims every word that is valid in it.

use unpercent_charset::Encoder;

use super::units::{Units, is_gap};
use crate::reader::Reader;

/// Sets `claimed` for each unit: whether it is a suspect that must be repaired.
pub fn claim(units: &Units, reader: &mut Reader, claimed: &mut Vec<bool>) {
    claimed.clear();
    for word in units.bytes.split_inclusive(|&byte| is_gap(byte)) {
        let looks = &units.looks[claimed.len()..][..word.len()];
        let is_claimed =
            !word.is_ascii() && is_valid(word, reader) && !may_be_correct(looks, reader);
        claimed.extend(word.iter().map(|byte| is_claimed && !byte.is_ascii()));
    }
}

fn is_valid(mut word: &[u8], reader: &mut Reader) -> bool {
    while let Some(at) = word.iter().position(|byte| !byte.is_ascii()) {
        match reader.next(&word[at..]) {
            Some((_, length)) => word = &word[at + length..],
            None => return false,
        }
    }
    true
}

/// Two kinds of word are valid in many charsets by chance, and have to be judged by how they read:
/// a Latin word (`élève`), and one that the charset itself could have given (`3×4`).
fn may_be_correct(looks: &[char], reader: &Reader) -> bool {
    let mut suspects = looks.iter().filter(|c| !c.is_ascii());
    let is_latin = |c: &char| c.is_alphabetic() || "‘’“”„«»…\u{A0}".contains(*c);
    let letters = looks.iter().filter(|c| c.is_ascii_alphabetic()).count();
    if letters >= 2 && suspects.clone().all(is_latin) {
        return true;
    }
    let encoder = Encoder::new(reader.charset);
    let is_in_charset =
        |c: &char| !c.is_control() && encoder.encode(c.encode_utf8(&mut [0; 4])).is_ok();
    !reader.is_utf8() && suspects.all(is_in_charset)
}
