//! Text that may hold lone surrogates.

/// Text with lone surrogates, as Python 2 and ECMAScript allow: UTF-8 in which a surrogate that is
/// not half of a pair takes its three-byte form.
///
/// ```
/// let mut text = unpercent_charset::Wtf8::default();
/// text.push_code_unit(0xD83D);
/// assert_eq!(text.as_bytes(), b"\xED\xA0\xBD");
/// assert_eq!(text.to_string_lossy(), "\u{FFFD}");
/// text.push_code_unit(0xDE00);
/// assert_eq!(text.into_string().unwrap(), "😀");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Wtf8(Vec<u8>);

impl Wtf8 {
    /// The surrogate whose three-byte form starts `bytes`, if there is one.
    pub fn surrogate(bytes: &[u8]) -> Option<u16> {
        let &[0xED, middle @ 0xA0..=0xBF, low @ 0x80..=0xBF, ..] = bytes else {
            return None;
        };
        Some(0xD000 + 64 * u16::from(middle - 0x80) + u16::from(low - 0x80))
    }

    /// Appends `text`.
    pub fn push_str(&mut self, text: &str) {
        self.0.extend_from_slice(text.as_bytes());
    }

    /// Appends a UTF-16 code unit. A low surrogate joins a high one before it.
    pub fn push_code_unit(&mut self, unit: u16) {
        let last_three = self.0.len().saturating_sub(3);
        let pair = Self::surrogate(&self.0[last_three..]).map(|high| [high, unit]);
        let joined = pair.and_then(|pair| char::decode_utf16(pair).next()?.ok());
        if joined.is_some() {
            self.0.truncate(last_three);
        }
        match joined.or(char::from_u32(unit.into())) {
            Some(c) => self.push_str(c.encode_utf8(&mut [0; 4])),
            None => self.0.extend([
                0xED,
                0x80 + (unit / 64 % 64) as u8,
                0x80 + (unit % 64) as u8,
            ]),
        }
    }

    /// The bytes.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// The text.
    ///
    /// # Errors
    ///
    /// `self`, if it holds a lone surrogate.
    pub fn into_string(self) -> Result<String, Self> {
        String::from_utf8(self.0).map_err(|error| Self(error.into_bytes()))
    }

    /// The text, with one U+FFFD for each lone surrogate.
    pub fn to_string_lossy(&self) -> String {
        let mut text = String::with_capacity(self.0.len());
        for chunk in self.0.utf8_chunks() {
            text.push_str(chunk.valid());
            if chunk.invalid() == [0xED] {
                text.push(char::REPLACEMENT_CHARACTER);
            }
        }
        text
    }
}

impl From<String> for Wtf8 {
    fn from(text: String) -> Self {
        Self(text.into_bytes())
    }
}
