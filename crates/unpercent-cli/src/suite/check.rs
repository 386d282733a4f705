//! `unpercent check`.

use std::ffi::OsString;
use std::fs;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Context;
use unpercent_conformance::internal::{
    BaselineFile, Catalogue, Entry, Limits, Report, Rerun, Run, Runner, check_interrupt,
};

use super::cases::Cases;
use super::implementation::Target;
use super::terminal;
use crate::status::Status;

const EXAMPLES: &str = "\
Examples:
  unpercent check python3                            a bundled adapter
  unpercent check -- python3 adapter.py              find the nearest profile
  unpercent check --profile whatwg -- ./adapter      hold it to one profile
  unpercent check --profile bytes --each -- ./filter a plain filter, run once a case
  unpercent check --baseline known.toml --update -- ./adapter

Exit status: 0 it conforms or matches its baseline, 1 it does not, 2 it could not be run.";

/// Test an implementation against the conformance suite
///
/// Without --profile, a bundled adapter is held to its own profile, a command with a baseline to
/// the baseline's, and any other command to the profile that it is nearest to.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Check {
    /// List the bundled adapters
    #[arg(long, exclusive = true)]
    list: bool,
    /// Expect exactly the failures that FILE records
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Write the baseline from this run
    #[arg(long, requires = "baseline")]
    update: bool,
    /// The kind of report
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Short for --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Write that report to FILE, and the text report to standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Show every failure, not just the shortest few of each trap
    #[arg(long)]
    all: bool,
    /// Give up after this many time-outs [default: 5]
    #[arg(long, value_name = "N")]
    max_timeouts: Option<NonZeroUsize>,
    /// Give up after this many crashes and protocol errors [default: 200, or 40 in a row]
    #[arg(long, value_name = "N")]
    max_crashes: Option<NonZeroUsize>,
    #[command(flatten)]
    target: Target,
    #[command(flatten)]
    cases: Cases,
}

#[derive(Clone, Copy, Debug, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    Junit,
    Markdown,
}

impl Check {
    pub fn run(self) -> anyhow::Result<Status> {
        if self.list {
            terminal::print(&Catalogue::embedded().list())?;
            return Ok(Status::Fine);
        }
        let entry = self.target.entry()?;
        let profile = self.target.profile(entry);
        let suite = self.cases.suite()?;
        let selection = self.cases.selection(self.target.selection(entry));
        let file = self.baseline.as_deref().map(|path| match self.update {
            true => BaselineFile::open_for_update(path, &selection),
            false => BaselineFile::open(path, profile),
        });
        let mut file = file.transpose()?;
        let profile = profile.or(file
            .as_ref()
            .and_then(|file| Some(file.baseline.as_ref()?.profile)));

        terminal::catch_interrupts();
        let run = {
            let bar = terminal::progress_bar();
            let progress = |done: usize, total: usize| {
                if bar.length() != Some(total as u64) {
                    bar.set_length(total as u64);
                }
                bar.set_position(done as u64);
            };
            let runner = Runner {
                limits: self.limits(),
                progress: &progress,
                ..Runner::new(&suite, &selection, profile)
            };
            runner.run(&mut *self.target.start(entry)?.implementation)?
        };
        check_interrupt()?;

        let updated = file
            .as_mut()
            .filter(|_| self.update)
            .map(|file| file.update(&run))
            .transpose()?;
        let baseline = file.as_ref().and_then(|file| file.baseline.as_ref());
        let bundled_baseline = entry.map(Entry::baseline).transpose()?.flatten();
        let report = Report {
            updated,
            rerun: Some(self.rerun(entry, &run)),
            notes: entry
                .filter(|entry| entry.profile == run.profile)
                .map_or(&[], |entry| &entry.notes),
            bundled_baseline: bundled_baseline.as_ref(),
            all: self.all,
            ..Report::new(&run, baseline.filter(|_| updated != Some(false)))
        };
        self.write(&report)?;
        Ok(if report.passes() {
            Status::Fine
        } else {
            Status::Rejected
        })
    }

    fn limits(&self) -> Limits {
        let mut limits = Limits::DEFAULT;
        limits.timeouts = self.max_timeouts.map_or(limits.timeouts, NonZeroUsize::get);
        if let Some(crashes) = self.max_crashes {
            (limits.crashes, limits.crashes_in_a_row) = (crashes.get(), crashes.get());
        }
        limits
    }

    fn rerun(&self, entry: Option<&Entry>, run: &Run<'_>) -> Rerun {
        let program = std::env::args_os()
            .next()
            .unwrap_or_else(|| "unpercent".into());
        let mut after: Vec<OsString> = Vec::new();
        if let Some(directory) = &self.cases.vectors {
            after.extend(["--vectors".into(), directory.into()]);
        }
        if let Some(charset) = self
            .cases
            .charset
            .as_ref()
            .filter(|_| run.selection.one_charset)
        {
            after.extend(["--charset".into(), charset.into()]);
        }
        after.extend(self.target.words(entry, run.profile));
        Rerun {
            before: vec![program, "check".into()],
            after,
        }
    }

    fn write(&self, report: &Report<'_>) -> anyhow::Result<()> {
        let text = match if self.json { Format::Json } else { self.format } {
            Format::Text => report.text(self.output.is_none()),
            Format::Json => report.json(),
            Format::Junit => report.junit(),
            Format::Markdown => report.markdown(),
        };
        let Some(path) = &self.output else {
            return Ok(terminal::print(&text)?);
        };
        terminal::print(&report.text(true))?;
        fs::write(path, text).with_context(|| format!("cannot write {}", path.display()))
    }
}
