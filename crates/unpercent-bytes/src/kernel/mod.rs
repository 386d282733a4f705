//! The inner loops, one set for each kind of CPU, and the choice among them.

#[cfg(any(
    all(target_arch = "x86_64", target_feature = "sse2"),
    all(
        target_arch = "aarch64",
        target_feature = "neon",
        target_endian = "little"
    ),
))]
#[path = "simd/mod.rs"]
mod arch;
#[cfg(not(any(
    all(target_arch = "x86_64", target_feature = "sse2"),
    all(
        target_arch = "aarch64",
        target_feature = "neon",
        target_endian = "little"
    ),
)))]
mod arch {
    pub(super) static TABLES: [&super::Table; 0] = [];
}
mod buffers;
mod portable;

use alloc::borrow::Cow;
use alloc::vec::Vec;
use core::sync::atomic::{AtomicPtr, Ordering::Relaxed};
use core::{fmt, ptr};

use crate::{ByteSet, MalformedEscape};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Options {
    pub(crate) strict: bool,
    pub(crate) plus_as_space: bool,
    pub(crate) keep: ByteSet,
}

impl Options {
    pub(crate) const PLAIN: Self = Self {
        strict: false,
        plus_as_space: false,
        keep: ByteSet::EMPTY,
    };

    #[inline]
    fn is_plain(&self) -> bool {
        !self.strict && !self.plus_as_space && self.keep.is_empty()
    }

    /// The byte besides `%` that may change. Without one it is `%` again, which saves a branch.
    #[inline(always)]
    fn second_needle(&self) -> u8 {
        if self.plus_as_space { b'+' } else { b'%' }
    }
}

/// How far past the length of its input a kernel may write.
const SLACK: usize = 8;

/// What each kind of CPU implements.
///
/// # Safety
///
/// Callers: the CPU has the kernel's instructions. Implementers: `decode` writes only within its
/// room, and initialises as many bytes as it says.
unsafe trait Kernel {
    /// Whether decoding would give anything but `input` back.
    unsafe fn changes(options: &Options, input: &[u8]) -> bool;

    /// Returns how many bytes it wrote, and where a malformed escape stopped it.
    ///
    /// # Safety
    ///
    /// `out` has room for `input.len() + SLACK` bytes.
    unsafe fn decode(options: &Options, input: &[u8], out: *mut u8) -> (usize, Option<usize>);

    unsafe fn find(set: &ByteSet, haystack: &[u8]) -> Option<usize>;
}

type Decoded<'a> = Result<Cow<'a, [u8]>, MalformedEscape>;
type Appended = Result<(), MalformedEscape>;

/// One kernel's entry points. A whole call, allocation included, lies behind one pointer, and the
/// call without options has its own copy, because both show on short input.
struct Table {
    name: &'static str,
    is_available: fn() -> bool,
    decode_plain: unsafe fn(&[u8]) -> Cow<'_, [u8]>,
    decode_plain_into: unsafe fn(&[u8], &mut Vec<u8>),
    decode: for<'a> unsafe fn(&Options, &'a [u8]) -> Decoded<'a>,
    decode_into: unsafe fn(&Options, &[u8], &mut Vec<u8>) -> Appended,
    find: unsafe fn(&ByteSet, &[u8]) -> Option<usize>,
}

/// Compiles the entry points of `$kernel` with the instructions that it needs.
macro_rules! table {
    ($name:literal, $kernel:ty, $is_available:expr $(, #[$features:meta])?) => {{
        use alloc::{borrow::Cow, vec::Vec};
        use $crate::kernel::{Appended, Decoded, Kernel, Options, Table, buffers};

        $(#[$features])?
        unsafe fn decode_plain(input: &[u8]) -> Cow<'_, [u8]> {
            // SAFETY: here and below, a `Backend` calls only a table that is available.
            unsafe { buffers::decode::<$kernel>(&Options::PLAIN, input) }.unwrap_or_default()
        }
        $(#[$features])?
        unsafe fn decode_plain_into(input: &[u8], out: &mut Vec<u8>) {
            // SAFETY: as above.
            unsafe { buffers::decode_into::<$kernel>(&Options::PLAIN, input, out) }.unwrap_or_default()
        }
        $(#[$features])?
        unsafe fn decode<'a>(options: &Options, input: &'a [u8]) -> Decoded<'a> {
            // SAFETY: as above.
            unsafe {
                match options.is_plain() {
                    true => buffers::decode::<$kernel>(&Options::PLAIN, input),
                    false => buffers::decode::<$kernel>(options, input),
                }
            }
        }
        $(#[$features])?
        unsafe fn decode_into(options: &Options, input: &[u8], out: &mut Vec<u8>) -> Appended {
            // SAFETY: as above.
            unsafe {
                match options.is_plain() {
                    true => buffers::decode_into::<$kernel>(&Options::PLAIN, input, out),
                    false => buffers::decode_into::<$kernel>(options, input, out),
                }
            }
        }
        $(#[$features])?
        unsafe fn find(set: &$crate::ByteSet, haystack: &[u8]) -> Option<usize> {
            // SAFETY: as above.
            unsafe { <$kernel as Kernel>::find(set, haystack) }
        }
        Table {
            name: $name,
            is_available: $is_available,
            decode_plain,
            decode_plain_into,
            decode,
            decode_into,
            find,
        }
    }};
}
use table;

/// A kernel that this CPU can run. For our own tests and benchmarks; no stable API.
#[derive(Clone, Copy)]
pub struct Backend(&'static Table);

static BEST: AtomicPtr<Table> = AtomicPtr::new(ptr::null_mut());

impl Backend {
    /// The kernels that this CPU can run, the fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let tables = arch::TABLES.iter().copied().chain([&portable::TABLE]);
        tables.filter(|table| (table.is_available)()).map(Self)
    }

    #[inline]
    pub(crate) fn best() -> Self {
        // SAFETY: `BEST` is null or points to a static, which needs no ordering to be seen.
        unsafe { BEST.load(Relaxed).as_ref() }.map_or_else(Self::detect, Self)
    }

    #[cold]
    fn detect() -> Self {
        let best = Self::available().next().unwrap_or(Self(&portable::TABLE));
        BEST.store(ptr::from_ref(best.0).cast_mut(), Relaxed);
        best
    }

    #[inline]
    pub(crate) fn decode_plain(self, input: &[u8]) -> Cow<'_, [u8]> {
        // SAFETY: a `Backend` is made only of a table that is available.
        unsafe { (self.0.decode_plain)(input) }
    }

    #[inline]
    pub(crate) fn decode_plain_into(self, input: &[u8], out: &mut Vec<u8>) {
        // SAFETY: as above.
        unsafe { (self.0.decode_plain_into)(input, out) }
    }

    #[inline]
    pub(crate) fn decode<'a>(self, options: &Options, input: &'a [u8]) -> Decoded<'a> {
        // SAFETY: as above.
        unsafe { (self.0.decode)(options, input) }
    }

    #[inline]
    pub(crate) fn decode_into(
        self,
        options: &Options,
        input: &[u8],
        out: &mut Vec<u8>,
    ) -> Appended {
        // SAFETY: as above.
        unsafe { (self.0.decode_into)(options, input, out) }
    }

    /// [`ByteSet::find`] with this kernel.
    #[inline]
    pub fn find(self, set: &ByteSet, haystack: &[u8]) -> Option<usize> {
        // SAFETY: as above.
        unsafe { (self.0.find)(set, haystack) }
    }
}

impl fmt::Debug for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.name)
    }
}
