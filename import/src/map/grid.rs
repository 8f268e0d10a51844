//! Where an editor draws a map's cells and objects, in pixels with y downwards.

use glam::{DAffine2, DVec2, dvec2};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Orientation {
    Orthogonal,
    /// Each row is `x` pixels to the right of the one above, and each column `y` below the last.
    Oblique(DVec2),
    Isometric,
    Staggered(Stagger),
}

/// Every other row or column is shifted by half a cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stagger {
    pub columns: bool,
    pub odd: bool,
    /// The length of a hexagon's two sides that are upright or level. A diamond has none.
    pub side: Option<f64>,
}

#[derive(Clone, Copy, Debug)]
pub struct Grid {
    pub orientation: Orientation,
    /// Of a cell.
    pub size: DVec2,
    pub columns: i32,
    pub rows: i32,
    pub infinite: bool,
}

impl Grid {
    pub fn is_hexagonal(&self) -> bool {
        matches!(self.orientation, Orientation::Staggered(stagger) if stagger.side.is_some())
    }

    /// The lower left corner of the box around a cell, where its tile's image stands.
    pub fn cell(&self, column: i32, row: i32) -> DVec2 {
        let (x, y, size) = (f64::from(column), f64::from(row), self.size);
        let top_left = match self.orientation {
            Orientation::Orthogonal => dvec2(x, y) * size,
            Orientation::Oblique(skew) => dvec2(x, y) * size + dvec2(y + 1.0, x) * skew,
            Orientation::Isometric => {
                self.objects().transform_point2(dvec2(x, y) * size.y) - dvec2(size.x / 2.0, 0.0)
            }
            Orientation::Staggered(Stagger { columns, odd, side }) => {
                let shift = |index: i32| if (index & 1 == 1) == odd { 0.5 } else { 0.0 };
                let pitch = |size: f64| (size + side.unwrap_or(0.0)) / 2.0;
                match columns {
                    true => dvec2(x * pitch(size.x), (y + shift(column)) * size.y),
                    false => dvec2((x + shift(row)) * size.x, y * pitch(size.y)),
                }
            }
        };
        top_left + dvec2(0.0, size.y)
    }

    /// The corners of a cell that is not a rectangle, from where its tile's image stands.
    pub fn outline(&self) -> Option<Vec<DVec2>> {
        let (columns, side) = match self.orientation {
            Orientation::Orthogonal => return None,
            Orientation::Oblique(skew) => {
                let (across, up) = (dvec2(self.size.x, skew.y), -dvec2(skew.x, self.size.y));
                return Some(vec![DVec2::ZERO, across, across + up, up]);
            }
            Orientation::Isometric => (false, 0.0),
            Orientation::Staggered(stagger) => (stagger.columns, stagger.side.unwrap_or(0.0) / 2.0),
        };
        let half = self.size * 0.5;
        let three = match columns {
            true => [(-side, -half.y), (side, -half.y), (half.x, 0.0)],
            false => [(0.0, -half.y), (half.x, -side), (half.x, side)],
        };
        let three = three.map(DVec2::from);
        let corners = three.into_iter().chain(three.map(|corner| corner * -1.0));
        Some(
            corners
                .map(|corner| corner + dvec2(half.x, -half.y))
                .collect(),
        )
    }

    /// From the coordinates of an object layer to the picture.
    pub fn objects(&self) -> DAffine2 {
        match self.orientation {
            Orientation::Orthogonal | Orientation::Staggered(_) => DAffine2::IDENTITY,
            Orientation::Oblique(skew) => {
                let across = dvec2(1.0, skew.y / self.size.x);
                DAffine2::from_cols(across, dvec2(skew.x / self.size.y, 1.0), DVec2::ZERO)
            }
            Orientation::Isometric => {
                let origin = dvec2(f64::from(self.rows) * self.size.x / 2.0, 0.0);
                DAffine2::from_translation(origin) * isometric(self.size)
            }
        }
    }

    /// The point of a tile object's image that its position gives, unless its tileset names one.
    pub fn alignment(&self) -> DVec2 {
        match self.orientation {
            Orientation::Isometric => dvec2(0.5, 1.0),
            _ => dvec2(0.0, 1.0),
        }
    }

    /// The height of the picture, whose lower left corner becomes the origin of the world. An
    /// infinite map has no bottom, so its own origin is kept.
    pub fn height(&self) -> f64 {
        let (column, row) = (self.columns.max(1) - 1, self.rows.max(1) - 1);
        let bottom = |column| self.cell(column, row).y;
        match self.orientation {
            _ if self.infinite => 0.0,
            Orientation::Oblique(_) => bottom(0).max(bottom(column + 1)),
            _ => bottom(column).max(bottom((column - 1).max(0))),
        }
    }
}

/// Both axes of an isometric map count in units of a cell's height.
fn isometric(cell: DVec2) -> DAffine2 {
    let across = cell.x / cell.y / 2.0;
    DAffine2::from_cols(dvec2(across, 0.5), dvec2(-across, 0.5), DVec2::ZERO)
}
