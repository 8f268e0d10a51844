//! Every routine against this machine's FPU.

#[path = "../tests/emulated/pairs.rs"]
mod pairs;

use crate::arithmetic::{add, divide, multiply};
use crate::compare::{at_most, equal, less};
use crate::{SIGN, is_nan};

fn check(a: u32, b: u32) {
    let (x, y) = (f32::from_bits(a), f32::from_bits(b));
    let same = |name: &str, ours: u32, expected: f32| {
        assert!(
            ours == expected.to_bits() || is_nan(ours) && expected.is_nan(),
            "{a:#010x} {name} {b:#010x} gave {ours:#010x}, not {:#010x}",
            expected.to_bits()
        );
    };
    same("+", add(a, b), x + y);
    same("-", add(a, b ^ SIGN), x - y);
    same("*", multiply(a, b), x * y);
    same("/", divide::<true>(a, b), x / y);
    same("/ by shifts", divide::<false>(a, b), x / y);
    assert!(
        (less(a, b), at_most(a, b), equal(a, b)) == (x < y, x <= y, x == y),
        "{a:#010x} compared with {b:#010x}"
    );
}

#[test]
fn edge_cases_and_millions_of_random_pairs_have_the_fpus_bits() {
    pairs::each(check);
}
