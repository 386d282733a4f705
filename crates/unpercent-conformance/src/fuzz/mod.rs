//! Differential fuzzing of an implementation against a profile.
