//! What each table is trained on. Only permissively licensed data belongs here, and the crate's
//! NOTICE credits all of it.

use std::collections::BTreeMap;
use std::fs;

use anyhow::Result;
use encoding_rs::{BIG5, EUC_JP, EUC_KR, Encoding, GBK};
use fastrand::Rng;

use super::classes;
use super::corpus::{self, COMMON_NOUNS, HalfWidth, JIEBA, NAMES, OTHER_WORDS};
use super::training::{Counts, Sample, evenly, trainable};
use crate::tools;

const PACKAGES: &[&str] = &[
    "bzip2",
    "mecab-ipadic",
    "python3-django",
    "python3-jieba",
    "unicode-cldr-core",
    "unicode-data",
];

// The sources are mostly bare words, so these patterns add what surrounds words in real text.
// `W` is a word, `N` a number and `A` a few ASCII letters.
const WITH_ASCII: &str = "AW|WA|NW|WN|A W|W A|W N|NWNW|W-W|W_W|W_N|W.A|[W]|W(W)";
const EAST_ASIAN: &str = "「W」|『W』|【W】|（W）|《W》|“W”|W、W。|W，W|W\u{3000}W|W・W|W·W|W！|W？|W：W|W…|W～W|\
    ★W☆|W♪|※W|W→W|●W|○W|■W|W×W|①W|N℃|Ｗ２|ＡＢW|W１２|αW";
const TYPOGRAPHY: &str = "«W»|«\u{A0}W\u{A0}»|«\u{A0}W\u{A0}»,|« W »|»W«|“W”|“W.”|„W“|‘W’|”W”|\
    W\u{A0}!|W\u{A0}?|W\u{A0}:|W\u{A0}W|N\u{A0}W|W…|…W|«W…»|“W…”|W – W|W — W|W—W|W–W|N–N|—\u{A0}W|• W|W · W|\
    N €|N€|N\u{A0}€|€N|£N|¥N|N¢|§ N|§\u{A0}N|¶ N|±N|N ± N|N µm|N°|N°C|N\u{A0}°C|n°N|n°\u{A0}N|Nº|Nª|nº N|\
    m²|m³|W¹|© W|©N|W®|W™|N×N|N × N|N÷N|½|N½|¼|¾|W\u{AD}W|W……|§§ N|N°±N°|±½|“”|«»";
const WESTERN: &str = "l’W|d’W|qu’W|W’s|l'W|d'W|W´s|’n W|’t W|¿W?|¡W!|«¿W?»|—¿W|—¡W|¡¡W!!|¿¿W??";

pub fn generate() -> Result<()> {
    tools::debian(&tools::shell()?, PACKAGES)?;
    let dir = tools::root().join("crates/unpercent-recover/tables");
    let jieba = damped(corpus::counted(JIEBA)?);
    for (name, counts, unseen, after_ascii) in [
        ("ja", japanese()?, 0.1, 2.0),
        ("zh-hans", simplified(&jieba)?, 0.05, 2.0),
        ("zh-hant", traditional(&jieba)?, 0.05, 2.0),
        ("ko", korean()?, 0.05, 2.0),
        ("ru", russian()?, 0.015, 5.0),
        ("western", western()?, 0.015, 0.0),
        ("world", world()?, 0.015, 0.0),
    ] {
        let table = counts.table(unseen, after_ascii)?;
        println!("{name}: {} bytes", table.len());
        fs::write(dir.join(format!("{name}.txt")), table)?;
    }
    Ok(())
}

/// Values in URLs are names and search terms, where the commonest words of prose are less common.
fn damped(sample: Sample) -> Sample {
    let damp = |(word, count): (String, f64)| (word, count.powf(0.75));
    trainable(sample.into_iter().map(damp).collect())
}

fn phrases(locale: &str) -> Result<Sample> {
    Ok(trainable(evenly(corpus::phrases(locale)?)))
}

/// The words of a locale. Those in plain ASCII never need a guess, so they count for little.
fn words(locale: &str) -> Result<Sample> {
    let phrases = corpus::phrases(locale)?;
    let words = phrases.iter().flat_map(|phrase| phrase.split(' '));
    let weigh = |word: &str| (word.to_owned(), if word.is_ascii() { 0.15 } else { 1.0 });
    Ok(trainable(words.map(weigh).collect()))
}

