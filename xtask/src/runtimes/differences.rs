//! Counts disagreements, and keeps the shortest to show.

use std::collections::BTreeMap;
use std::fmt;

const SHOWN: usize = 10;

#[derive(Debug, Default)]
pub struct Differences {
    pub count: usize,
    /// Our answer and the runtime's, by the input's length and the input.
    shortest: BTreeMap<(usize, Vec<u8>), (String, String)>,
}

impl Differences {
    pub fn add(&mut self, input: &[u8], ours: String, theirs: String) {
        self.count += 1;
        self.shortest
            .insert((input.len(), input.to_vec()), (ours, theirs));
        if self.shortest.len() > SHOWN {
            self.shortest.pop_last();
        }
    }
}

impl fmt::Display for Differences {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} differ", self.count)?;
        for ((_, input), (ours, theirs)) in &self.shortest {
            let input = input.escape_ascii();
            write!(f, "\n    \"{input}\": we give {ours}, the runtime {theirs}")?;
        }
        Ok(())
    }
}
