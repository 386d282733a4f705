//! Files that would be misread in silence.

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
        // Windows ends a line so, whatever characters it starts with.
        _ => memchr::memmem::find(start, b"\r\0\n").map(|_| UTF_16),
    }
}
