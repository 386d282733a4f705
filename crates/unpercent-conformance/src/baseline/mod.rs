//! Known failures, kept in a file: what is recorded, and how a run compares with it.

mod file;
mod format;

use std::collections::{BTreeMap, BTreeSet, HashSet};

use unpercent::{Charset, Profile};

pub use self::file::BaselineFile;
use crate::protocol::Identity;
use crate::run::{Run, Tested, Verdict};
use crate::{show, sweep};

/// A longer output is recorded by its length and digest.
const SPELLED_OUT: usize = 200;

/// FNV-1a with 64 bits. Files hold it, so it can never change.
pub fn digest(bytes: &[u8]) -> u64 {
    let step = |hash: u64, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, step)
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Actual {
    None,
    Bytes(Vec<u8>),
    Long { length: usize, digest: u64 },
}

/// How a case failed, without anything that could differ between two runs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    pub verdict: Verdict,
    actual: Actual,
}

impl Record {
    const UNSUPPORTED: Self = Self {
        verdict: Verdict::Unsupported,
        actual: Actual::None,
    };

    fn of(result: &Tested<'_>) -> Self {
        let actual = match result.output() {
            None => Actual::None,
            Some(bytes) if bytes.len() <= SPELLED_OUT => Actual::Bytes(bytes.to_vec()),
            Some(bytes) => Actual::Long {
                length: bytes.len(),
                digest: digest(bytes),
            },
        };
        Self {
            verdict: result.verdict,
            actual,
        }
    }

    /// The wrong output, if it was short enough to be spelled out.
    pub fn output(&self) -> Option<&[u8]> {
        match &self.actual {
            Actual::Bytes(bytes) => Some(bytes),
            Actual::None | Actual::Long { .. } => None,
        }
    }

    fn describes(&self, result: &Tested<'_>) -> bool {
        self.verdict == result.verdict
            && match (&self.actual, result.output()) {
                (Actual::Bytes(bytes), Some(output)) => bytes == output,
                (
                    &Actual::Long {
                        length,
                        digest: known,
                    },
                    Some(output),
                ) => (length, known) == (output.len(), digest(output)),
                (_, output) => output.is_none(),
            }
    }
}

impl std::fmt::Display for Record {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.verdict.words(1))?;
        match &self.actual {
            Actual::None => Ok(()),
            Actual::Bytes(bytes) => write!(f, " {}", show::quote(bytes)),
            Actual::Long { length, digest } => {
                write!(f, " of {length} bytes, digest {digest:016x}")
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Baseline {
    pub suite_revision: u32,
    pub identity: Identity,
    pub profile: Profile,
    /// The only charset that was run, for an implementation that cannot be told another.
    pub charset: Option<Charset>,
    /// Whether the sweeps were run.
    pub exhaustive: bool,
    pub unsupported_charsets: BTreeSet<String>,
    /// By id: each failure, and each unsupported case that is not in an unsupported charset.
    pub records: BTreeMap<String, Record>,
}

/// How a case stands beside the baseline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change<'b> {
    /// It passes, or is not the baseline's concern.
    None,
    Known,
    New,
    Changed(&'b Record),
    Fixed(&'b Record),
    /// It fails, but came into the suite after the baseline was written.
    Later,
}

impl Change<'_> {
    pub fn fails_the_run(self) -> bool {
        matches!(self, Self::New | Self::Changed(_) | Self::Fixed(_))
    }

    pub fn name(self) -> Option<&'static str> {
        match self {
            Self::None => None,
            Self::Known => Some("known"),
            Self::New => Some("new"),
            Self::Changed(_) => Some("changed"),
            Self::Fixed(_) => Some("fixed"),
            Self::Later => Some("later"),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Comparison<'b> {
    pub baseline: &'b Baseline,
    /// One for each result of the run.
    pub changes: Vec<Change<'b>>,
    /// The recorded ids that the suite does not have. A filtered run cannot tell.
    pub strays: Vec<&'b str>,
}

impl Baseline {
    pub fn of(run: &Run<'_>) -> Self {
        let mut baseline = Self {
            suite_revision: run.suite.revision(),
            identity: run.identity.clone(),
            profile: run.profile,
            charset: run.selection.charset_for(run.profile).ok().flatten(),
            exhaustive: run.selection.exhaustive,
            unsupported_charsets: run
                .unsupported_charsets()
                .into_iter()
                .map(String::from)
                .collect(),
            records: BTreeMap::new(),
        };
        for result in &run.results {
            if result.verdict != Verdict::Pass && baseline.record(result).is_none() {
                baseline
                    .records
                    .insert(result.test.id.to_string(), Record::of(result));
            }
        }
        baseline
    }

    fn record(&self, result: &Tested<'_>) -> Option<&Record> {
        static UNSUPPORTED: Record = Record::UNSUPPORTED;
        let charset = result.test.request.charset;
        let lacks_charset =
            charset.is_some_and(|charset| self.unsupported_charsets.contains(charset.name()));
        self.records
            .get(&*result.test.id)
            .or(lacks_charset.then_some(&UNSUPPORTED))
    }

    pub(crate) fn change(&self, result: &Tested<'_>) -> Change<'_> {
        let is_later = result
            .test
            .case
            .is_some_and(|case| case.since() > self.suite_revision);
        let is_unswept = result.test.case.is_none() && !self.exhaustive;
        match self.record(result) {
            Some(record) if record.describes(result) => Change::Known,
            _ if (is_later || is_unswept) && !result.verdict.is_failure() => Change::None,
            _ if is_later => Change::Later,
            Some(record) if result.verdict == Verdict::Pass => Change::Fixed(record),
            Some(record) => Change::Changed(record),
            None if result.verdict == Verdict::Pass => Change::None,
            None => Change::New,
        }
    }

    pub fn compare(&self, run: &Run<'_>) -> Comparison<'_> {
        let mut strays = Vec::new();
        if !run.selection.is_filtered() && run.gave_up.is_none() {
            let ran: HashSet<&str> = run.results.iter().map(|result| &*result.test.id).collect();
            let is_due = |id: &&str| run.selection.exhaustive || !id.starts_with(sweep::PREFIX);
            strays.extend(
                self.records
                    .keys()
                    .map(String::as_str)
                    .filter(is_due)
                    .filter(|id| !ran.contains(id)),
            );
        }
        let changes = run
            .results
            .iter()
            .map(|result| self.change(result))
            .collect();
        Comparison {
            baseline: self,
            changes,
            strays,
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_digest_is_fnv_1a() {
        // From the test vectors of the FNV specification.
        assert_eq!(super::digest(b""), 0xcbf2_9ce4_8422_2325);
        assert_eq!(super::digest(b"foobar"), 0x8594_4171_f739_67e8);
    }
}
