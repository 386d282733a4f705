//! Fuzzing and mutation testing of our own crates.

mod campaign;
mod mutants;
mod toolchain;

use anyhow::Result;
use xshell::cmd;

use crate::tools;

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// Runs libFuzzer on our own crates, and writes each crash as a test and a vector
    Fuzz(campaign::Campaign),
    /// Runs the byte crate's tests under AddressSanitizer, which needs nightly
    Asan,
    /// Fails if the tests miss a mutant of the byte, charset or legacy crate
    Mutants(mutants::Mutants),
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Fuzz(campaign) => campaign.run(),
            Self::Asan => asan(),
            Self::Mutants(mutants) => mutants.run(),
        }
    }
}

fn asan() -> Result<()> {
    let sh = tools::shell()?;
    toolchain::require_nightly(&sh)?;
    // Naming the target keeps the flag away from build scripts and macros.
    let host = toolchain::host(&sh)?;
    let test = cmd!(
        sh,
        "rustup run nightly cargo test --package unpercent-bytes --tests --target {host} --target-dir target/asan"
    );
    Ok(test.env("RUSTFLAGS", "-Zsanitizer=address").run()?)
}
