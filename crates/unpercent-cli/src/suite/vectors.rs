//! `unpercent vectors`.

use unpercent::Profile;
use unpercent_conformance::internal::{Listing, Selection};

use super::cases::Cases;
use super::terminal;

const EXAMPLES: &str = "\
Examples:
  unpercent vectors --tags                          each trap, explained
  unpercent vectors --charset shift_jis --profile whatwg
  unpercent vectors --id malformed/trailing-percent one case under every profile
  unpercent vectors --profile bytes --format json > vectors.json";

/// List the cases of the conformance suite, or export them
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Vectors {
    /// Only the cases of this profile, with its answers
    #[arg(long, value_parser = super::profile_parser(), hide_possible_values = true)]
    profile: Option<Profile>,
    /// Explain the tags: each trap, why it matters and the usual fix
    #[arg(long = "tags", conflicts_with_all = ["format", "json"])]
    explain_tags: bool,
    /// The form of the list
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Short for --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    #[command(flatten)]
    cases: Cases,
}

#[derive(Clone, Copy, Debug, Default, clap::ValueEnum)]
enum Format {
    /// A line for each case
    #[default]
    Text,
    /// One vector file
    Toml,
    /// A flat row for each case and profile
    Json,
}

impl Vectors {
    pub fn run(self) -> anyhow::Result<()> {
        let suite = self.cases.suite()?;
        let listing = Listing::new(
            &suite,
            &self.cases.selection(Selection::default()),
            self.profile,
        )?;
        Ok(terminal::print(
            &match if self.json { Format::Json } else { self.format } {
                Format::Text if self.explain_tags => listing.tags(),
                Format::Text => listing.text(),
                Format::Toml => listing.toml(),
                Format::Json => listing.json()?,
            },
        )?)
    }
}
