//! What every back end can do.

use core::ops::{Add, BitAnd, BitOr, Div, Mul, Sub};

/// The most lanes that a back end of this target has, and so the rows in a block of contacts.
pub(crate) const MAX_WIDTH: usize = if cfg!(any(
    target_arch = "x86_64",
    target_arch = "aarch64",
    all(target_arch = "wasm32", target_feature = "simd128")
)) {
    8
} else {
    1
};

/// `WIDTH` numbers that are computed on together.
pub(crate) trait Lanes:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
    const WIDTH: usize;
    type Mask: Copy + BitAnd<Output = Self::Mask> + BitOr<Output = Self::Mask>;

    fn splat(value: f32) -> Self;
    fn root(self) -> Self;
    fn magnitude(self) -> Self;
    /// `if self > other { self } else { other }`, also for zeros and NaN.
    fn greater(self, other: Self) -> Self;
    /// `if self < other { self } else { other }`, also for zeros and NaN.
    fn lesser(self, other: Self) -> Self;
    fn above(self, other: Self) -> Self::Mask;
    fn at_most(self, other: Self) -> Self::Mask;
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self;
    /// One bit for each lane, the first lane lowest.
    fn bits(mask: Self::Mask) -> u32;

    /// # Safety
    /// `WIDTH` numbers must be readable at `from`.
    unsafe fn load(from: *const f32) -> Self;
    /// # Safety
    /// `WIDTH` numbers must be writable at `to`.
    unsafe fn store(self, to: *mut f32);
    /// The same, past the caches where the CPU can, so that the line is not read first.
    ///
    /// # Safety
    /// As for `store`, and `to` must be aligned to the vector. `end_streams` must follow before
    /// the numbers are read.
    #[inline(always)]
    unsafe fn stream(self, to: *mut f32) {
        // SAFETY: the caller vouches for the address.
        unsafe { self.store(to) }
    }
    #[inline(always)]
    fn end_streams() {}
    /// Reads one number for each lane.
    ///
    /// # Safety
    /// Each address must be readable.
    unsafe fn load_each(at: impl Fn(usize) -> *mut f32) -> Self;
    /// Reads four adjacent numbers for each lane, and transposes them.
    ///
    /// # Safety
    /// Four numbers must be readable at each address.
    unsafe fn load_quads(at: impl Fn(usize) -> *mut f32) -> [Self; 4];
    /// The reverse of `load_quads`. Where lanes share an address, the first lane wins.
    ///
    /// # Safety
    /// Four numbers must be writable at each address.
    unsafe fn store_quads(fields: [Self; 4], at: impl Fn(usize) -> *mut f32);

    /// The reverse of `load_each`. Where lanes share an address, the first lane wins.
    ///
    /// # Safety
    /// Each address must be writable.
    #[inline(always)]
    unsafe fn store_each(self, at: impl Fn(usize) -> *mut f32) {
        let mut lanes = [0.0; MAX_WIDTH];
        // SAFETY: the array has room for any width; the caller vouches for the addresses.
        unsafe {
            self.store(lanes.as_mut_ptr());
            for lane in (0..Self::WIDTH).rev() {
                *at(lane) = lanes[lane];
            }
        }
    }

    #[inline(always)]
    fn zero() -> Self {
        Self::splat(0.0)
    }
}

/// Work that can be done at any width.
pub(crate) trait Kernel {
    type Output;

    /// # Safety
    /// The CPU must have `V`, and the implementing type's own conditions must hold.
    unsafe fn run<V: Lanes>(self) -> Self::Output;
}
