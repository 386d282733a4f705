//! One pass over a line, which takes off one layer of damage.

use std::mem::replace;
use std::ops::Range;

use super::edits::Edits;
use super::lanes::Lanes;
use super::latin::Latin;
use super::misreading::ByteTable;
use super::run::Gain;
use super::search::{Search, Segment};
use super::units::Units;
use super::utf8::Utf8;
use super::writer::Writer;
use crate::candidate::{CANDIDATES, Set, UTF_8};
use crate::iso_2022_jp::{self, ESC};
use crate::model::FAR;
use crate::reader::{Symbol, beyond_ascii};
use crate::score::{Reading, Scorer};
use crate::{Charset, Language, table};

/// Longer text is not valid in two ways by chance.
const LONGEST_RIVAL: usize = 256;

#[derive(Clone, Debug)]
pub struct Pass {
    named: Option<Charset>,
    utf8: Option<Utf8>,
    latin: Option<Latin>,
    lanes: Lanes,
    /// Whether the lanes know the line at hand. Most lines never need them.
    is_weighed: bool,
    units: Units,
    search: Search,
    scorer: Scorer,
}

impl Pass {
    pub fn guessing(hint: Option<Language>) -> Self {
        Self::new(None, Some(Latin::new(hint, None)), Lanes::guessing(hint))
    }

    pub fn named(charset: Charset) -> Self {
        let latin = Latin::serves(charset).then(|| Latin::new(None, Some(charset)));
        let lanes = Lanes::named(charset, latin.is_none());
        Self::new(Some(charset), latin, lanes)
    }

    fn new(named: Option<Charset>, latin: Option<Latin>, lanes: Lanes) -> Self {
        let may_be_utf8 = named.is_none_or(|charset| charset == Charset::UTF_8);
        Self {
            named,
            utf8: may_be_utf8.then(|| Utf8::new(named.is_some())),
            latin,
            lanes,
            is_weighed: false,
            units: Units::default(),
            search: Search::default(),
            scorer: Scorer::new(None),
        }
    }

    /// Sets `edits`, and if there are any, `output`.
    pub fn run(&mut self, line: &str, output: &mut String, edits: &mut Edits) {
        output.clear();
        edits.clear();
        let mut writer = Writer {
            line,
            output,
            edits,
            named: self.named,
            is_sure: false,
        };
        if matches!(self.named, None | Some(Charset::ISO_2022_JP)) {
            unshift(&mut writer);
        }
        if let Some(utf8) = self.utf8.as_mut().filter(|_| writer.edits.is_empty()) {
            utf8.repair(&mut writer, |text| {
                rival(text, &mut self.scorer, &self.lanes)
            });
            writer.drop_lookalikes();
        }
        if writer.edits.is_empty() && has_suspects(line) {
            self.is_weighed = false;
            let mut start = 0;
            while start < line.len() {
                let end = self.units.fill(line, start);
                self.repair_window(start..end, &mut writer);
                start = end.max(writer.edits.input_end());
            }
        }
        writer.finish();
    }

    fn repair_window(&mut self, window: Range<usize>, writer: &mut Writer<'_>) {
        if self.named.is_none() {
            self.units.hide_stubs(writer.line);
        }
        self.search.segments.clear();
        if self.units.may_be_other_script() {
            if !replace(&mut self.is_weighed, true) {
                self.lanes.weigh(writer.line);
            }
            let chosen = self.lanes.choose(&self.units);
            self.search.run(&self.units, &mut self.lanes.all, chosen);
        }
        // UTF-8 goes first. In the next pass its text tells the language of the rest.
        let segments = &self.search.segments;
        let mut lanes = segments.iter().map(|segment| segment.lane);
        if let Some(utf8) = lanes.find(|&lane| self.lanes.all[lane].reader.is_utf8()) {
            // A legacy charset reads nearly anything, and may have taken the ends of the UTF-8.
            // A trail byte may stand between the two.
            let is_seam = |pair: &[Segment]| {
                (pair[0].lane == utf8) != (pair[1].lane == utf8)
                    && pair[1].units.start <= pair[0].units.end + 1
            };
            if segments.windows(2).any(is_seam) {
                (self.search).run(&self.units, &mut self.lanes.all, Set(1 << utf8));
            }
            self.search.segments.retain(|segment| segment.lane == utf8);
        } else if let Some(latin) = &mut self.latin
            && latin.is_worth_trying(&self.units)
            && latin.repair(window, &mut self.scorer, writer)
        {
            return;
        }
        for segment in &self.search.segments {
            let reader = &mut self.lanes.all[segment.lane].reader;
            let (bytes, own) = (&self.units.bytes[..segment.units.end], self.units.own);
            // Each run between ASCII characters is a change of its own.
            let mut start = segment.units.start;
            while start < bytes.len().min(own) {
                let mut end = start;
                while end < own && bytes.get(end).is_some_and(|byte| !byte.is_ascii()) {
                    end += reader.next(&bytes[end..]).map_or(1, Symbol::length);
                }
                if start < end {
                    let input = self.units.span(start..end);
                    writer.replace(input, &bytes[start..end], reader.charset);
                }
                start = end + 1;
            }
        }
    }
}

/// By how much `text` beats the doubt of a legacy charset, if it was read as windows-1252.
fn rival(text: &str, scorer: &mut Scorer, lanes: &Lanes) -> Gain {
    let table = ByteTable::get();
    let byte_of = |c| u8::try_from(c).ok().or(table.western(c));
    let bytes = (text.len() <= LONGEST_RIVAL).then(|| text.chars().map(byte_of).collect());
    let (Some(Some::<Vec<u8>>(bytes)), Some(entries)) = (bytes, &lanes.entries) else {
        return 0;
    };
    let mut readings = Vec::new();
    scorer.score(&bytes, FAR, &mut readings);
    let is_legacy = |it: &&Reading| {
        it.candidate != UTF_8 && !it.is_flawed && !CANDIDATES[it.candidate].is_latin()
    };
    let cost = |it: &Reading| it.cost - scorer.priors[it.candidate] + entries[it.candidate];
    let least = readings.iter().filter(is_legacy).map(cost).min();
    least.map_or(0, |cost| table::world().cost(text) as Gain - cost as Gain)
}

fn has_suspects(line: &str) -> bool {
    let table = ByteTable::get();
    beyond_ascii(line).any(|c| table.western(c).is_some())
}

/// Decodes the shifted parts of ISO-2022-JP, whose bytes are all ASCII.
fn unshift(writer: &mut Writer<'_>) {
    let bytes = writer.line.as_bytes();
    for at in memchr::memchr_iter(ESC, bytes) {
        if writer.edits.input_end() <= at
            && let Some(length) = iso_2022_jp::shifted_length(&bytes[at..])
        {
            let range = at..at + length;
            writer.replace(range.clone(), &bytes[range], Charset::ISO_2022_JP);
        }
    }
}
