//! Shapes of correct text that read well as damage. The models see only pairs of characters, so they
//! cannot tell these. Such a shape is repaired only if other damage on its line vouches for it.

use std::ops::Range;

const TYPOGRAPHY: &str = "‘’“”„–—…•";
const CLOSING: &str = "\u{A0}…’”»¡¿™®";
/// A shorter word is in the order of the alphabet by chance too often.
const SHORTEST_ALPHABET: usize = 6;
const LONGEST_ALPHABET: usize = 64;
/// How many letters of a word are looked at on each side of a change.
const REACH: usize = 4;

/// Whether the `range` of `line`, which would become `repaired`, may well be correct as it is.
pub fn is_lookalike(line: &str, range: Range<usize>, repaired: &str) -> bool {
    let change = Place {
        before: &line[..range.start],
        after: &line[range.end..],
        text: &line[range],
        repaired,
    };
    !change.text.contains(char::is_control)
        && (change.is_punctuation()
            || change.is_alphabet()
            || change.is_in_index()
            || change.is_formula()
            || change.ends_capitals()
            || change.is_drawing()
            || change.is_short_name()
            || change.is_in_latin_word())
}

struct Place<'a> {
    before: &'a str,
    text: &'a str,
    after: &'a str,
    repaired: &'a str,
}

