//! The `label` property under libFuzzer.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| unpercent_fuzz::fuzz("label", data));
