//! A conformance runner and differential fuzzer for percent-decoders in any language.
//!
//! The `unpercent` command tests a decoder in any language. A decoder in Rust can be tested from a
//! `#[test]`, with no other program:
//!
//! ```
//! use unpercent_conformance::{Check, Profile, Reply};
//!
//! Check::new(Profile::Bytes).assert(|input, _charset| {
//!     Reply::output(percent_encoding::percent_decode(input).collect::<Vec<u8>>())
//! });
//! ```

// Only `check` and `reply` hold public API. The rest is reached through `internal`.
#![allow(missing_docs)]

mod baseline;
mod bundled;
#[warn(missing_docs)]
mod check;
mod draft;
mod error;
#[doc(hidden)]
pub mod fuzz;
mod implementation;
mod listing;
#[doc(hidden)]
pub mod matrix;
mod nearest;
mod plan;
mod process;
mod protocol;
#[warn(missing_docs)]
mod reply;
mod report;
mod run;
mod runner;
mod serve;
mod show;
mod sweep;

pub use check::Check;
pub use reply::Reply;
pub use unpercent::{Charset, Profile};

/// The parts of the `unpercent` command, and the parsers that its fuzz targets drive.
///
/// This is outside the crate's promise of stability: any release may change any of it.
#[doc(hidden)]
pub mod internal {
    pub use crate::baseline::{Baseline, BaselineFile, Change, Comparison, Record, digest};
    pub use crate::bundled::{Build, Catalogue, Entry, Note, NoteVerdict, Runtime, starter};
    pub use crate::draft::Draft;
    pub use crate::error::Error;
    pub use crate::implementation::{Fault, FaultKind, Function, Implementation, Outcome, Sink};
    pub use crate::listing::Listing;
    pub use crate::plan::{Selection, Test, Trap};
    pub use crate::process::{Mode, Program, check_interrupt, interrupt};
    pub use crate::protocol::{Identity, LineError, Request, parse_ready, parse_reply};
    pub use crate::report::{Report, Rerun};
    pub use crate::run::{Run, Tested, Verdict};
    pub use crate::runner::{FaultCount, Limits, Runner};
    pub use crate::serve::serve;

    pub mod show {
        pub use crate::show::{
            command, count, excerpt, first_difference, line, prose, quote, visible,
        };
    }
}
