//! ISO-2022-JP announces itself with escape sequences, so it is found, not guessed.

pub const ESC: u8 = 0x1B;

/// The length of the shifted text at the start of `bytes`, with the sequence that ends it.
/// `None` unless it both opens and closes as ISO-2022-JP does.
pub fn shifted_length(bytes: &[u8]) -> Option<usize> {
    if !opens(bytes) {
        return None;
    }
    // One shift may lead straight to another.
    for at in memchr::memchr_iter(ESC, bytes).skip(1).take(MOST_SHIFTS) {
        match bytes[at..] {
            [_, b'(', b'B' | b'J', ..] => return Some(at + 3),
            _ if opens(&bytes[at..]) => {}
            _ => return None,
        }
    }
    None
}

/// This bound keeps a line of nothing but shifts linear.
const MOST_SHIFTS: usize = 16;

/// Whether `bytes` starts with a shift to kanji or to half-width katakana.
pub fn opens(bytes: &[u8]) -> bool {
    matches!(bytes, [ESC, b'$', b'B' | b'@', ..] | [ESC, b'(', b'I', ..])
}
