//! The order in which the awake joints are solved.

use super::{COLOURS, Class};
use alloc::vec::Vec;

pub(crate) type Span = crate::base::rows::Span<Class>;

#[derive(Default)]
pub(crate) struct Schedule {
    pub(super) spans: Vec<Span>,
    /// Where each colour's spans begin, and then those of the overflow.
    pub(super) starts: [u32; COLOURS as usize + 1],
}

impl Schedule {
    pub fn len(&self) -> usize {
        self.spans.len()
    }

    /// For each colour, spans that start at their block's first row.
    pub fn colours(&self) -> impl Iterator<Item = &[Span]> {
        let ranges = self.starts.windows(2).filter(|ends| ends[0] < ends[1]);
        ranges.map(|ends| &self.spans[ends[0] as usize..ends[1] as usize])
    }

    /// One span for each joint without a colour, in the order of slots. They are solved one at a time.
    pub fn overflow(&self) -> &[Span] {
        &self.spans[self.starts[usize::from(COLOURS)] as usize..]
    }
}