/// Fills each of `patterns` many times.
fn patterned(patterns: &str, words: &Sample) -> Sample {
    let mut rng = Rng::with_seed(0);
    let mut fill = |c| match c {
        'W' => words[rng.usize(..words.len())].0.clone(),
        'N' => rng.u8(..).to_string(),
        'A' => (0..4).map(|_| rng.lowercase()).collect(),
        _ => String::from(c),
    };
    let repeated = (0..2000).flat_map(|_| patterns.split('|'));
    evenly(repeated.map(|pattern| pattern.chars().map(&mut fill).collect::<String>()))
}

/// The rows of a charset that its designers filled with the characters in common use.
fn first_level(encoding: &'static Encoding, codes: std::ops::RangeInclusive<u16>) -> Sample {
    let lowest_trail = if encoding == BIG5 { 0x40 } else { 0xA1 };
    let decode = |code: [u8; 2]| {
        let text = encoding.decode_without_bom_handling_and_without_replacement(&code)?;
        (code[1] >= lowest_trail).then(|| text.into_owned())
    };
    evenly(codes.map(u16::to_be_bytes).filter_map(decode))
}

fn add_surroundings(counts: &mut Counts, words: &Sample) {
    counts.add(0.06, &patterned(WITH_ASCII, words));
    counts.add(0.03, &patterned(EAST_ASIAN, words));
}

fn japanese() -> Result<Counts> {
    let dictionary = |files| corpus::ipadic(files).map(|w| trainable(evenly(w.into_keys())));
    let nouns = dictionary(COMMON_NOUNS)?;
    let names = dictionary(NAMES)?;
    let half_width = HalfWidth::new();
    let spell = |(word, _): &(String, f64)| half_width.spell(word);
    let loanwords = evenly(nouns.iter().chain(&names).filter_map(spell));
    let mut readings = corpus::ipadic(COMMON_NOUNS)?;
    readings.retain(|word, _| corpus::Split::of(word) == corpus::Split::Training);
    let readings = trainable(evenly(readings.into_values()));

    let mut counts = Counts::new(classes::japanese());
    counts.add(0.40, &nouns);
    counts.add(0.10, &patterned("WW", &nouns));
    counts.add(0.13, &names);
    counts.add(0.05, &dictionary(OTHER_WORDS)?);
    counts.add(0.15, &phrases("ja")?);
    counts.add(0.005, &first_level(EUC_JP, 0xB0A1..=0xCFD3));
    counts.add(0.018, &loanwords);
    counts.add(0.006, &evenly(readings.iter().filter_map(spell)));
    counts.add(
        0.005,
        &patterned("AW|WA|WN|NW|W･W|｢W｣|W､W｡|W用|新W", &loanwords),
    );
    add_surroundings(&mut counts, &nouns);
    counts.divide('日');
    Ok(counts)
}

fn chinese(words: &Sample, locale: &str, first_level: &Sample) -> Result<Counts> {
    let mut counts = Counts::new(classes::chinese());
    counts.add(0.60, words);
    counts.add(0.15, &patterned("WW", words));
    counts.add(0.15, &phrases(locale)?);
    counts.add(0.01, first_level);
    add_surroundings(&mut counts, words);
    counts.divide('日');
    Ok(counts)
}

fn simplified(jieba: &Sample) -> Result<Counts> {
    chinese(jieba, "zh", &first_level(GBK, 0xB0A1..=0xD7F9))
}

/// Respells `words`, going round each character's choices from word to word.
fn respelled(words: &Sample, choices: &BTreeMap<char, Vec<char>>) -> Sample {
    let respell = |(turn, (word, weight)): (usize, &(String, f64))| {
        let choose = |c| choices.get(&c).map_or(c, |all| all[turn % all.len()]);
        (word.chars().map(choose).collect(), *weight)
    };
    trainable(words.iter().enumerate().map(respell).collect())
}

fn traditional(jieba: &Sample) -> Result<Counts> {
    let mut variants = corpus::unihan("Variants", "kTraditionalVariant")?;
    variants.retain(|_, choices| {
        choices.retain(|c| !BIG5.encode(&c.to_string()).2);
        !choices.is_empty()
    });
    let words = respelled(jieba, &variants);
    chinese(&words, "zh_Hant", &first_level(BIG5, 0xA440..=0xC67E))
}

