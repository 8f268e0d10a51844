//! The closed room that a scene plays in.

use super::dice::Dice;

/// Coordinates in metres.
pub(super) type Point = (f64, f64);

/// Of the walls, the lid, and the ground under the floor's lowest point, which is at 0.
pub(super) const THICKNESS: f64 = 1.0;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Room {
    /// The ground's surface, from the left wall to the right one.
    pub floor: Vec<Point>,
    pub ground: Ground,
    pub height: f64,
    pub friction: f64,
    /// Whether it has its walls and its lid. Only shrinking takes them away.
    pub is_closed: bool,
}

/// What the floor is made of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Ground {
    /// A body for each stretch of the floor. A level floor of one stretch is a plain slab.
    Tiles,
    /// The same shapes on one body.
    Compound,
    /// One outline, which takes in the walls.
    Outline,
    /// One loop, solid from the inside, which takes in the walls and the lid.
    Chain,
    /// The same, solid from both sides.
    TwoSidedChain,
    /// A body with one segment for each stretch.
    Segments,
}

impl Ground {
    pub const ALL: [Self; 6] = [
        Self::Tiles,
        Self::Compound,
        Self::Outline,
        Self::Chain,
        Self::TwoSidedChain,
        Self::Segments,
    ];
}

impl Room {
    pub fn new(floor: Vec<Point>, ground: Ground) -> Self {
        Self {
            floor,
            ground,
            height: 10.0,
            friction: 0.6,
            is_closed: true,
        }
    }

    pub fn slab(half_width: f64) -> Self {
        Self::new(vec![(-half_width, 0.0), (half_width, 0.0)], Ground::Tiles)
    }

    /// A level floor, cut into stretches of one length.
    pub fn level(dice: &mut Dice, half_width: f64, ground: Ground) -> Self {
        let stretches = (2.0 * half_width / dice.pick(&[1.0, 2.0])).round();
        let cut = |index| (half_width * (2.0 * f64::from(index) / stretches - 1.0), 0.0);
        Self::new((0..=stretches as u32).map(cut).collect(), ground)
    }

    /// Steps and pits on a grid, as a level editor draws them.
    pub fn blocky(dice: &mut Dice, ground: Ground) -> Self {
        let (cell, mut floor) = (dice.pick(&[0.5, 1.0]), Vec::new());
        let mut x = -6.0;
        while x < 6.0 {
            let y = cell * f64::from(dice.count(0, 3));
            let end = (x + f64::from(dice.count(1, 3))).min(6.0);
            floor.extend([(x, y), (end, y)]);
            x = end;
        }
        floor.dedup();
        Self::new(floor, ground)
    }

    /// No slope is gentle, since a damped ball would creep down one for longer than a scene lasts.
    pub fn hilly(dice: &mut Dice, steepest: f64, ground: Ground) -> Self {
        let (mut x, mut y) = (-7.0, dice.between(0.0, 2.0));
        let mut floor = vec![(x, y)];
        while x < 7.0 {
            let run = f64::from(dice.count(1, 2)).min(7.0 - x);
            let rise = run * dice.between(0.2, steepest) * dice.pick(&[-1.0, -1.0, 0.0, 1.0, 1.0]);
            let mut heights = [y + rise, y - rise].into_iter();
            (x, y) = (
                x + run,
                heights.find(|y| (0.0..3.0).contains(y)).unwrap_or(y),
            );
            floor.push((x, y));
        }
        Self::new(floor, ground)
    }

    /// Ramps that each end in a sheer drop.
    pub fn ramps(dice: &mut Dice, ground: Ground) -> Self {
        let mut floor = vec![(-6.0, 0.0)];
        for middle in [-3.5, 0.0, 3.5] {
            let (half, height) = (dice.between(0.4, 1.2), dice.between(0.5, 1.5));
            let lip = (middle + half * dice.sign(), height);
            floor.extend([(middle - half, 0.0), lip, (middle + half, 0.0)]);
        }
        floor.push((6.0, 0.0));
        Self::new(floor, ground)
    }

    pub fn half_width(&self) -> f64 {
        -self.floor[0].0
    }

    pub fn is_level(&self) -> bool {
        self.floor.iter().all(|&(_, y)| y == 0.0)
    }

    /// The floor's greatest height within `reach` of `x`.
    pub fn top(&self, x: f64, reach: f64) -> f64 {
        let heights = self.floor.windows(2).filter_map(|ends| {
            let [(x0, y0), (x1, y1)] = [ends[0], ends[1]];
            let (from, to) = (x0.max(x - reach), x1.min(x + reach));
            let height = |x: f64| y0 + (y1 - y0) * (x - x0) / (x1 - x0);
            (x0 < x1 && from <= to).then(|| height(from).max(height(to)))
        });
        heights.fold(0.0, f64::max)
    }

    pub fn contains(&self, (x, y): Point) -> bool {
        x.abs() < self.half_width() && self.top(x, 0.0) < y && y < self.height
    }
}
