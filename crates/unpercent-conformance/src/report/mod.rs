//! What a run means, in the words that all four kinds of report share.

mod case;
pub(crate) mod json;
mod junit;
mod markdown;
mod text;

use std::collections::BTreeMap;
use std::ffi::OsString;

use crate::baseline::{Baseline, Change, Comparison};
use crate::bundled::{Note, NoteVerdict};
use crate::plan::Trap;
use crate::run::{Run, Tested, Verdict};
use crate::show::{self, count};

/// A short report spells out this many traps, and only names the rest.
const TRAPS_IN_FULL: usize = 8;

/// The words around `--id ID` in the command that runs one case again.
#[derive(Clone, Debug)]
pub struct Rerun {
    pub before: Vec<OsString>,
    pub after: Vec<OsString>,
}

#[derive(Clone, Debug)]
pub struct Report<'a> {
    pub run: &'a Run<'a>,
    pub comparison: Option<Comparison<'a>>,
    /// Whether the baseline was written, if that was asked for.
    pub updated: Option<bool>,
    /// Without it, the report speaks to a Rust test and names no flags.
    pub rerun: Option<Rerun>,
    /// What is known about the failures of a bundled adapter.
    pub notes: &'a [Note],
    /// The baseline that comes with a bundled adapter. Only its version is compared.
    pub bundled_baseline: Option<&'a Baseline>,
    /// Whether to spell out every failure, the known ones too.
    pub all: bool,
}

#[derive(Clone, Copy)]
struct Item<'a> {
    result: &'a Tested<'a>,
    change: Change<'a>,
}

/// The cases to report under one trap.
struct Group<'a> {
    name: &'a str,
    /// Such as "3 of 20 cases".
    share: String,
    /// Labelled sentences on the trap and on what is known of these failures.
    explanation: Vec<(&'static str, String)>,
    /// Shortest input first. A trap that is only named has none.
    shown: Vec<Item<'a>>,
    hidden: usize,
}

impl<'a> Report<'a> {
    pub fn new(run: &'a Run<'a>, baseline: Option<&'a Baseline>) -> Self {
        let comparison = baseline.map(|baseline| baseline.compare(run));
        Self {
            run,
            comparison,
            updated: None,
            rerun: None,
            notes: &[],
            bundled_baseline: None,
            all: false,
        }
    }

    pub fn passes(&self) -> bool {
        self.run.is_conclusive() && !self.items().any(|item| self.fails(item))
    }

