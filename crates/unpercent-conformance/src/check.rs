//! The suite, run inside a Rust test.

use std::path::PathBuf;

use unpercent::{Charset, Profile};
use unpercent_vectors::Suite;

use crate::Reply;
use crate::baseline::BaselineFile;
use crate::error::Error;
use crate::implementation::Function;
use crate::plan::Selection;
use crate::report::Report;
use crate::runner::{Limits, Runner};

const UPDATE: &str = "UNPERCENT_UPDATE";

/// A run of the suite against a Rust function.
///
/// ```
/// use unpercent_conformance::{Charset, Check, Profile, Reply};
///
/// Check::new(Profile::WhatwgFatal).charset(Charset::UTF_8).assert(|input, _| {
///     let text = str::from_utf8(input).unwrap();
///     Reply::from(urlencoding::decode(text).map(String::from))
/// });
/// ```
#[derive(Clone, Debug)]
#[must_use = "nothing runs until `assert` is called"]
pub struct Check {
    profile: Profile,
    selection: Selection,
    vectors: Option<PathBuf>,
    baseline: Option<PathBuf>,
}

impl Check {
    /// A run of every embedded vector that has an answer under `profile`.
    pub fn new(profile: Profile) -> Self {
        Self {
            profile,
            selection: Selection::default(),
            vectors: None,
            baseline: None,
        }
    }

    /// Runs only the cases in `charset`, for a decoder that has no other.
    pub fn charset(mut self, charset: Charset) -> Self {
        self.selection.charset = Some(charset.name().to_owned());
        self.selection.one_charset = true;
        self
    }

    /// Adds the sweeps: every byte pair after `%`, and whole charset tables.
    pub fn exhaustive(mut self) -> Self {
        self.selection.exhaustive = true;
        self
    }

    /// Runs the vector files in `directory` in place of the embedded ones.
    pub fn vectors(mut self, directory: impl Into<PathBuf>) -> Self {
        self.vectors = Some(directory.into());
        self
    }

    /// Expects exactly the failures that `file` records.
    ///
    /// With `UNPERCENT_UPDATE=1` in the environment, the run writes the file instead.
    pub fn baseline(mut self, file: impl Into<PathBuf>) -> Self {
        self.baseline = Some(file.into());
        self
    }

    /// Calls `decode` with each input and its charset, if the profile takes one.
    ///
    /// The input of a text profile is always UTF-8. A panic in `decode` counts as a crash and costs
    /// one case. There is no time limit.
    ///
    /// # Panics
    ///
    /// With a report of the failures, if `decode` does not conform or departs from the baseline.
    /// Also if a file cannot be used.
    #[track_caller]
    pub fn assert(&self, decode: impl FnMut(&[u8], Option<Charset>) -> Reply) {
        match self.run(decode) {
            Ok((true, report)) => print!("{report}"),
            Ok((false, report)) => panic!("{report}"),
            Err(error) => panic!(
                "{}",
                error
                    .to_string()
                    .replace("--update", &format!("{UPDATE}=1"))
            ),
        }
    }

    fn run(
        &self,
        decode: impl FnMut(&[u8], Option<Charset>) -> Reply,
    ) -> Result<(bool, String), Error> {
        let own = self.vectors.as_ref().map(Suite::from_dir).transpose();
        let own = own.map_err(|error| Error::Usage(error.to_string()))?;
        let update = std::env::var_os(UPDATE).is_some_and(|value| value == "1");
        let file = self.baseline.as_deref().map(|path| match update {
            true => BaselineFile::open_for_update(path, &self.selection),
            false => BaselineFile::open(path, Some(self.profile)),
        });
        let mut file = file.transpose()?;

        let suite = own.as_ref().unwrap_or_else(|| Suite::embedded());
        let runner = Runner {
            limits: Limits::NONE,
            ..Runner::new(suite, &self.selection, Some(self.profile))
        };
        let run = runner.run(&mut Function::new("the decoder", decode))?;
        let updated = file
            .as_mut()
            .filter(|_| update)
            .map(|file| file.update(&run))
            .transpose()?;
        let baseline = file.as_ref().and_then(|file| file.baseline.as_ref());
        let report = Report {
            updated,
            ..Report::new(&run, baseline)
        };
        Ok((report.passes(), report.text(false)))
    }
}
