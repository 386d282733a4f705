//! How unlikely a text is in a language: the sum of a cost for each character, given the class of
//! the one before it.
//!
//! The numbers are in `tables/`, in half bits. A later line overrides an earlier one:
//!
//! ```text
//! class NAME ROW       opens a class; ROW has a character for each class that may follow it,
//!                      `0` for cost 0, `1` for cost 1, and on through ASCII
//! ranges COST A-B...   puts these code points in the class, at this cost within it
//! chars COST TEXT      the same for the characters of TEXT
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

/// The case of a character, or of the word so far.
#[derive(Clone, Copy, Debug, Default)]
enum Case {
    #[default]
    None,
    Small,
    Capital,
    Capitals,
}

impl Case {
    /// Words are small, capitalised or all capitals. A wrong reading mixes the cases freely.
    fn then(self, next: Self) -> (Self, u8) {
        use Case::{Capital, Capitals, None, Small};
        const STEPS: [[(Case, u8); 4]; 4] = [
            [(None, 0), (Small, 1), (Capital, 3), (None, 0)],
            [(None, 0), (Small, 0), (Capital, 18), (None, 0)],
            [(None, 0), (Small, 1), (Capitals, 4), (None, 0)],
            [(None, 0), (Small, 16), (Capitals, 0), (None, 0)],
        ];
        STEPS[self as usize][next as usize]
    }
}

#[derive(Clone, Copy, Default)]
struct Entry {
    class: u8,
    cost: u8,
    case: Case,
}

/// What a model remembers of the text so far.
#[derive(Clone, Copy, Debug, Default)]
pub struct State {
    class: u8,
    case: Case,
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
            Language::Japanese => Self::parse(include_str!("../tables/ja.txt")),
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
                .borrowing(Language::Japanese, HAN, 2)
                .borrowing(Language::SimplifiedChinese, HAN, 2)
                .borrowing(Language::TraditionalChinese, HAN, 2)
                .borrowing(Language::Korean, HANGUL, 0)
        })
    }

    /// The state at the start of a text.
    pub fn start(&self) -> State {
        self.resume(' ', State::default())
    }

    /// The state after the ASCII character `last`, which another model read to reach `other`.
    pub fn resume(&self, last: char, other: State) -> State {
        State {
            class: self.entries[slot(last)].class,
            case: other.case,
            after_ascii: true,
        }
    }

    /// Reads `c`, and returns its cost.
    #[inline]
    pub fn step(&self, state: &mut State, c: char) -> Cost {
        let entry = self.entries[slot(c)];
        let (case, case_cost) = state.case.then(entry.case);
        let pair = usize::from(state.class) * MAX_CLASSES + usize::from(entry.class);
        let cost = if state.after_ascii && c.is_ascii() {
            ASCII
        } else {
            Cost::from(self.pairs[pair % self.pairs.len()] + entry.cost + case_cost)
        };
        *state = State {
            class: entry.class,
            case,
            after_ascii: c.is_ascii(),
        };
        cost
    }

    fn parse(table: &str) -> Self {
        const GENERATED: &str = "the tables are well formed";
        let mut entries = vec![Entry::default(); slot(char::MAX) + 1];
        let mut pairs = Box::new([0; _]);
        let mut classes = 0;
        for line in table.lines().filter(|line| !line.starts_with('#')) {
            let (keyword, rest) = line.split_once(' ').expect(GENERATED);
            let (argument, rest) = rest.split_once(' ').expect(GENERATED);
            if keyword == "class" {
                let row = &mut pairs[usize::from(classes) * MAX_CLASSES..];
                (row.iter_mut().zip(rest.bytes())).for_each(|(cost, cell)| *cost = cell - b'0');
                classes += 1;
                continue;
            }
            let entry = Entry {
                class: classes - 1,
                cost: argument.parse().expect(GENERATED),
                case: Case::None,
            };
            if keyword == "chars" {
                rest.chars().for_each(|c| entries[slot(c)] = entry);
                continue;
            }
            let bound = |hex| u32::from_str_radix(hex, 16).ok().and_then(char::from_u32);
            for range in rest.split(' ') {
                let (first, last) = range.split_once('-').expect(GENERATED);
                let [first, last] = [first, last].map(|hex| slot(bound(hex).expect(GENERATED)));
                entries[first..=last].fill(entry);
            }
        }
        add_capitals(&mut entries);
        // A plus is a space in a form.
        entries[slot('+')] = entries[slot(' ')];
        Self { entries, pairs }
    }

    /// Lets no character in `range` cost more than `surcharge` above its cost in `language`.
    fn borrowing(mut self, language: Language, range: RangeInclusive<char>, surcharge: u8) -> Self {
        let range = slot(*range.start())..=slot(*range.end());
        let theirs = &Self::of(language).entries[range.clone()];
        for (ours, theirs) in self.entries[range].iter_mut().zip(theirs) {
            ours.cost = ours.cost.min(theirs.cost + surcharge);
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
            entries[slot(small)].case = Case::Small;
            entries[slot(capital)] = Entry {
                case: Case::Capital,
                ..entries[slot(small)]
            };
        }
    }
}
