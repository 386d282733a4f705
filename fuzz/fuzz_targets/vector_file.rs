//! The `vector_file` property under libFuzzer.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| unpercent_fuzz::fuzz("vector_file", data));
