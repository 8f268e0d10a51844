//! Conversions through `mint`, which glam, nalgebra, cgmath and others also convert to and from.

use super::math::Vec2;

macro_rules! convert {
    ($($other:ident),*) => {$(
        impl From<mint::$other<f32>> for Vec2 {
            #[inline]
            fn from(mint::$other { x, y }: mint::$other<f32>) -> Self {
                Self { x, y }
            }
        }

        impl From<Vec2> for mint::$other<f32> {
            #[inline]
            fn from(Vec2 { x, y }: Vec2) -> Self {
                Self { x, y }
            }
        }
    )*};
}

convert!(Vector2, Point2);

impl mint::IntoMint for Vec2 {
    type MintType = mint::Vector2<f32>;
}

#[cfg(test)]
mod tests {
    use super::*;
    use mint::{IntoMint, Point2, Vector2};

    #[test]
    fn vectors_and_points_keep_their_axes_both_ways() {
        let ours = Vec2::new(1.5, -2.0);
        let vector: <Vec2 as IntoMint>::MintType = Vector2 { x: 1.5, y: -2.0 };
        let point = Point2 { x: 1.5, y: -2.0 };
        assert_eq!((ours.into(), ours.into()), (vector, point));
        assert_eq!((vector.into(), point.into()), (ours, ours));
    }
}
