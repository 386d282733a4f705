//! A baseline as TOML.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::Deserialize;
use toml::Spanned;
use unpercent::Charset;

use super::{Actual, Baseline, Record};
use crate::error::Error;
use crate::plan::Test;
use crate::protocol::Identity;
use crate::run::Verdict;
use crate::show::{self, quote};

const FORMAT: u32 = 1;

/// What every version of the format has.
#[derive(Deserialize)]
struct Header {
    format: Spanned<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct File {
    #[serde(rename = "format")]
    _format: u32,
    suite_revision: u32,
    implementation: String,
    version: String,
    profile: Spanned<String>,
    charset: Option<Spanned<String>>,
    #[serde(default)]
    exhaustive: bool,
    #[serde(default)]
    unsupported_charsets: BTreeSet<String>,
    #[serde(default)]
    unsupported: Vec<Spanned<String>>,
    #[serde(default)]
    failure: BTreeMap<String, Spanned<Failure>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Failure {
    verdict: Verdict,
    actual: Option<String>,
    actual_hex: Option<String>,
    actual_length: Option<usize>,
    actual_digest: Option<String>,
}

impl Failure {
    fn into_record(self) -> Result<Record, &'static str> {
        let actual = match (
            self.actual,
            self.actual_hex,
            self.actual_length,
            self.actual_digest,
        ) {
            (None, None, None, None) => Actual::None,
            (Some(text), None, None, None) => Actual::Bytes(text.into_bytes()),
            (None, Some(digits), None, None) => {
                Actual::Bytes(hex::decode(digits).map_err(|_| "actual-hex is not hex")?)
            }
            (None, None, Some(length), Some(digits)) => {
                let digest = hex::FromHex::from_hex(digits)
                    .map_err(|_| "actual-digest is not 16 hex digits")?;
                Actual::Long {
                    length,
                    digest: u64::from_be_bytes(digest),
                }
            }
            _ => return Err("give one of actual, actual-hex, or actual-length with actual-digest"),
        };
        let has_output = matches!(
            self.verdict,
            Verdict::WrongAnswer | Verdict::WronglyAccepted
        );
        match (has_output, &actual) {
            _ if !self.verdict.is_failure() => Err("this verdict is no failure"),
            (true, Actual::None) => Err("this verdict needs the actual output"),
            (false, Actual::Bytes(_) | Actual::Long { .. }) => {
                Err("this verdict has no actual output")
            }
            _ => Ok(Record {
                verdict: self.verdict,
                actual,
            }),
        }
    }
}

impl Baseline {
    /// Reads the `text` of a baseline, which errors call `name`.
    pub fn parse(name: &str, text: &str) -> Result<Self, Error> {
        let fail = |offset: usize, problem: &str| {
            let line = 1 + text
                .bytes()
                .take(offset)
                .filter(|&byte| byte == b'\n')
                .count();
            Error::File {
                place: format!("{}:{line}", show::prose(name)),
                problem: show::line(problem.as_bytes()),
            }
        };
        let invalid = |error: toml::de::Error| {
            fail(
                error.span().map_or(0, |span| span.start),
                &format!("not a valid baseline: {}", error.message()),
            )
        };
        let Header { format } = toml::from_str(text).map_err(invalid)?;
        if *format.get_ref() != FORMAT {
            let advice = if *format.get_ref() > FORMAT {
                "; install a newer unpercent"
            } else {
                ""
            };
            let problem = format!(
                "this baseline has format {format}, but only format {FORMAT} can be read{advice}"
            );
            return Err(fail(format.span().start, &problem));
        }

        let file: File = toml::from_str(text).map_err(invalid)?;
        let profile = file.profile.get_ref().parse();
        let profile =
            profile.map_err(|error| fail(file.profile.span().start, &format!("{error}")))?;
        let charset = file.charset.map(|name| {
            Charset::from_label(name.get_ref())
                .map_err(|error| fail(name.span().start, &error.to_string()))
        });
        let charset = charset.transpose()?;
        let mut records = BTreeMap::new();
        for (id, failure) in file.failure {
            let offset = failure.span().start;
            let record = failure.into_inner().into_record();
            let record = record.map_err(|problem| fail(offset, &format!("{id}: {problem}")))?;
            records.insert(id, record);
        }
        for id in file.unsupported {
            if records
                .insert(id.get_ref().clone(), Record::UNSUPPORTED)
                .is_some()
            {
                return Err(fail(id.span().start, &format!("{id} is recorded twice")));
            }
        }
        let [name, version] = [file.implementation, file.version].map(|text| show::plain(&text));
        Ok(Self {
            suite_revision: file.suite_revision,
            identity: Identity { name, version },
            profile,
            charset,
            exhaustive: file.exhaustive,
            unsupported_charsets: file.unsupported_charsets,
            records,
        })
    }

