//! Sorting.

/// The engine's one sort, since each instance of the library's costs kilobytes of flash.
#[inline(never)]
pub(crate) fn sort(keys: &mut [u64]) {
    if cfg!(target_pointer_width = "64") {
        return keys.sort_unstable();
    }
    // Shell's sort, with Knuth's gaps.
    let mut gap = 1;
    while gap < keys.len() / 3 {
        gap = 3 * gap + 1;
    }
    while gap > 0 {
        for mut index in gap..keys.len() {
            while index >= gap && keys[index - gap] > keys[index] {
                keys.swap(index - gap, index);
                index -= gap;
            }
        }
        gap /= 3;
    }
}
