//! A conformance runner and differential fuzzer for percent-decoders in any language.
