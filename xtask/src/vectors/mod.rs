//! Chores on the vector files.

mod file;
mod oracles;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use unpercent_vectors::Suite;
use xshell::cmd;

use crate::tools;
use file::VectorFile;
use oracles::Oracles;

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// Writes the vectors' answers, as real implementations give them
    Answers {
        /// Only verify the answers that are there
        #[arg(long)]
        check: bool,
        /// Vector files [default: all in conformance/vectors]
        files: Vec<PathBuf>,
    },
}

impl Command {
    pub fn run(self) -> Result<()> {
        let Self::Answers { check, files } = self;
        let sh = tools::shell()?;
        let directory = tools::root().join("conformance/vectors");
        let paths = match files.is_empty() {
            true => sh.read_dir(&directory)?,
            false => files,
        };

        let oracles = Oracles::install(&sh)?;
        let mut differences = 0;
        for path in paths {
            let name = path.display().to_string();
            let text = std::fs::read_to_string(&path).with_context(|| name.clone())?;
            let mut file = VectorFile::parse(&name, &text)?;
            file.answer(&oracles).with_context(|| name.clone())?;
            let answered = file.to_string();
            let right = Suite::parse(&name, &answered)?;
            if check {
                differences += count_differences(&Suite::parse(&name, &text)?, &right);
            } else if answered != text {
                std::fs::write(&path, answered).with_context(|| name.clone())?;
                eprintln!("wrote {name}");
            }
            // Our own parser also takes TOML 1.1, which readers of the files may lack.
            let read = "import sys, tomllib; tomllib.load(sys.stdin.buffer)";
            (cmd!(sh, "python3 -c {read}").quiet().stdin(text).run())
                .with_context(|| format!("{name} is not TOML 1.0"))?;
        }
        ensure!(
            differences == 0,
            "{differences} cases differ from the oracles"
        );
        if !check {
            cmd!(sh, "cargo test --quiet -p unpercent-vectors --test ids")
                .env("RECORD_IDS", "1")
                .run()?;
        }
        Ok(())
    }
}

/// Sources are not compared: another version of a runtime may confirm the same answers.
fn count_differences(written: &Suite, right: &Suite) -> usize {
    let mut count = 0;
    for (written, right) in written.cases().iter().zip(right.cases()) {
        let differs = |profile: &&str| {
            let [written, right] = [written, right].map(|case| case.answer(profile));
            written.map(|it| (it.result(), it.at())) != right.map(|it| (it.result(), it.at()))
        };
        let profiles = written
            .answers()
            .chain(right.answers())
            .map(|(name, _)| name);
        if let Some(profile) = profiles.into_iter().find(differs) {
            eprintln!(
                "{}: the oracles answer otherwise for {profile}",
                written.id()
            );
            count += 1;
        }
    }
    for (written, right) in written.encode_cases().iter().zip(right.encode_cases()) {
        if written.answer().result() != right.answer().result() {
            eprintln!("{}: the oracles answer otherwise", written.id());
            count += 1;
        }
    }
    count
}