    /// The text of the file. A failure whose case is among `tests` gets a comment that shows it.
    pub fn to_toml<'a>(&self, tests: impl IntoIterator<Item = &'a Test<'a>>) -> String {
        let tests: HashMap<&str, _> = tests.into_iter().map(|test| (&*test.id, test)).collect();
        let mut lines = vec![
            "# Known failures, written by `unpercent check --baseline FILE --update`.".to_owned(),
            format!("format = {FORMAT}"),
            format!("suite-revision = {}", self.suite_revision),
            format!("implementation = {}", quote(self.identity.name.as_bytes())),
            format!("version = {}", quote(self.identity.version.as_bytes())),
            format!("profile = \"{}\"", self.profile),
        ];
        lines.extend(
            self.charset
                .map(|charset| format!("charset = \"{charset}\"")),
        );
        lines.extend(self.exhaustive.then(|| "exhaustive = true".to_owned()));
        let (failures, unsupported): (Vec<_>, Vec<_>) = self
            .records
            .iter()
            .partition(|(_, record)| record.verdict.is_failure());
        lines.extend(list(
            "unsupported-charsets",
            self.unsupported_charsets.iter(),
        ));
        lines.extend(list(
            "unsupported",
            unsupported.into_iter().map(|(id, _)| id),
        ));
        for (id, record) in failures {
            lines.push(format!("\n[failure.{}]", quote(id.as_bytes())));
            lines.extend(tests.get(id.as_str()).map(|test| comment(test)));
            lines.push(format!("verdict = \"{}\"", record.verdict.name()));
            lines.extend(match &record.actual {
                Actual::None => None,
                Actual::Bytes(bytes) if str::from_utf8(bytes).is_ok() => {
                    Some(format!("actual = {}", quote(bytes)))
                }
                Actual::Bytes(bytes) => Some(format!("actual-hex = \"{}\"", hex::encode(bytes))),
                Actual::Long { length, digest } => Some(format!(
                    "actual-length = {length}\nactual-digest = \"{digest:016x}\""
                )),
            });
        }
        lines.join("\n") + "\n"
    }
}

fn list<'a>(key: &str, items: impl Iterator<Item = &'a String>) -> Option<String> {
    let items: String = items
        .map(|item| format!("  {},\n", quote(item.as_bytes())))
        .collect();
    (!items.is_empty()).then(|| format!("{key} = [\n{items}]"))
}

fn comment(test: &Test<'_>) -> String {
    let input = show::excerpt(&test.request.input, 0);
    let charset = test
        .request
        .charset
        .filter(|&charset| charset != Charset::UTF_8);
    let charset = charset
        .map(|charset| format!(" in {charset}"))
        .unwrap_or_default();
    match &test.expected {
        Ok(output) => format!(
            "# {input}{charset} should give {}",
            show::excerpt(output, 0)
        ),
        Err(error) => format!("# {input}{charset} should be rejected: {error}"),
    }
}
