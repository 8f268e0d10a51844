//! Moves the rows, or the pairs of rows, that pass a test to the front.

/// Moves the rows that are not left over to the front, and counts them.
pub(super) fn partition(rows: &mut [u32], is_left_over: impl Fn(u32) -> bool) -> usize {
    let mut large = 0;
    for index in 0..rows.len() {
        if !is_left_over(rows[index]) {
            rows.swap(large, index);
            large += 1;
        }
    }
    large
}

/// Moves the pairs that are not rejected to the front, and gives them. It asks about many before it
/// moves any, since the CPU may not read ahead of a write whose place it does not know yet.
#[inline(always)]
pub(super) fn sift(
    pairs: &mut [[u32; 2]],
    mut reject: impl FnMut(usize, usize) -> bool,
) -> &mut [[u32; 2]] {
    let mut kept = 0;
    for first in (0..pairs.len()).step_by(u64::BITS as usize) {
        let mut keeps = 0u64;
        for (bit, &[a, b]) in (0..u64::BITS).zip(&pairs[first..]) {
            keeps |= u64::from(!reject(a as usize, b as usize)) << bit;
        }
        while keeps != 0 {
            pairs[kept] = pairs[first + keeps.trailing_zeros() as usize];
            (kept, keeps) = (kept + 1, keeps & (keeps - 1));
        }
    }
    &mut pairs[..kept]
}
