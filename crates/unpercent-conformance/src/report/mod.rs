//! What a run means: whether it passes, and which cases a report shows under which trap.

mod case;
pub(crate) mod json;
mod junit;
mod markdown;
mod summary;
mod text;

use std::collections::BTreeMap;
use std::ffi::OsString;

use crate::baseline::{Baseline, Change, Comparison};
use crate::bundled::{Note, NoteVerdict};
use crate::plan::Trap;
use crate::run::{Run, Tested};
use crate::show::{self, count};

/// A short report spells out this many traps, and only names the rest.
const TRAPS_IN_FULL: usize = 8;
const TRAP_LABELS: [&str; 3] = ["Trap", "Why", "Fix"];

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
            trap.flat_map(|trap| TRAP_LABELS.into_iter().zip([trap.trap, trap.why, trap.fix]));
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
}
