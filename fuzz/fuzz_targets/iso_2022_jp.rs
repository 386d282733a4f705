//! The `iso_2022_jp` property under libFuzzer.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| unpercent_fuzz::fuzz("iso_2022_jp", data));
