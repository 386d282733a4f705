//! Counts mistakes, holds them against targets, and prints Markdown tables.

use anyhow::{Result, ensure};
use unpercent_recover::Language;

use super::samples::Words;

/// The cases of one measurement, and those that came out wrong.
#[derive(Debug, Default)]
pub struct Tally {
    pub cases: usize,
    pub mistakes: Vec<String>,
}

impl Tally {
    pub fn check(&mut self, expected: &str, found: &str) {
        self.cases += 1;
        if expected != found {
            self.mistakes.push(format!("{expected:?} as {found:?}"));
        }
    }

    pub fn share(&self) -> f64 {
        self.mistakes.len() as f64 / self.cases as f64
    }
}

#[derive(Debug, Default)]
pub struct Report {
    pub lists_mistakes: bool,
    misses: Vec<String>,
}

impl Report {
    pub fn header(&self, columns: &str) {
        let rule = "--:|".repeat(columns.matches('|').count());
        println!("\n| {columns} |\n|---|{rule}");
    }

    /// `tolerance` is the share that may be wrong, if there is a target.
    pub fn judge(&mut self, name: &str, tally: &Tally, tolerance: Option<f64>) {
        let (wrong, cases) = (tally.mistakes.len(), tally.cases);
        if cases == 0 || tolerance.is_some_and(|tolerance| tally.share() > tolerance) {
            let allowed = (tolerance.unwrap_or(0.0) * cases as f64).floor();
            let miss = format!("{name}: {wrong} of {cases} wrong, {allowed} allowed");
            self.misses.push(miss);
        }
        if self.lists_mistakes && wrong > 0 {
            eprintln!("{name}: {}", tally.mistakes[..wrong.min(12)].join(", "));
        }
    }

    /// A table of the mistakes that `run` finds under each hint.
    pub fn by_hint(
        &mut self,
        title: &str,
        rows: &[(&str, &Words)],
        tolerance: f64,
        run: impl Fn(&Words, Option<Language>) -> Tally,
    ) {
        let hints = || {
            [None]
                .into_iter()
                .chain(Language::ALL.iter().copied().map(Some))
        };
        let name = |hint: Option<Language>| hint.map_or("No hint".to_owned(), |l| format!("`{l}`"));
        let names: Vec<_> = hints().map(name).collect();
        self.header(&format!("{title} | {}", names.join(" | ")));
        for (row, words) in rows {
            let cell = |hint| {
                let tally = run(words, hint);
                self.judge(&format!("{row}, {}", name(hint)), &tally, Some(tolerance));
                tally.mistakes.len().to_string()
            };
            let cells: Vec<_> = hints().map(cell).collect();
            println!("| {row} | {} | {} |", words.len(), cells.join(" | "));
        }
    }

    pub fn finish(self) -> Result<()> {
        ensure!(
            self.misses.is_empty(),
            "targets missed:\n{}",
            self.misses.join("\n")
        );
        Ok(())
    }
}
