//! Samples that once broke a property. `cargo xtask fuzz` writes such a test for each finding.

use unpercent_properties::{Sample, Target};

fn replay(target: &str, charset: &str, flags: u16, seed: u16, input: &[u8]) {
    let (charset, input) = (charset.parse().unwrap(), input.to_vec());
    let sample = Sample {
        charset,
        flags,
        seed,
        input,
    };
    Target::named(target).unwrap().run(sample);
}
