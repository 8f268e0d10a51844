//! Prefetching of the bodies that another core has just written. A kernel that met them one block
//! at a time would wait for each line in turn, and again to own it.

use super::{ContactPass, Frame};
use crate::base::prefetch;
use crate::bodies::layout::Group;

/// # Safety
/// The rows must exist.
pub(super) unsafe fn bodies(frame: &Frame, pass: ContactPass, rows: &[u32]) -> bool {
    let (written, read) = match pass {
        ContactPass::Prepare => (None, Some(Group::Pose)),
        ContactPass::Relax { .. } => (Some(Group::Velocity), Some(Group::Travel)),
        ContactPass::Correct => (Some(Group::Travel), None),
        _ => (Some(Group::Velocity), None),
    };
    for (group, own) in [(written, true), (read, false)] {
        let Some(group) = group.filter(|_| cfg!(target_arch = "x86_64")) else {
            continue;
        };
        let addresses = frame.bodies.moving.table.addresses(group);
        let step = addresses.field_step;
        for field in 0..if step == 1 { 1 } else { group.width() } {
            for &row in rows {
                // SAFETY: the caller vouches for the row.
                prefetch::line(
                    unsafe { addresses.first(row as usize).add(field * step) },
                    own,
                );
            }
        }
    }
    false
}
