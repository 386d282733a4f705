//! The arguments that name an implementation.

use std::ffi::OsString;
use std::time::Duration;

use anyhow::{Context, ensure};
use unpercent::Profile;
use unpercent_conformance::internal::{
    Build, Catalogue, Entry, Implementation, Mode, Program, Selection, show,
};

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Implementation")]
pub struct Target {
    /// A bundled adapter, such as python3 or node
    #[arg(conflicts_with = "command")]
    name: Option<String>,
    /// The rest of a command that was typed without `--`
    #[arg(hide = true)]
    stray: Vec<OsString>,
    /// Your own adapter, or with --each a plain filter
    #[arg(last = true)]
    command: Vec<OsString>,
    /// The profile to hold it to
    #[arg(long, value_parser = super::profile_parser(), hide_possible_values = true)]
    profile: Option<Profile>,
    /// Run COMMAND once for each case, raw input to raw output, in one charset
    #[arg(long)]
    each: bool,
    /// With --each, the exit status that rejects an input; any other failure is a crash
    #[arg(long, value_name = "STATUS", requires = "each", value_parser = clap::value_parser!(i32).range(1..))]
    reject_status: Option<i32>,
    /// The time for one case [default: 5]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub timeout: Option<Duration>,
    /// The time for an adapter to say that it is ready [default: 10]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    startup_timeout: Option<Duration>,
}

/// An implementation that has been started.
pub struct Started {
    pub implementation: Box<dyn Implementation>,
    /// The files of a bundled adapter, which must outlive its process.
    _build: Option<Build<'static>>,
}

pub fn seconds(text: &str) -> anyhow::Result<Duration> {
    let seconds: f64 = text
        .parse()
        .context("give a number of seconds, such as 0.5 or 30")?;
    ensure!(
        seconds > 0.0 && seconds <= 86_400.0,
        "give more than 0 and at most 86400 seconds"
    );
    Ok(Duration::from_secs_f64(seconds))
}

impl Target {
    /// The bundled adapter, if one is named.
    pub fn entry(&self) -> anyhow::Result<Option<&'static Entry>> {
        let typed = self
            .name
            .iter()
            .map(OsString::from)
            .chain(self.stray.clone());
        ensure!(
            self.stray.is_empty() && (self.name.is_none() || !self.each),
            "a command of your own goes after two dashes: -- {}",
            show::command(typed)
        );
        ensure!(
            self.name.is_some() || !self.command.is_empty(),
            "name a bundled adapter (`unpercent check --list`), or put a command after --"
        );
        Ok(self
            .name
            .as_ref()
            .map(|name| Catalogue::embedded().find(name))
            .transpose()?)
    }

    pub fn profile(&self, entry: Option<&Entry>) -> Option<Profile> {
        self.profile.or(entry.map(|entry| entry.profile))
    }

    /// All the cases that the implementation can be given.
    pub fn selection(&self, entry: Option<&Entry>) -> Selection {
        entry.map_or(
            Selection {
                one_charset: self.each,
                ..Selection::default()
            },
            Entry::selection,
        )
    }

    pub fn start(&self, entry: Option<&Entry>) -> anyhow::Result<Started> {
        let (program, build) = self.program(entry)?;
        Ok(Started {
            implementation: program.start()?,
            _build: build,
        })
    }

    /// How to run it, and the files of a bundled adapter, which must outlive its processes.
    pub fn program(
        &self,
        entry: Option<&Entry>,
    ) -> anyhow::Result<(Program, Option<Build<'static>>)> {
        let build = entry
            .map(|entry| Catalogue::embedded().runtime(entry).build())
            .transpose()?;
        let mode = if self.each {
            Mode::Each {
                reject_status: self.reject_status,
            }
        } else {
            Mode::Adapter
        };
        let mut program = match build.as_ref().zip(entry) {
            Some((build, entry)) => build.program(entry),
            None => Program::new(&self.command, mode),
        };
        program.timeout = self.timeout.unwrap_or(program.timeout);
        program.startup_timeout = self
            .startup_timeout
            .unwrap_or(program.startup_timeout.max(program.timeout));
        Ok((program, build))
    }

    /// The arguments that name this implementation again, under `profile`.
    pub fn words(&self, entry: Option<&Entry>, profile: Profile) -> Vec<OsString> {
        let in_seconds = |time: Option<Duration>| time.map(|time| time.as_secs_f64().to_string());
        let options = [
            (
                "--profile",
                entry
                    .is_none_or(|entry| entry.profile != profile)
                    .then(|| profile.to_string()),
            ),
            ("--timeout", in_seconds(self.timeout)),
            ("--startup-timeout", in_seconds(self.startup_timeout)),
            (
                "--reject-status",
                self.reject_status.map(|status| status.to_string()),
            ),
        ];
        let options = options
            .into_iter()
            .filter_map(|(flag, value)| Some([flag.into(), value?.into()]));
        let mut words: Vec<OsString> = options.flatten().collect();
        words.extend(self.each.then(|| "--each".into()));
        words.push(self.name.as_deref().unwrap_or("--").into());
        words.extend(self.command.iter().cloned());
        words
    }
}
