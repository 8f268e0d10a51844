//! What only joints ask of a wide vector.

use crate::base::lanes::Lanes;
use crate::base::wide_math::WideVec;
use crate::joints::field::SHORTEST;
use core::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};

impl<V: Lanes> WideVec<V> {
    #[inline(always)]
    pub fn cross(self, other: Self) -> V {
        self.x * other.y - self.y * other.x
    }

    /// The unit vector, or the x axis if it is too short to have a direction.
    #[inline(always)]
    pub fn direction(self) -> Self {
        let (length, one) = (self.dot(self).root(), V::splat(1.0));
        let (long, unit) = (length.above(V::splat(SHORTEST)), self * (one / length));
        Self::select(long, unit, Self::new(one, V::zero()))
    }

    /// The angle of a unit vector, from −π to π, to about 10⁻⁶ rad.
    #[inline(always)]
    pub fn angle(self) -> V {
        let (x, y, zero) = (self.x.magnitude(), self.y.magnitude(), V::zero());
        let (short, long) = (x.lesser(y), x.greater(y));
        // The series converges quickly only below tan(π/8), so steeper vectors are first turned back.
        let steep = short.above(long * V::splat(0.4142));
        let tangent = V::select(steep, short - long, short) / V::select(steep, short + long, long);
        let mut series = zero;
        for factor in [1.0 / 11.0, 1.0 / 9.0, 1.0 / 7.0, 1.0 / 5.0, 1.0 / 3.0, 1.0] {
            series = V::splat(factor) - tangent * tangent * series;
        }
        let octant = V::select(steep, V::splat(FRAC_PI_4), zero) + tangent * series;
        let quadrant = V::select(y.above(x), V::splat(FRAC_PI_2) - octant, octant);
        let half = V::select(zero.above(self.x), V::splat(PI) - quadrant, quadrant);
        V::select(zero.above(self.y), zero - half, half)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_angle_is_right_all_around() {
        for angle in (-314..=314).map(|step| step as f32 * 0.01) {
            let found = super::WideVec::new(angle.cos(), angle.sin()).angle();
            assert!((found - angle).abs() < 2e-6, "{angle}: {found}");
        }
    }
}
