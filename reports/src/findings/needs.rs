//! What a case needs of a chip, as the terminal and the report both say it.

use crate::run::Summary;
use crate::words::Quantity;

impl Summary {
    /// The RAM that the engine needs, as in `41.0 KiB of 128 KiB`.
    pub fn show_ram(&self) -> String {
        show(
            self.engine_ram_bytes,
            self.image_ram_bytes(),
            self.ram_bytes,
        )
    }

    /// The flash that the engine needs, likewise.
    pub fn show_flash(&self) -> String {
        show(self.engine_flash_bytes, self.flash_bytes, self.flash_limit)
    }

    /// The heap, the stack and the statics of the whole image.
    pub(crate) fn image_ram_bytes(&self) -> Option<u64> {
        let parts = [
            self.heap_bytes?,
            self.stack_bytes?,
            self.static_bytes.unwrap_or(0),
        ];
        Some(parts.into_iter().fold(0, u64::saturating_add))
    }

    /// Whether the engine's own needs are known to be within what the chip has.
    pub(crate) fn engine_fits(&self) -> bool {
        let fits = |needed: Option<u64>, room| needed.is_some() && needed <= room;
        fits(self.engine_ram_bytes, self.ram_bytes)
            && fits(self.engine_flash_bytes, self.flash_limit)
    }

    /// The chip's cache for code, if the engine is larger than that.
    pub fn outgrown_cache(&self) -> Option<u64> {
        (self.flash_cache_bytes).filter(|&cache| self.engine_flash_bytes > Some(cache))
    }
}

/// Older runs, and images of a user's own, have only the figure that includes the lab's player.
fn show(engine: Option<u64>, image: Option<u64>, room: Option<u64>) -> String {
    let bytes = |bytes: Option<u64>| Quantity::Bytes.show_or_dash(bytes.map(|bytes| bytes as f64));
    let room = room.map_or(String::new(), |_| format!(" of {}", bytes(room)));
    let whose = if engine.is_none() && image.is_some() {
        ", with the lab"
    } else {
        ""
    };
    format!("{}{room}{whose}", bytes(engine.or(image)))
}
