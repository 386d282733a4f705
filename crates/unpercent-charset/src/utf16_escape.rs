//! `%uXXXX`, as ECMAScript's `escape` writes it.

use crate::codec::Unit;

const LEN: usize = "%uXXXX".len();

/// The UTF-16 code unit that a `%uXXXX` at the start of `input` names, if there is one.
///
/// ```
/// assert_eq!(unpercent_charset::escaped_code_unit(b"%u5C71..."), Some(0x5C71));
/// assert_eq!(unpercent_charset::escaped_code_unit(b"%U5C71"), None);
/// ```
pub fn escaped_code_unit(input: &[u8]) -> Option<u16> {
    let digits = input.get(..LEN)?.strip_prefix(b"%u")?;
    digits.iter().try_fold(0, |unit, &digit| {
        Some(16 * unit + char::from(digit).to_digit(16)? as u16)
    })
}

/// The character that one such escape or a pair of them spells at the start of `input`.
///
/// It is [`Unit::Unfinished`] only if the input is not the `last` and more of it could decide.
pub(crate) fn next(input: &[u8], last: bool) -> Option<(Unit, usize)> {
    let Some(first) = escaped_code_unit(input) else {
        return (!last && could_become_one(input)).then_some((Unit::Unfinished, input.len()));
    };
    let rest = &input[LEN..];
    Some(
        match char::decode_utf16([first].into_iter().chain(escaped_code_unit(rest))).next()? {
            Ok(c) => (Unit::Char(c), LEN * c.len_utf16()),
            Err(_) if !last && could_become_one(rest) => (Unit::Unfinished, input.len()),
            Err(_) => (Unit::Invalid, LEN),
        },
    )
}

fn could_become_one(input: &[u8]) -> bool {
    match input {
        [] | [b'%'] => true,
        [b'%', b'u', digits @ ..] => digits.len() < 4 && digits.iter().all(u8::is_ascii_hexdigit),
        _ => false,
    }
}
