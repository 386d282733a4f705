//! The commands that turn text into text.

mod decode;
mod encode;
mod explain;
mod repair;

use crate::status::Status;

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    Decode(decode::Decode),
    Encode(encode::Encode),
    Repair(repair::Repair),
    Explain(explain::Explain),
}

impl Command {
    pub fn run(self) -> anyhow::Result<Status> {
        match self {
            Self::Decode(decode) => decode.run(),
            Self::Encode(encode) => encode.run(),
            Self::Repair(repair) => repair.run(),
            Self::Explain(explain) => explain.run(),
        }
    }
}

const LANG_HELP: &str =
    "The language to expect: ja, zh-hans, zh-hant, ko, ru, or a western European one such as fr";

/// Parses an option that lists characters.
fn ascii(characters: &str) -> Result<String, &'static str> {
    match characters.is_ascii() {
        true => Ok(characters.into()),
        false => Err("only ASCII characters can be listed"),
    }
}
