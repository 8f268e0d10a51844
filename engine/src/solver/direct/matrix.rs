//! A sparse symmetric positive definite system of 3×3 blocks, solved by Cholesky's elimination.
//!
//! The last unknown is eliminated first. If they were added breadth first, a tree makes no new block,
//! and a loop makes one for each body on it.

use super::scratch::{Scratch, TooLarge};
use crate::base::error::OutOfMemory;
use crate::base::memory::NONE;

pub(super) type Triple = [f64; 3];
type Square = [Triple; 3];

/// The most blocks beside one diagonal block. Elimination costs the square of this.
const MOST_NEIGHBOURS: usize = 32;

#[derive(Clone, Copy)]
struct Diagonal {
    /// Once factored: the reciprocals of the pivots, with the multipliers below them.
    block: Square,
    /// The right-hand side, and in the end the solution.
    x: Triple,
    first_neighbour: u32,
}

/// The block between an unknown, whose rows it has, and an earlier one.
#[derive(Clone, Copy)]
struct Neighbour {
    block: Square,
    earlier: u32,
    next: u32,
}

/// What some rows between the same two unknowns add to the system. A row's J is `[−x, −y, −a]` for the
/// first and `[x, y, b]` for the second, so those four numbers give all its products.
#[derive(Default)]
pub(super) struct RowSum {
    /// Only from the diagonal on.
    products: [[f64; 4]; 4],
    load: [f64; 4],
}

impl RowSum {
    /// Adds `load × J` to the right-hand side.
    #[inline]
    pub fn add_load(&mut self, row: [f64; 4], load: f64) {
        (0..4).for_each(|at| self.load[at] += load * row[at]);
    }

    /// Adds `weight × JᵀJ` to the matrix.
    #[inline]
    pub fn add_weight(&mut self, row: [f64; 4], weight: f64) {
        for first in 0..4 {
            let weighted = weight * row[first];
            for (sum, second) in self.products[first].iter_mut().zip(row).skip(first) {
                *sum += weighted * second;
            }
        }
    }
}

#[derive(Default)]
pub(super) struct Matrix {
    diagonals: Scratch<Diagonal>,
    neighbours: Scratch<Neighbour>,
}

pub(super) fn dot(a: Triple, b: Triple) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

pub(super) fn add(sum: &mut Triple, factor: f64, term: Triple) {
    for (sum, term) in sum.iter_mut().zip(term) {
        *sum += factor * term;
    }
}

/// Adds `leftᵀ × right`.
#[inline]
fn add_product(sum: &mut Square, left: &Square, right: &Square) {
    for (row, sum) in sum.iter_mut().enumerate() {
        for (column, sum) in sum.iter_mut().enumerate() {
            *sum += left[0][row] * right[0][column]
                + left[1][row] * right[1][column]
                + left[2][row] * right[2][column];
        }
    }
}

impl Matrix {
    pub fn fix(&mut self, unknowns: usize, neighbours: usize) -> Result<(), OutOfMemory> {
        self.diagonals.fix(unknowns)?;
        self.neighbours.fix(neighbours)
    }

    pub fn bytes(&self) -> usize {
        self.diagonals.bytes() + self.neighbours.bytes()
    }

    pub fn clear(&mut self) {
        self.diagonals.clear();
        self.neighbours.clear();
    }

    /// Adds an unknown, with its diagonal and its right-hand side.
    pub fn push(&mut self, [a, b, c]: Triple, x: Triple) -> Result<u32, TooLarge> {
        self.diagonals.push(Diagonal {
            block: [[a, 0.0, 0.0], [0.0, b, 0.0], [0.0, 0.0, c]],
            x,
            first_neighbour: NONE,
        })
    }

    /// Adds the rows between two unknowns, of which one may be `NONE`.
    #[inline]
    pub fn add_rows(&mut self, unknowns: [u32; 2], rows: &RowSum) -> Result<(), TooLarge> {
        let RowSum {
            products: [of_x, of_y, of_a, _],
            load,
        } = *rows;
        let ([xx, xy, xa, xb], [_, yy, ya, yb]) = (of_x, of_y);
        for (side, sign) in [(0, -1.0), (1, 1.0)] {
            if let Some(Diagonal { block, x, .. }) = self.diagonals.get_mut(unknowns[side] as usize)
            {
                let turn = 2 + side;
                for (entry, term) in block[0].iter_mut().zip([xx, xy, of_x[turn]]) {
                    *entry += term;
                }
                block[1][1] += yy;
                block[1][2] += of_y[turn];
                block[2][2] += rows.products[turn][turn];
                add(x, sign, [load[0], load[1], load[turn]]);
            }
        }
        let [a, b] = unknowns;
        if a != NONE && b != NONE {
            let (block, terms) = match a > b {
                true => (
                    self.block(a, b)?,
                    [[xx, xy, xb], [xy, yy, yb], [xa, ya, of_a[3]]],
                ),
                false => (
                    self.block(b, a)?,
                    [[xx, xy, xa], [xy, yy, ya], [xb, yb, of_a[3]]],
                ),
            };
            for (entry, term) in block
                .as_flattened_mut()
                .iter_mut()
                .zip(terms.as_flattened())
            {
                *entry -= term;
            }
        }
        Ok(())
    }

