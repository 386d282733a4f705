//! Inputs and outputs as a file spells them: text, hex, and pieces that repeat.

use std::fmt;

use serde::Deserialize;
use serde::de::value::MapAccessDeserializer;
use serde::de::{Deserializer, Error, MapAccess, SeqAccess, Visitor};

/// Bytes whose repeats are not yet expanded.
pub struct Value(Vec<Piece>);

struct Piece {
    bytes: Vec<u8>,
    repeat: usize,
}

impl Value {
    /// The expanded length, or `usize::MAX` if it is more.
    pub fn size(&self) -> usize {
        self.0
            .iter()
            .map(|piece| piece.bytes.len().saturating_mul(piece.repeat))
            .fold(0, usize::saturating_add)
    }

    pub fn expand(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(self.size());
        for piece in &self.0 {
            bytes.extend_from_slice(&piece.bytes.repeat(piece.repeat));
        }
        bytes
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PieceTable {
    text: Option<String>,
    hex: Option<String>,
    repeat: Option<std::num::NonZeroUsize>,
}

/// Reads a whole value or, with `in_array`, one of its pieces.
struct ValueVisitor {
    in_array: bool,
}

impl<'de> Visitor<'de> for ValueVisitor {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.in_array {
            "a string, or a table with `text` or `hex`"
        } else {
            "a string, a table with `text` or `hex`, or an array of those"
        })
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Value, E> {
        let bytes = text.into();
        Ok(Value(vec![Piece { bytes, repeat: 1 }]))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Value, A::Error> {
        let table = PieceTable::deserialize(MapAccessDeserializer::new(map))?;
        let bytes = match (table.text, table.hex) {
            (Some(text), None) => text.into_bytes(),
            (None, Some(digits)) => hex::decode(digits).map_err(|_| {
                Error::custom("`hex` must be pairs of hex digits with nothing between them")
            })?,
            _ => return Err(Error::custom("give exactly one of `text` and `hex`")),
        };
        let repeat = table.repeat.map_or(1, usize::from);
        Ok(Value(vec![Piece { bytes, repeat }]))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut array: A) -> Result<Value, A::Error> {
        if self.in_array {
            return Err(Error::invalid_type(serde::de::Unexpected::Seq, &self));
        }
        let mut pieces = Vec::new();
        while let Some(Value(piece)) = array.next_element_seed(Self { in_array: true })? {
            pieces.extend(piece);
        }
        Ok(Value(pieces))
    }
}

impl<'de> serde::de::DeserializeSeed<'de> for ValueVisitor {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ValueVisitor { in_array: false })
    }
}

/// Spells `bytes` as a TOML value, folding long runs into repeats.
pub fn spell(bytes: &[u8]) -> String {
    let text = str::from_utf8(bytes).ok();
    let can_cut = |offset| text.is_none_or(|text| text.is_char_boundary(offset));
    let mut pieces = Vec::new();
    let (mut written, mut offset) = (0, 0);
    while offset < bytes.len() {
        let run = (1..=LONGEST_PERIOD)
            .filter(|period| can_cut(offset) && can_cut(offset + period))
            .find_map(|period| Some((period, run_count(&bytes[offset..], period)?)));
        let Some((period, count)) = run else {
            offset += 1;
            continue;
        };
        if written < offset {
            pieces.push(spell_piece(&bytes[written..offset], 1));
        }
        pieces.push(spell_piece(&bytes[offset..offset + period], count));
        offset += period * count;
        written = offset;
    }
    if written < bytes.len() || pieces.is_empty() {
        pieces.push(spell_piece(&bytes[written..], 1));
    }
    match pieces.as_slice() {
        [only] => only.clone(),
        _ => format!("[{}]", pieces.join(", ")),
    }
}

const LONGEST_PERIOD: usize = 64;
const SHORTEST_RUN: usize = 40;

/// How often the first `period` bytes repeat, if that is worth folding.
fn run_count(bytes: &[u8], period: usize) -> Option<usize> {
    let unit = bytes.get(..period)?;
    let count = bytes
        .chunks(period)
        .take_while(|next| *next == unit)
        .count();
    (count > 2 && count * period >= SHORTEST_RUN).then_some(count)
}

fn spell_piece(bytes: &[u8], repeat: usize) -> String {
    match (str::from_utf8(bytes), repeat) {
        (Ok(text), 1) => quote(text),
        (Ok(text), _) => format!("{{ text = {}, repeat = {repeat} }}", quote(text)),
        (Err(_), 1) => format!("{{ hex = \"{}\" }}", hex::encode(bytes)),
        (Err(_), _) => format!("{{ hex = \"{}\", repeat = {repeat} }}", hex::encode(bytes)),
    }
}

/// A TOML 1.0 string on one line, in which every character can be seen.
pub fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    for character in text.chars() {
        let code = u32::from(character);
        match character {
            '"' | '\\' | '\t' | '\n' | '\r' => quoted.extend(character.escape_default()),
            _ if !is_hard_to_see(character) => quoted.push(character),
            ..='\u{FFFF}' => quoted += &format!("\\u{code:04X}"),
            _ => quoted += &format!("\\U{code:08X}"),
        }
    }
    quoted + "\""
}

/// Whether a character is invisible, reorders or joins its neighbours, or looks like damage.
pub fn is_hard_to_see(character: char) -> bool {
    match character {
        ' '..='~' => false,
        // Right-to-left scripts.
        '\u{590}'..='\u{8FF}' | '\u{FB1D}'..='\u{FDFF}' | '\u{FE70}'..='\u{FEFF}' => true,
        '\u{10800}'..='\u{10FFF}' | '\u{1E800}'..='\u{1EFFF}' => true,
        // Hangul's joining letters and blank fillers.
        '\u{1100}'..='\u{11FF}' | '\u{3164}' | '\u{FFA0}' => true,
        char::REPLACEMENT_CHARACTER => true,
        _ => character.escape_debug().len() > 1,
    }
}
