//! Puts cases to an implementation, each input once, and knows when to give up.

use std::collections::{HashMap, HashSet};
use std::ops::ControlFlow;

use unpercent::{Charset, Profile};
use unpercent_vectors::Suite;

use crate::error::Error;
use crate::implementation::{FaultKind, Implementation, Outcome};
use crate::plan::{Selection, Test};
use crate::protocol::Request;
use crate::run::{Run, Tested, Verdict};
use crate::{nearest, show};

/// After how many faults a run gives up. A protocol error counts as a crash.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub timeouts: usize,
    pub crashes: usize,
    pub crashes_in_a_row: usize,
}

/// The faults so far, to hold against [`Limits`].
#[derive(Clone, Copy, Debug, Default)]
pub struct FaultCount {
    timeouts: usize,
    crashes: usize,
    crashes_in_a_row: usize,
}

impl Limits {
    pub const DEFAULT: Self = Self {
        timeouts: 5,
        crashes: 200,
        crashes_in_a_row: 40,
    };
    pub const NONE: Self = Self {
        timeouts: usize::MAX,
        crashes: usize::MAX,
        crashes_in_a_row: usize::MAX,
    };

    /// Counts `outcome` into `seen`, and says why to give up if it is time to.
    pub fn count(&self, seen: &mut FaultCount, outcome: &Outcome) -> Option<String> {
        let Err(fault) = outcome else {
            seen.crashes_in_a_row = 0;
            return None;
        };
        if fault.kind == FaultKind::Timeout {
            seen.timeouts += 1;
            let count = show::count(seen.timeouts, "time-out");
            let advice = "--timeout gives a case more time, and --max-timeouts goes on for longer";
            return (seen.timeouts >= self.timeouts)
                .then(|| format!("gave up after {count}; {advice}"));
        }
        seen.crashes += 1;
        seen.crashes_in_a_row += 1;
        let (count, how) = match seen.crashes_in_a_row >= self.crashes_in_a_row {
            true => (seen.crashes_in_a_row, " in a row"),
            false if seen.crashes >= self.crashes => (seen.crashes, ""),
            false => return None,
        };
        Some(format!(
            "gave up after {count} crashes or protocol errors{how}; --max-crashes goes on for longer"
        ))
    }
}

/// One run of a suite.
#[derive(Clone, Copy)]
pub struct Runner<'a, 's> {
    pub suite: &'s Suite,
    pub selection: &'a Selection,
    /// `None` asks for the nearest.
    pub profile: Option<Profile>,
    pub limits: Limits,
    /// Told how many inputs are done, and of how many.
    pub progress: &'a dyn Fn(usize, usize),
}

impl std::fmt::Debug for Runner<'_, '_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Runner")
            .field("profile", &self.profile)
            .finish_non_exhaustive()
    }
}

impl<'a, 's> Runner<'a, 's> {
    pub fn new(suite: &'s Suite, selection: &'a Selection, profile: Option<Profile>) -> Self {
        Self {
            suite,
            selection,
            profile,
            limits: Limits::DEFAULT,
            progress: &|_, _| {},
        }
    }

    pub fn run(self, implementation: &mut dyn Implementation) -> Result<Run<'s>, Error> {
        let mut interview = Interview {
            implementation,
            runner: self,
            stand_in: None,
            outcomes: HashMap::new(),
            last: None,
            seen: FaultCount::default(),
            gave_up: None,
        };
        let (profile, nearest) = match self.profile {
            Some(profile) => (profile, Vec::new()),
            None => nearest::rank(&mut interview, self.suite, self.selection)
                .map(|ranks| (ranks[0].0, ranks))?,
        };
        let tests = self.selection.tests(self.suite, profile)?;
        interview.ask(tests.iter().map(|test| &test.request))?;
        if let (Some(fault), Some(last)) = (interview.implementation.close(), interview.last.take())
        {
            interview.outcomes.insert(last, Err(fault));
        }

        let planned = tests.len();
        // A run that gave up ends there, though later cases may share an input with earlier ones.
        let is_reached = |test: &Test<'_>| {
            interview.gave_up.is_none()
                || self.profile.is_none()
                || interview.outcome(&test.request).is_some()
        };
        let results = tests.into_iter().take_while(is_reached).filter_map(|test| {
            let outcome = interview.outcome(&test.request)?.clone();
            let verdict = Verdict::of(test.expected.as_deref().ok(), &outcome);
            Some(Tested {
                test,
                outcome,
                verdict,
            })
        });
        let results: Vec<_> = results.collect();
        let not_run = planned - results.len();
        Ok(Run {
            suite: self.suite,
            selection: self.selection.clone(),
            profile,
            identity: interview.implementation.identity().clone(),
            results,
            // A limit that the very last case reached has cost nothing.
            gave_up: interview.gave_up.filter(|_| not_run > 0),
            not_run,
            nearest,
        })
    }
}

/// All that an implementation has been asked so far.
pub(crate) struct Interview<'a> {
    implementation: &'a mut dyn Implementation,
    runner: Runner<'a, 'a>,
    /// Sent in place of no charset while the profile is unknown.
    pub stand_in: Option<Charset>,
    outcomes: HashMap<Request, Outcome>,
    last: Option<Request>,
    seen: FaultCount,
    gave_up: Option<String>,
}

impl Interview<'_> {
    fn as_sent(&self, request: &Request) -> Request {
        let charset = request.charset.or(self.stand_in);
        let is_alike = self.runner.selection.one_charset && self.runner.profile.is_none();
        Request {
            input: request.input.clone(),
            charset: charset.filter(|_| !is_alike),
        }
    }

    pub fn outcome(&self, request: &Request) -> Option<&Outcome> {
        self.outcomes.get(&self.as_sent(request))
    }

    /// Sends those of `requests` that are new, unless the run has given up.
    pub fn ask<'r>(&mut self, requests: impl Iterator<Item = &'r Request>) -> Result<(), Error> {
        if self.gave_up.is_some() {
            return Ok(());
        }
        let mut distinct = HashSet::new();
        let requests = requests
            .filter(|&request| distinct.insert(request))
            .map(|request| self.as_sent(request));
        let new: Vec<_> = requests
            .filter(|request| !self.outcomes.contains_key(request))
            .collect();
        let total = self.outcomes.len() + new.len();
        self.last = new.last().cloned().or(self.last.take());
        self.outcomes.reserve(new.len());
        let result = self
            .implementation
            .run(&mut new.into_iter(), &mut |request, outcome| {
                self.gave_up = self.runner.limits.count(&mut self.seen, &outcome);
                self.outcomes.insert(request, outcome);
                (self.runner.progress)(self.outcomes.len(), total);
                match self.gave_up {
                    Some(_) => ControlFlow::Break(()),
                    None => ControlFlow::Continue(()),
                }
            });
        match result {
            // The results so far may show why it no longer starts.
            Err(error @ Error::Start { .. }) if !self.outcomes.is_empty() => {
                self.gave_up = Some(format!(
                    "gave up at a restart: {}",
                    show::prose(&error.to_string())
                ));
                Ok(())
            }
            result => result,
        }
    }
}
