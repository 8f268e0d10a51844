//! What a query asks, and what a cast answers.

use crate::base::handle::Handle;
use crate::base::math::Vec2;

/// Which shapes a query sees. It never sees one whose own mask is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct QueryFilter {
    /// The layers that it sees: all, by default.
    pub mask: u32,
    /// A body that it does not see, such as the one that asks.
    pub exclude: Option<Handle>,
    /// Whether it sees sensors: not by default.
    pub sensors: bool,
}

impl QueryFilter {
    /// Sees the solid shapes of those layers.
    pub const fn new(mask: u32) -> Self {
        Self {
            mask,
            exclude: None,
            sensors: false,
        }
    }

    /// The same, but blind to one body.
    pub const fn excluding(mut self, body: Handle) -> Self {
        self.exclude = Some(body);
        self
    }
}

impl Default for QueryFilter {
    fn default() -> Self {
        Self::new(u32::MAX)
    }
}

/// Where a cast first meets a body.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// Of several that are met at once, the lowest.
    pub body: Handle,
    /// Which piece of a compound body, likewise; 0 for any other body.
    pub piece: usize,
    /// How much of its way the cast had gone, from 0 to 1.
    pub fraction: f32,
    /// On the body's surface.
    pub point: Vec2,
    /// A unit vector out of that surface.
    pub normal: Vec2,
}
