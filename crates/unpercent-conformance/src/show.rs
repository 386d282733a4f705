//! Bytes from vectors and implementations, as text that is safe to print.

use std::ffi::OsStr;
use std::fmt::Write;

/// How many bytes of a long value are shown.
const EXCERPT: usize = 72;
/// How many bytes of a message are kept.
const MESSAGE: usize = 200;

/// Controls, blanks other than the space, and whatever else would hide or mislead.
pub(crate) fn is_hidden(c: char) -> bool {
    // Unicode counts the half-width sound marks as combining, but each has a cell of its own.
    let is_plain = c.is_ascii() || matches!(c, 'ﾞ' | 'ﾟ');
    c.is_control() || c == char::REPLACEMENT_CHARACTER || !is_plain && c.escape_debug().len() > 1
}

fn escape(bytes: &[u8], also: &[char]) -> String {
    let mut out = String::new();
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            let _ = match c {
                '\t' => out.write_str("\\t"),
                '\n' => out.write_str("\\n"),
                '\r' => out.write_str("\\r"),
                _ if also.contains(&c) => write!(out, "\\{c}"),
                _ if !is_hidden(c) => out.write_char(c),
                ..='\u{ffff}' => write!(out, "\\u{:04X}", u32::from(c)),
                _ => write!(out, "\\U{:08X}", u32::from(c)),
            };
        }
        for byte in chunk.invalid() {
            let _ = write!(out, "\\x{byte:02X}");
        }
    }
    out
}

/// All of `bytes` in quotes, with `\xNN` for what is not UTF-8. For text this is a TOML string.
pub fn quote(bytes: &[u8]) -> String {
    format!("\"{}\"", escape(bytes, &['"', '\\']))
}

/// The start of the UTF-8 character that holds the byte at `index`.
pub(crate) fn character_start(bytes: &[u8], index: usize) -> usize {
    let starts = |&at: &usize| bytes.get(at).is_none_or(|byte| byte & 0xc0 != 0x80);
    let index = index.min(bytes.len());
    (index.saturating_sub(3)..=index)
        .rfind(starts)
        .unwrap_or(index)
}

/// Like [`quote`], but a long value is cut down to the part around the byte at `focus`.
pub fn excerpt(bytes: &[u8], focus: usize) -> String {
    let length = bytes.len();
    if length <= EXCERPT {
        return quote(bytes);
    }
    let start = focus.saturating_sub(EXCERPT / 2).min(length - EXCERPT);
    let (start, end) = (
        character_start(bytes, start),
        character_start(bytes, start + EXCERPT),
    );
    let before = if start > 0 { "…" } else { "" };
    let after = if end < length { "…" } else { "" };
    format!(
        "{before}{}{after} ({length} bytes)",
        quote(&bytes[start..end])
    )
}

/// A message as one short line.
pub fn line(message: &[u8]) -> String {
    let message = message.trim_ascii();
    let end = character_start(message, MESSAGE);
    escape(&message[..end], &[]) + if end < message.len() { "…" } else { "" }
}

/// Text with what would hide spelled out. Text that is already safe stays as it is.
pub(crate) fn plain(text: &str) -> String {
    escape(text.as_bytes(), &[])
}

/// The same for bytes, with `\xNN` for what is not UTF-8.
pub fn visible(bytes: &[u8]) -> String {
    escape(bytes, &[])
}

/// Prose of any length, as one line.
pub fn prose(text: &str) -> String {
    plain(&text.split_ascii_whitespace().collect::<Vec<_>>().join(" "))
}

/// The last few lines of a log.
pub fn tail(log: &[u8]) -> Vec<String> {
    let lines = log.rsplit(|&byte| byte == b'\n').map(line);
    let mut lines: Vec<_> = lines.filter(|line| !line.is_empty()).take(8).collect();
    lines.reverse();
    lines
}

/// Where two values first differ.
pub fn first_difference(a: &[u8], b: &[u8]) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}

/// The character that holds the byte at `index`, if the bytes there are UTF-8.
pub(crate) fn character_at(bytes: &[u8], index: usize) -> Option<char> {
    let rest = &bytes[character_start(bytes, index)..];
    rest.utf8_chunks().next()?.valid().chars().next()
}

/// Words as a command for a POSIX shell.
pub fn command(words: impl IntoIterator<Item = impl AsRef<OsStr>>) -> String {
    let words = words
        .into_iter()
        .map(|word| shell_word(word.as_ref().as_encoded_bytes()));
    words.collect::<Vec<_>>().join(" ")
}

