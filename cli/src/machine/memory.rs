//! The machine's caches and memory bandwidth, against which the report holds a layout.

use std::hint::black_box;
use std::path::Path;
use std::time::{Duration, Instant};

use physlab_reports::Cache;

use super::program::answer;

type Line = [u64; 8];

/// The buffer is this many times the largest cache, within these bounds.
const BEYOND_CACHE: usize = 4;
const SMALLEST_BUFFER: usize = 128 << 20;
const LARGEST_BUFFER: usize = 2 << 30;
const PASSES: usize = if cfg!(debug_assertions) { 2 } else { 12 };
/// One core keeps more lines in flight when it walks several columns at once.
const STREAMS: usize = 8;

/// The data caches that one core sees, smallest first. It is empty where the system does not say.
pub fn caches() -> Vec<Cache> {
    let mut caches = match std::env::consts::OS {
        "macos" => sysctl_caches(|name| answer("sysctl", &["-n", name])),
        #[cfg(windows)]
        "windows" => super::windows::caches(),
        _ => sysfs_caches(Path::new("/sys/devices/system/cpu/cpu0/cache")),
    };
    caches.sort_by_key(|cache| cache.level);
    caches
}

fn sysfs_caches(folder: &Path) -> Vec<Cache> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let cache = |entry: std::fs::DirEntry| {
        let read = |name| std::fs::read_to_string(entry.path().join(name)).ok();
        let cache = Cache {
            level: read("level")?.trim().parse().ok()?,
            bytes: parse_size(&read("size")?)?,
        };
        (read("type")?.trim() != "Instruction").then_some(cache)
    };
    entries.filter_map(cache).collect()
}

fn sysctl_caches(ask: impl Fn(&str) -> Option<String>) -> Vec<Cache> {
    let cache = |(level, name)| {
        // On Apple silicon the plain names describe the slow cores. Only it has performance levels.
        let size = |group| parse_size(&ask(&format!("{group}.{name}cachesize"))?);
        let bytes = size("hw.perflevel0").or_else(|| size("hw"))?;
        Some(Cache { level, bytes })
    };
    [(1, "l1d"), (2, "l2"), (3, "l3")]
        .into_iter()
        .filter_map(cache)
        .collect()
}

/// Reads `32K`, `8M` or a plain count of bytes.
fn parse_size(text: &str) -> Option<u64> {
    let text = text.trim();
    let digits = text.trim_end_matches(['K', 'M']);
    let unit = match &text[digits.len()..] {
        "K" => 1 << 10,
        "M" => 1 << 20,
        _ => 1,
    };
    digits
        .parse::<u64>()
        .ok()?
        .checked_mul(unit)
        .filter(|&bytes| bytes > 0)
}

/// The bytes that one core reads plus writes in a second, updating in place a buffer far larger
/// than `caches`. It is `None` if there is no memory for the buffer.
///
/// This is the best pass of the best method, since a limit that is set too low flatters a layout.
pub fn bandwidth(caches: &[Cache]) -> Option<f64> {
    let largest = caches
        .iter()
        .map(|cache| cache.bytes as usize)
        .max()
        .unwrap_or(0);
    let bytes = largest
        .saturating_mul(BEYOND_CACHE)
        .clamp(SMALLEST_BUFFER, LARGEST_BUFFER);
    let mut buffer = touched_buffer(bytes / size_of::<Line>())?;
    // Unoptimised, the loop of `update_streams` would be slow, and would measure only itself.
    let methods: &[fn(&mut [Line]) -> usize] = if cfg!(debug_assertions) {
        &[shift]
    } else {
        &[shift, update_streams]
    };
    let rates = methods
        .iter()
        .cycle()
        .take(PASSES * methods.len())
        .map(|method| {
            let start = Instant::now();
            let lines = method(black_box(&mut buffer));
            rate(lines, start.elapsed())
        });
    rates.reduce(f64::max).filter(|rate| rate.is_finite())
}

fn rate(lines: usize, time: Duration) -> f64 {
    let read_and_written = 2 * lines * size_of::<Line>();
    read_and_written as f64 / time.as_secs_f64()
}

/// A buffer whose every page has been written, so that no pass meets a page fault.
fn touched_buffer(lines: usize) -> Option<Vec<Line>> {
    let mut buffer = Vec::new();
    buffer.try_reserve_exact(lines).ok()?;
    buffer.push([1; 8]);
    while buffer.len() < lines {
        buffer.extend_from_within(..buffer.len().min(lines - buffer.len()));
    }
    Some(buffer)
}

/// Moves everything down a line with the system's `memmove`, and returns how many lines it wrote.
fn shift(buffer: &mut [Line]) -> usize {
    buffer.copy_within(1.., 0);
    buffer.len() - 1
}

/// Adds 1 to every word of several columns side by side, and returns how many lines it wrote.
fn update_streams(buffer: &mut [Line]) -> usize {
    // Columns that are a power of two apart would share their cache sets.
    let length = buffer.len() / STREAMS - 67;
    let mut chunks = buffer.chunks_exact_mut(length);
    let mut columns: [_; STREAMS] = std::array::from_fn(|_| chunks.next().unwrap_or_default());
    for index in 0..length {
        for column in &mut columns {
            column[index].iter_mut().for_each(|word| *word += 1);
        }
    }
    length * STREAMS
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn data_caches_are_read_and_anything_else_is_left_out() {
        let folder = tempfile::tempdir().unwrap();
        let entries = [
            ("1", "Data", "48K"),
            ("1", "Instruction", "32K"),
            ("2", "Unified", "2M"),
            ("3", "Unified", "0K"),
            ("4", "Unified", "large"),
        ];
        for (index, (level, kind, size)) in entries.into_iter().enumerate() {
            let entry = folder.path().join(format!("index{index}"));
            std::fs::create_dir(&entry).unwrap();
            for (name, text) in [("level", level), ("type", kind), ("size", size)] {
                std::fs::write(entry.join(name), format!("{text}\n")).unwrap();
            }
        }
        let mut caches = sysfs_caches(folder.path());
        caches.sort_by_key(|cache| cache.level);
        assert_eq!(
            caches,
            [
                Cache {
                    level: 1,
                    bytes: 49_152
                },
                Cache {
                    level: 2,
                    bytes: 2_097_152
                }
            ]
        );
        assert_eq!(sysfs_caches(&folder.path().join("missing")), []);
    }

    #[test]
    fn a_mac_s_fast_cores_are_described_if_it_has_two_kinds() {
        let sizes = |has_levels: bool| {
            let caches = sysctl_caches(|name| match name {
                "hw.perflevel0.l2cachesize" if has_levels => Some("12582912".to_owned()),
                "hw.l2cachesize" => Some("4194304".to_owned()),
                _ => Some(String::new()),
            });
            Vec::from_iter(caches.iter().map(|cache| (cache.level, cache.bytes)))
        };
        assert_eq!(sizes(true), [(2, 12 << 20)]);
        assert_eq!(sizes(false), [(2, 4 << 20)]);
    }

    #[test]
    fn only_the_lines_that_a_pass_changes_are_counted_once_read_and_once_written() {
        for method in [shift, update_streams] {
            let before: Vec<Line> = (0..4096).map(|index| [index; 8]).collect();
            let mut after = before.clone();
            let counted = method(&mut after);
            assert_eq!(
                counted,
                before.iter().zip(&after).filter(|(a, b)| a != b).count()
            );
        }
        assert_eq!(rate(1000, Duration::from_secs(2)), 64_000.0);
        assert_eq!(touched_buffer(1000).unwrap(), [[1; 8]; 1000]);
    }
}
