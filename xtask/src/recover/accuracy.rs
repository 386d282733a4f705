//! Measures detection and repair against their targets. docs/recovery.md has the results.

use std::path::PathBuf;

use anyhow::Result;
use encoding_rs::{
    BIG5, EUC_JP, EUC_KR, Encoding, GBK, KOI8_R, SHIFT_JIS, UTF_8, WINDOWS_1251, WINDOWS_1252,
};
use unpercent_recover::Language;

use super::corpus::{self, Split};
use super::report::Report;
use super::samples::{self, Sampler, Words};
use super::{detection, repair};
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

/// Words, with their language and the charsets that they come in.
#[derive(Debug)]
pub struct Set {
    pub name: &'static str,
    words: Words,
    pub language: Language,
    pub encodings: Vec<&'static Encoding>,
    /// The share that detection may get wrong. Without it, chardetng's share is the target.
    pub tolerance: Option<f64>,
    /// Whether repair is measured on every kind of damage and neighbour.
    pub in_every_setting: bool,
}

impl Set {
    fn new(name: &'static str, words: Words, language: Language) -> Self {
        let encodings = match language {
            Language::Japanese => vec![UTF_8, SHIFT_JIS, EUC_JP],
            Language::SimplifiedChinese => vec![UTF_8, GBK],
            Language::TraditionalChinese => vec![UTF_8, BIG5],
            Language::Korean => vec![UTF_8, EUC_KR],
            Language::Russian => vec![UTF_8, WINDOWS_1251, KOI8_R],
            _ => vec![UTF_8, WINDOWS_1252],
        };
        Self {
            name,
            words,
            language,
            encodings,
            tolerance: None,
            in_every_setting: false,
        }
    }

    fn terms(name: &'static str, words: Words) -> Self {
        Self {
            tolerance: Some(30.0 / 9000.0),
            in_every_setting: true,
            ..Self::new(name, words, Language::Japanese)
        }
    }

    /// Each word in each charset that can spell it.
    pub fn cases(&self) -> impl Iterator<Item = (&str, &'static Encoding, Vec<u8>)> {
        self.words.iter().flat_map(|word| {
            self.encodings.iter().filter_map(move |&encoding| {
                let bytes = encoding.encode(word).0;
                let is_spelled = encoding.decode_without_bom_handling(&bytes).0 == *word;
                is_spelled.then(|| (&**word, encoding, bytes.into_owned()))
            })
        })
    }
}

pub fn measure(options: &Options) -> Result<()> {
    use Language::{Japanese, Korean, Russian, SimplifiedChinese, TraditionalChinese, Western};

    tools::debian(&tools::shell()?, samples::PACKAGES)?;
    let split = if options.tuning {
        Split::Tuning
    } else {
        Split::Test
    };
    let mut sampler = Sampler::new(split, options.size);
    let (latin, japanese) = (sampler.latin_words()?, sampler.japanese_words()?);
    let mut sets = vec![
        Set::terms("Japanese terms", sampler.japanese_terms()?),
        Set {
            tolerance: Some(15.0 / 9000.0),
            ..Set::new("Japanese dictionary words", japanese.clone(), Japanese)
        },
        Set::new(
            "Simplified Chinese",
            sampler.simplified_words()?,
            SimplifiedChinese,
        ),
        Set::new(
            "Traditional Chinese",
            sampler.traditional_words()?,
            TraditionalChinese,
        ),
        Set::new("Korean", sampler.hunspell_words("ko")?, Korean),
        Set::new("Russian", sampler.hunspell_words("ru_RU")?, Russian),
        Set::new("French, German, Spanish", latin.clone(), Western),
    ];
    if let Some(path) = &options.words {
        let words = corpus::read(path)?.lines().map(str::to_owned).collect();
        sets.push(Set::terms("Given terms", words));
    }
    let scripts = sampler.every_script()?;
    let capitals: Words = latin.iter().map(|word| word.to_uppercase()).collect();
    let clean = [
        ("Accented Latin words", &latin),
        ("The same in capitals", &capitals),
        ("Lines of them", &sampler.lines(&latin, " ")),
        ("French typography", &sampler.french_typography()?),
        ("Japanese", &sampler.lines(&japanese, "、")),
        ("Sentences in many languages", &sampler.sentences()?),
    ];

    let mut report = Report::default();
    report.lists_mistakes = options.tuning;
    detection::values(&mut report, &sets);
    detection::utf8(
        &mut report,
        &[("Accented Latin words", &latin), ("Every script", &scripts)],
    );
    repair::damaged(&mut report, &mut sampler, &sets, &japanese, &latin)?;
    repair::clean(&mut report, &clean);
    report.finish()
}