impl Place<'_> {
    /// `”’`
    fn is_punctuation(&self) -> bool {
        self.text.chars().all(|c| TYPOGRAPHY.contains(c))
    }

    /// `àáâãäå`, `æøåÆØÅ`
    fn is_alphabet(&self) -> bool {
        let is_listed = |c: &char| matches!(c, 'À'..='ÿ' | 'Œ' | 'œ' | 'Š' | 'š' | 'Ž' | 'ž' | 'Ÿ');
        // The change may have only a part of the list, and may end in a trail byte.
        let own = self
            .text
            .strip_suffix(|c: char| c.is_ascii())
            .unwrap_or(self.text);
        if !own.chars().all(|c| is_listed(&c)) {
            return false;
        }
        let before = self
            .before
            .chars()
            .rev()
            .take(LONGEST_ALPHABET)
            .take_while(is_listed);
        let start = self.before.len() - before.map(char::len_utf8).sum::<usize>();
        let all = self.before[start..]
            .chars()
            .chain(self.text.chars())
            .chain(self.after.chars());
        let all = all.take(2 * LONGEST_ALPHABET).take_while(is_listed);
        let letters = || all.clone().filter(|c| !"×÷ß".contains(*c));
        let count = letters().count();
        if count < SHORTEST_ALPHABET {
            return false;
        }
        let steps_back = letters().zip(letters().skip(1)).filter(|(a, b)| a >= b);
        let set = |is_in_case: fn(char) -> bool| {
            let members = letters().filter(|&c| is_in_case(c) && c < 'ÿ');
            members.fold(0u32, |set, c| set | 1 << (c as u32 % 32))
        };
        let (small, capitals) = (set(char::is_lowercase), set(char::is_uppercase));
        steps_back.count() <= count / 12 || small != 0 && small == capitals
    }

    /// `ás át áu`: the pairs of letters that head the parts of an index.
    fn is_in_index(&self) -> bool {
        let first_of_pair = |word: &str| {
            let mut chars = word.chars();
            let (first, second) = (chars.next()?, chars.next()?);
            (is_latin(first) && is_latin(second) && chars.next().is_none()).then_some(first)
        };
        let before = self
            .before
            .strip_suffix(' ')
            .and_then(|it| it.rsplit(' ').next());
        let after = self
            .after
            .strip_prefix(' ')
            .and_then(|it| it.split(' ').next());
        let mut neighbours = before.into_iter().chain(after).filter_map(first_of_pair);
        first_of_pair(self.text).is_some_and(|own| neighbours.any(|it| it == own))
    }

    /// `1–¾`, `x≈≤y`, `¬≤`
    fn is_formula(&self) -> bool {
        let is_sign = |c: char| !c.is_alphabetic();
        let is_digit = |c: char| c.is_ascii_digit();
        if self.text.chars().count() > 2 || !self.text.chars().all(is_sign) {
            return false;
        }
        let is_in_word = self.letters_before().chain(self.letters_after()).count() > 2;
        let has_operator = self.text.contains(|c| c >= '←' || c == '´');
        let touches_number = self.before.ends_with(is_digit) || self.after.starts_with(is_digit);
        // `√` and a sign is an accented letter in MacRoman, and some of those are words.
        let is_letter = self.repaired.starts_with(|c| c < 'Ā' && is_latin(c));
        (has_operator && !is_in_word || touches_number) && !is_letter
    }

    /// `CAFÉ…`, `3 ×` and a no-break space, `Ã’s`
    fn ends_capitals(&self) -> bool {
        let mut chars = self.text.chars();
        let (Some(last), Some(mark), None) = (chars.next(), chars.next(), chars.next()) else {
            return false;
        };
        let mut rest = self.letters_after();
        if (mark, rest.next(), rest.next()) == ('’', Some('s'), None) {
            return last.is_uppercase();
        }
        let is_end = CLOSING.contains(mark) && !self.after.starts_with(char::is_lowercase);
        let capitals = self.letters_before().take_while(|c| c.is_uppercase());
        is_end
            && (last.is_uppercase() || last == '×')
            && match capitals.count() {
                // These are nearly always damage, and so is `SÄ…` for `Są`.
                0 | 1 => !self.repaired.starts_with(|c| c < 'ɐ'),
                _ => last != 'Ã' || !matches!(mark, '\u{A0}' | '®' | '™' | '’'),
            }
    }

    /// `├┤`, `┼┐x`: lines of a box, with no word around them.
    fn is_drawing(&self) -> bool {
        let is_in_word = self.letters_before().next().is_some() || self.letters_after().count() > 1;
        self.text.chars().count() == 2
            && self.text.chars().all(|c| ('─'..='╿').contains(&c))
            && !is_in_word
    }

    /// `Āø`: a capital and a small letter on their own, which would become a sign.
    fn is_short_name(&self) -> bool {
        let mut chars = self.text.chars();
        let (Some(first), Some(second), None) = (chars.next(), chars.next(), chars.next()) else {
            return false;
        };
        let is_alone = !self.before.ends_with(char::is_alphanumeric)
            && !self.after.starts_with(char::is_alphanumeric);
        (is_latin(first) && first.is_uppercase() && is_latin(second) && second.is_lowercase())
            && is_alone
            && !self.repaired.starts_with(char::is_alphabetic)
    }

    /// `unîttîñîz`, `LAKÈË`, `“Þú”`: a word in regular case, which would get another script.
    fn is_in_latin_word(&self) -> bool {
        let quoted = [('“', '”'), ('‘', '’')]
            .into_iter()
            .find_map(|(open, close)| self.text.strip_prefix(open)?.strip_suffix(close));
        let own = quoted.unwrap_or(self.text);
        if !own.chars().all(is_latin) || self.repaired.starts_with(|c| c < 'Ͱ' || is_latin(c)) {
            return false;
        }
        let (before, after) = (self.letters_before(), self.letters_after());
        let is_longer = before.clone().chain(after.clone()).count() > 1;
        let is_short = self.repaired.chars().count() == 1 && own.chars().skip(1).all(|c| c >= 'ß');
        // Only the first letter of a word may differ.
        let inner = before.clone().take(before.count().saturating_sub(1));
        let is_first = self.letters_before().next().is_none();
        let rest = (inner.chain(own.chars().skip(usize::from(is_first)))).chain(after);
        let is_regular =
            !rest.clone().any(char::is_uppercase) || !rest.into_iter().any(char::is_lowercase);
        (is_longer || is_short || quoted.is_some()) && is_regular
    }

    /// The letters that touch the text, from the nearest on.
    fn letters_before(&self) -> impl Iterator<Item = char> + Clone {
        self.before
            .chars()
            .rev()
            .take(REACH)
            .take_while(|&c| is_latin(c))
    }

    fn letters_after(&self) -> impl Iterator<Item = char> + Clone {
        self.after.chars().take(REACH).take_while(|&c| is_latin(c))
    }
}

fn is_latin(c: char) -> bool {
    matches!(c, 'a'..='z' | 'A'..='Z' | 'À'..='Ö' | 'Ø'..='ö' | 'ø'..='ʼ' | 'Ḁ'..='ỿ')
}
