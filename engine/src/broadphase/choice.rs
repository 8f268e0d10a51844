//! How `Auto` chooses between the tree and the grid. The choice changes no result.

use super::tracker::escape_rate;
use crate::bodies::{Bodies, Place};

/// `Auto` looks at a sample of the bodies this often, in steps.
const REVIEW_PERIOD: u32 = 8;
const REVIEW_SAMPLE: usize = 32;
/// The shares of the awake bodies that may need a new place in the tree each step: below the first
/// the tree is taken up, and above the second it is left.
const CALM: f32 = 0.06;
const BUSY: f32 = 0.12;
/// Building the grid costs as much as this many new places, however few the bodies.
const GRID_OVERHEAD: f32 = 4.0;
/// A tree that is left at once was a wrong guess, as when bodies spin or crowd. The wait before the
/// next try then doubles, up to this many reviews.
const LONGEST_WAIT: u32 = 64;

#[derive(Clone, Copy, Default)]
pub(super) struct Choice {
    /// Since the last review: the steps, and the new places that the tree has needed, or would have.
    steps: u32,
    changes: usize,
    /// The reviews since the method changed, and how many must pass before the tree is tried.
    reviews: u32,
    wait: u32,
}

impl Choice {
    /// Hears of a body that was added or placed. The opening scene does not count.
    pub fn count_change(&mut self) {
        self.changes = self.changes.wrapping_add(usize::from(self.steps > 0));
    }

    /// Hears of work that costs the tree as much as that many new places.
    pub fn count_escapes(&mut self, escapes: usize) {
        self.changes = self.changes.wrapping_add(escapes);
    }

    /// Counts a step, and says whether to take up the other method. `misses` are the grid's, for each shape.
    pub fn should_switch(&mut self, bodies: &Bodies, on_tree: bool, misses: f32) -> bool {
        self.steps = self.steps % REVIEW_PERIOD + 1;
        if self.steps < REVIEW_PERIOD {
            return false;
        }
        let changes = core::mem::take(&mut self.changes);
        let awake = bodies.moving.awake;
        if awake == 0 {
            return false;
        }
        let rate = changes as f32 / (awake as f32 * REVIEW_PERIOD as f32);
        self.reviews = self.reviews.saturating_add(1);
        let overhead = GRID_OVERHEAD / awake as f32;
        let switch = if on_tree {
            rate > BUSY + overhead
        } else {
            // A new place costs more, the more neighbours it must find and test.
            self.reviews > self.wait
                && rate + (1.0 + misses) * sampled_escape_rate(bodies) < CALM + overhead
        };
        if switch {
            if on_tree {
                let at_once = self.reviews <= 2;
                self.wait = u32::from(at_once) * (2 * self.wait + 1).min(LONGEST_WAIT);
            }
            self.reviews = 0;
        }
        switch
    }
}

fn sampled_escape_rate(bodies: &Bodies) -> f32 {
    let awake = bodies.moving.awake;
    let sample = REVIEW_SAMPLE.min(awake);
    let places = (0..sample).map(|index| Place::moving((2 * index + 1) * (awake / sample) / 2));
    places.map(|place| escape_rate(bodies, place)).sum::<f32>() / sample as f32
}
