//! JSON Lines that are safe to show on a terminal.

use std::borrow::Cow;
use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};
use unpercent::Output;

/// Appends `value` as one line.
pub fn write(out: &mut Vec<u8>, value: &impl Serialize) {
    let mut serializer = Serializer::with_formatter(&mut *out, EscapeControls);
    value
        .serialize(&mut serializer)
        .expect("our records serialize, and a Vec takes them");
    out.push(b'\n');
}

/// A result as text, with its exact bytes beside it where the text is lossy.
#[derive(Debug, Serialize)]
pub struct Text<'a> {
    text: Cow<'a, str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hex: Option<String>,
}

impl<'a> Text<'a> {
    pub fn new(output: &'a Output) -> Self {
        let text = output.to_string_lossy();
        let hex = (text.as_bytes() != output.as_bytes()).then(|| hex::encode(output.as_bytes()));
        Self { text, hex }
    }
}

/// JSON demands escapes only below U+0020, but terminals obey other controls too.
struct EscapeControls;

impl Formatter for EscapeControls {
    fn write_string_fragment<W: Write + ?Sized>(
        &mut self,
        writer: &mut W,
        fragment: &str,
    ) -> io::Result<()> {
        let mut written = 0;
        for (at, control) in fragment
            .char_indices()
            .filter(|&(_, c)| unpercent::is_control(c))
        {
            write!(
                writer,
                "{}\\u{:04x}",
                &fragment[written..at],
                u32::from(control)
            )?;
            written = at + control.len_utf8();
        }
        writer.write_all(&fragment.as_bytes()[written..])
    }
}
