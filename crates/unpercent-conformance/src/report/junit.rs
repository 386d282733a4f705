//! The report for a CI server: a test suite for each trap.

use std::collections::BTreeMap;

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::{Item, Report};
use crate::run::Verdict;
use crate::show;

impl Report<'_> {
    pub fn junit(&self) -> String {
        let mut traps: BTreeMap<&str, (usize, Vec<TestCase>)> = BTreeMap::new();
        for item in self.items() {
            let (swept, cases) = traps.entry(item.result.test.trap).or_default();
            if self.is_listed(item) {
                cases.push(TestCase::new(&*item.result.test.id, self.status(item)));
            } else if item.result.verdict == Verdict::Pass {
                *swept += 1;
            }
        }
        // A run can fail though no case does.
        if !self.run.is_conclusive() {
            let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
            status.set_message(self.verdict());
            traps
                .entry("run")
                .or_default()
                .1
                .push(TestCase::new("complete", status));
        }

        let mut report = quick_junit::Report::new(format!(
            "{} against {}",
            self.run.identity, self.run.profile
        ));
        for (trap, (swept, mut cases)) in traps {
            if swept > 0 {
                cases.push(TestCase::new(
                    show::count(swept, "generated case"),
                    TestCaseStatus::success(),
                ));
            }
            for case in &mut cases {
                case.set_classname(format!("{}.{trap}", self.run.profile));
            }
            let mut suite = TestSuite::new(trap);
            suite.add_test_cases(cases);
            report.add_test_suite(suite);
        }
        report.to_string().expect("writing to memory cannot fail")
    }

    /// A sweep has too many cases to list those with nothing to say.
    pub(super) fn is_listed(&self, item: Item<'_>) -> bool {
        item.result.test.case.is_some() || item.result.verdict.is_failure() || self.fails(item)
    }

    fn status(&self, item: Item<'_>) -> TestCaseStatus {
        let mut status = match (self.fails(item), &item.result.outcome) {
            (true, Ok(_)) => TestCaseStatus::non_success(NonSuccessKind::Failure),
            (true, Err(_)) => TestCaseStatus::non_success(NonSuccessKind::Error),
            (false, _) if item.result.verdict == Verdict::Pass => return TestCaseStatus::success(),
            (false, _) => TestCaseStatus::skipped(),
        };
        status.set_message(item.status());
        if self.fails(item) {
            status
                .set_type(item.result.verdict.name())
                .set_description(self.details(item).join("\n"));
        }
        status
    }
}
