//! `unpercent report`.

use std::borrow::Cow;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use unpercent_conformance::internal::{
    BaselineFile, Catalogue, Entry, Error, Runner, Selection, check_interrupt, show,
};
use unpercent_conformance::matrix::{Row, page};
use unpercent_vectors::Suite;

use super::implementation::Target;
use super::terminal;
use crate::status::{Status, say};

const EXAMPLES: &str = "\
Examples:
  unpercent report -o matrix.html                      every bundled adapter, as recorded
  unpercent report --run -o matrix.html                run those whose runtime is installed
  unpercent report python3 node go -o matrix.html      run these three
  unpercent report --all -o matrix.html -- ./adapter   yours beside the recorded ones
  unpercent report --baseline old.toml --baseline new.toml -o matrix.html

Exit status: 0 the page was written, whatever it shows; 2 it was not.";

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// Write an HTML page that sets implementations side by side
    ///
    /// What you name is run now. With nothing named, the page shows the recorded results of every
    /// bundled adapter, which needs no runtime. The page is one file, and uses no network.
    #[command(after_help = EXAMPLES)]
    Report(Box<Report>),
}

#[derive(Debug, clap::Args)]
// NAMES stands in for the target's one name, which leaves its options to COMMAND.
#[command(mut_args = |arg| match arg.get_id().as_str() {
    "name" => arg.long("name").hide(true),
    "stray" => arg.long("stray"),
    "profile" | "each" | "timeout" | "startup_timeout" => arg.requires("command"),
    _ => arg,
})]
pub struct Report {
    /// Bundled adapters, such as python3 or node
    names: Vec<String>,
    /// Add the implementation that a baseline records; may be repeated
    #[arg(long = "baseline", value_name = "FILE")]
    baselines: Vec<PathBuf>,
    /// Add every bundled adapter that is not named, as recorded
    #[arg(long)]
    all: bool,
    /// Run every bundled adapter on the page; one that lacks its runtime is shown as not run
    #[arg(long)]
    run: bool,
    /// Run no bundled adapter, and show the named ones as recorded too
    #[arg(long, conflicts_with_all = ["run", "vectors"])]
    recorded: bool,
    /// The only charset that COMMAND is given
    #[arg(long)]
    charset: Option<String>,
    /// Take the vector files in DIR in place of the embedded ones; implies --run
    #[arg(long, value_name = "DIR")]
    vectors: Option<PathBuf>,
    /// Write the page to FILE, not to standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    target: Target,
}

impl Command {
    pub fn run(self) -> anyhow::Result<Status> {
        let Self::Report(report) = self;
        let suite = match &report.vectors {
            Some(directory) => Cow::Owned(Suite::from_dir(directory)?),
            None => Cow::Borrowed(Suite::embedded()),
        };
        let page = page(&suite, &report.rows(&suite)?);
        match &report.output {
            Some(path) => {
                fs::write(path, page).with_context(|| format!("cannot write {}", path.display()))?
            }
            None => terminal::print(&page)?,
        }
        Ok(Status::Fine)
    }
}

impl Report {
    /// The user's own implementations, then the bundled ones.
    fn rows<'s>(&self, suite: &'s Suite) -> anyhow::Result<Vec<Row<'s>>> {
        let catalogue = Catalogue::embedded();
        let named = self
            .names
            .iter()
            .map(|name| Ok(&catalogue.find(name)?.name));
        let named = named.collect::<Result<Vec<_>, Error>>()?;
        let baselines = self
            .baselines
            .iter()
            .map(|path| self.baseline_row(suite, path));
        let mut rows = baselines.collect::<anyhow::Result<Vec<_>>>()?;

        terminal::catch_interrupts();
        if matches!(self.target.entry(), Ok(None)) {
            rows.insert(0, self.command_row(suite)?);
        }
        let all = self.all || named.is_empty() && rows.is_empty();
        let entries = catalogue
            .entries
            .iter()
            .filter(|entry| all || named.contains(&&entry.name));
        let is_live = |entry: &Entry| {
            self.run || self.vectors.is_some() || !self.recorded && named.contains(&&entry.name)
        };
        let entries: Vec<_> = entries.collect();
        let bar = terminal::progress_bar();
        bar.set_length(entries.len() as u64);
        for siblings in entries.chunk_by(|a, b| a.runtime == b.runtime) {
            let mut build = None;
            for &entry in siblings {
                bar.inc(1);
                if !is_live(entry) {
                    rows.push(Row::recorded(entry)?);
                    continue;
                }
                let build = build.get_or_insert_with(|| catalogue.runtime(entry).build());
                let row = build.as_ref().map_err(Error::to_string).and_then(|build| {
                    let run = build.run_entry(entry, suite);
                    let target = self.words(None, [entry.name.as_str().into()]);
                    let row = run.and_then(|run| Row::bundled(entry, &run, &target));
                    row.map_err(|error| error.to_string())
                });
                check_interrupt()?;
                rows.push(row.unwrap_or_else(|why| {
                    bar.suspend(|| say("warning", format_args!("{}: {why}", entry.name)));
                    Row::not_run(suite, entry, &why)
                }));
            }
        }
        Ok(rows)
    }

    fn command_row<'s>(&self, suite: &'s Suite) -> anyhow::Result<Row<'s>> {
        let selection = Selection {
            charset: self.charset.clone(),
            ..self.target.selection(None)
        };
        let runner = Runner::new(suite, &selection, self.target.profile(None));
        let run = runner.run(&mut *self.target.start(None)?.implementation)?;
        let target = self.words(
            self.charset.as_deref(),
            self.target.words(None, run.profile),
        );
        Ok(Row::of_run(&run, &target)?)
    }

    fn baseline_row<'s>(&self, suite: &'s Suite, path: &Path) -> anyhow::Result<Row<'s>> {
        let file = show::prose(&path.to_string_lossy());
        let mut baseline = BaselineFile::open(path, None)?
            .baseline
            .context("the baseline is empty")?;
        // Two files may record the same name and version.
        baseline.identity.version += &format!(" ({file})");
        let charset = baseline.charset.map(|charset| charset.name());
        let selection = Selection {
            charset: charset.map(String::from),
            ..Selection::default()
        };
        // A baseline does not record its command.
        let target = ["--profile", baseline.profile.name(), "--", "COMMAND"].map(OsString::from);
        let target = self.words(charset, target);
        Row::of_baseline(suite, &baseline, &selection, &target)
            .map_err(|error| anyhow!("{file}: {error}"))
    }

    /// The arguments of `check` that run `target` on the same cases.
    fn words(
        &self,
        charset: Option<&str>,
        target: impl IntoIterator<Item = OsString>,
    ) -> Vec<OsString> {
        let vectors = self
            .vectors
            .iter()
            .flat_map(|directory| ["--vectors".into(), directory.into()]);
        let charset = charset
            .into_iter()
            .flat_map(|label| ["--charset".into(), label.into()]);
        vectors.chain(charset).chain(target).collect()
    }
}
