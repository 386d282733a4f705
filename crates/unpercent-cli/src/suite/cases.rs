//! The arguments that choose cases.

use std::borrow::Cow;
use std::path::PathBuf;

use unpercent_conformance::internal::Selection;
use unpercent_vectors::Suite;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Cases")]
pub struct Cases {
    /// Only the case with this id, in which * stands for anything; may be repeated
    #[arg(long = "id", value_name = "ID", allow_hyphen_values = true)]
    ids: Vec<String>,
    /// Only the cases with this tag; may be repeated
    #[arg(long = "tag", value_name = "TAG")]
    tags: Vec<String>,
    /// Only the cases in this charset
    #[arg(long)]
    pub charset: Option<String>,
    /// Add the sweeps: every byte pair after %, and whole charset tables
    #[arg(long)]
    exhaustive: bool,
    /// Take the vector files in DIR in place of the embedded ones
    #[arg(long, value_name = "DIR")]
    pub vectors: Option<PathBuf>,
}

impl Cases {
    pub fn suite(&self) -> anyhow::Result<Cow<'static, Suite>> {
        Ok(match &self.vectors {
            Some(directory) => Cow::Owned(Suite::from_dir(directory)?),
            None => Cow::Borrowed(Suite::embedded()),
        })
    }

    /// Narrows `whole`, which is all that the implementation can be given.
    pub fn selection(&self, whole: Selection) -> Selection {
        Selection {
            ids: self.ids.clone(),
            tags: self.tags.clone(),
            charset: self.charset.clone().or(whole.charset),
            exhaustive: self.exhaustive,
            ..whole
        }
    }
}
