//! The routines under the names that the compiler calls. Its own are weak symbols, so these win.
//! With an FPU nothing calls them, and the linker drops them.

#![expect(unsafe_code)]

use crate::arithmetic::{add, divide, multiply};
use crate::compare;

/// Floats are passed in integer registers, so the routines take and give their bits.
macro_rules! export {
    ($abi:literal: $($name:ident($a:ident, $b:ident) = $result:expr;)*) => {$(
        #[unsafe(no_mangle)]
        #[inline(never)]
        extern $abi fn $name($a: u32, $b: u32) -> u32 {
            $result
        }
    )*};
}

#[cfg(all(target_arch = "arm", target_has_atomic = "32"))]
export! { "aapcs":
    __aeabi_fadd(a, b) = add(a, b);
    __aeabi_fsub(a, b) = __aeabi_fadd(a, b ^ crate::SIGN);
    __aeabi_fmul(a, b) = multiply(a, b);
    __aeabi_fdiv(a, b) = divide::<true>(a, b);
    __aeabi_fcmpeq(a, b) = compare::equal(a, b).into();
    __aeabi_fcmplt(a, b) = compare::less(a, b).into();
    __aeabi_fcmple(a, b) = compare::at_most(a, b).into();
    __aeabi_fcmpgt(a, b) = compare::less(b, a).into();
    __aeabi_fcmpge(a, b) = compare::at_most(b, a).into();
}

/// Stable Rust tells Armv6-M from the later cores only by its lack of compare-and-swap.
#[cfg(all(target_arch = "arm", not(target_has_atomic = "32")))]
mod armv6m {
    use super::{add, compare, divide, multiply};

    extern "aapcs" fn any_sum(a: u32, b: u32) -> u32 {
        add(a, b)
    }

    extern "aapcs" fn any_product(a: u32, b: u32) -> u32 {
        multiply(a, b)
    }

    core::arch::global_asm!(
        include_str!("armv6m.s"),
        add = sym any_sum,
        multiply = sym any_product,
    );

    export! { "aapcs":
        __aeabi_fdiv(a, b) = divide::<false>(a, b);
        __aeabi_fcmpeq(a, b) = compare::equal(a, b).into();
    }
}

// A comparison holds if its result, as a signed number, stands in the same relation to zero.
#[cfg(target_arch = "riscv32")]
export! { "C":
    __addsf3(a, b) = add(a, b);
    __subsf3(a, b) = add(a, b ^ crate::SIGN);
    __mulsf3(a, b) = multiply(a, b);
    __divsf3(a, b) = divide::<{ cfg!(target_feature = "m") }>(a, b);
    __eqsf2(a, b) = (!compare::equal(a, b)).into();
    __nesf2(a, b) = (!compare::equal(a, b)).into();
    __ltsf2(a, b) = u32::from(compare::less(a, b)).wrapping_neg();
    __lesf2(a, b) = (!compare::at_most(a, b)).into();
    __gtsf2(a, b) = compare::less(b, a).into();
    __gesf2(a, b) = u32::from(compare::at_most(b, a)).wrapping_sub(1);
}
