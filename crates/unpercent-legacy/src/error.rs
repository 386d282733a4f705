//! The exceptions that Python raised.

use std::fmt;
use std::ops::Range;

use unpercent_charset::{Charset, ErrorKind};

/// A Python exception, and the fault in the input that raised it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{exception}: {fault}")]
pub struct Error {
    exception: Exception,
    fault: unpercent_charset::Error,
}

/// The class of a Python exception.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Exception {
    /// `int` or `chr` refused what follows a `%`.
    ValueError,
    /// The input is not ASCII.
    UnicodeEncodeError,
    /// The bytes are not text in the charset.
    UnicodeDecodeError,
}

impl Error {
    pub(crate) fn new(exception: Exception, range: Range<usize>, charset: Charset) -> Self {
        let kind = match exception {
            Exception::ValueError => ErrorKind::MalformedEscape,
            Exception::UnicodeEncodeError => ErrorKind::NonAscii,
            Exception::UnicodeDecodeError => ErrorKind::InvalidText,
        };
        Self {
            exception,
            fault: unpercent_charset::Error::new(kind, range, charset),
        }
    }

    /// What Python raised.
    pub fn exception(&self) -> Exception {
        self.exception
    }

    /// The kind of fault, and its range in the input.
    pub fn fault(&self) -> &unpercent_charset::Error {
        &self.fault
    }
}

impl Exception {
    /// Its name in Python.
    pub fn name(self) -> &'static str {
        match self {
            Self::ValueError => "ValueError",
            Self::UnicodeEncodeError => "UnicodeEncodeError",
            Self::UnicodeDecodeError => "UnicodeDecodeError",
        }
    }
}

impl fmt::Display for Exception {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
