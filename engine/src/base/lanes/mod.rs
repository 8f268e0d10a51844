//! The arithmetic that kernels are written in. `f32` is its one-lane case.
//!
//! Every operation is exactly rounded, or a comparison and a choice, so every back end gives the
//! same bits. Everything below [`Simd::run`] must inline, or each intrinsic becomes a call.
#![allow(unsafe_code)]

/// Implements the arithmetic operators of a vector type through one intrinsic each.
#[allow(unused_macros, reason = "a target may have no vectors")]
macro_rules! operators {
    ($vector:ident: $($operator:ident $method:ident $intrinsic:ident),*) => {$(
        impl core::ops::$operator for $vector {
            type Output = Self;
            #[inline(always)]
            #[allow(unused_unsafe, reason = "WebAssembly's intrinsics are safe")]
            fn $method(self, other: Self) -> Self {
                // SAFETY: the type is used only where the CPU has its instructions.
                Self(unsafe { $intrinsic(self.0, other.0) })
            }
        }
    )*};
}

/// Implements `load_quads` and `store_quads` for four lanes, through the module's `transpose`.
#[allow(unused_macros, reason = "a target may have no vectors")]
macro_rules! quads_of_four {
    () => {
        #[inline(always)]
        unsafe fn load_quads(at: impl Fn(usize) -> *mut f32) -> [Self; 4] {
            // SAFETY: the caller vouches for the addresses.
            unsafe {
                let (a, b) = (Self::load(at(0)), Self::load(at(1)));
                transpose([a, b, Self::load(at(2)), Self::load(at(3))])
            }
        }

        #[inline(always)]
        unsafe fn store_quads(fields: [Self; 4], at: impl Fn(usize) -> *mut f32) {
            let [a, b, c, d] = transpose(fields);
            // SAFETY: the caller vouches for the addresses.
            unsafe {
                d.store(at(3));
                c.store(at(2));
                b.store(at(1));
                a.store(at(0));
            }
        }
    };
}

mod arithmetic;
#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "aarch64")]
mod neon;
mod scalar;
mod simd;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod simd128;
#[cfg(target_arch = "x86_64")]
mod sse2;

pub(crate) use arithmetic::{Kernel, Lanes, MAX_WIDTH};
pub use simd::Simd;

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
