//! Packs a frame's rows into text, as their changes since the frame before.
//!
//! A row is a key and a fixed count of whole numbers. For each row that is new, changed or gone,
//! in order of key, the text has a head: 16 times the count of keys skipped, plus the count of
//! numbers that follow. Those are the changes of the row's first numbers; the rest are as they
//! were, and a new row starts from zeros. A count of 0 removes the row. So what rests costs nothing.
//!
//! A number is zigzag-coded and written five bits to a character, low bits first.
//! `render/replay/unpack.js` holds the other decoder.

/// The first 32 end a number, and the other 32 continue it. None needs escaping in JSON or HTML.
const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
const LONGEST_NUMBER: u32 = 10;
const COUNTS: u64 = 16;
/// Keys and numbers stay below this, which keeps every sum exact in a browser's doubles.
pub const LARGEST: i64 = 1 << 44;

pub type Numbers = [i64; 8];
pub type Row = (u64, Numbers);

/// Both are in order of key.
pub fn encode(before: &[Row], now: &[Row]) -> String {
    let mut text = String::new();
    let mut next = 0;
    let mut write = |key: u64, changes: &[i64]| {
        push(
            &mut text,
            ((key - next) * COUNTS) as i64 + changes.len() as i64,
        );
        changes.iter().for_each(|change| push(&mut text, *change));
        next = key + 1;
    };
    let mut before = before.iter().peekable();
    for (key, numbers) in now {
        while let Some((gone, _)) = before.next_if(|(old, _)| old < key) {
            write(*gone, &[]);
        }
        let old = before.next_if(|(old, _)| old == key);
        let mut changes = *numbers;
        if let Some((_, old)) = old {
            if old == numbers {
                continue;
            }
            changes
                .iter_mut()
                .zip(old)
                .for_each(|(change, old)| *change -= old);
        }
        let last = changes.iter().rposition(|change| *change != 0);
        write(*key, &changes[..=last.unwrap_or(0)]);
    }
    before.for_each(|(gone, _)| write(*gone, &[]));
    text
}

pub fn decode(before: &[Row], text: &str) -> Option<Vec<Row>> {
    let mut now = Vec::with_capacity(before.len());
    let mut before = before.iter().copied().peekable();
    let mut digits = text.bytes();
    let mut next = 0u64;
    while digits.len() > 0 {
        let head = u64::try_from(pop(&mut digits)?).ok()?;
        let key = next.checked_add(head / COUNTS)?;
        next = key.checked_add(1)?;
        while let Some(kept) = before.next_if(|(old, _)| *old < key) {
            now.push(kept);
        }
        let (_, mut numbers) = before.next_if(|(old, _)| *old == key).unwrap_or_default();
        let changed = numbers.get_mut(..(head % COUNTS) as usize)?;
        if !changed.is_empty() {
            for number in changed {
                *number = number.checked_add(pop(&mut digits)?)?;
            }
            now.push((key, numbers));
        }
    }
    now.extend(before);
    Some(now)
}

fn push(text: &mut String, number: i64) {
    let mut bits = ((number << 1) ^ (number >> 63)) as u64;
    while bits >= 32 {
        text.push(char::from(DIGITS[32 + (bits % 32) as usize]));
        bits /= 32;
    }
    text.push(char::from(DIGITS[bits as usize]));
}

pub fn pop(digits: &mut impl Iterator<Item = u8>) -> Option<i64> {
    const VALUES: [Option<u8>; 256] = {
        let (mut values, mut value) = ([None; 256], 0);
        while value < DIGITS.len() {
            values[DIGITS[value] as usize] = Some(value as u8);
            value += 1;
        }
        values
    };
    let (values, mut bits) = (&VALUES, 0);
    for place in 0..LONGEST_NUMBER {
        let digit = values[usize::from(digits.next()?)]?;
        bits |= i64::from(digit % 32) << (5 * place);
        if digit < 32 {
            return Some((bits >> 1) ^ -(bits & 1));
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_change_reads_back_and_no_change_is_no_text() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut before = Vec::new();
        for _ in 0..300 {
            let keys = [0, 1, 2, 3, 40, 41, LARGEST as u64 - 1];
            let now: Vec<Row> = (keys.into_iter())
                .filter_map(|key| {
                    let numbers =
                        [(); 8].map(|()| [0, 0, 0, 0, 0, 7, LARGEST, -LARGEST][random.usize(..8)]);
                    random.bool().then_some((key, numbers))
                })
                .collect();
            assert_eq!(decode(&before, &encode(&before, &now)).as_ref(), Some(&now));
            assert_eq!(encode(&now, &now), "");
            before = now;
        }
    }
}
