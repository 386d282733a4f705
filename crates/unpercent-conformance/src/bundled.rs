//! The adapters, baselines and starters that are compiled in.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize};
use tempfile::TempDir;
use unpercent::Profile;

use crate::baseline::Baseline;
use crate::error::Error;
use crate::plan::{self, Selection, Test};
use crate::process::{Mode, Program, run_to_end};
use crate::protocol::Identity;
use crate::show;

const PROBE_TIMEOUT: Duration = Duration::from_secs(60);
const BUILD_TIMEOUT: Duration = Duration::from_secs(600);

static FILES: LazyLock<BTreeMap<String, &str>> =
    LazyLock::new(|| unpercent_vectors::adapter_files().into_iter().collect());

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Catalogue {
    #[serde(rename = "runtime")]
    pub runtimes: BTreeMap<String, Runtime>,
    #[serde(rename = "adapter")]
    pub entries: Vec<Entry>,
}

/// One program, which serves several entries. In its commands, `{dir}` is where its files are.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Runtime {
    pub language: String,
    pub files: Vec<String>,
    #[serde(default)]
    pub build: Vec<Vec<String>>,
    pub run: Vec<String>,
    #[serde(default)]
    pub env: BTreeMap<String, String>,
    pub probe: Vec<String>,
    /// The packages to install.
    #[serde(default)]
    pub debian: Vec<String>,
}

/// One function of one implementation.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Entry {
    pub name: String,
    #[serde(default)]
    pub aliases: Vec<String>,
    pub runtime: String,
    #[serde(default)]
    pub args: Vec<String>,
    pub function: String,
    #[serde(deserialize_with = "profile")]
    pub profile: Profile,
    pub promise: String,
    #[serde(default)]
    pub each: bool,
    pub charset: Option<String>,
    pub reject_status: Option<i32>,
    #[serde(default, rename = "note")]
    pub notes: Vec<Note>,
}

fn profile<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Profile, D::Error> {
    String::deserialize(deserializer)?
        .parse()
        .map_err(serde::de::Error::custom)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum NoteVerdict {
    /// The implementation breaks its own specification.
    Deviation,
    Documented,
}

/// What is known about some failures of an entry.
#[derive(Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Note {
    pub verdict: NoteVerdict,
    pub text: String,
    pub rule: Option<String>,
    pub example: Option<String>,
    #[serde(default)]
    pub tags: Vec<String>,
    #[serde(default)]
    pub ids: Vec<String>,
}

impl Note {
    pub fn explains(&self, test: &Test<'_>) -> bool {
        self.ids
            .iter()
            .any(|pattern| plan::matches(pattern, &test.id))
            || test
                .tags()
                .iter()
                .any(|tag| self.tags.iter().any(|own| own == tag))
    }
}

impl Catalogue {
    pub fn embedded() -> &'static Self {
        static CATALOGUE: LazyLock<Catalogue> = LazyLock::new(|| {
            toml::from_str(FILES["adapters/adapters.toml"])
                .unwrap_or_else(|error| panic!("adapters.toml is broken: {error}"))
        });
        &CATALOGUE
    }

    pub fn find(&self, name: &str) -> Result<&Entry, Error> {
        let found = self
            .entries
            .iter()
            .find(|entry| entry.names().any(|own| own.eq_ignore_ascii_case(name)));
        found.ok_or_else(|| {
            Error::Usage(format!(
                "no bundled adapter is named {}{}; `unpercent check --list` lists them, and a command of your own goes after --",
                show::quote(name.as_bytes()),
                show::suggest(name, self.entries.iter().flat_map(Entry::names)),
            ))
        })
    }

    pub fn runtime(&self, entry: &Entry) -> &Runtime {
        &self.runtimes[&entry.runtime]
    }

    /// A table of the entries.
    pub fn list(&self) -> String {
        let rows = self.entries.iter().map(|entry| {
            let function = format!("{}: {}", self.runtime(entry).language, entry.function);
            let aliases = (!entry.aliases.is_empty())
                .then(|| format!(" (also: {})", entry.aliases.join(", ")));
            [
                entry.name.clone(),
                entry.profile.to_string(),
                function + &aliases.unwrap_or_default(),
            ]
        });
        show::table(
            [["NAME", "PROFILE", "FUNCTION"].map(String::from)]
                .into_iter()
                .chain(rows),
        )
    }
}

impl Entry {
    fn names(&self) -> impl Iterator<Item = &str> {
        [&self.name]
            .into_iter()
            .chain(&self.aliases)
            .map(String::as_str)
    }

    /// All the cases that the entry can be given.
    pub fn selection(&self) -> Selection {
        Selection {
            charset: self.charset.clone(),
            one_charset: self.each || self.charset.is_some(),
            ..Selection::default()
        }
    }

    /// The baseline that was recorded for the entry, if one was.
    pub fn baseline(&self) -> Result<Option<Baseline>, Error> {
        let path = format!("baselines/{}.toml", self.name);
        FILES
            .get(&path)
            .map(|text| Baseline::parse(&path, text))
            .transpose()
    }
}

/// A runtime that is ready to start any of its entries. Its files last until it is dropped.
#[derive(Debug)]
pub struct Build<'r> {
    runtime: &'r Runtime,
    dir: TempDir,
    /// The version number that the probe printed.
    version: String,
}

