//! `unpercent decode`: its options, and the decoders that they ask for.

mod exact;
mod filter;
mod guesser;
mod guesses;
mod notes;
mod rounds;

use anyhow::{Result, bail, ensure};
use clap::ValueEnum;
use exact::Exact;
use filter::{DecodeFilter, Engine, Split};
use guesser::Guesser;
use notes::Notes;
use rounds::{Method, Rounds};
use unpercent::{ByteSet, Charset, Decoder, Errors, Literals, Profile};
use unpercent_recover::Language;

use crate::lines::{Crew, Lines};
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
        let is_readable = self.profile() == Profile::Readable;
        let engine = if self.guesses() {
            Engine::Guess(Box::new(Crew::new(self.guesser()?)))
        } else {
            let methods = (0..self.times).map(|round| self.method(charset, round == 0));
            Engine::Exact(Exact {
                rounds: Rounds::new(methods.collect::<Result<_>>()?),
                notes: Notes::new(charset.filter(|_| is_readable && self.errors.is_none())),
                charset,
                had_faults: false,
            })
        };
        let split = match (self.form, self.query) {
            (true, _) => Split::Form,
            (_, true) => Split::Query,
            _ => Split::None,
        };
        self.lines.run(&mut DecodeFilter {
            engine,
            split,
            json: self.lines.json,
            is_readable,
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

    fn plus(&self) -> bool {
        self.plus || self.form || self.query
    }

    fn keep(&self) -> ByteSet {
        ByteSet::of(self.keep.as_deref().unwrap_or_default().as_bytes())
    }

    fn guesser(&self) -> Result<Guesser> {
        let profile = self.profile();
        let Some(decoder) = profile.decoder().filter(|_| profile == Profile::Readable) else {
            bail!(
                "`{profile}` is exact, so it cannot guess; name the charset, or leave out --profile"
            );
        };
        ensure!(
            self.errors.is_none(),
            "--charset auto always leaves bad bytes escaped, so it takes no --errors"
        );
        Ok(Guesser::new(
            self.lang,
            self.adjusted(decoder, false),
            self.times,
        ))
    }

    fn method(&self, charset: Option<Charset>, is_first: bool) -> Result<Method> {
        let (profile, plus, keep) = (self.profile(), self.plus(), self.keep());
        if let Some(decoder) = profile.decoder() {
            let decoder = charset.map_or(decoder, |charset| decoder.charset(charset));
            return Ok(Method::Text(Box::new(
                self.adjusted(decoder, is_first).stream(),
            )));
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
    fn adjusted(&self, mut decoder: Decoder, is_first: bool) -> Decoder {
        if let Some(policy) = self.errors {
            decoder = decoder.errors(match policy {
                Policy::Strict => Errors::Strict,
                Policy::Replace => Errors::Replace,
                Policy::Ignore => Errors::Ignore,
                Policy::KeepEscaped => Errors::KeepEscaped,
            });
        }
        if self.plus() {
            decoder = decoder.plus_as_space(true);
        }
        // What a round writes is UTF-8, whatever it read.
        if self.raw && is_first {
            decoder = decoder.literals(Literals::Raw);
        }
        decoder.keep(self.keep()).utf16_escapes(self.percent_u)
    }
}