    pub fn solve(&mut self) -> Result<(), TooLarge> {
        for unknown in (0..self.diagonals.len()).rev() {
            self.eliminate(unknown)?;
        }
        for unknown in 0..self.diagonals.len() {
            let Diagonal {
                block: own,
                mut x,
                first_neighbour: mut next,
            } = self.diagonals[unknown];
            while let Some(neighbour) = self.neighbours.get(next as usize) {
                let known = self.solution(neighbour.earlier);
                for (x, row) in x.iter_mut().zip(neighbour.block) {
                    *x -= dot(row, known);
                }
                next = neighbour.next;
            }
            x[2] *= own[2][2];
            x[1] = x[1] * own[1][1] - own[2][1] * x[2];
            x[0] = x[0] * own[0][0] - own[1][0] * x[1] - own[2][0] * x[2];
            self.diagonals[unknown].x = x;
        }
        Ok(())
    }

    /// Zeros for `NONE`.
    pub fn solution(&self, unknown: u32) -> Triple {
        (self.diagonals.get(unknown as usize)).map_or([0.0; 3], |diagonal| diagonal.x)
    }

    /// One pivot at a time: an explicit inverse of the block would lose twice as many digits.
    fn eliminate(&mut self, unknown: usize) -> Result<(), TooLarge> {
        let diagonal = &mut self.diagonals[unknown];
        let (own, x, first) = (
            &mut diagonal.block,
            &mut diagonal.x,
            diagonal.first_neighbour,
        );
        for pivot in 0..3 {
            own[pivot][pivot] = 1.0 / own[pivot][pivot];
            for row in pivot + 1..3 {
                let multiplier = own[pivot][row] * own[pivot][pivot];
                let above = own[pivot];
                for (entry, above) in own[row].iter_mut().zip(above).skip(row) {
                    *entry -= multiplier * above;
                }
                own[row][pivot] = multiplier;
                x[row] -= multiplier * x[pivot];
            }
        }
        let (own, x, mut next) = (*own, *x, first);
        while let Some(neighbour) = self.neighbours.get_mut(next as usize) {
            let [top, middle, bottom] = &mut neighbour.block;
            add(middle, -own[1][0], *top);
            add(bottom, -own[2][0], *top);
            add(bottom, -own[2][1], *middle);
            next = neighbour.next;
        }
        next = first;
        while let Some(&one) = self.neighbours.get(next as usize) {
            let mut scaled = Square::default();
            for pivot in 0..3 {
                scaled[pivot] = one.block[pivot].map(|entry| -own[pivot][pivot] * entry);
            }
            let earlier = &mut self.diagonals[one.earlier as usize];
            for pivot in 0..3 {
                add(&mut earlier.x, x[pivot], scaled[pivot]);
            }
            add_product(&mut earlier.block, &scaled, &one.block);
            let mut beside = first;
            while let Some(other) = self.neighbours.get(beside as usize) {
                beside = other.next;
                if other.earlier < one.earlier {
                    let other = *other;
                    add_product(
                        self.block(one.earlier, other.earlier)?,
                        &scaled,
                        &other.block,
                    );
                }
            }
            next = one.next;
        }
        Ok(())
    }

    /// The block between two unknowns, which begins as zeros.
    fn block(&mut self, later: u32, earlier: u32) -> Result<&mut Square, TooLarge> {
        let diagonal = &mut self.diagonals[later as usize];
        let (mut index, mut count) = (diagonal.first_neighbour as usize, 0);
        while let Some(other) = self
            .neighbours
            .get(index)
            .filter(|it| it.earlier != earlier)
        {
            (index, count) = (other.next as usize, count + 1);
        }
        if index == NONE as usize {
            index = self.neighbours.len();
            if count == MOST_NEIGHBOURS {
                return Err(TooLarge);
            }
            self.neighbours.push(Neighbour {
                block: Square::default(),
                earlier,
                next: diagonal.first_neighbour,
            })?;
            diagonal.first_neighbour = index as u32;
        }
        Ok(&mut self.neighbours[index].block)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Unit masses that are tied stiffly into a ring must share the momentum of the first.
    #[test]
    fn a_ring_is_solved_with_one_more_block_for_each_body() {
        let (mut matrix, count) = (Matrix::default(), 50);
        assert!(matrix.fix(50, 100).is_ok());
        for unknown in 0..count {
            let momentum = if unknown == 0 {
                [50.0, 100.0, -150.0]
            } else {
                [0.0; 3]
            };
            assert!(matrix.push([1.0; 3], momentum).is_ok());
        }
        for unknown in 0..count {
            let mut rows = RowSum::default();
            for [x, y, turn] in [[1.0, 2.0, 0.0], [0.0, 1.0, 3.0], [1.0, 0.0, 1.0]] {
                rows.add_weight([x, y, turn, turn], 1e9);
            }
            assert!(
                matrix
                    .add_rows([unknown, (unknown + 1) % count], &rows)
                    .is_ok()
            );
        }
        assert!(matrix.solve().is_ok());
        for unknown in 0..count {
            let mut error = matrix.solution(unknown);
            add(&mut error, -1.0, [1.0, 2.0, -3.0]);
            assert!(dot(error, error) < 1e-8, "{unknown}: {error:?}");
        }
    }
}
