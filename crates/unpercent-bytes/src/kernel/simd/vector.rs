//! What the generic kernel asks of an instruction set.

/// A register of bytes.
///
/// A value is proof that the CPU has the instructions, so only making one is unsafe.
///
/// # Safety
///
/// Callers of the constructors: the CPU has the instructions. Implementers: each method does just
/// what it says, since the kernel's bounds rest on that.
pub(super) unsafe trait Vector: Copy {
    /// How many bytes it holds: at most 64.
    const LANES: usize;

    /// A yes or no for each lane.
    type Mask: Copy;

    unsafe fn splat(byte: u8) -> Self;

    /// # Safety
    ///
    /// `LANES` bytes can be read at `from`.
    unsafe fn load(from: *const u8) -> Self;

    /// `tail` from its offsets 0, 1 and 2, with zeros past its end. Reads nothing outside it.
    ///
    /// # Safety
    ///
    /// `tail` has from 1 to `LANES + 1` bytes.
    unsafe fn load_tail(tail: &[u8]) -> [Self; 3];

    /// # Safety
    ///
    /// `LANES` bytes can be written at `to`.
    unsafe fn store(self, to: *mut u8);

    /// Writes the lanes whose bit is set in `lanes` side by side, and returns how many they are.
    ///
    /// # Safety
    ///
    /// That many bytes, and `SLACK` more, can be written at `to`.
    unsafe fn store_lanes(self, lanes: u64, to: *mut u8) -> usize;

    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    fn min(self, other: Self) -> Self;
    fn wrapping_sub(self, other: Self) -> Self;
    fn saturating_add(self, other: Self) -> Self;
    fn saturating_sub(self, other: Self) -> Self;

    /// Each lane times 16. Lanes must be below 16.
    fn times_16(self) -> Self;

    /// Each lane's high nibble in its low one. The high one is then arbitrary.
    fn shift_right_4(self) -> Self;

    /// `table[lane]` for each lane. Lanes must be below 16.
    fn look_up(self, table: &[u8; 16]) -> Self;

    fn eq(self, other: Self) -> Self::Mask;

    /// `other` where `mask` says yes, and `self` elsewhere.
    fn blend(self, mask: Self::Mask, other: Self) -> Self;

    /// The mask as a number, with the first lane as bit 0.
    fn bits(mask: Self::Mask) -> u64;
}

/// Implements the methods that are one intrinsic on two registers.
macro_rules! lanewise {
    ($($method:ident: $intrinsic:ident),* $(,)?) => {$(
        #[inline(always)]
        fn $method(self, other: Self) -> Self {
            // SAFETY: `self` proves the instructions.
            Self(unsafe { $intrinsic(self.0, other.0) })
        }
    )*};
}
pub(super) use lanewise;

/// A number with its low `count` bits set, for a count from 1 to 64.
#[inline(always)]
pub(super) fn low_bits(count: usize) -> u64 {
    u64::MAX >> (64 - count)
}
