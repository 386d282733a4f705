//! Exact and fast percent-decoding and encoding, in any web charset.
