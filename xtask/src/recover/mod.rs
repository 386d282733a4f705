//! The tables and the accuracy of detection and repair.

mod accuracy;
mod classes;
mod corpus;
mod detection;
mod repair;
mod report;
mod samples;
mod speed;
mod tables;
mod training;

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// Regenerates the character tables of unpercent-recover from Debian's packages
    RecoveryTables,
    /// Measures detection and repair on held-out words, and fails if a target is missed
    Accuracy(accuracy::Options),
    /// Times `decode --charset auto` and `repair` beside nkf, on generated logs
    RecoverySpeed,
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::RecoveryTables => tables::generate(),
            Self::Accuracy(options) => accuracy::measure(&options),
            Self::RecoverySpeed => speed::measure(),
        }
    }
}
