//! A chip's banks of memory, as probe-rs's registry lists them.

use std::ops::Range;

use probe_rs::Target;
use probe_rs::config::MemoryRegion;

pub(crate) fn size(range: &Range<u32>) -> u32 {
    range.end - range.start
}

/// The flash that the chip boots from and probe-rs can program, with the banks that follow it.
pub(crate) fn boot_flash(target: &Target) -> Option<Range<u32>> {
    let programmable = |address: &u64| {
        target
            .flash_algorithms
            .iter()
            .any(|it| it.flash_properties.address_range.contains(address))
    };
    let banks: Vec<_> = (target.memory_map.iter())
        .filter_map(MemoryRegion::as_nvm_region)
        .filter(|bank| bank.accessible_by(&target.cores[0].name) && bank.is_executable())
        .filter(|bank| programmable(&bank.range.start))
        .collect();
    // Some chips mark no bank as the one to boot from, but mirror their only one at address zero.
    let mirrored = target
        .memory_map
        .iter()
        .filter_map(MemoryRegion::as_nvm_region)
        .any(|bank| bank.range.start == 0);
    let boot = (banks.iter().find(|bank| bank.is_boot_memory()))
        .or_else(|| banks.iter().find(|bank| mirrored && !bank.is_alias))?;
    let start = u32::try_from(boot.range.start).ok()?;
    let run = merged(banks.iter().map(|bank| &bank.range))
        .into_iter()
        .find(|run| run.contains(&start))?;
    Some(start..run.end)
}

/// The flash that the chip boots from, whether or not probe-rs can program it.
pub(crate) fn flash_bytes(target: &Target) -> Option<u32> {
    let banks = target.memory_map.iter();
    let mut banks = banks.filter_map(MemoryRegion::as_nvm_region);
    let flash = boot_flash(target).or_else(|| {
        let boot = banks.find(|bank| bank.is_boot_memory())?;
        merged([&boot.range].into_iter()).pop()
    });
    flash.as_ref().map(size)
}

/// Joins ranges that touch or overlap.
pub(crate) fn merged<'a>(ranges: impl Iterator<Item = &'a Range<u64>>) -> Vec<Range<u32>> {
    let narrow =
        |range: &Range<u64>| Some(range.start.try_into().ok()?..range.end.try_into().ok()?);
    let mut runs: Vec<Range<u32>> = ranges.filter_map(narrow).collect();
    runs.sort_by_key(|run| run.start);
    runs.dedup_by(|next, run| {
        let joins = next.start <= run.end;
        if joins {
            run.end = run.end.max(next.end);
        }
        joins
    });
    runs
}
