//! The box around a moving body, at any width.

use crate::base::compact;
use crate::base::lanes::Lanes;

compact! {
    /// The smaller of the boxes around a shape's turned box and around its circle, which is exact for
    /// boxes and for circles.
    #[inline(always)]
    pub(crate) fn bounds_of<V: Lanes>([x, y, cos, sin]: [V; 4], extent: [V; 5], padding: V) -> [V; 4] {
        let [half_x, half_y, radius, middle_x, middle_y] = extent;
        let x = x + (cos * middle_x - sin * middle_y);
        let y = y + (sin * middle_x + cos * middle_y);
        let (cos, sin) = (cos.magnitude(), sin.magnitude());
        let reach_x = (cos * half_x + sin * half_y).lesser(radius) + padding;
        let reach_y = (sin * half_x + cos * half_y).lesser(radius) + padding;
        [x - reach_x, y - reach_y, x + reach_x, y + reach_y]
    }
}

/// Bounds on how far a body's centre has moved between two poses, and its turn has moved any point.
#[inline(always)]
pub(crate) fn reach_of<V: Lanes>(
    from: [V; 4],
    to: [V; 4],
    [radius, middle_x, middle_y]: [V; 3],
) -> [V; 2] {
    let turn = (to[2] - from[2]).magnitude() + (to[3] - from[3]).magnitude();
    [
        (to[0] - from[0]).magnitude() + (to[1] - from[1]).magnitude(),
        turn * (radius + (middle_x.magnitude() + middle_y.magnitude())),
    ]
}

/// An odometer after some more way. It rounds up, so that a short way is never lost in a long one.
#[inline(always)]
pub(crate) fn odometer_after<V: Lanes>(odometer: V, way: V) -> V {
    (odometer + way) * V::splat(1.0 + 4.0 * f32::EPSILON)
}
