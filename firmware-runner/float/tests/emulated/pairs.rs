//! The operands that are tested, as bits: every pair of 720 edge cases, and two million random pairs.

const SIGN: u32 = 1 << 31;
const EXPONENTS: [u32; 36] = [
    0, 1, 2, 23, 24, 25, 26, 27, 51, 52, 63, 64, 65, 101, 102, 103, 104, 125, 126, 127, 128, 129,
    152, 153, 188, 189, 190, 191, 192, 228, 229, 230, 252, 253, 254, 255,
];
const FRACTIONS: [u32; 10] = [
    0, 1, 2, 3, 0x35_04F3, 0x3F_FFFF, 0x40_0000, 0x40_0001, 0x7F_FFFE, 0x7F_FFFF,
];

pub fn each(mut visit: impl FnMut(u32, u32)) {
    let edges: [u32; 720] = core::array::from_fn(|index| {
        (index as u32) << 31 | EXPONENTS[index / 20] << 23 | FRACTIONS[index / 2 % 10]
    });
    for &a in &edges {
        edges.iter().for_each(|&b| visit(a, b));
    }
    // Xorshift, since the chips' program is built without cargo and so without crates.
    let mut state = 17u32;
    let mut random = || {
        state ^= state << 13;
        state ^= state >> 17;
        state ^= state << 5;
        state
    };
    for _ in 0..500_000 {
        let (a, b, shifts) = (random(), random(), random());
        // Uniform bits seldom overlap in a sum, cancel, or land on a tie.
        let near = a.wrapping_add(b << 4 >> 4) ^ (b & SIGN);
        let short = |bits: u32, shift: u32| bits & u32::MAX << (7 + (shift & 15));
        visit(a, b);
        visit(a, near);
        visit(a, a ^ b >> 8 >> (shifts & 31) ^ (b & SIGN));
        visit(short(a, shifts >> 8), short(near, shifts >> 16));
    }
}