    fn items(&self) -> impl Iterator<Item = Item<'a>> {
        self.run.results.iter().enumerate().map(|(index, result)| {
            let change = self
                .comparison
                .as_ref()
                .map_or(Change::None, |comparison| comparison.changes[index]);
            Item { result, change }
        })
    }

    fn fails(&self, item: Item<'_>) -> bool {
        match self.comparison {
            Some(_) => item.change.fails_the_run(),
            None => item.result.verdict.is_failure(),
        }
    }

    fn groups(&self) -> Vec<Group<'a>> {
        let mut traps: BTreeMap<&str, (usize, Vec<Item<'a>>)> = BTreeMap::new();
        for item in self.items() {
            let (total, items) = traps.entry(item.result.test.trap).or_default();
            *total += 1;
            if self.fails(item)
                || item.change == Change::Later
                || self.all && item.result.verdict.is_failure()
            {
                items.push(item);
            }
        }
        // What fails the run comes before what is only reported.
        let order = |item: &Item<'_>| (!self.fails(*item), item.result.test.request.input.len());
        let mut traps: Vec<_> = traps
            .into_iter()
            .filter(|(_, (_, items))| !items.is_empty())
            .collect();
        traps
            .iter_mut()
            .for_each(|(_, (_, items))| items.sort_by_key(order));
        traps.sort_by_key(|(_, (_, items))| order(&items[0]));

        let each = if traps.len() > TRAPS_IN_FULL / 2 {
            2
        } else {
            3
        };
        let groups = traps
            .into_iter()
            .enumerate()
            .map(|(index, (name, (total, items)))| {
                let quota = if index < TRAPS_IN_FULL { each } else { 0 };
                let mut shown: Vec<Item<'_>> = Vec::new();
                for &item in &items {
                    // One crash or hang among many wrong answers must not go unseen.
                    let is_new_fault = || {
                        item.result.outcome.is_err()
                            && !shown
                                .iter()
                                .any(|seen| seen.result.verdict == item.result.verdict)
                    };
                    if self.all || shown.len() < quota || quota > 0 && is_new_fault() {
                        shown.push(item);
                    }
                }
                Group {
                    name,
                    share: format!("{} of {}", items.len(), count(total, "case")),
                    explanation: self.explanation(name, &items),
                    hidden: items.len() - shown.len(),
                    shown,
                }
            });
        groups.collect()
    }

    fn explanation(&self, name: &str, items: &[Item<'_>]) -> Vec<(&'static str, String)> {
        let trap = Trap::find(self.run.suite, name).into_iter();
        let trap =
            trap.flat_map(|trap| [("Trap", trap.trap), ("Why", trap.why), ("Fix", trap.fix)]);
        let notes = self.notes.iter().filter(|note| {
            items
                .iter()
                .any(|item| item.result.verdict.is_failure() && note.explains(&item.result.test))
        });
        let notes = notes.map(|note| match note.verdict {
            NoteVerdict::Deviation => ("Known deviation", &*note.text),
            NoteVerdict::Documented => ("Documented difference", &*note.text),
        });
        trap.chain(notes)
            .map(|(label, text)| (label, show::prose(text)))
            .collect()
    }

    /// The verdict in a sentence, to follow PASS or FAIL.
    fn verdict(&self) -> String {
        let Run {
            identity, profile, ..
        } = self.run;
        let scope = if self.run.selection.is_filtered() {
            " in the selected cases"
        } else {
            ""
        };
        match (&self.run.gave_up, &self.comparison, self.passes()) {
            (Some(reason), ..) => {
                format!("{identity} was not fully tested against {profile}: {reason}")
            }
            _ if !self.run.is_conclusive() => {
                format!("{identity} replied `unsupported` to every case of {profile}")
            }
            _ if self.updated == Some(true) => {
                format!("the baseline now records {identity} against {profile}")
            }
            (_, Some(_), true) => format!("{identity} matches its baseline for {profile}{scope}"),
            (_, Some(_), false) => {
                format!("{identity} departs from its baseline for {profile}{scope}")
            }
            (_, None, true) => format!("{identity} conforms to {profile}{scope}"),
            (_, None, false) => format!("{identity} does not conform to {profile}{scope}"),
        }
    }

    fn changes(&self, name: &str) -> usize {
        self.items()
            .filter(|item| {
                item.change.name() == Some(name)
                    && (name != "known" || item.result.verdict.is_failure())
            })
            .count()
    }

    /// The numbers, a line for the run and one for the baseline.
    fn tallies(&self) -> Vec<String> {
        let counts = Verdict::ALL.map(|verdict| (self.run.count(verdict), verdict));
        let counts = counts
            .into_iter()
            .map(|(number, verdict)| (number, verdict.words(number)));
        let counts = counts
            .chain([(self.run.not_run, "not run")])
            .filter(|&(number, _)| number > 0);
        let counts: Vec<_> = counts
            .map(|(number, words)| format!("{number} {words}"))
            .collect();
        let total = count(self.run.results.len() + self.run.not_run, "case");
        let mut lines = vec![format!("{total}: {}", counts.join(", "))];
        if self.comparison.is_some() {
            let [known, new, changed, fixed] =
                ["known", "new", "changed", "fixed"].map(|name| self.changes(name));
            lines.push(format!(
                "baseline: {}, {new} new, {changed} changed, {fixed} fixed",
                count(known, "known failure")
            ));
        }
        lines
    }

    /// Whatever else a reader should know, a sentence each.
    fn remarks(&self) -> Vec<String> {
        let run = self.run;
        let mut remarks = Vec::new();
        if let [(nearest, _), others @ ..] = &run.nearest[..] {
            let first = run.nearest[0].1;
            let next =
                others
                    .iter()
                    .take(3)
                    .map(|&(profile, departures)| match departures - first {
                        0 => format!("{profile} (as near)"),
                        more => format!("{profile} ({})", count(more, "more difference")),
                    });
            let next = next.collect::<Vec<_>>().join(", ");
            let next = if next.is_empty() {
                next
            } else {
                format!("; next come {next}")
            };
            remarks.push(format!("The nearest profile is {nearest}{next}."));
        }
        if let charsets @ [_, ..] = &run.unsupported_charsets()[..] {
            let more = if charsets.len() > 6 {
                format!(" and {} more", charsets.len() - 6)
            } else {
                String::new()
            };
            remarks.push(format!(
                "Unsupported charsets: {}{more}.",
                charsets[..charsets.len().min(6)].join(", ")
            ));
        }
        let recorded = self
            .comparison
            .as_ref()
            .map(|comparison| comparison.baseline)
            .or(self.bundled_baseline);
        if let Some(recorded) = recorded.filter(|recorded| recorded.identity != run.identity) {
            remarks.push(format!(
                "The baseline was recorded with {}, but this is {}.",
                recorded.identity, run.identity
            ));
        }
        if let Some(comparison) = &self.comparison {
            remarks.extend(self.baseline_remarks(comparison));
        }
        if self.updated == Some(false) {
            remarks.push("The baseline was not written, since the run is incomplete.".into());
        }
        if self.comparison.is_none() {
            remarks.extend(self.likely_slip().map(String::from));
        }
        remarks
    }

    fn baseline_remarks(&self, comparison: &Comparison<'_>) -> Vec<String> {
        let update = if self.rerun.is_some() {
            "--update"
        } else {
            "UNPERCENT_UPDATE=1"
        };
        let (recorded, revision) = (
            comparison.baseline.suite_revision,
            self.run.suite.revision(),
        );
        let mut remarks = Vec::new();
        if let later @ 1.. = self.changes("later") {
            let cases = count(later, "case");
            remarks.push(format!("Failing, but added to the suite since the baseline's revision {recorded}, and so not counted: {cases}. {update} records them."));
        }
        if recorded > revision {
            remarks.push(format!("The baseline is of the suite's revision {recorded}, but this is revision {revision}."));
        }
        if let [first, ..] = comparison.strays[..] {
            let (cases, first) = (count(comparison.strays.len(), "case"), show::prose(first));
            remarks.push(format!(
                "The baseline names {cases} that this run does not have, such as {first}."
            ));
        }
        if self.run.is_conclusive() && !self.passes() {
            remarks.push(format!(
                "If these changes are meant, {update} records them."
            ));
        }
        remarks
    }

    /// A mistake in the set-up that would explain the failures better than one in the decoder.
    fn likely_slip(&self) -> Option<&'static str> {
        let run = self.run;
        let most = |wanted: &dyn Fn(&Tested<'_>) -> bool| {
            2 * run.failures().filter(|result| wanted(result)).count() > run.failures().count()
        };
        let adds_line_end = |result: &Tested<'_>| {
            let expected = result.test.expected.as_deref().ok();
            let extra = result
                .output()
                .zip(expected)
                .and_then(|(actual, expected)| actual.strip_prefix(expected));
            matches!(extra, Some(b"\n" | b"\r\n"))
        };
        let is_foreign =
            |result: &Tested<'_>| result.test.request.charset != run.profile.default_charset();
        let foreign = run
            .results
            .iter()
            .filter(|result| is_foreign(result))
            .count();
        let ignores_charset =
            2 * run.failures().filter(|result| is_foreign(result)).count() > foreign;
        if most(&adds_line_end) {
            Some(
                "Most failures differ only by a line end after the output. Output is compared byte for byte.",
            )
        } else if self.rerun.is_some()
            && run.selection.one_charset
            && most(&|result| result.verdict == Verdict::Crash && result.test.expected.is_err())
        {
            Some(
                "Most failures are crashes on inputs that must be rejected. If that is how the command rejects, name its status with --reject-status.",
            )
        } else if ignores_charset && run.selection.charset.is_none() && !run.selection.is_filtered()
        {
            Some(
                "Most cases in other charsets fail. An implementation that lacks a charset should reply `unsupported`.",
            )
        } else {
            None
        }
    }
}
