//! Measures detection and repair against their targets, and prints Markdown tables.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{
    BIG5, EUC_JP, EUC_KR, Encoding, GBK, KOI8_R, SHIFT_JIS, UTF_8, WINDOWS_1251, WINDOWS_1252,
};
use unpercent_recover::{Charset, Decoder, Detector, Language, Repairer};

use super::corpus::{self, Split};
use super::samples::{self, Sampler, Words, encode};
use crate::tools;

#[derive(Debug, clap::Args)]
pub struct Options {
    /// Also measure on these Japanese terms, one a line
    #[arg(long, value_name = "FILE")]
    words: Option<PathBuf>,
    /// Use the words set aside for tuning, and list some of the mistakes
    #[arg(long)]
    tuning: bool,
    /// The most words or lines in a sample
    #[arg(long, default_value_t = 10_000)]
    size: usize,
}

/// Words, with the language and the charsets that they come in.
struct Set {
    name: &'static str,
    words: Words,
    language: Language,
    encodings: &'static [&'static Encoding],
    /// The share that detection may get wrong. Without it, chardetng's share is the target.
    tolerance: Option<f64>,
}

impl Set {
    fn cases(&self) -> impl Iterator<Item = (&str, &'static Encoding, Vec<u8>)> {
        self.words.iter().flat_map(|word| {
            let case = move |&encoding| Some((&**word, encoding, encode(word, encoding)?));
            self.encodings.iter().filter_map(case)
        })
    }
}

static JAPANESE: [&Encoding; 3] = [UTF_8, SHIFT_JIS, EUC_JP];
static SIMPLIFIED: [&Encoding; 2] = [UTF_8, GBK];
static TRADITIONAL: [&Encoding; 2] = [UTF_8, BIG5];
static KOREAN: [&Encoding; 2] = [UTF_8, EUC_KR];
static RUSSIAN: [&Encoding; 3] = [UTF_8, WINDOWS_1251, KOI8_R];
static WESTERN: [&Encoding; 2] = [UTF_8, WINDOWS_1252];

pub fn measure(options: &Options) -> Result<()> {
    use Language::*;
    tools::debian(&tools::shell()?, samples::PACKAGES)?;
    let split = if options.tuning {
        Split::Tuning
    } else {
        Split::Test
    };
    let mut sampler = Sampler::new(split, options.size);
    let set = |name, words, language, encodings, tolerance| Set {
        name,
        words,
        language,
        encodings,
        tolerance,
    };
    let japanese =
        |name, words, errors: f64| set(name, words, Japanese, &JAPANESE[..], Some(errors / 9000.0));
    let latin = sampler.latin_words()?;
    let mut sets = vec![
        japanese("Japanese terms", sampler.japanese_terms()?, 30.0),
        japanese("Japanese dictionary words", sampler.japanese_words()?, 15.0),
        set(
            "Simplified Chinese",
            sampler.simplified_words()?,
            SimplifiedChinese,
            &SIMPLIFIED,
            None,
        ),
        set(
            "Traditional Chinese",
            sampler.traditional_words()?,
            TraditionalChinese,
            &TRADITIONAL,
            None,
        ),
        set(
            "Korean",
            sampler.hunspell_words("ko")?,
            Korean,
            &KOREAN,
            None,
        ),
        set(
            "Russian",
            sampler.hunspell_words("ru_RU")?,
            Russian,
            &RUSSIAN,
            None,
        ),
        set(
            "French, German, Spanish",
            latin.clone(),
            Western,
            &WESTERN,
            None,
        ),
    ];
    if let Some(path) = &options.words {
        let words = corpus::read(path)?.lines().map(str::to_owned).collect();
        sets.push(japanese("`--words`", words, 30.0));
    }

    let mut report = Report {
        lists_mistakes: options.tuning,
        misses: Vec::new(),
    };
    report.detection(&sets);
    report.utf8(&[
        ("Accented Latin words", &latin),
        ("Every script", &sampler.every_script()?),
    ]);
    report.repair(&sets, &latin, &mut sampler);
    let capitals: Words = latin.iter().map(|word| word.to_uppercase()).collect();
    report.clean(&[
        ("Accented Latin words", &latin),
        ("The same in capitals", &capitals),
        ("Lines of them", &sampler.lines(&latin, " ")),
        ("French typography", &sampler.french_typography()?),
        ("Japanese", &sampler.lines(&sets[0].words, "、")),
        ("Sentences in many languages", &sampler.sentences()?),
    ]);
    ensure!(
        report.misses.is_empty(),
        "targets missed:\n{}",
        report.misses.join("\n")
    );
    Ok(())
}