fn korean() -> Result<Counts> {
    // Over half of Korean's words are Chinese compounds, most of which Japanese has too.
    let compounds = evenly(corpus::ipadic(COMMON_NOUNS)?.into_keys());
    let mut sino_korean = respelled(&compounds, &corpus::unihan("Readings", "kHangul")?);
    sino_korean.retain(|(word, _)| word.chars().all(|c| ('가'..='힣').contains(&c)));
    let words = words("ko")?;

    let mut counts = Counts::new(classes::korean());
    counts.add(0.30, &words);
    counts.add(0.25, &trainable(evenly(corpus::keywords("ko")?)));
    counts.add(0.10, &trainable(evenly(corpus::messages("ko")?)));
    counts.add(0.24, &sino_korean);
    counts.add(0.015, &first_level(EUC_KR, 0xB0A1..=0xC8FE));
    counts.add(
        0.002,
        &patterned("漢字|W(漢字)|漢W|Wㅋㅋ|ㅎㅎ|ㅠㅠ", &words),
    );
    add_surroundings(&mut counts, &words);
    Ok(counts)
}

fn russian() -> Result<Counts> {
    let mut counts = Counts::new(classes::russian());
    let russian = words("ru")?;
    counts.add(0.50, &russian);
    counts.add(0.25, &trainable(evenly(corpus::keywords("ru")?)));
    counts.add(0.10, &trainable(evenly(corpus::messages("ru")?)));
    for locale in ["uk", "bg", "be", "sr", "mk"] {
        counts.add(0.02, &words(locale)?);
    }
    counts.add(0.02, &patterned(TYPOGRAPHY, &russian));
    counts.add(0.03, &patterned("W-W|W_W|W N|WN|«W»|№N|№ N", &russian));
    Ok(counts)
}

fn western() -> Result<Counts> {
    let mut counts = Counts::new(classes::western());
    let mut all = Sample::new();
    for (share, locales) in [
        (0.20, "fr"),
        (0.12, "de es"),
        (0.08, "pt"),
        (0.03, "it sv da no fi is ca"),
        (0.01, "nl et fo ga sq cs sk hu tr hr pl ro vi lt lv"),
    ] {
        for locale in locales.split(' ') {
            let words = words(locale)?;
            counts.add(share, &words);
            all.extend(words);
        }
    }
    all.retain(|(word, _)| word.chars().all(char::is_alphabetic));
    counts.add(0.15, &patterned(TYPOGRAPHY, &all));
    counts.add(0.03, &patterned(WESTERN, &all));
    let short_words = "l’été d’être jusqu’à à é è å í á ó çà là où dû pût ’n";
    counts.add(0.008, &evenly(short_words.split(' ')));
    // People list their letters, above all when they test software.
    let alphabets = "äöü äöüß åäö æøå áéíóú ñ àâçéèêëîïôùûü àèìòù éèê éàè ãõ ø ü ß";
    counts.add(0.002, &evenly(alphabets.split(' ')));
    Ok(counts)
}

fn world() -> Result<Counts> {
    let mut counts = Counts::new(classes::world());
    let mut all = Sample::new();
    for locale in corpus::cldr_locales()? {
        let mut keywords = trainable(evenly(corpus::keywords(&locale)?));
        keywords.retain(|(word, _)| !word.is_ascii());
        if keywords.len() > 300 {
            let is_major = "fr de es pt ru ja zh ko ar".split(' ').any(|l| l == locale);
            counts.add(if is_major { 0.04 } else { 0.004 }, &keywords);
            all.extend(keywords);
        }
    }
    counts.add(0.04, &patterned(TYPOGRAPHY, &all));
    counts.add(0.04, &patterned(WITH_ASCII, &all));
    // Scripts and symbols that the keywords lack.
    let rest = "😀|W😀|★|W♪|ܫܠܡܐ|ދިވެހި|ߒߞߏߟߊ|e\u{301}|cafe\u{301}s|ʃə|ˈaɪ|à|é|è|â";
    counts.add(0.003, &patterned(rest, &all));
    Ok(counts)
}
