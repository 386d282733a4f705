//! The verdict, the numbers and the remarks.

use super::Report;
use crate::baseline::Comparison;
use crate::run::{Run, Tested, Verdict};
use crate::show::{self, count};

impl Report<'_> {
    /// The verdict in a sentence, to follow PASS or FAIL.
    pub(super) fn verdict(&self) -> String {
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

    pub(super) fn changes(&self, name: &str) -> usize {
        self.items()
            .filter(|item| {
                item.change.name() == Some(name)
                    && (name != "known" || item.result.verdict.is_failure())
            })
            .count()
    }

    /// The numbers, a line for the run and one for the baseline.
    pub(super) fn tallies(&self) -> Vec<String> {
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
    pub(super) fn remarks(&self) -> Vec<String> {
        let run = self.run;
        let mut remarks = Vec::new();
        if let [(nearest, first), others @ ..] = &run.nearest[..]
            && run.is_conclusive()
        {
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
        // Lacking charsets is common, but a pass on little else than `unsupported` says little.
        let usual = || {
            let is_usual =
                |it: &&Tested<'_>| it.test.request.charset == run.profile.default_charset();
            run.results.iter().filter(is_usual)
        };
        let skipped = usual()
            .filter(|it| it.verdict == Verdict::Unsupported)
            .count();
        if run.is_conclusive() && 2 * skipped > usual().count() {
            remarks.push(format!(
                "Little was tested: the reply was `unsupported` to {skipped} of the {} that need no other charset.",
                count(usual().count(), "case")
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
        if run
            .results
            .iter()
            .all(|result| result.verdict == Verdict::Timeout)
            && !run.selection.one_charset
        {
            Some(
                "No reply came. An adapter must answer each request as it arrives, and flush the reply.",
            )
        } else if most(&adds_line_end) {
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
