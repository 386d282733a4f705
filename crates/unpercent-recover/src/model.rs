//! How unlikely a text is in a language: the sum of a cost for each character, given the class of
//! the one before it.
//!
//! The numbers are in `tables/`. A cost is one character: `0` for none, `1` for half a bit, and on
//! through ASCII. A later line overrides an earlier one.
//!
//! ```text
//! class NAME COSTS     opens a class, with the cost of each class that may follow it
//! ranges COST A-B C    puts these code points in the class, at this cost within it
//! chars TEXT           does so for the characters of TEXT, each at the last cost before it
//! ```

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::OnceLock;

use crate::Language;

/// −log₂ of a probability, in half bits.
pub type Cost = u64;

pub const fn bits(count: u64) -> Cost {
    2 * count
}

/// ASCII after ASCII costs the same in every model, so the middle of a long run can be skipped.
pub const ASCII: Cost = 9;

/// What must be kept at each end of a run of ASCII: a trail byte, and enough to tell the case.
pub const ASCII_CONTEXT: usize = 2;

const MAX_CLASSES: usize = 128;
const HAN: RangeInclusive<char> = '\u{4E00}'..='\u{9FFF}';
const HANGUL: RangeInclusive<char> = '가'..='힣';

// The case of a character, or of the word so far.
const CASELESS: u8 = 0;
const SMALL: u8 = 1;
const CAPITAL: u8 = 2;
const CAPITALS: u8 = 3;

/// From the case so far and the next character's, to the new case and its cost. Words are small,
/// capitalised or all capitals, but a wrong reading mixes the cases freely.
const CASE_STEPS: [[(u8, u8); 4]; 4] = [
    [(CASELESS, 0), (SMALL, 1), (CAPITAL, 3), (CASELESS, 0)],
    [(CASELESS, 0), (SMALL, 0), (CAPITAL, 18), (CASELESS, 0)],
    [(CASELESS, 0), (SMALL, 1), (CAPITALS, 7), (CASELESS, 0)],
    [(CASELESS, 0), (SMALL, 16), (CAPITALS, 0), (CASELESS, 0)],
];

/// What a model knows of a character: its class, its case and its cost within the class.
#[derive(Clone, Copy, Debug, Default)]
pub struct Entry(pub u16);

impl Entry {
    fn new(class: u8, case: u8, cost: u8) -> Self {
        Self(u16::from(cost) << 9 | u16::from(case) << 7 | u16::from(class))
    }

    fn class(self) -> u8 {
        self.0 as u8 & 0x7F
    }

    fn case(self) -> u8 {
        (self.0 >> 7) as u8 & 3
    }

    fn cost(self) -> u8 {
        (self.0 >> 9) as u8
    }
}

/// What a model remembers of the text so far.
#[derive(Clone, Copy, Debug, Default)]
pub struct State {
    class: u8,
    case: u8,
    pub after_ascii: bool,
}

pub struct Model {
    entries: Vec<Entry>,
    pairs: Box<[u8; MAX_CLASSES * MAX_CLASSES]>,
}

