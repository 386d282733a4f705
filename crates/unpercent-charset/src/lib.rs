//! Percent-encoded input to text and back, in UTF-8, Shift_JIS, EUC-JP and every other web charset.
