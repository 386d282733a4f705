//! The two ways in which Python 2.5 code read what follows a `%`.

use unpercent_bytes::escaped_byte;

/// The byte of an escape at the start of `input` that is in `urllib`'s table. The table was filled
/// from `%02x` and `%02X`, so it lacks the escapes that mix the two cases.
pub(crate) fn table_escape(input: &[u8]) -> Option<u8> {
    let byte = escaped_byte(input)?;
    let digits = &input[1..3];
    let is_mixed =
        digits.iter().any(u8::is_ascii_lowercase) && digits.iter().any(u8::is_ascii_uppercase);
    (!is_mixed).then_some(byte)
}

/// `chr(int(item[:2], 16))`, for the item after the `%` that starts `input`; and the length of the
/// `%` with those characters.
pub(crate) fn int_escape(input: &[u8]) -> (Option<u8>, usize) {
    let len = 1 + input[1..]
        .iter()
        .take(2)
        .take_while(|&&byte| byte != b'%')
        .count();
    let digit = |byte: u8| char::from(byte).to_digit(16).map(|value| value as u8);
    let byte = match input[1..len] {
        // A minus sign passes `int`, but `chr` then takes only zero.
        [b'0', b'x' | b'X'] | [b'-', b'0'] => Some(0),
        [only] | [b'+' | b' ' | b'\t'..=b'\r', only] | [only, b' ' | b'\t'..=b'\r'] => digit(only),
        _ => escaped_byte(input),
    };
    (byte, len)
}
