//! What the rest of a line says about a value: its other values, its literal text, a charset
//! that it names, and the countries of its hosts.

use std::array;

use super::score::Scores;
use super::split::is_delimiter;
use crate::candidate::{
    ByLanguage, CANDIDATES, COUNT, LANGUAGE_EVIDENCE, UTF_8, by_candidate, index_of,
    language_evidence, relative,
};
use crate::model::{Cost, bits};
use crate::{Charset, Language};

/// The most that context can add to a reading. A value that is clearer than this stands alone.
pub const MOST: Cost = bits(14);
/// Less than for a language, since one line often holds two charsets.
const CHARSET_EVIDENCE: Cost = bits(2);
const NAMED_CHARSET: Cost = bits(12);
const COUNTRY: Cost = bits(5);

/// Costs against each charset and each language.
#[derive(Clone, Copy, Debug, Default)]
pub struct Evidence {
    charsets: [Cost; COUNT],
    languages: ByLanguage,
}

impl Evidence {
    pub fn of_utf8(text: &str) -> Self {
        Self {
            charsets: array::from_fn(|i| if i == UTF_8 { 0 } else { CHARSET_EVIDENCE }),
            languages: language_evidence(text),
        }
    }

    pub fn of_language(language: Language) -> Self {
        let mut languages = [LANGUAGE_EVIDENCE; _];
        languages[language as usize] = 0;
        Self {
            languages,
            ..Self::default()
        }
    }

    pub fn of_scores(scores: &Scores, priors: &[Cost; COUNT]) -> Self {
        if !scores.is_text() {
            return Self::default();
        }
        // The value that is being decided pays the small priors, once for the whole line.
        let costs: [_; COUNT] = array::from_fn(|i| scores.costs[i] - priors[i].min(bits(6)));
        // As far as the value may be UTF-8, it may be in any language.
        let mut languages = [costs[UTF_8]; _];
        for (candidate, cost) in CANDIDATES.iter().zip(costs) {
            if let Some(language) = candidate.language {
                languages[language as usize] = cost.min(languages[language as usize]);
            }
        }
        Self {
            charsets: relative(costs, CHARSET_EVIDENCE),
            languages: relative(languages, LANGUAGE_EVIDENCE),
        }
    }

    fn combine(self, other: &Self, operation: impl Fn(Cost, Cost) -> Cost) -> Self {
        Self {
            charsets: array::from_fn(|i| operation(self.charsets[i], other.charsets[i])),
            languages: array::from_fn(|i| operation(self.languages[i], other.languages[i])),
        }
    }
}

/// All the evidence of a line.
#[derive(Clone, Copy, Debug)]
pub struct Context {
    total: Evidence,
    /// A bit for each candidate that the line names.
    named: u16,
}

impl Context {
    /// The evidence of `line` outside its values.
    pub fn new(line: &[u8]) -> Self {
        let mut total = Evidence::default();
        if let Ok(text) = str::from_utf8(line)
            && !text.is_ascii()
        {
            total.languages = language_evidence(text);
        }
        for country in countries(line) {
            for (&language, cost) in Language::ALL.iter().zip(&mut total.languages) {
                *cost += if language == country { 0 } else { COUNTRY };
            }
        }
        let named = named_candidates(line).fold(0, |named, index| named | 1 << index);
        Self { total, named }
    }

    /// Whether the line says nothing.
    pub fn is_silent(&self) -> bool {
        self.named == 0 && self.total.languages == ByLanguage::default()
    }

    pub fn add(&mut self, value: &Evidence) {
        self.total = self.total.combine(value, |total, cost| total + cost);
    }

    /// What to add to the readings of a value, whose `own` evidence must not count twice.
    pub fn for_value(&self, own: &Evidence) -> [Cost; COUNT] {
        let rest = self.total.combine(own, |total, cost| total - cost);
        let charsets = relative(rest.charsets, CHARSET_EVIDENCE);
        let languages = by_candidate(relative(rest.languages, LANGUAGE_EVIDENCE));
        let passed_over = |i: usize| Cost::from(self.named != 0 && self.named & 1 << i == 0);
        let costs = array::from_fn(|i| charsets[i] + languages[i] + passed_over(i) * NAMED_CHARSET);
        relative(costs, MOST)
    }
}

/// The languages of the country domains in the line's URLs.
fn countries(line: &[u8]) -> impl Iterator<Item = Language> {
    memchr::memchr_iter(b':', line).filter_map(|colon| {
        let authority = line[colon..].strip_prefix(b"://")?;
        let mut parts = authority.split(|&byte| byte == b':' || is_delimiter(byte));
        match *parts.next()? {
            [.., b'.', a, b] => Language::of_country([a, b].map(|c| c.to_ascii_lowercase())),
            _ => None,
        }
    })
}

/// The candidates that parameters such as `ie=Shift_JIS` name, as search forms send them.
fn named_candidates(line: &[u8]) -> impl Iterator<Item = usize> {
    const NAMES: [&str; 10] = [
        "ie",
        "ei",
        "enc",
        "encoding",
        "inputencoding",
        "input_encoding",
        "charset",
        "_charset_",
        "input_charset",
        "_input_charset",
    ];
    memchr::memchr_iter(b'=', line).filter_map(|equals| {
        let name = line[..equals].rsplit(|&byte| is_delimiter(byte)).next()?;
        (NAMES.iter()).find(|known| name.eq_ignore_ascii_case(known.as_bytes()))?;
        let label = line[equals + 1..]
            .split(|&byte| is_delimiter(byte))
            .next()?;
        index_of(Charset::from_label(str::from_utf8(label).ok()?).ok()?)
    })
}