/// The cases of one measurement that came out wrong.
#[derive(Default)]
struct Tally {
    cases: usize,
    mistakes: Vec<String>,
}

impl Tally {
    fn check(&mut self, expected: &str, found: &str) {
        self.cases += 1;
        if expected != found {
            self.mistakes.push(format!("{expected:?} as {found:?}"));
        }
    }

    fn share(&self) -> f64 {
        self.mistakes.len() as f64 / self.cases as f64
    }
}

fn detect(cases: &[(&str, Vec<u8>)], hint: Option<Language>) -> Tally {
    let (mut detector, mut tally) = (Detector::new(hint), Tally::default());
    let (base, mut text) = (Decoder::new(Charset::UTF_8), String::new());
    // Browsers leave letters and digits bare, even as trail bytes.
    let spell = |&byte: &u8| match byte.is_ascii_alphanumeric() {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    for (word, bytes) in cases {
        text.clear();
        let escaped: String = bytes.iter().map(spell).collect();
        // A line that is refused gives no text, and so counts as a mistake.
        let _ = detector.decode_into(escaped.as_bytes(), &base, &mut text);
        tally.check(word, &text);
    }
    tally
}

fn chardetng(cases: &[(&str, Vec<u8>)], hint: Option<Language>) -> Tally {
    let domain = hint.map(|language| match language {
        Language::Japanese => b"jp".as_slice(),
        Language::SimplifiedChinese => b"cn",
        Language::TraditionalChinese => b"tw",
        Language::Korean => b"kr",
        Language::Russian => b"ru",
        _ => b"fr",
    });
    let mut tally = Tally::default();
    for (word, bytes) in cases {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Allow);
        detector.feed(bytes, true);
        let encoding = detector.guess(domain, Utf8Detection::Allow);
        tally.check(word, &encoding.decode_without_bom_handling(bytes).0);
    }
    tally
}

fn repair<'a>(repairer: &mut Repairer, line: &'a str) -> std::borrow::Cow<'a, str> {
    match repairer.repair(line) {
        Ok(repair) if repair.is_changed() => repair.text().to_owned().into(),
        _ => line.into(),
    }
}

fn latin1(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}

fn windows(bytes: &[u8]) -> String {
    WINDOWS_1252.decode_without_bom_handling(bytes).0.into()
}

fn twice(bytes: &[u8]) -> String {
    latin1(latin1(bytes).as_bytes())
}

fn hints() -> impl Iterator<Item = Option<Language>> {
    [None]
        .into_iter()
        .chain(Language::ALL.iter().copied().map(Some))
}

fn header(columns: &str) {
    let rule = "---|".repeat(columns.split('|').count());
    println!("\n| {columns} |\n|{rule}");
}

struct Report {
    lists_mistakes: bool,
    misses: Vec<String>,
}

impl Report {
    fn judge(&mut self, name: &str, tally: &Tally, tolerance: f64) {
        let (wrong, cases) = (tally.mistakes.len(), tally.cases);
        if cases == 0 || tally.share() > tolerance {
            let allowed = (tolerance * cases as f64).floor();
            (self.misses).push(format!(
                "{name}: {wrong} of {cases} wrong, {allowed} allowed"
            ));
        }
        if self.lists_mistakes && wrong > 0 {
            let examples = tally.mistakes[..wrong.min(12)].join(", ");
            eprintln!("{name}: {examples}");
        }
    }

    fn detection(&mut self, sets: &[Set]) {
        header(
            "Wrong values | Values | With `--lang` | chardetng, hinted | No hint | chardetng, no hint",
        );
        for set in sets {
            let cases: Vec<_> = set.cases().map(|(word, _, bytes)| (word, bytes)).collect();
            let [hinted, unhinted] = [Some(set.language), None];
            let tallies = [
                detect(&cases, hinted),
                chardetng(&cases, hinted),
                detect(&cases, unhinted),
                chardetng(&cases, unhinted),
            ];
            self.judge(
                set.name,
                &tallies[0],
                set.tolerance.unwrap_or(tallies[1].share()),
            );
            self.judge(
                &format!("{}, no hint", set.name),
                &tallies[2],
                tallies[3].share(),
            );
            let counts = tallies.map(|tally| tally.mistakes.len().to_string());
            println!(
                "| {} | {} | {} |",
                set.name,
                cases.len(),
                counts.join(" | ")
            );
        }
    }

