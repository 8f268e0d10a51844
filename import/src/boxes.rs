//! Finds room for boxes to drop into a level where nothing moves.
//!
//! The level is laid on a grid. A cell is *open* if a box in it would touch nothing and has
//! something solid to land on. The largest blocks of open cells share the boxes, so a cave gets
//! them inside it. Whatever is left over falls from above the level.

use glam::{DVec2, dvec2};
use physlab_scenarios::engine::BodyKind;

use crate::geometry;
use crate::level::Level;

/// A box's side, and how far it may be moved at random, as shares of a cell.
const SIDE: f64 = 0.6;
const JITTER: f64 = 0.05;
/// Edges are tried at this many points in a cell, and block it if one is this near its middle.
const SAMPLES: f64 = 8.0;
const REACH: f64 = 0.45;
/// A level is between these numbers of cells across.
const FEWEST_CELLS: f64 = 8.0;
const MOST_CELLS: f64 = 1024.0;
/// Keeps the work of a level with many long edges within bounds.
const MOST_EDGE_CELLS: f64 = 4e6;
const MOST_BLOCKS: usize = 12;

#[derive(Debug)]
pub struct Boxes {
    pub count: usize,
    pub side: f64,
    pub spacing: f64,
    pub jitter: f64,
    /// The layers that the level's shapes meet.
    pub layer: u32,
    pub inside: Vec<Block>,
    /// One row above the level, which can be repeated upwards without end.
    pub above: Block,
}

#[derive(Debug)]
pub struct Block {
    /// The middle of its top left cell.
    pub start: DVec2,
    pub columns: usize,
    /// Its number of cells.
    pub room: usize,
}

pub fn plan(level: &Level) -> Option<Boxes> {
    if (level.bodies.iter()).any(|body| body.def.kind == BodyKind::Dynamic) {
        return None;
    }
    let mut masks = u32::MAX;
    let mut boundaries = Vec::new();
    for body in &level.bodies {
        for part in body.parts.iter().filter(|part| !part.material.sensor) {
            let (points, closed) = part.shape.boundary();
            let place =
                |point: DVec2| body.to_world(part.position + point.rotate_angle(part.angle));
            boundaries.push(Boundary {
                points: points.into_iter().map(place).collect(),
                closed,
                filled: part.shape.has_area(),
            });
            masks &= part.material.filter.mask;
        }
    }
    let mut grid = Grid::new(&boundaries, level.tile.unwrap_or(1.0))?;
    let (inside, above) = grid.blocks();
    let room: usize = inside.iter().map(|block| block.room).sum();
    Some(Boxes {
        count: (room / 2).max(above.columns).clamp(10, 100),
        side: SIDE * grid.cell,
        spacing: grid.cell,
        jitter: JITTER * grid.cell,
        layer: (masks & masks.wrapping_neg()).max(1),
        inside,
        above,
    })
}

struct Boundary {
    points: Vec<DVec2>,
    closed: bool,
    filled: bool,
}

impl Boundary {
    fn edges(&self) -> impl Iterator<Item = (DVec2, DVec2)> {
        geometry::edges(&self.points).take(self.points.len() - usize::from(!self.closed))
    }
}

struct Grid {
    origin: DVec2,
    cell: f64,
    columns: usize,
    /// By row from the bottom, then by column.
    open: Vec<Vec<bool>>,
    /// For each column, the height in cells of its lowest solid point.
    ground: Vec<f64>,
}

impl Grid {
    fn new(boundaries: &[Boundary], unit: f64) -> Option<Self> {
        let points = boundaries
            .iter()
            .flat_map(|boundary| boundary.points.iter().copied());
        let [low, high] = geometry::bounds(points)?;
        let extent = (high - low).max_element();
        let edges = boundaries.iter().flat_map(Boundary::edges);
        let length: f64 = edges.map(|(from, to)| (to - from).length()).sum();
        let cell = (unit.min(extent / FEWEST_CELLS).max(extent / MOST_CELLS))
            .max(length / MOST_EDGE_CELLS);
        if !cell.is_normal() {
            return None;
        }
        // On multiples of a cell, as tiles are.
        let origin = (low / cell).floor() * cell;
        let cells = |metres: f64| (metres / cell - 1e-6).ceil().max(1.0) as usize;
        let (columns, rows) = (cells(high.x - origin.x), cells(high.y - origin.y));
        let mut grid = Self {
            origin,
            cell,
            columns,
            open: vec![vec![true; columns]; rows],
            ground: vec![f64::INFINITY; columns],
        };
        grid.close_edges(boundaries);
        grid.close_insides(boundaries);
        Some(grid)
    }

