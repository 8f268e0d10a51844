//! Chains for an engine that is told each link's neighbours.

use physlab_engine::{Pose, Vec2};

/// Each link of a chain that lies at `pose`, as `[before, from, to, after]`: its ends, and the
/// points next to them. Beyond an end of an open chain, that point is the end itself.
pub fn chain_links(points: &[Vec2], closed: bool, pose: Pose) -> impl Iterator<Item = [Vec2; 4]> {
    let count = points.len();
    let links = if closed {
        count
    } else {
        count.saturating_sub(1)
    };
    (0..links).map(move |link| {
        [0, 1, 2, 3].map(|offset| {
            let index = match closed {
                true => (link + offset + count - 1) % count,
                false => (link + offset).clamp(1, count) - 1,
            };
            pose.apply(points[index])
        })
    })
}

#[cfg(test)]
mod tests {
    use alloc::vec::Vec;

    use super::*;

    #[test]
    fn a_closed_chain_wraps_around_and_an_open_one_repeats_its_ends() {
        let points = [0.0, 1.0, 2.0].map(|x| Vec2::new(x, x * x));
        let xs = |closed| {
            let links = chain_links(&points, closed, Pose::default());
            links
                .map(|link| link.map(|point| point.x as u8))
                .collect::<Vec<_>>()
        };
        assert_eq!(xs(false), [[0, 0, 1, 2], [0, 1, 2, 2]]);
        assert_eq!(xs(true), [[2, 0, 1, 2], [0, 1, 2, 0], [1, 2, 0, 1]]);
    }
}
