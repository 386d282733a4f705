#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| unpercent_properties::fuzz("protocol", data));
