//! The properties that the fuzz targets and the seeded tests both check. See `docs/testing.md`.
//!
//! ```
//! unpercent_fuzz::replay("text", "shift_jis", 0x0101, 7, b"%83e%83%0A");
//! ```

mod check;
mod corpus;
mod finding;
mod model;
mod sample;

use check::{bytes, encode, parsers, recover, text};
use corpus::Corpus::{self, Baselines, Escaped, Labels, ProtocolLines, Unescaped, VectorFiles};
pub use sample::Sample;

/// Some properties, and what to try them on.
#[derive(Debug)]
pub struct Target {
    /// The name of its fuzz target and of its test.
    pub name: &'static str,
    corpus: Corpus,
    /// Reshapes a sample, to reach what a fuzzer would seldom come upon.
    prepare: fn(&mut Sample),
    check: fn(&Sample),
}

impl Target {
    /// Every target.
    pub const ALL: &[Self] = &[
        Self::new("kernels", Escaped, bytes::kernels),
        Self::new("text", Escaped, text::whole_and_streamed),
        Self::new("window", Escaped, text::whole_and_streamed).after(text::across_windows),
        Self::new("charsets", Unescaped, text::charsets),
        Self::new("iso_2022_jp", Escaped, text::iso_2022_jp).after(text::with_shifts),
        Self::new("profiles", Escaped, text::profiles),
        Self::new("round_trip", Unescaped, encode::round_trip),
        Self::new("form", Escaped, encode::forms),
        Self::new("detect", Escaped, recover::detection),
        Self::new("repair", Unescaped, recover::repair).after(recover::with_damage),
        Self::new("vector_file", VectorFiles, parsers::vector_file),
        Self::new("baseline", Baselines, parsers::baseline),
        Self::new("protocol", ProtocolLines, parsers::protocol),
        Self::new("label", Labels, parsers::label),
    ];

    const fn new(name: &'static str, corpus: Corpus, check: fn(&Sample)) -> Self {
        Self {
            name,
            corpus,
            prepare: |_| {},
            check,
        }
    }

    const fn after(self, prepare: fn(&mut Sample)) -> Self {
        Self { prepare, ..self }
    }

    /// The target that has this name.
    pub fn named(name: &str) -> Option<&'static Self> {
        Self::ALL.iter().find(|target| target.name == name)
    }

    /// Panics if `sample` breaks a property.
    pub fn run(&self, sample: Sample) {
        (self.check)(&self.prepared(sample));
    }

    /// The samples that a campaign starts from.
    pub fn seeds(&self) -> Vec<Sample> {
        self.corpus.seeds()
    }

    /// The pieces of input that a fuzzer should try.
    pub fn dictionary(&self) -> Vec<Vec<u8>> {
        self.corpus.dictionary()
    }

    /// Random samples without end, the same in every run.
    pub fn samples(&self) -> impl Iterator<Item = Sample> + use<> {
        corpus::samples(self.corpus)
    }

    fn prepared(&self, mut sample: Sample) -> Sample {
        (self.prepare)(&mut sample);
        sample
    }
}

/// Runs the target that is called `name` on the bytes from a fuzzer.
pub fn fuzz(name: &str, data: &[u8]) {
    let target = Target::named(name).expect("each fuzz target is in `Target::ALL`");
    target.run(Sample::from_bytes(data));
}

/// Runs the target that is called `name` on the sample that has these fields.
pub fn replay(name: &str, charset: &str, flags: u16, seed: u16, input: &[u8]) {
    let charset = charset.parse().expect("the name of a charset");
    let sample = Sample {
        charset,
        flags,
        seed,
        input: input.to_vec(),
    };
    fuzz(name, &sample.to_bytes());
}