impl Model {
    pub fn of(language: Language) -> &'static Self {
        static MODELS: [OnceLock<Model>; Language::ALL.len()] = [const { OnceLock::new() }; _];
        MODELS[language as usize].get_or_init(|| match language {
            // The rarest kanji are mostly in words that came from Chinese.
            Language::Japanese => Self::parse(include_str!("../tables/ja.txt")).borrowing(
                Language::TraditionalChinese,
                HAN,
                6,
            ),
            // GBK has the traditional forms too.
            Language::SimplifiedChinese => Self::parse(include_str!("../tables/zh-hans.txt"))
                .borrowing(Language::TraditionalChinese, HAN, 10),
            Language::TraditionalChinese => Self::parse(include_str!("../tables/zh-hant.txt")),
            Language::Korean => Self::parse(include_str!("../tables/ko.txt")),
            Language::Russian => Self::parse(include_str!("../tables/ru.txt")),
            Language::Western => Self::parse(include_str!("../tables/western.txt")),
        })
    }

    /// The model for UTF-8, which may be in any script.
    pub fn world() -> &'static Self {
        static WORLD: OnceLock<Model> = OnceLock::new();
        WORLD.get_or_init(|| {
            Self::parse(include_str!("../tables/world.txt"))
                .borrowing(Language::Japanese, HAN, 6)
                .borrowing(Language::SimplifiedChinese, HAN, 6)
                .borrowing(Language::TraditionalChinese, HAN, 6)
                .borrowing(Language::Korean, HANGUL, 6)
        })
    }

    /// The state at the start of a text.
    pub fn start(&self) -> State {
        self.resume(' ', State::default())
    }

    /// The state after the ASCII character `last`, which another model read to reach `other`.
    pub fn resume(&self, last: char, other: State) -> State {
        State {
            class: self.entry(last).class(),
            case: other.case,
            after_ascii: true,
        }
    }

    #[inline]
    pub fn entry(&self, c: char) -> Entry {
        self.entries[slot(c)]
    }

    /// Reads `c`, and returns its cost.
    #[inline]
    pub fn step(&self, state: &mut State, c: char) -> Cost {
        let is_shared = state.after_ascii && c.is_ascii();
        let cost = self.step_beyond_ascii(state, self.entry(c));
        state.after_ascii = c.is_ascii();
        if is_shared { ASCII } else { cost }
    }

    /// The same for a character that is not ASCII, given by its entry.
    #[inline]
    pub fn step_beyond_ascii(&self, state: &mut State, entry: Entry) -> Cost {
        let (case, case_cost) = CASE_STEPS[usize::from(state.case & 3)][usize::from(entry.case())];
        let pair = usize::from(state.class & 0x7F) * MAX_CLASSES + usize::from(entry.class());
        *state = State {
            class: entry.class(),
            case,
            after_ascii: false,
        };
        Cost::from(self.pairs[pair] + entry.cost() + case_cost)
    }

    fn parse(table: &str) -> Self {
        const GENERATED: &str = "the tables are well formed";
        let bound = |hex| {
            let c = u32::from_str_radix(hex, 16).ok().and_then(char::from_u32);
            slot(c.expect(GENERATED))
        };
        let mut entries = vec![Entry::default(); slot(char::MAX) + 1];
        let mut pairs = Box::new([0; _]);
        let mut classes = 0;
        for line in table.lines() {
            let entry = |cost: u8| Entry::new(classes - 1, CASELESS, cost - b'0');
            match line.split(' ').collect::<Vec<_>>()[..] {
                ["class", _, costs] => {
                    let row = &mut pairs[usize::from(classes) * MAX_CLASSES..];
                    (row.iter_mut().zip(costs.bytes()))
                        .for_each(|(cell, cost)| *cell = cost - b'0');
                    classes += 1;
                }
                ["ranges", cost, ref ranges @ ..] => {
                    for range in ranges {
                        let (first, last) = range.split_once('-').unwrap_or((range, range));
                        entries[bound(first)..=bound(last)].fill(entry(cost.as_bytes()[0]));
                    }
                }
                ["chars", text] => {
                    let mut cost = b'0';
                    for c in text.chars() {
                        match c {
                            '\0'..='\x7F' => cost = c as u8,
                            _ => entries[slot(c)] = entry(cost),
                        }
                    }
                }
                _ => assert!(line.starts_with('#'), "{GENERATED}"),
            }
        }
        add_capitals(&mut entries);
        // A plus is a space in a form.
        entries[slot('+')] = entries[slot(' ')];
        Self { entries, pairs }
    }

    /// What a character of `class` costs at the start of a word, on top of its own cost.
    fn opening(&self, class: u8) -> u8 {
        self.pairs[usize::from(self.entry(' ').class()) * MAX_CLASSES + usize::from(class)]
    }

    /// What a character costs wherever it stands, roughly.
    fn rarity(&self, entry: Entry) -> u8 {
        entry.cost() + self.opening(entry.class())
    }

    /// Lets no character in `range` be rarer than it is in `language` by more than `surcharge`.
    fn borrowing(mut self, language: Language, range: RangeInclusive<char>, surcharge: u8) -> Self {
        let lender = Self::of(language);
        for c in range {
            let ours = self.entry(c);
            let most = lender.rarity(lender.entry(c)) + surcharge;
            let cost = ours
                .cost()
                .min(most.saturating_sub(self.opening(ours.class())));
            self.entries[slot(c)] = Entry::new(ours.class(), CASELESS, cost);
        }
        self
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Model").finish_non_exhaustive()
    }
}

/// Above the Basic Multilingual Plane, 4,096 characters share an entry.
fn slot(c: char) -> usize {
    match c as usize {
        code @ ..0x1_0000 => code,
        code => 0x1_0000 + (code >> 12),
    }
}

/// The tables hold small letters only. ß is left without a case, since it stands among capitals.
fn add_capitals(entries: &mut [Entry]) {
    for capital in ('A'..='Ֆ').chain('Ḁ'..='Ỿ').filter(|&c| c != 'ẞ') {
        let small = capital.to_lowercase().next().unwrap_or(capital);
        if small != capital {
            let entry = entries[slot(small)];
            entries[slot(small)] = Entry::new(entry.class(), SMALL, entry.cost());
            entries[slot(capital)] = Entry::new(entry.class(), CAPITAL, entry.cost());
        }
    }
}
