//! Finds the profile that an implementation is nearest to.
//!
//! All candidates are measured on the same inputs, and only on short text, which every implementation
//! can take. The outcomes are kept, so the check that follows sends no input again.

use std::collections::HashSet;

use unpercent::{Charset, Profile};
use unpercent_vectors::Suite;

use crate::Reply;
use crate::error::Error;
use crate::plan::{Selection, Test};
use crate::protocol::Request;
use crate::run::Verdict;
use crate::runner::Interview;

/// Longer inputs test buffers, and say nothing about the profile.
const TELLING: usize = 256;

/// The candidates, nearest first and never none, each with its number of departures.
pub(crate) fn rank(
    interview: &mut Interview<'_>,
    suite: &Suite,
    selection: &Selection,
) -> Result<Vec<(Profile, usize)>, Error> {
    let mut candidates = Vec::new();
    for &profile in Profile::ALL
        .iter()
        .filter(|&&profile| selection.charset_for(profile).is_ok())
    {
        let tests = selection.vectors(suite, profile)?;
        if !tests.is_empty() {
            candidates.push((profile, tests));
        }
    }
    if candidates.is_empty() {
        // This gives the cause, if a filter is wrong.
        selection.tests(suite, Profile::Whatwg)?;
        return Err(Error::Usage("the selected cases need --profile".into()));
    }
    if !selection.one_charset {
        interview.stand_in = usual_charset(interview)?;
    }

    let is_usual = |test: &Test<'_>| {
        test.case
            .and_then(|case| case.charset())
            .is_none_or(|name| name == "utf-8")
    };
    let mut usual = texts(&candidates, is_usual);
    usual.iter_mut().for_each(|request| request.charset = None);
    let usual = distinct(usual);
    interview.ask(usual.iter())?;
    let mut ranks: Vec<_> = candidates
        .iter()
        .map(|&(profile, _)| (profile, departures(interview, profile, &usual)))
        .collect();
    ranks.sort_by_key(|&(_, departures)| departures);

    // Other charsets only break a tie: most implementations have none of them.
    let tied = ranks.partition_point(|rank| rank.1 == ranks[0].1);
    candidates.retain(|(profile, _)| ranks[..tied].iter().any(|rank| rank.0 == *profile));
    let other = distinct(texts(&candidates, |test| !is_usual(test)));
    interview.ask(other.iter())?;
    ranks[..tied].sort_by_cached_key(|&(profile, _)| departures(interview, profile, &other));
    Ok(ranks)
}

/// What the adapter wants in its CHARSET field for a plain input.
fn usual_charset(interview: &mut Interview<'_>) -> Result<Option<Charset>, Error> {
    for charset in [Some(Charset::UTF_8), None, Some(Charset::ASCII)] {
        let probe = Request {
            input: b"probe".to_vec(),
            charset,
        };
        interview.ask([&probe].into_iter())?;
        if let Some(Ok(Reply::Output(_))) = interview.outcome(&probe) {
            return Ok(charset);
        }
    }
    Ok(Some(Charset::UTF_8))
}

fn texts(
    candidates: &[(Profile, Vec<Test<'_>>)],
    wanted: impl Fn(&Test<'_>) -> bool,
) -> Vec<Request> {
    let tests = candidates.iter().flat_map(|(_, tests)| tests);
    let tests = tests.filter(|test| {
        test.request.input.len() <= TELLING
            && wanted(test)
            && str::from_utf8(&test.request.input).is_ok()
    });
    tests.map(|test| test.request.clone()).collect()
}

fn distinct(mut requests: Vec<Request>) -> Vec<Request> {
    let mut seen = HashSet::new();
    requests.retain(|request| seen.insert(request.clone()));
    requests
}

fn departures(interview: &Interview<'_>, profile: Profile, requests: &[Request]) -> usize {
    let departs = |request: &&Request| {
        let Some(outcome) = interview.outcome(request) else {
            return false;
        };
        // An adapter may follow the stand-in, or ignore it for the default of its profile.
        [request.charset, request.charset.or(interview.stand_in)]
            .into_iter()
            .all(|charset| {
                let expected = profile
                    .decode(&request.input, profile.default_charset().and(charset))
                    .ok();
                Verdict::of(expected.as_ref().map(|output| output.as_bytes()), outcome).is_failure()
            })
    };
    requests.iter().filter(departs).count()
}
