//! `unpercent decode`: its options, and the decoders that they ask for.

mod filter;
mod guesses;
mod notes;
mod rounds;

use anyhow::{Result, bail, ensure};
use clap::ValueEnum;
use filter::{DecodeFilter, Split};
use notes::Notes;
use rounds::{Method, Rounds};
use unpercent::{ByteSet, Charset, Decoder, Errors, Literals, Profile};
use unpercent_recover::{Detector, Language};

use crate::lines::Lines;
use crate::profiles::profile_parser;
use crate::status::Status;

const EXAMPLES: &str = "\
Examples:
  unpercent decode 'caf%C3%A9'
  unpercent decode --charset shift_jis '%93%FA%96%7B%8C%EA'
  unpercent decode --charset auto --lang ja -i access.log
  unpercent decode --form 'q=a%26b+c&page=2'
  unpercent decode --profile strict 'a%zz'";

/// Turn percent escapes into text
///
/// By default, what is valid text is decoded, while bytes that are not, and control characters,
/// stay escaped. So no byte is lost, and a log gains no forged line.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Decode {
    /// The charset of the escaped bytes, or `auto` to guess it for each value [default: the profile's]
    #[arg(short, long, value_name = "CHARSET")]
    charset: Option<String>,
    #[arg(long, help = super::LANG_HELP)]
    lang: Option<Language>,
    /// Give exactly the answer of a standard or a runtime; `unpercent profiles` lists them [default: readable]
    #[arg(short, long, value_parser = profile_parser(), hide_possible_values = true)]
    profile: Option<Profile>,
    /// What becomes of bytes that are not valid text [default: the profile's]
    #[arg(long, value_name = "POLICY")]
    errors: Option<Policy>,
    /// Read `+` as a space
    #[arg(long)]
    plus: bool,
    /// Leave the escapes of these ASCII characters as they are, such as '/?&='
    #[arg(long, value_name = "CHARS", value_parser = super::ascii, allow_hyphen_values = true)]
    keep: Option<String>,
    /// Also decode %uXXXX, which JavaScript's escape() writes
    #[arg(long)]
    percent_u: bool,
    /// Read unescaped non-ASCII bytes in the charset too, rather than as UTF-8
    #[arg(long)]
    raw: bool,
    /// Decode N times, for input that was escaped as often
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..=16))]
    times: u8,
    /// Split form data at `&` and `=` first, and print a line for each pair: name, tab, value
    #[arg(long)]
    form: bool,
    /// Like --form, for the query of a URL or a log line: from the first `?` to a `#`, `"` or space
    #[arg(long, conflicts_with = "form")]
    query: bool,
    #[command(flatten)]
    lines: Lines,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Policy {
    /// Reject the value
    Strict,
    /// Write U+FFFD
    Replace,
    /// Drop them
    Ignore,
    /// Leave them as the input spelled them
    KeepEscaped,
}

impl Decode {
    pub fn run(self) -> Result<Status> {
        let charset = self.charset()?;
        let methods = (0..self.times).map(|round| self.method(charset, round == 0));
        let split = match (self.form, self.query) {
            (true, _) => Split::Form,
            (_, true) => Split::Query,
            _ => Split::None,
        };
        let is_exact = self.profile() != Profile::Readable;
        let suggests = !is_exact && self.errors.is_none();
        self.lines.run(&mut DecodeFilter {
            rounds: Rounds::new(methods.collect::<Result<_>>()?),
            notes: Notes::new(charset.filter(|_| suggests)),
            charset,
            split,
            json: self.lines.json,
            is_exact,
            had_faults: false,
        })
    }

    fn profile(&self) -> Profile {
        self.profile.unwrap_or(Profile::Readable)
    }

    fn guesses(&self) -> bool {
        self.charset
            .as_ref()
            .is_some_and(|label| label.eq_ignore_ascii_case("auto"))
    }

    /// The one charset of all values, if there is one.
    fn charset(&self) -> Result<Option<Charset>> {
        let profile = self.profile();
        ensure!(
            self.guesses() || self.lang.is_none(),
            "--lang guides a guess, so it needs --charset auto"
        );
        Ok(match (&self.charset, profile.default_charset()) {
            (None, default) => default,
            (Some(_), None) => bail!("the profile `{profile}` takes no charset"),
            (Some(_), _) if self.guesses() => None,
            (Some(label), _) => Some(profile.charset(label)?),
        })
    }

    fn method(&self, charset: Option<Charset>, is_first: bool) -> Result<Method> {
        let profile = self.profile();
        let plus = self.plus || self.form || self.query;
        let keep = ByteSet::of(self.keep.as_deref().unwrap_or_default().as_bytes());
        if self.guesses() {
            ensure!(
                profile == Profile::Readable,
                "`{profile}` is exact, so it cannot guess; name the charset, or leave out --profile"
            );
            ensure!(
                self.errors.is_none(),
                "--charset auto always leaves bad bytes escaped, so it takes no --errors"
            );
        }
        if let Some(decoder) = profile.decoder() {
            let decoder = self.adjusted(decoder.keep(keep), plus, is_first);
            return Ok(match self.guesses() {
                true => Method::Guess(Box::new(Detector::new(self.lang)), decoder),
                false => {
                    let decoder = charset.map_or(decoder, |charset| decoder.charset(charset));
                    Method::Text(Box::new(decoder.stream()))
                }
            });
        }
        let byte_decoder = profile.byte_decoder();
        for (option, is_refused) in [
            ("--errors", self.errors.is_some()),
            ("--percent-u", self.percent_u),
            ("--raw", self.raw),
            ("--keep", self.keep.is_some() && byte_decoder.is_none()),
        ] {
            ensure!(
                !is_refused,
                "the profile `{profile}` does not take {option}"
            );
        }
        Ok(match byte_decoder {
            Some(decoder) if plus => Method::Bytes(decoder.keep(keep).plus_as_space(true).stream()),
            Some(decoder) => Method::Bytes(decoder.keep(keep).stream()),
            None => Method::Whole {
                profile,
                charset,
                plus,
            },
        })
    }

    /// Options only add to a profile: one that is not given leaves the profile's choice.
    fn adjusted(&self, mut decoder: Decoder, plus: bool, is_first: bool) -> Decoder {
        if let Some(policy) = self.errors {
            decoder = decoder.errors(match policy {
                Policy::Strict => Errors::Strict,
                Policy::Replace => Errors::Replace,
                Policy::Ignore => Errors::Ignore,
                Policy::KeepEscaped => Errors::KeepEscaped,
            });
        }
        if plus {
            decoder = decoder.plus_as_space(true);
        }
        // What a round writes is UTF-8, whatever it read.
        if self.raw && is_first {
            decoder = decoder.literals(Literals::Raw);
        }
        decoder.utf16_escapes(self.percent_u)
    }
}
