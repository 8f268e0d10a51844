//! Where Tiled draws a map's cells and objects, in pixels with y downwards.

use tiled::{Map, ObjectAlignment, Orientation, StaggerAxis, StaggerIndex, Tileset};

use crate::geometry::{Affine, Point, point};

pub struct Grid<'a> {
    map: &'a Map,
    /// Of a cell.
    pub size: Point,
}

impl<'a> Grid<'a> {
    pub fn new(map: &'a Map) -> Self {
        let size = point(map.tile_width.into(), map.tile_height.into());
        Self { map, size }
    }

    pub fn is_hexagonal(&self) -> bool {
        self.map.orientation == Orientation::Hexagonal
    }

    /// The lower left corner of the box around a cell, where its tile's image stands.
    pub fn cell(&self, column: i32, row: i32) -> Point {
        let (x, y, size) = (f64::from(column), f64::from(row), self.size);
        let top_left = match self.map.orientation {
            Orientation::Isometric => {
                self.objects().point(point(x, y) * size.y) - point(size.x / 2.0, 0.0)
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
                    StaggerAxis::X => point(x * pitch(size.x), (y + shift(column)) * size.y),
                    StaggerAxis::Y => point((x + shift(row)) * size.x, y * pitch(size.y)),
                }
            }
            _ => point(x * size.x, y * size.y),
        };
        top_left + point(0.0, size.y)
    }

    /// The length of a hexagon's two sides that are upright or level. A diamond has none.
    fn side(&self) -> f64 {
        let side = self.map.hex_side_length.filter(|_| self.is_hexagonal());
        side.unwrap_or(0).into()
    }

    /// The corners of a cell that is not a rectangle, from the lower left of its box.
    pub fn outline(&self) -> Option<Vec<Point>> {
        if self.map.orientation == Orientation::Orthogonal {
            return None;
        }
        let (half, side) = (self.size * 0.5, self.side() / 2.0);
        let three = match self.map.stagger_axis {
            StaggerAxis::X => [
                point(-side, -half.y),
                point(side, -half.y),
                point(half.x, 0.0),
            ],
            StaggerAxis::Y => [
                point(0.0, -half.y),
                point(half.x, -side),
                point(half.x, side),
            ],
        };
        let corners = three.into_iter().chain(three.map(|corner| corner * -1.0));
        Some(
            corners
                .map(|corner| corner + point(half.x, -half.y))
                .collect(),
        )
    }

    /// From the coordinates of an object layer to the picture.
    pub fn objects(&self) -> Affine {
        if self.map.orientation != Orientation::Isometric {
            return Affine::IDENTITY;
        }
        let origin = point(f64::from(self.map.height) * self.size.x / 2.0, 0.0);
        Affine::shift(origin) * isometric(self.size)
    }

    /// The point of a tile object's image that its position gives, as shares from the top left.
    pub fn alignment(&self, tileset: &Tileset) -> Point {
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
        point(x, y)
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
fn isometric(cell: Point) -> Affine {
    let across = cell.x / cell.y / 2.0;
    Affine::linear(point(across, 0.5), point(-across, 0.5))
}
