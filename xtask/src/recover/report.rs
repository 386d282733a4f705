//! Counts mistakes, holds them against targets, and prints Markdown tables.

use std::fs;

use anyhow::{Result, ensure};

use super::packages::cache;

/// The targets that the test part misses, each with a share that it stays under. docs/recovery.md
/// says why.
#[rustfmt::skip]
const KNOWN_MISSES: &[(&str, f64)] = &[
    ("Clean lines, No hint", 0.000_012),
    ("Japanese terms", 0.0033),
    ("Japanese terms, no hint", 0.0205),
    ("Japanese dictionary words", 0.0019),
    ("Japanese dictionary words, no hint", 0.0200),
    ("Simplified Chinese, not marked", 0.0110),
    ("Latvian, no hint", 0.050),
    ("Arabic in ISO-8859-6", 0.105),
    ("Japanese terms, read as windows-1252, repaired by charset", 0.0105),
    ("Japanese terms, read as windows-1252, repaired by language", 0.0127),
    ("Japanese terms, read as windows-1252, repaired with no hint", 0.0177),
    ("Japanese terms, damaged twice, repaired with no hint", 0.0102),
    ("Japanese terms, touching a Latin word, repaired with no hint", 0.0323),
];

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

    pub fn percent_right(&self) -> String {
        format!("{:.2}%", 100.0 * (1.0 - self.share()))
    }
}

#[derive(Debug)]
pub struct Report {
    /// Only tuning lists its mistakes, so that nobody tunes on those of the test part.
    mistakes: Option<String>,
    allows_known: bool,
    misses: Vec<String>,
}

impl Report {
    pub fn new(lists_mistakes: bool, allows_known: bool) -> Self {
        Self {
            mistakes: lists_mistakes.then(String::new),
            allows_known,
            misses: Vec::new(),
        }
    }

    pub fn header(&self, columns: &str) {
        let rule = "--:|".repeat(columns.matches('|').count());
        println!("\n| {columns} |\n|---|{rule}");
    }

    /// `tolerance` is the share that may be wrong, if there is a target.
    pub fn judge(&mut self, name: &str, tally: &Tally, tolerance: Option<f64>) {
        let (wrong, cases) = (tally.mistakes.len(), tally.cases);
        let known = KNOWN_MISSES
            .iter()
            .find(|it| self.allows_known && it.0 == name);
        let tolerance = known.map(|it| it.1).or(tolerance);
        if cases == 0 || tolerance.is_some_and(|tolerance| tally.share() > tolerance) {
            let allowed = (tolerance.unwrap_or(0.0) * cases as f64).floor();
            let miss = format!("{name}: {wrong} of {cases} wrong, {allowed} allowed");
            self.misses.push(miss);
        }
        if let Some(all) = &mut self.mistakes {
            all.extend(tally.mistakes.iter().map(|it| format!("{name}: {it}\n")));
        }
    }

    pub fn finish(self) -> Result<()> {
        if let Some(mistakes) = self.mistakes {
            fs::write(cache().join("mistakes.txt"), mistakes)?;
        }
        ensure!(
            self.misses.is_empty(),
            "targets missed:\n{}",
            self.misses.join("\n")
        );
        Ok(())
    }
}