fn shell_word(word: &[u8]) -> String {
    let printable = str::from_utf8(word)
        .ok()
        .filter(|word| !word.contains(is_hidden));
    if let Some(Ok(quoted)) = printable.map(shlex::try_quote) {
        return quoted.into_owned();
    }
    // printf keeps a script on one line and controls off the terminal. The shell drops line feeds
    // from the end of its output, so those stand apart.
    let kept = word
        .iter()
        .rposition(|&byte| byte != b'\n')
        .map_or(0, |last| last + 1);
    let escaped = word[..kept]
        .iter()
        .enumerate()
        .map(|(index, &byte)| match byte {
            b'\n' => "\\n".to_owned(),
            b'\t' => "\\t".to_owned(),
            b'\\' => "\\\\".to_owned(),
            b'%' => "%%".to_owned(),
            b'\'' => "'\\''".to_owned(),
            b' '..=b'~' if (index, byte) != (0, b'-') => char::from(byte).to_string(),
            _ => format!("\\{byte:03o}"),
        });
    let line_feeds = "'\n'".repeat(word.len() - kept);
    format!(
        "\"$(printf '{}')\"{line_feeds}",
        escaped.collect::<String>()
    )
}

/// A hint for a mistyped name, to follow a message. It is empty if no name is near.
pub fn suggest<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    let typed = typed.to_lowercase();
    let nearness = |name: &str| strsim::normalized_damerau_levenshtein(&typed, name);
    let is_near = |name: &&str| typed.len() > 1 && name.contains(&typed) || nearness(name) > 0.6;
    let mut near: Vec<_> = names.into_iter().filter(is_near).collect();
    near.sort_by(|a, b| nearness(b).total_cmp(&nearness(a)).then(a.cmp(b)));
    near.dedup();
    near.truncate(5);
    match near.is_empty() {
        true => String::new(),
        false => format!(" (did you mean {}?)", near.join(", ")),
    }
}

/// Rows in aligned columns. Only the last column may hold more than ASCII.
pub(crate) fn table<const N: usize>(rows: impl Iterator<Item = [String; N]>) -> String {
    let rows: Vec<_> = rows.collect();
    let width = |column: usize| {
        rows.iter()
            .map(|row| row[column].len())
            .max()
            .unwrap_or(0)
            .min(60)
    };
    let widths: [usize; N] = std::array::from_fn(width);
    let line = |row: &[String; N]| {
        let cells = row
            .iter()
            .zip(widths)
            .map(|(cell, width)| format!("{cell:width$}  "));
        cells.collect::<String>().trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}

/// "1 case", "2 cases".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quoted_text_is_a_toml_string_without_controls() {
        let mut rng = fastrand::Rng::with_seed(2);
        for _ in 0..2000 {
            let top = ['\u{7f}', '\u{2fff}', char::MAX][rng.usize(..3)];
            let text: String = (0..rng.usize(..8)).map(|_| rng.char(..=top)).collect();
            let quoted = quote(text.as_bytes());
            assert!(!quoted.contains(char::is_control));
            assert_eq!(
                quoted.parse::<toml::Value>().unwrap().as_str(),
                Some(&*text)
            );
        }
    }

    #[test]
    fn what_would_hide_is_spelled_out() {
        let bytes = ["日\u{202e}\u{feff}\u{a0}\x1b".as_bytes(), b"\xff"].concat();
        assert_eq!(quote(&bytes), r#""日\u202E\uFEFF\u00A0\u001B\xFF""#);
    }

    #[test]
    fn an_excerpt_holds_its_focus_and_whole_characters() {
        let text = format!("{0}!{0}", "日".repeat(100));
        let shown = excerpt(text.as_bytes(), 300);
        assert!(shown.contains('!') && !shown.contains("\\x") && shown.len() < 120);
    }

    #[test]
    #[cfg(unix)]
    fn a_shell_reads_back_the_words_of_a_command() {
        let mut rng = fastrand::Rng::with_seed(3);
        let alphabet: Vec<char> = "a1 \n\t'\"\\$`*~!#%;=-é\x1b\u{202e}".chars().collect();
        let mut word = || {
            (0..rng.usize(..6))
                .map(|_| *rng.choice(&alphabet).unwrap())
                .collect()
        };
        let words: Vec<String> = (0..300).map(|_| word()).collect();
        let script = format!("printf '%s|' {}", command(&words));
        assert!(!script.contains(['\x1b', '\u{202e}']));
        let output = std::process::Command::new("sh")
            .args(["-c", &script])
            .output()
            .unwrap();
        assert_eq!(
            String::from_utf8(output.stdout).unwrap(),
            words.join("|") + "|"
        );
    }
}
