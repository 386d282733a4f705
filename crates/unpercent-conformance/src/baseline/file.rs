//! A baseline on disk, and the rules for replacing it.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use unpercent::Profile;

use super::Baseline;
use crate::draft::replace;
use crate::error::Error;
use crate::plan::Selection;
use crate::run::Run;

const SIZE_LIMIT_MIB: u64 = 256;

#[derive(Debug)]
pub struct BaselineFile {
    path: PathBuf,
    /// What the file holds. Only one that is about to be written may have nothing.
    pub baseline: Option<Baseline>,
}

impl BaselineFile {
    /// Opens a baseline to compare a run with.
    pub fn open(path: &Path, profile: Option<Profile>) -> Result<Self, Error> {
        let file = Self::read(path)?;
        match (&file.baseline, profile) {
            (None, _) => Err(Error::file(
                path,
                "there is no baseline here yet; --update writes one",
            )),
            (
                Some(Baseline {
                    profile: recorded, ..
                }),
                Some(profile),
            ) if *recorded != profile => Err(Error::file(
                path,
                format!("this baseline is for the profile {recorded}, not {profile}"),
            )),
            _ => Ok(file),
        }
    }

    /// Opens a baseline to replace it, unless a run of `selection` would lose some of it.
    ///
    /// A file that cannot be read as a baseline is never replaced.
    pub fn open_for_update(path: &Path, selection: &Selection) -> Result<Self, Error> {
        if selection.is_filtered() {
            let problem =
                "a filtered run cannot update a baseline; leave out --id, --tag and --charset";
            return Err(Error::Usage(problem.into()));
        }
        let file = Self::read(path)?;
        if file
            .baseline
            .as_ref()
            .is_some_and(|baseline| baseline.exhaustive)
            && !selection.exhaustive
        {
            return Err(Error::file(
                path,
                "this baseline covers the sweeps; update it with --exhaustive, or delete it",
            ));
        }
        Ok(file)
    }

    fn read(path: &Path) -> Result<Self, Error> {
        if fs::metadata(path).is_ok_and(|file| file.len() > SIZE_LIMIT_MIB << 20) {
            return Err(Error::file(
                path,
                format!("it passes a baseline's limit of {SIZE_LIMIT_MIB} MiB"),
            ));
        }
        let baseline = match fs::read_to_string(path) {
            Ok(text) if text.is_empty() => None,
            Ok(text) => Some(Baseline::parse(&path.to_string_lossy(), &text)?),
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => return Err(Error::file(path, error)),
        };
        Ok(Self {
            path: path.to_owned(),
            baseline,
        })
    }

    /// Records `run`, and tells whether it did: an inconclusive run leaves the file as it is.
    pub fn update(&mut self, run: &Run<'_>) -> Result<bool, Error> {
        if !run.is_conclusive() {
            return Ok(false);
        }
        let baseline = Baseline::of(run);
        let text = baseline.to_toml(run.failures().map(|result| &result.test));
        replace(&self.path, &text)
            .map_err(|error| Error::file(&self.path, format!("cannot write: {error}")))?;
        self.baseline = Some(baseline);
        Ok(true)
    }
}
