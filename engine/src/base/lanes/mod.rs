//! The arithmetic that kernels are written in. `f32` is its one-lane case.
//!
//! Every operation is exactly rounded, or a comparison and a choice, so every back end gives the
//! same bits. Everything below [`Simd::run`] must inline, or each intrinsic becomes a call.
#![allow(unsafe_code)]

/// Implements the arithmetic operators of a vector type through one intrinsic each.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! operators {
    ($vector:ident: $($operator:ident $method:ident $intrinsic:ident),*) => {$(
        impl core::ops::$operator for $vector {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                // SAFETY: the type is used only where the CPU has its instructions.
                Self(unsafe { $intrinsic(self.0, other.0) })
            }
        }
    )*};
}

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "aarch64")]
mod neon;
mod scalar;
#[cfg(target_arch = "x86_64")]
mod sse2;

use core::ops::{Add, BitAnd, BitOr, Div, Mul, Sub};

/// The most lanes that a back end of this target has, and so the rows in a block of contacts.
pub(crate) const MAX_WIDTH: usize = if cfg!(any(target_arch = "x86_64", target_arch = "aarch64")) {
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

/// A width of the integration and contact kernels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Simd {
    /// One lane, on any CPU.
    Scalar,
    /// Four lanes, on any x86-64 CPU.
    Sse2,
    /// Eight lanes, on most x86-64 CPUs.
    Avx2,
    /// Four lanes, on any AArch64 CPU.
    Neon,
}

impl Simd {
    /// Every width, whether this CPU has it or not.
    pub const ALL: [Self; 4] = [Self::Scalar, Self::Sse2, Self::Avx2, Self::Neon];

    /// The widest that this CPU has.
    pub fn best() -> Self {
        Self::ALL
            .into_iter()
            .rfind(|simd| simd.is_available())
            .unwrap_or(Self::Scalar)
    }

    /// Whether this CPU has it. Without `std`, AVX2 counts only if the build targets it.
    pub fn is_available(self) -> bool {
        match self {
            Self::Scalar => true,
            Self::Sse2 => cfg!(all(target_arch = "x86_64", target_feature = "sse2")),
            #[cfg(all(target_arch = "x86_64", feature = "std"))]
            Self::Avx2 => std::is_x86_feature_detected!("avx2"),
            #[cfg(not(all(target_arch = "x86_64", feature = "std")))]
            Self::Avx2 => cfg!(all(target_arch = "x86_64", target_feature = "avx2")),
            Self::Neon => cfg!(all(target_arch = "aarch64", target_feature = "neon")),
        }
    }

    /// The name in lower case.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Scalar => "scalar",
            Self::Sse2 => "sse2",
            Self::Avx2 => "avx2",
            Self::Neon => "neon",
        }
    }

    /// # Safety
    /// This width must be available, and the kernel's own conditions must hold.
    #[inline(always)]
    pub(crate) unsafe fn run<K: Kernel>(self, kernel: K) -> K::Output {
        // SAFETY: the caller vouches for both.
        unsafe {
            match self {
                #[cfg(target_arch = "x86_64")]
                Self::Avx2 => avx2::run(kernel),
                #[cfg(target_arch = "x86_64")]
                Self::Sse2 => run_baseline::<sse2::Sse2, K>(kernel),
                #[cfg(target_arch = "aarch64")]
                Self::Neon => run_baseline::<neon::Neon, K>(kernel),
                _ => run_baseline::<f32, K>(kernel),
            }
        }
    }
}

/// Gives each kernel a function of its own, for the register allocator and for profiles.
#[inline(never)]
unsafe fn run_baseline<V: Lanes, K: Kernel>(kernel: K) -> K::Output {
    // SAFETY: as for `Simd::run`.
    unsafe { kernel.run::<V>() }
}

#[cfg(test)]
mod tests {
    use super::*;

    const AWKWARD: [f32; 8] = [0.0, -0.0, 1.5, -3.0, 1e-41, f32::INFINITY, f32::NAN, 0.1];

    /// Every operation on one number against each of `AWKWARD`.
    struct Operations(f32);

    impl Kernel for Operations {
        type Output = [[u32; 8]; 10];

        #[inline(always)]
        unsafe fn run<V: Lanes>(self) -> Self::Output {
            let mut results = [[0.0f32; 8]; 10];
            for first in (0..8).step_by(V::WIDTH) {
                // SAFETY: every width divides 8.
                let (a, b) = (V::splat(self.0), unsafe {
                    V::load(AWKWARD[first..].as_ptr())
                });
                let (above, at_most) = (V::select(a.above(b), a, b), V::select(a.at_most(b), a, b));
                let values = [
                    a + b,
                    a - b,
                    a * b,
                    a / b,
                    b.root(),
                    b.magnitude(),
                    a.greater(b),
                    a.lesser(b),
                    above,
                    at_most,
                ];
                for (value, result) in values.into_iter().zip(&mut results) {
                    // SAFETY: as above.
                    unsafe { value.store(result[first..].as_mut_ptr()) };
                }
            }
            results.map(|row| row.map(|value| if value.is_nan() { 1 } else { value.to_bits() }))
        }
    }

    #[test]
    fn every_width_agrees_on_zeros_denormals_and_nan() {
        for simd in Simd::ALL.into_iter().filter(|simd| simd.is_available()) {
            for value in AWKWARD {
                // SAFETY: both widths are available.
                let (wide, plain) = unsafe {
                    (
                        simd.run(Operations(value)),
                        Simd::Scalar.run(Operations(value)),
                    )
                };
                assert_eq!(wide, plain, "{simd:?} on {value}");
            }
        }
    }

    /// Choices between a number and a zero that the optimiser can see.
    struct AgainstZeros(f32);

    impl Kernel for AgainstZeros {
        type Output = [u32; 4];

        #[inline(always)]
        unsafe fn run<V: Lanes>(self) -> Self::Output {
            let value = V::splat(core::hint::black_box(self.0));
            let (plus, minus) = (V::splat(0.0), V::splat(-0.0));
            let choices = [
                value.lesser(plus),
                value.greater(minus),
                V::select(plus.above(value), value, plus),
                V::select(value.above(minus), value, minus),
            ];
            choices.map(|choice| {
                let mut lanes = [0.0f32; 8];
                // SAFETY: the array has room for any width.
                unsafe { choice.store(lanes.as_mut_ptr()) };
                lanes[0].to_bits()
            })
        }
    }

    #[test]
    fn a_tie_between_zeros_goes_to_the_second_even_if_it_is_a_constant() {
        let expected = [0.0, -0.0, 0.0, -0.0].map(f32::to_bits);
        for simd in Simd::ALL.into_iter().filter(|simd| simd.is_available()) {
            for zero in [0.0, -0.0] {
                // SAFETY: the width is available.
                let found = unsafe { simd.run(AgainstZeros(zero)) };
                assert_eq!(found, expected, "{simd:?} on {zero}");
            }
        }
    }
}
