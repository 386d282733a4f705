//! ECMAScript's `unescape`, where each escape is a UTF-16 code unit.

use unpercent_bytes::escaped_byte;
use unpercent_charset::escaped_code_unit;

use crate::Wtf8;

pub(super) fn decode(input: &str) -> Wtf8 {
    let mut text = Wtf8::default();
    let mut copied = 0;
    for (at, _) in input.match_indices('%') {
        let rest = &input.as_bytes()[at..];
        let (unit, len) = match (escaped_code_unit(rest), escaped_byte(rest)) {
            (Some(unit), _) => (unit, "%uXXXX".len()),
            (_, Some(byte)) => (byte.into(), "%XX".len()),
            (None, None) => continue,
        };
        text.push_str(&input[copied..at]);
        text.push_code_unit(unit);
        copied = at + len;
    }
    text.push_str(&input[copied..]);
    text
}
