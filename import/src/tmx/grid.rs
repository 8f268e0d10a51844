//! Where Tiled draws a map's cells and objects, in pixels with y downwards.

use glam::{DAffine2, DVec2, dvec2};
use tiled::{Map, ObjectAlignment, Orientation, StaggerAxis, StaggerIndex, Tileset};

pub struct Grid<'a> {
    map: &'a Map,
    /// Of a cell.
    pub size: DVec2,
}

impl<'a> Grid<'a> {
    pub fn new(map: &'a Map) -> Self {
        let size = dvec2(map.tile_width.into(), map.tile_height.into());
        Self { map, size }
    }

    pub fn is_hexagonal(&self) -> bool {
        self.map.orientation == Orientation::Hexagonal
    }

    /// The lower left corner of the box around a cell, where its tile's image stands.
    pub fn cell(&self, column: i32, row: i32) -> DVec2 {
        let (x, y, size) = (f64::from(column), f64::from(row), self.size);
        let top_left = match self.map.orientation {
            Orientation::Isometric => {
                self.objects().transform_point2(dvec2(x, y) * size.y) - dvec2(size.x / 2.0, 0.0)
            }
            Orientation::Staggered | Orientation::Hexagonal => {
                let odd_is_shifted = self.map.stagger_index == StaggerIndex::Odd;
                let shift = |index: i32| {
                    if (index & 1 == 1) == odd_is_shifted {
                        0.5
                    } else {
                        0.0
                    }
                };
                let pitch = |size: f64| (size + self.side()) / 2.0;
                match self.map.stagger_axis {
                    StaggerAxis::X => dvec2(x * pitch(size.x), (y + shift(column)) * size.y),
                    StaggerAxis::Y => dvec2((x + shift(row)) * size.x, y * pitch(size.y)),
                }
            }
            _ => dvec2(x, y) * size,
        };
        top_left + dvec2(0.0, size.y)
    }

    /// The length of a hexagon's two sides that are upright or level. A diamond has none.
    fn side(&self) -> f64 {
        let side = self.map.hex_side_length.filter(|_| self.is_hexagonal());
        side.unwrap_or(0).into()
    }

    /// The corners of a cell that is not a rectangle, from the lower left of its box.
    pub fn outline(&self) -> Option<Vec<DVec2>> {
        if self.map.orientation == Orientation::Orthogonal {
            return None;
        }
        let (half, side) = (self.size * 0.5, self.side() / 2.0);
        let three = match self.map.stagger_axis {
            StaggerAxis::X => [
                dvec2(-side, -half.y),
                dvec2(side, -half.y),
                dvec2(half.x, 0.0),
            ],
            StaggerAxis::Y => [
                dvec2(0.0, -half.y),
                dvec2(half.x, -side),
                dvec2(half.x, side),
            ],
        };
        let corners = three.into_iter().chain(three.map(|corner| corner * -1.0));
        Some(
            corners
                .map(|corner| corner + dvec2(half.x, -half.y))
                .collect(),
        )
    }

    /// From the coordinates of an object layer to the picture.
    pub fn objects(&self) -> DAffine2 {
        if self.map.orientation != Orientation::Isometric {
            return DAffine2::IDENTITY;
        }
        let origin = dvec2(f64::from(self.map.height) * self.size.x / 2.0, 0.0);
        DAffine2::from_translation(origin) * isometric(self.size)
    }

    /// The point of a tile object's image that its position gives, as shares from the top left.
    pub fn alignment(&self, tileset: &Tileset) -> DVec2 {
        use ObjectAlignment::*;
        let (x, y) = match tileset.object_alignment {
            Unspecified if self.map.orientation == Orientation::Isometric => (0.5, 1.0),
            TopLeft => (0.0, 0.0),
            Top => (0.5, 0.0),
            TopRight => (1.0, 0.0),
            Left => (0.0, 0.5),
            Center => (0.5, 0.5),
            Right => (1.0, 0.5),
            BottomLeft | Unspecified => (0.0, 1.0),
            Bottom => (0.5, 1.0),
            BottomRight => (1.0, 1.0),
        };
        dvec2(x, y)
    }

    /// The height of the picture, whose lower left corner becomes the origin of the world. An
    /// infinite map has no bottom, so its own origin is kept.
    pub fn height(&self) -> f64 {
        let last = |cells: u32| i32::try_from(cells).unwrap_or(i32::MAX).max(1) - 1;
        let (column, row) = (last(self.map.width), last(self.map.height));
        match self.map.infinite() {
            true => 0.0,
            false => self
                .cell(column, row)
                .y
                .max(self.cell((column - 1).max(0), row).y),
        }
    }
}

/// Both axes of an isometric map count in units of a cell's height.
fn isometric(cell: DVec2) -> DAffine2 {
    let across = cell.x / cell.y / 2.0;
    DAffine2::from_cols(dvec2(across, 0.5), dvec2(-across, 0.5), DVec2::ZERO)
}
