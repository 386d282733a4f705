//! Our profiles and tables against the runtimes that define them.

mod agree;
mod differences;
mod encoders;
mod inputs;
mod java;
mod tables;

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// Compare each profile with the runtime that defines it, on random inputs
    Agree(agree::Options),
    /// Compare encoding and form parsing with Python and Node, on random inputs
    AgreeEncoders,
    /// Compare the `python:` tables with Python 3 and 2.7, on every sequence of up to three bytes
    PythonTables,
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Agree(options) => agree::run(&options),
            Self::AgreeEncoders => encoders::run(),
            Self::PythonTables => tables::run(),
        }
    }
}
