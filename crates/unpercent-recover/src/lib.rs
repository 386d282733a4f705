//! Charset detection for percent-encoded values, and repair of text that was decoded byte by byte.
