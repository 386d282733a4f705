//! Test vectors for percent-decoders, and the parser of their TOML format.
