#[derive(Debug, clap::Args)]
pub struct Mutants {}
impl Mutants {
    pub fn run(self) -> anyhow::Result<()> {
        Ok(())
    }
}
