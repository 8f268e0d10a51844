//! QEMU turns a breakpoint instruction into a fault. So wherever the firmware's one way to halt is
//! stored, a GDB breakpoint is set.

use std::collections::BTreeSet;

use super::error::Result;
use super::gdb::Gdb;

#[derive(Debug)]
pub(super) struct HaltSites {
    /// A whole aligned word. Less would also match float data and halves of longer instructions, and
    /// QEMU crawls through a page that holds a breakpoint.
    code: u32,
    sites: BTreeSet<u32>,
}

impl HaltSites {
    pub(super) fn new(code: u32) -> Self {
        Self {
            code,
            sites: BTreeSet::new(),
        }
    }

    pub(super) fn contains(&self, pc: u32) -> bool {
        self.sites.contains(&pc)
    }

    /// Writes memory, and moves the breakpoints to match.
    pub(super) fn store(&mut self, gdb: &mut Gdb, address: u32, bytes: &[u8]) -> Result<()> {
        gdb.write(address, bytes)?;
        let overwritten = address..address + bytes.len() as u32;
        for site in self.sites.extract_if(overwritten, |_| true) {
            gdb.set_breakpoint(site, false)?;
        }
        for (site, word) in (address..).step_by(4).zip(bytes.chunks(4)) {
            if word == self.code.to_le_bytes() && self.sites.insert(site) {
                gdb.set_breakpoint(site, true)?;
            }
        }
        Ok(())
    }
}
