//! `unpercent report`.

#[derive(Debug, clap::Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self) -> anyhow::Result<crate::status::Status> {
        match self {}
    }
}
