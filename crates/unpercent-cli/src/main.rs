//! The `unpercent` binary: arguments and I/O only.

mod status;
mod suite;
mod text;

use std::process::ExitCode;

use clap::Parser;

/// Decode, encode and repair percent-encoded text, and test other decoders.
#[derive(Debug, Parser)]
#[command(name = "unpercent", version)]
enum Command {
    #[command(flatten)]
    Text(text::Command),
    #[command(flatten)]
    Suite(suite::Command),
}

fn main() -> ExitCode {
    status::exit_code(match Command::parse() {
        Command::Text(command) => command.run(),
        Command::Suite(command) => command.run(),
    })
}
