//! The results of a run.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use unpercent::Profile;
use unpercent_vectors::Suite;

use crate::Reply;
use crate::implementation::{FaultKind, Outcome};
use crate::plan::{Selection, Test};
use crate::protocol::Identity;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Pass,
    WrongAnswer,
    WronglyRejected,
    WronglyAccepted,
    Crash,
    Timeout,
    ProtocolError,
    Unsupported,
}

impl Verdict {
    pub const ALL: [Self; 8] = [
        Self::Pass,
        Self::WrongAnswer,
        Self::WronglyRejected,
        Self::WronglyAccepted,
        Self::Crash,
        Self::Timeout,
        Self::ProtocolError,
        Self::Unsupported,
    ];

    /// Judges `outcome`. With no `expected` output, the input must be rejected.
    pub fn of(expected: Option<&[u8]>, outcome: &Outcome) -> Self {
        match (outcome, expected) {
            (Ok(Reply::Output(actual)), Some(expected)) if actual == expected => Self::Pass,
            (Ok(Reply::Output(_)), Some(_)) => Self::WrongAnswer,
            (Ok(Reply::Output(_)), None) => Self::WronglyAccepted,
            (Ok(Reply::Error(_)), Some(_)) => Self::WronglyRejected,
            (Ok(Reply::Error(_)), None) => Self::Pass,
            (Ok(Reply::Unsupported), _) => Self::Unsupported,
            (Err(fault), _) => match fault.kind {
                FaultKind::Crash => Self::Crash,
                FaultKind::Timeout => Self::Timeout,
                FaultKind::Protocol => Self::ProtocolError,
            },
        }
    }

    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Pass | Self::Unsupported)
    }

    /// The name in files.
    pub fn name(self) -> &'static str {
        self.names()[0]
    }

    /// The words for `count` cases that ended so.
    pub fn words(self, count: usize) -> &'static str {
        self.names()[if count == 1 { 1 } else { 2 }]
    }

    fn names(self) -> [&'static str; 3] {
        match self {
            Self::Pass => ["pass", "passed", "passed"],
            Self::WrongAnswer => ["wrong-answer", "wrong answer", "wrong answers"],
            Self::WronglyRejected => ["wrongly-rejected", "wrongly rejected", "wrongly rejected"],
            Self::WronglyAccepted => ["wrongly-accepted", "wrongly accepted", "wrongly accepted"],
            Self::Crash => ["crash", "crash", "crashes"],
            Self::Timeout => ["timeout", "time-out", "time-outs"],
            Self::ProtocolError => ["protocol-error", "protocol error", "protocol errors"],
            Self::Unsupported => ["unsupported"; 3],
        }
    }
}

/// A case and what came of it.
#[derive(Clone, Debug)]
pub struct Tested<'s> {
    pub test: Test<'s>,
    pub outcome: Outcome,
    pub verdict: Verdict,
}

impl Tested<'_> {
    pub fn output(&self) -> Option<&[u8]> {
        match &self.outcome {
            Ok(Reply::Output(output)) => Some(output),
            _ => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Run<'s> {
    pub suite: &'s Suite,
    pub selection: Selection,
    pub profile: Profile,
    pub identity: Identity,
    /// In the order of the suite.
    pub results: Vec<Tested<'s>>,
    /// Why the run gave up, if it did.
    pub gave_up: Option<String>,
    /// How many cases it left out for that.
    pub not_run: usize,
    /// If the profile was detected: each candidate, nearest first, with the number of inputs on
    /// which the implementation departs from it.
    pub nearest: Vec<(Profile, usize)>,
}

impl Run<'_> {
    pub fn count(&self, verdict: Verdict) -> usize {
        self.results
            .iter()
            .filter(|result| result.verdict == verdict)
            .count()
    }

    pub fn failures(&self) -> impl Iterator<Item = &Tested<'_>> {
        self.results
            .iter()
            .filter(|result| result.verdict.is_failure())
    }

    /// Whether the run went to its end and got some reply other than `unsupported`.
    pub fn is_conclusive(&self) -> bool {
        self.gave_up.is_none() && self.count(Verdict::Unsupported) < self.results.len()
    }

    pub fn conforms(&self) -> bool {
        self.is_conclusive() && self.failures().next().is_none()
    }

    /// The charsets in which every case was unsupported, sorted.
    pub fn unsupported_charsets(&self) -> Vec<&'static str> {
        let mut charsets = BTreeMap::new();
        for result in &self.results {
            if let Some(charset) = result.test.request.charset {
                *charsets.entry(charset.name()).or_insert(true) &=
                    result.verdict == Verdict::Unsupported;
            }
        }
        charsets.retain(|_, unsupported| *unsupported);
        charsets.into_keys().collect()
    }
}
