//! The choice of a back end.

use super::{Kernel, Lanes};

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
    /// Four lanes, in WebAssembly that is built with `-C target-feature=+simd128`.
    Simd128,
}

impl Simd {
    /// Every width, whether this CPU has it or not.
    pub const ALL: [Self; 5] = [
        Self::Scalar,
        Self::Sse2,
        Self::Avx2,
        Self::Neon,
        Self::Simd128,
    ];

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
            Self::Simd128 => cfg!(all(target_arch = "wasm32", target_feature = "simd128")),
        }
    }

    /// The name in lower case.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Scalar => "scalar",
            Self::Sse2 => "sse2",
            Self::Avx2 => "avx2",
            Self::Neon => "neon",
            Self::Simd128 => "simd128",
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
                Self::Avx2 => super::avx2::run(kernel),
                #[cfg(target_arch = "x86_64")]
                Self::Sse2 => run_baseline::<super::sse2::Sse2, K>(kernel),
                #[cfg(target_arch = "aarch64")]
                Self::Neon => run_baseline::<super::neon::Neon, K>(kernel),
                #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
                Self::Simd128 => run_baseline::<super::simd128::Simd128, K>(kernel),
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