    fn in_cells(&self, point: DVec2) -> DVec2 {
        (point - self.origin) * (1.0 / self.cell)
    }

    fn close_edges(&mut self, boundaries: &[Boundary]) {
        let is_central = |cells: f64| (cells.fract() - 0.5).abs() < REACH;
        for (from, to) in boundaries.iter().flat_map(Boundary::edges) {
            let (from, to) = (self.in_cells(from), self.in_cells(to));
            let samples = ((to - from).length() * SAMPLES).ceil().max(1.0);
            for sample in 0..=samples as usize {
                let DVec2 { x, y } = from + (to - from) * (sample as f64 / samples);
                let column = x as usize;
                if is_central(x) && column < self.columns {
                    self.ground[column] = self.ground[column].min(y);
                    if let Some(row) = self.open.get_mut(y as usize).filter(|_| is_central(y)) {
                        row[column] = false;
                    }
                }
            }
        }
    }

    /// Closes the cells whose middles are in a shape, by their winding numbers, or have no ground.
    fn close_insides(&mut self, boundaries: &[Boundary]) {
        let mut crossings = vec![vec![0; self.columns + 1]; self.open.len()];
        for boundary in boundaries.iter().filter(|boundary| boundary.filled) {
            let area: f64 = boundary.edges().map(|(from, to)| from.perp_dot(to)).sum();
            for (from, to) in boundary.edges() {
                let (from, to) = (self.in_cells(from), self.in_cells(to));
                let enters = if (to.y < from.y) == (area > 0.0) {
                    1
                } else {
                    -1
                };
                let [first, end] = [from.y.min(to.y), from.y.max(to.y)].map(|y| y.round() as usize);
                for (row, crossings) in crossings.iter_mut().enumerate().take(end).skip(first) {
                    let x =
                        from.x + (to.x - from.x) * (row as f64 + 0.5 - from.y) / (to.y - from.y);
                    crossings[(x.round() as usize).min(self.columns)] += enters;
                }
            }
        }
        for (row, (open, crossings)) in self.open.iter_mut().zip(crossings).enumerate() {
            let mut winding = 0;
            for ((open, crossing), ground) in open.iter_mut().zip(crossings).zip(&self.ground) {
                winding += crossing;
                *open &= winding == 0 && *ground < row as f64 + 0.5;
            }
        }
    }

    /// The blocks inside the level, largest first, and the one above it.
    fn blocks(&mut self) -> (Vec<Block>, Block) {
        let mut inside = Vec::new();
        while inside.len() < MOST_BLOCKS
            && let Some(found) = largest_rectangle(&self.open)
        {
            for row in &mut self.open[found.row..][..found.rows] {
                row[found.column..][..found.columns].fill(false);
            }
            inside.push(self.block(&found));
        }
        let grounded = self
            .ground
            .iter()
            .map(|ground| ground.is_finite())
            .collect();
        let widest = largest_rectangle(&[grounded]);
        let (column, columns) = widest.map_or((0, 1), |found| (found.column, found.columns));
        let above = Rectangle {
            row: self.open.len(),
            rows: 1,
            column,
            columns,
        };
        (inside, self.block(&above))
    }

    fn block(&self, cells: &Rectangle) -> Block {
        Block {
            start: self.origin
                + dvec2(
                    cells.column as f64 + 0.5,
                    (cells.row + cells.rows) as f64 - 0.5,
                ) * self.cell,
            columns: cells.columns,
            room: cells.rows * cells.columns,
        }
    }
}

struct Rectangle {
    row: usize,
    rows: usize,
    column: usize,
    columns: usize,
}

/// The largest rectangle of `true`, found row by row as the largest under a histogram.
fn largest_rectangle(cells: &[Vec<bool>]) -> Option<Rectangle> {
    let mut best: Option<Rectangle> = None;
    // One more column, always empty, ends every rectangle.
    let mut heights = vec![0; cells.first()?.len() + 1];
    for (top, row) in cells.iter().enumerate() {
        for (height, &open) in heights.iter_mut().zip(row) {
            *height = if open { *height + 1 } else { 0 };
        }
        let mut rising: Vec<(usize, usize)> = Vec::new();
        for (end, &height) in heights.iter().enumerate() {
            let mut start = end;
            while let Some((column, rows)) = rising.pop_if(|(_, rows)| *rows >= height) {
                let columns = end - column;
                if rows * columns > best.as_ref().map_or(0, |best| best.rows * best.columns) {
                    best = Some(Rectangle {
                        row: top + 1 - rows,
                        rows,
                        column,
                        columns,
                    });
                }
                start = column;
            }
            rising.push((start, height));
        }
    }
    best
}
