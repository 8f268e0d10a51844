//! Seeded random values. They use no platform maths, so a seed means the same on every target.

use physlab_engine::{Pose, Rotation, Shape, Vec2};

/// SplitMix64.
pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ (mixed >> 31)
    }

    pub fn below(&mut self, bound: usize) -> usize {
        (self.bits() % bound as u64) as usize
    }

    pub fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * ((self.bits() >> 40) as f32 / (1 << 24) as f32)
    }

    /// A point of the square that reaches `reach` from the origin.
    pub fn point(&mut self, reach: f32) -> Vec2 {
        Vec2::new(self.between(-reach, reach), self.between(-reach, reach))
    }

    pub fn rotation(&mut self) -> Rotation {
        Rotation::from_angle(self.between(-3.1, 3.1))
    }

    pub fn pose(&mut self, reach: f32) -> Pose {
        Pose {
            position: self.point(reach),
            rotation: self.rotation(),
        }
    }

    /// A circle, a box, a polygon or, less often, a segment, about a metre across.
    pub fn shape(&mut self) -> Shape {
        if self.one_in(8) {
            let half = self
                .rotation()
                .apply(Vec2::new(self.between(0.3, 0.9), 0.0));
            let middle = self.point(0.2);
            return Shape::segment(middle - half, middle + half).unwrap();
        }
        self.solid()
    }

    /// A shape with an area.
    pub fn solid(&mut self) -> Shape {
        match self.below(3) {
            0 => Shape::circle(self.between(0.2, 0.6)).unwrap(),
            1 => Shape::rectangle(self.between(0.3, 1.3), self.between(0.3, 1.3)).unwrap(),
            _ => self.polygon(),
        }
    }

    /// Three to eight points of an ellipse that is off the origin, in either winding.
    fn polygon(&mut self) -> Shape {
        let count = 3 + self.below(6);
        let (width, height) = (self.between(0.35, 0.7), self.between(0.35, 0.7));
        let middle = self.point(0.15);
        let turn = self.pick(&[1.0, -1.0]) * std::f32::consts::TAU / count as f32;
        let points: Vec<Vec2> = (0..count)
            .map(|index| {
                let at = Rotation::from_angle(turn * (index as f32 + self.between(-0.2, 0.2)));
                middle + Vec2::new(width * at.cos, height * at.sin)
            })
            .collect();
        Shape::polygon(&points).unwrap()
    }
}
