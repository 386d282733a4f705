//! `unpercent fuzz`.

use std::ffi::OsString;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::ensure;
use indicatif::ProgressBar;
use unpercent::Profile;
use unpercent_conformance::fuzz::{Budget, Campaign, Finding, Observer};
use unpercent_conformance::internal::{
    Baseline, BaselineFile, Entry, Error, Limits, Mode, Program, Runner, Selection, show,
};
use unpercent_vectors::Suite;

use super::implementation::{Target, seconds};
use super::terminal;
use crate::status::Status;

const EXAMPLES: &str = "\
Examples:
  unpercent fuzz python3                                 a bundled adapter, for ten seconds
  unpercent fuzz --profile whatwg --seconds 600 -- ./adapter
  unpercent fuzz --seed 7 --runs 100000 -- ./adapter     the same run every time
  unpercent fuzz --baseline known.toml -- ./adapter      only what is new
  unpercent check --vectors findings -- ./adapter        replay the findings

Exit status: 0 no finding, 1 findings, 2 it could not be run, 130 interrupted.";

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    Fuzz(Box<Fuzz>),
}

/// Search for inputs on which an implementation departs from a profile
///
/// Each bug is shrunk to a minimal input, and saved as a vector file that `check --vectors` replays.
/// The profile is chosen as for `check`.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("timeout", |arg| arg.help("The time for one case [default: 1, or 5 with --each]")))]
pub struct Fuzz {
    /// Use only this charset [default: all that it has, mostly the profile's default]
    #[arg(long)]
    charset: Option<String>,
    /// Stop after this long
    #[arg(long, value_name = "N", value_parser = seconds, default_value = "10")]
    seconds: Duration,
    /// Stop after this many generated inputs
    #[arg(long, value_name = "N", conflicts_with = "seconds", value_parser = clap::value_parser!(u64).range(1..))]
    runs: Option<u64>,
    /// Chooses the inputs; with --runs, it repeats a run exactly [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Write the findings here; it is made when there is one
    #[arg(long, value_name = "DIR", default_value = "findings")]
    out: PathBuf,
    /// Leave out the bugs that FILE records [default: a bundled adapter's own]
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Report a bundled adapter's known bugs too
    #[arg(long, conflicts_with = "baseline")]
    no_baseline: bool,
    #[command(flatten)]
    target: Target,
}

/// Saves each finding at once, since Ctrl-C leaves little time.
struct Recorder<'a> {
    directory: &'a Path,
    line: ProgressBar,
    findings: usize,
    error: Option<Error>,
}

impl Observer for Recorder<'_> {
    fn found(&mut self, finding: &Finding) -> ControlFlow<()> {
        self.findings += 1;
        self.line.set_message(show::count(self.findings, "finding"));
        let Err(error) = finding.save(self.directory) else {
            return ControlFlow::Continue(());
        };
        self.error = Some(error);
        ControlFlow::Break(())
    }

    fn progress(&mut self, runs: u64) {
        self.line.set_position(runs);
    }
}

impl Command {
    pub fn run(self) -> anyhow::Result<Status> {
        let Self::Fuzz(fuzz) = self;
        fuzz.run()
    }
}

impl Fuzz {
    fn run(self) -> anyhow::Result<Status> {
        let entry = self.target.entry()?;
        let baseline = self.baseline(entry)?;
        let mut selection = self.target.selection(entry);
        selection.charset = self.charset.clone().or(selection.charset);
        let out = show::prose(&self.out.to_string_lossy());
        let existing = self.out.ancestors().find(|path| path.exists());
        ensure!(
            existing.is_none_or(Path::is_dir),
            "--out {out} cannot be a directory: a file is in the way"
        );

        terminal::catch_interrupts();
        let (mut program, _build) = self.target.program(entry)?;
        if program.mode == Mode::Adapter {
            program.timeout = self.target.timeout.unwrap_or(Campaign::TIMEOUT);
        }
        let named = self.target.profile(entry);
        let (profile, why) = match named.or(baseline.as_ref().map(|it| it.profile)) {
            Some(profile) => (profile, ""),
            None => (nearest(&program, &selection)?, ", the nearest profile"),
        };
        let campaign = Campaign {
            profile,
            charset: selection.charset_for(profile)?,
            seed: self.seed.unwrap_or_else(|| fastrand::u32(..).into()),
            budget: self.runs.map_or(Budget::Time(self.seconds), Budget::Runs),
            baseline: baseline.as_ref(),
            timeout: program.timeout,
        };
        let seed = campaign.seed;
        terminal::print(&format!(
            "Fuzzing under {profile}{why}, with seed {seed}\n\n"
        ))?;

        let mut recorder = Recorder {
            directory: &self.out,
            line: terminal::progress_line(),
            findings: 0,
            error: None,
        };
        let start = |timeout| {
            let program = program.clone();
            Program { timeout, ..program }.start()
        };
        let summary = campaign.run(&start, &mut recorder)?;
        recorder.line.finish_and_clear();
        terminal::print(&summary.text(&|id| self.replay(id, entry, profile, &selection)))?;
        match recorder.error.or(summary.stopped_by) {
            Some(error) => Err(error.into()),
            None if summary.findings.is_empty() => Ok(Status::Fine),
            None => Ok(Status::Rejected),
        }
    }

    fn baseline(&self, entry: Option<&Entry>) -> anyhow::Result<Option<Baseline>> {
        let profile = self.target.profile(entry);
        if let Some(path) = &self.baseline {
            return Ok(BaselineFile::open(path, profile)?.baseline);
        }
        let bundled = entry.filter(|_| !self.no_baseline).map(Entry::baseline);
        let bundled = bundled.transpose()?.flatten();
        Ok(bundled.filter(|baseline| Some(baseline.profile) == profile))
    }

    fn replay(
        &self,
        id: &str,
        entry: Option<&Entry>,
        profile: Profile,
        only: &Selection,
    ) -> String {
        let program = std::env::args_os().next();
        let mut words: Vec<OsString> = vec![program.unwrap_or_else(|| "unpercent".into())];
        words.extend(["check".into(), "--vectors".into(), self.out.clone().into()]);
        words.extend(["--id".into(), id.into()]);
        if let Some(charset) = self.charset.as_ref().filter(|_| only.one_charset) {
            words.extend(["--charset".into(), charset.into()]);
        }
        words.extend(self.target.words(entry, profile));
        show::command(words)
    }
}

fn nearest(program: &Program, selection: &Selection) -> Result<Profile, Error> {
    // The campaign will meet any hang again, and needs the time.
    let limits = Limits {
        timeouts: 2,
        ..Limits::DEFAULT
    };
    let runner = Runner {
        limits,
        ..Runner::new(Suite::embedded(), selection, None)
    };
    Ok(runner.run(&mut *program.clone().start()?)?.profile)
}
