//! Files that would be misread in silence.

use unpercent::bytes::escaped_byte;

const UTF_16: &str = "is UTF-16, in which `%` is two bytes; convert it first, with `iconv -f utf-16 -t utf-8` for one";

/// Why a file that starts with these lines cannot be read as lines of escaped text.
pub fn refusal(start: &[u8]) -> Option<&'static str> {
    match start {
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => Some(UTF_16),
        // Without a BOM: ASCII, with a zero before or after each character.
        [1..0x80, 0, 1..0x80, 0, 1..0x80, ..] | [0, 1..0x80, 0, 1..0x80, 0, 1..0x80, ..] => {
            Some(UTF_16)
        }
        [0x1F, 0x8B, ..] => Some("is compressed with gzip; pipe it through `gzip -dc`"),
        _ => memchr::memchr_iter(0, start)
            .any(|zero| is_wide(&start[zero.saturating_sub(1)..]))
            .then_some(UTF_16),
    }
}

/// Whether a line end or an escape in UTF-16 comes first, whatever characters the file starts with.
fn is_wide(rest: &[u8]) -> bool {
    match *rest {
        [b'%', 0, high, 0, low, ..] => escaped_byte(&[b'%', high, low]).is_some(),
        _ => rest.starts_with(b"\r\0\n"),
    }
}
