//! `unpercent encode`.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::json;
use unpercent::{Charset, EncodeSet, Encoder, bytes};

use crate::lines::{Fault, Filter, Line, Lines, json};
use crate::status::Status;

const EXAMPLES: &str = "\
Examples:
  unpercent encode 'café 100%'
  unpercent encode --charset shift_jis --set form '日本語 テスト'
  unpercent encode --allow / --escape '~' '/~me/a b'
  unpercent encode --raw --whole -i key.bin";

/// Turn text into percent escapes
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Encode {
    /// The charset to write the bytes in; the input is UTF-8
    #[arg(short, long, default_value_t)]
    charset: Charset,
    /// Which characters to escape. `unreserved` is RFC 3986's, `component` is encodeURIComponent's
    /// and `form` writes a space as `+`; the sets for other parts of a URL leave `%` alone
    #[arg(short, long, default_value = "unreserved", value_parser = set_parser())]
    set: EncodeSet,
    /// Leave these ASCII characters unescaped too
    #[arg(long, value_name = "CHARS", value_parser = super::ascii, allow_hyphen_values = true)]
    allow: Option<String>,
    /// Escape these ASCII characters too
    #[arg(long, value_name = "CHARS", value_parser = super::ascii, allow_hyphen_values = true)]
    escape: Option<String>,
    /// Write a character that the charset lacks as an escaped `&#N;`, as browsers do
    #[arg(long)]
    ncr: bool,
    /// Escape the input's bytes as they are, whatever their charset
    #[arg(long, conflicts_with_all = ["charset", "ncr"])]
    raw: bool,
    #[command(flatten)]
    lines: Lines,
}

fn set_parser() -> impl TypedValueParser<Value = EncodeSet> {
    let named = || EncodeSet::NAMED.iter().copied();
    PossibleValuesParser::new(named().map(|(name, _)| name)).try_map(move |given| {
        named()
            .find(|(name, _)| *name == given)
            .map(|(_, set)| set)
            .ok_or("unknown set")
    })
}

impl Encode {
    pub fn run(self) -> anyhow::Result<Status> {
        let [allow, escape] = [self.allow, self.escape].map(Option::unwrap_or_default);
        let set = self.set.allow(allow.as_bytes()).escape(escape.as_bytes());
        self.lines.run(&mut EncodeFilter {
            encoder: Encoder::new(self.charset)
                .set(set)
                .character_references(self.ncr),
            raw: self.raw.then_some(bytes::Encoder::new().set(set)),
            json: self.lines.json,
            encoded: String::new(),
        })
    }
}

struct EncodeFilter {
    encoder: Encoder,
    raw: Option<bytes::Encoder>,
    json: bool,
    encoded: String,
}

impl Filter for EncodeFilter {
    fn line(&mut self, line: &Line, out: &mut Vec<u8>) -> Result<(), Fault> {
        self.encoded.clear();
        if let Some(raw) = self.raw {
            raw.encode_into(line.value, &mut self.encoded);
        } else {
            let text = line
                .text()
                .map_err(|fault| fault.hint("--raw escapes the bytes as they are"))?;
            let encoded = self.encoder.encode_into(text, &mut self.encoded);
            encoded
                .map_err(|error| Fault::from(error).hint("--ncr writes what a browser would"))?;
        }
        match self.json {
            true => json::write(
                out,
                &json!({ "input": String::from_utf8_lossy(line.value), "text": self.encoded }),
            ),
            false => line.write(self.encoded.as_bytes(), out),
        }
        Ok(())
    }

    fn writes_text(&self) -> bool {
        false
    }
}
