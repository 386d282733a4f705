//! Percent escapes to bytes and back, with SIMD and without std.