impl Runtime {
    /// Unpacks and builds the program. A runtime that is not installed gives [`Error::NotRun`].
    pub fn build(&self) -> Result<Build<'_>, Error> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let dir = builder.prefix("unpercent-").tempdir();
        let dir = dir.map_err(|error| Error::file(&std::env::temp_dir(), error))?;
        for name in &self.files {
            let path = dir.path().join(name);
            let text = FILES.get(&format!("adapters/{name}"));
            let text =
                text.ok_or_else(|| Error::file(Path::new(name), "this file is not bundled"))?;
            let written = fs::create_dir_all(path.parent().unwrap_or(&path))
                .and_then(|()| fs::write(&path, text));
            written.map_err(|error| Error::file(&path, error))?;
        }

        let mut build = Build {
            runtime: self,
            dir,
            version: String::new(),
        };
        let said = build
            .run(&self.probe, PROBE_TIMEOUT)
            .map_err(|cause| match cause {
                Error::Interrupted => cause,
                _ => Error::NotRun {
                    advice: self.advice(),
                    cause: Box::new(cause),
                },
            })?;
        let is_version =
            |word: &&str| word.starts_with(|c: char| c.is_ascii_digit()) && word.contains('.');
        build.version = said
            .iter()
            .flat_map(|line| line.split(' '))
            .find(is_version)
            .unwrap_or_default()
            .into();
        for command in &self.build {
            build.run(command, BUILD_TIMEOUT)?;
        }
        Ok(build)
    }

    fn advice(&self) -> String {
        let install = match self.debian.is_empty() {
            true => format!("install {}", self.probe.first().unwrap_or(&self.language)),
            false => format!(
                "on Debian, install it with `apt-get install {}`",
                self.debian.join(" ")
            ),
        };
        format!(
            "a runtime or library for {} is missing; {install}",
            self.language
        )
    }
}

impl Build<'_> {
    fn expand(&self, word: &str) -> String {
        word.replace("{dir}", &self.dir.path().to_string_lossy())
    }

    fn env(&self) -> BTreeMap<String, String> {
        self.runtime
            .env
            .iter()
            .map(|(name, value)| (name.clone(), self.expand(value)))
            .collect()
    }

    fn run(&self, command: &[String], timeout: Duration) -> Result<Vec<String>, Error> {
        let words: Vec<OsString> = command
            .iter()
            .map(|word| self.expand(word).into())
            .collect();
        run_to_end(&words, &self.env(), self.dir.path(), timeout)
    }

    pub fn program(&self, entry: &Entry) -> Program {
        let words = self
            .runtime
            .run
            .iter()
            .chain(&entry.args)
            .map(|word| self.expand(word));
        let mode = if entry.each {
            Mode::Each {
                reject_status: entry.reject_status,
            }
        } else {
            Mode::Adapter
        };
        Program {
            env: self.env(),
            startup_timeout: PROBE_TIMEOUT,
            identity: Some(Identity {
                name: entry.function.clone(),
                version: self.version.clone(),
            }),
            ..Program::new(words, mode)
        }
    }
}

/// The source of the starter adapter for a language, named by file stem, suffix or usual name.
pub fn starter(language: Option<&str>) -> Result<&'static str, Error> {
    let starters = FILES.iter().filter_map(|(path, text)| {
        let (stem, suffix) = path.strip_prefix("adapters/starters/")?.split_once('.')?;
        Some((stem, suffix, *text))
    });
    let typed = language.unwrap_or_default().to_lowercase();
    let wanted = match typed.as_str() {
        "javascript" | "nodejs" | "node.js" => "js",
        "python3" => "py",
        "golang" => "go",
        other => other,
    };
    let found = starters
        .clone()
        .find(|&(stem, suffix, _)| stem.eq_ignore_ascii_case(wanted) || suffix == wanted);
    found.map(|(_, _, text)| text).ok_or_else(|| {
        let stems: Vec<_> = starters.map(|(stem, ..)| stem).collect();
        let problem = language.map_or("name a language".into(), |name| {
            format!("there is no starter for {}", show::quote(name.as_bytes()))
        });
        Error::Usage(format!(
            "{problem}; there are starters for {}",
            stems.join(", ")
        ))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_catalogue_is_consistent() {
        let catalogue = Catalogue::embedded();
        for entry in &catalogue.entries {
            for name in entry.names() {
                assert!(
                    std::ptr::eq(catalogue.find(name).unwrap(), entry),
                    "{name} is taken"
                );
            }
            for file in &catalogue.runtime(entry).files {
                assert!(
                    FILES.contains_key(&format!("adapters/{file}")),
                    "{file} is missing"
                );
            }
            entry.selection().charset_for(entry.profile).unwrap();
            let recorded = entry.baseline().unwrap().map(|baseline| baseline.profile);
            assert!(
                recorded.is_none_or(|profile| profile == entry.profile),
                "{}",
                entry.name
            );
        }
    }

    #[test]
    fn a_missing_runtime_is_not_run_and_says_what_to_install() {
        let text =
            "language = 'X'\nfiles = []\nrun = ['x']\nprobe = ['{dir}/absent']\ndebian = ['x-dev']";
        let error = toml::from_str::<Runtime>(text)
            .unwrap()
            .build()
            .unwrap_err();
        assert!(
            matches!(&error, Error::NotRun { advice, .. } if advice.contains("apt-get install x-dev"))
        );
    }
}
