//! The commands that test implementations.

mod cases;
mod check;
mod fuzz;
mod implementation;
mod report;
mod terminal;
mod vectors;

use std::io;

use unpercent::Profile;
use unpercent_conformance::internal::{Error, serve, starter};

use crate::profiles::profile_parser;
use crate::status::Status;

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    Check(Box<check::Check>),
    #[command(flatten)]
    Fuzz(fuzz::Command),
    #[command(flatten)]
    Report(report::Command),
    Vectors(vectors::Vectors),
    /// Print a small adapter to copy, which connects a decoder to `check`
    #[command(
        after_help = "Examples:\n  unpercent starter python > adapter.py\n  unpercent check -- python3 adapter.py"
    )]
    Starter {
        /// Such as python, node, go or rust; leave it out to see them all
        language: Option<String>,
    },
    /// Answer requests of the adapter protocol with one of our own profiles
    #[command(
        after_help = "Examples:\n  printf '1\\t253431\\tutf-8\\n' | unpercent adapter --profile whatwg\n  \
        unpercent check --profile strict -- unpercent adapter --profile strict"
    )]
    Adapter {
        /// The profile to answer with
        #[arg(long, value_parser = profile_parser())]
        profile: Profile,
    },
}

impl Command {
    pub fn run(self) -> anyhow::Result<Status> {
        let result = self.dispatch();
        // By now its processes and temporary files are gone.
        if matches!(&result, Err(error) if matches!(error.downcast_ref(), Some(Error::Interrupted)))
        {
            crate::interrupt::exit();
        }
        result
    }

    fn dispatch(self) -> anyhow::Result<Status> {
        match self {
            Self::Check(check) => return check.run(),
            Self::Fuzz(fuzz) => return fuzz.run(),
            Self::Report(report) => return report.run(),
            Self::Vectors(vectors) => vectors.run()?,
            Self::Starter { language } => terminal::print(starter(language.as_deref())?)?,
            Self::Adapter { profile } => serve(profile, io::stdin().lock(), io::stdout().lock())?,
        }
        Ok(Status::Fine)
    }
}