    /// A table of the mistakes that `run` finds under each hint.
    fn by_hint(
        &mut self,
        title: &str,
        rows: &[(&str, &Words)],
        tolerance: f64,
        run: impl Fn(&Words, Option<Language>) -> Tally,
    ) {
        let name = |hint: Option<Language>| hint.map_or("No hint".to_owned(), |l| format!("`{l}`"));
        header(&format!(
            "{title} | {}",
            hints().map(name).collect::<Vec<_>>().join(" | ")
        ));
        for (row, words) in rows {
            let cell = |hint| {
                let tally = run(words, hint);
                self.judge(&format!("{row}, {}", name(hint)), &tally, tolerance);
                tally.mistakes.len().to_string()
            };
            let cells: Vec<_> = hints().map(cell).collect();
            println!("| {row} | {} | {} |", words.len(), cells.join(" | "));
        }
    }

    fn utf8(&mut self, rows: &[(&str, &Words)]) {
        self.by_hint(
            "UTF-8 misread | Values",
            rows,
            1.0 / 1000.0,
            |words, hint| {
                let cases: Vec<_> = words.iter().map(|w| (&**w, w.as_bytes().into())).collect();
                detect(&cases, hint)
            },
        );
    }

    fn clean(&mut self, rows: &[(&str, &Words)]) {
        self.by_hint(
            "Clean lines changed | Lines",
            rows,
            1.0 / 2500.0,
            |lines, hint| {
                let (mut repairer, mut tally) = (Repairer::new(hint), Tally::default());
                for line in lines {
                    tally.check(line, &repair(&mut repairer, line));
                }
                tally
            },
        );
    }

    fn repair(&mut self, sets: &[Set], latin: &Words, sampler: &mut Sampler) {
        header("Repaired | With `--lang` | No hint | With `--charset`");
        type Look = fn(&[u8]) -> String;
        let nothing = vec![String::new()];
        let settings: [(&str, Look, &Words, &str, f64); 6] = [
            ("", latin1, &nothing, "", 0.01),
            (", windows-1252 look", windows, &nothing, "", 0.01),
            (", damaged twice", twice, &nothing, "", 0.01),
            (", touching Japanese", latin1, &sets[1].words, "", 0.01),
            (", beside Latin words", latin1, latin, " ", 0.03),
            (", touching Latin words", latin1, latin, "", 0.03),
        ];
        for (index, set) in sets.iter().enumerate() {
            let is_terms = set.language == Language::Japanese && index != 1;
            for &(setting, look, neighbours, gap, tolerance) in
                &settings[..if is_terms { 6 } else { 1 }]
            {
                let mut guessers = [Some(set.language), None].map(Repairer::new);
                let mut named: Vec<_> = (set.encodings.iter())
                    .filter_map(|&e| Some((e, Repairer::for_charset(e.name().parse().ok()?))))
                    .collect();
                let mut tallies = <[Tally; 3]>::default();
                for (word, encoding, bytes) in set.cases() {
                    let neighbour = sampler.pick(neighbours);
                    let is_first = *sampler.pick(&[false, true]);
                    let place = |text: &str| match is_first {
                        true => format!("{text}{gap}{neighbour}"),
                        false => format!("{neighbour}{gap}{text}"),
                    };
                    let (line, expected) = (place(&look(&bytes)), place(word));
                    let exact = named
                        .iter_mut()
                        .filter(|(e, _)| *e == encoding)
                        .map(|(_, r)| r);
                    if line != expected {
                        for (repairer, tally) in guessers.iter_mut().chain(exact).zip(&mut tallies)
                        {
                            tally.check(&expected, &repair(repairer, &line));
                        }
                    }
                }
                let name = format!("{}{setting}", set.name);
                self.judge(
                    &format!("{name}, repaired with a hint"),
                    &tallies[0],
                    tolerance,
                );
                self.judge(&format!("{name}, repaired with no hint"), &tallies[1], 1.0);
                self.judge(
                    &format!("{name}, repaired with a charset"),
                    &tallies[2],
                    tolerance,
                );
                let rates = tallies.map(|tally| format!("{:.2}%", 100.0 * (1.0 - tally.share())));
                println!("| {name} | {} |", rates.join(" | "));
            }
        }
    }
}
