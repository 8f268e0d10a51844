//! What Windows says of the caches.
#![allow(unsafe_code)]

use physlab_reports::Cache;
use windows_sys::Win32::System::SystemInformation::{
    CacheData, CacheUnified, GetLogicalProcessorInformation, RelationCache,
    SYSTEM_LOGICAL_PROCESSOR_INFORMATION as Entry,
};

/// It describes one group of at most 64 processors, each with a few entries.
const MOST_ENTRIES: usize = 1024;

/// The data caches of the first processor.
pub fn caches() -> Vec<Cache> {
    let mut entries = vec![Entry::default(); MOST_ENTRIES];
    let mut bytes = size_of_val(&entries[..]) as u32;
    // SAFETY: the buffer has as many bytes as it is said to.
    if unsafe { GetLogicalProcessorInformation(entries.as_mut_ptr(), &mut bytes) } == 0 {
        return Vec::new();
    }
    entries.truncate(bytes as usize / size_of::<Entry>());
    entries.retain(|entry| entry.Relationship == RelationCache && entry.ProcessorMask & 1 != 0);
    // SAFETY: an entry of this relationship holds a cache.
    let caches = entries.iter().map(|entry| unsafe { entry.Anonymous.Cache });
    caches
        .filter(|cache| [CacheData, CacheUnified].contains(&cache.Type))
        .map(|cache| Cache {
            level: cache.Level,
            bytes: cache.Size.into(),
        })
        .collect()
}
