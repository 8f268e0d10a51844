//! A sparse symmetric positive definite system of 3×3 blocks, solved by Cholesky's elimination.
//!
//! The last unknown is eliminated first. If they were added breadth first, a tree makes no new block,
//! and a loop makes one for each body on it.
#![allow(unsafe_code)]

use super::scratch::{Scratch, TooLarge};
use crate::base::error::OutOfMemory;
use crate::base::memory::NONE;

pub(super) type Triple = [f64; 3];
type Square = [Triple; 3];

/// The most blocks beside one diagonal block. Elimination costs the square of this.
const MOST_NEIGHBOURS: usize = 32;

#[derive(Clone, Copy)]
struct Diagonal {
    /// The rows from the diagonal on. Once factored: the reciprocals of the pivots, each with its multipliers.
    block: [f64; 6],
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
    /// Of each number with itself and those after it.
    products: [f64; 10],
    load: [f64; 4],
}

impl RowSum {
    /// Adds `load × J` to the right-hand side.
    #[inline(always)]
    pub fn add_load(&mut self, row: [f64; 4], load: f64) {
        add(&mut self.load, load, row);
    }

    /// Adds `weight × JᵀJ` to the matrix.
    #[inline(always)]
    pub fn add_weight(&mut self, [x, y, a, b]: [f64; 4], weight: f64) {
        let [wx, wy, wa, wb] = [weight * x, weight * y, weight * a, weight * b];
        #[rustfmt::skip]
        let products = [wx * x, wx * y, wx * a, wx * b, wy * y, wy * a, wy * b, wa * a, wa * b, wb * b];
        add(&mut self.products, 1.0, products);
    }
}

#[derive(Default)]
pub(super) struct Matrix {
    diagonals: Scratch<Diagonal>,
    neighbours: Scratch<Neighbour>,
}

#[inline]
pub(super) fn dot(a: Triple, b: Triple) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

#[inline(always)]
pub(super) fn add<const N: usize>(sum: &mut [f64; N], factor: f64, term: [f64; N]) {
    for at in 0..N {
        sum[at] += factor * term[at];
    }
}

/// Reads numbers that have just been written, one by one. A vector that spans two stores would wait for both to end.
#[inline(always)]
fn fresh<const N: usize>(numbers: &[f64; N]) -> [f64; N] {
    // SAFETY: it is a reference.
    core::array::from_fn(|at| unsafe { (&raw const numbers[at]).read_volatile() })
}

#[inline(always)]
fn columns([a, b, c]: Square) -> Square {
    [[a[0], b[0], c[0]], [a[1], b[1], c[1]], [a[2], b[2], c[2]]]
}

#[inline(always)]
fn times([a, b, c]: Square, x: Triple) -> Triple {
    [dot(a, x), dot(b, x), dot(c, x)]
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
    #[inline]
    pub fn push(&mut self, [a, b, c]: Triple, x: Triple) -> Result<u32, TooLarge> {
        self.diagonals.push(Diagonal {
            block: [a, 0.0, 0.0, b, 0.0, c],
            x,
            first_neighbour: NONE,
        })
    }

    /// Adds the rows between two unknowns, of which one may be `NONE`.
    #[inline(always)]
    pub fn add_rows(&mut self, [a, b]: [u32; 2], rows: &RowSum) -> Result<(), TooLarge> {
        let ([xx, xy, xa, xb, yy, ya, yb, aa, ab, bb], load) = (rows.products, rows.load);
        if let Some(Diagonal { block, x, .. }) = self.diagonals.get_mut(a as usize) {
            add(block, 1.0, [xx, xy, xa, yy, ya, aa]);
            add(x, -1.0, [load[0], load[1], load[2]]);
        }
        if let Some(Diagonal { block, x, .. }) = self.diagonals.get_mut(b as usize) {
            add(block, 1.0, [xx, xy, xb, yy, yb, bb]);
            add(x, 1.0, [load[0], load[1], load[3]]);
        }
        if a != NONE && b != NONE {
            let terms = [[xx, xy, xb], [xy, yy, yb], [xa, ya, ab]];
            let terms = if a > b { terms } else { columns(terms) };
            let block = self.block(a.max(b), a.min(b))?;
            (0..3).for_each(|row| add(&mut block[row], -1.0, terms[row]));
        }
        Ok(())
    }

    pub fn solve(&mut self) -> Result<(), TooLarge> {
        for unknown in (0..self.diagonals.len()).rev() {
            self.eliminate(unknown)?;
        }
        let (diagonals, neighbours) = (&mut *self.diagonals, &*self.neighbours);
        for unknown in 0..diagonals.len() {
            let own = diagonals[unknown];
            let ([p0, m01, m02, p1, m12, p2], mut x) = (own.block, own.x);
            let mut next = own.first_neighbour;
            while let Some(neighbour) = neighbours.get(next as usize) {
                let known = fresh(&diagonals[neighbour.earlier as usize].x);
                add(&mut x, -1.0, times(neighbour.block, known));
                next = neighbour.next;
            }
            x[2] *= p2;
            x[1] = x[1] * p1 - m12 * x[2];
            x[0] = x[0] * p0 - m01 * x[1] - m02 * x[2];
            diagonals[unknown].x = x;
        }
        Ok(())
    }

    /// Zeros for `NONE`.
    #[inline]
    pub fn solution(&self, unknown: u32) -> Triple {
        match (unknown as usize) < self.diagonals.len() {
            true => self.diagonals[unknown as usize].x,
            false => [0.0; 3],
        }
    }

    /// One pivot at a time: an explicit inverse of the block would lose twice as many digits.
    fn eliminate(&mut self, unknown: usize) -> Result<(), TooLarge> {
        let own = &mut self.diagonals[unknown];
        let ([a, b, c, d, e, f], mut x, first) =
            (fresh(&own.block), fresh(&own.x), own.first_neighbour);
        let p0 = 1.0 / a;
        let (m01, m02) = (b * p0, c * p0);
        let (p1, e) = (1.0 / (d - m01 * b), e - m01 * c);
        let m12 = e * p1;
        let p2 = 1.0 / (f - m02 * c - m12 * e);
        x[1] -= m01 * x[0];
        x[2] = x[2] - m02 * x[0] - m12 * x[1];
        (own.block, own.x) = ([p0, m01, m02, p1, m12, p2], x);
        let mut next = first;
        while let Some(neighbour) = self.neighbours.get_mut(next as usize) {
            let [top, middle, bottom] = &mut neighbour.block;
            add(middle, -m01, *top);
            add(bottom, -m02, *top);
            add(bottom, -m12, *middle);
            next = neighbour.next;
        }
        next = first;
        while let Some(one) = self.neighbours.get(next as usize) {
            let one = Neighbour {
                block: [
                    fresh(&one.block[0]),
                    fresh(&one.block[1]),
                    fresh(&one.block[2]),
                ],
                ..*one
            };
            let (earlier, mut scaled) = (&mut self.diagonals[one.earlier as usize], one.block);
            for (pivot, factor) in [-p0, -p1, -p2].into_iter().enumerate() {
                scaled[pivot].iter_mut().for_each(|entry| *entry *= factor);
                add(&mut earlier.x, x[pivot], scaled[pivot]);
            }
            let (left, right) = (columns(scaled), columns(one.block));
            let ([a, b, c], [_, d, e]) = (times(right, left[0]), times(right, left[1]));
            add(
                &mut earlier.block,
                1.0,
                [a, b, c, d, e, dot(right[2], left[2])],
            );
            let mut beside = first;
            while let Some(other) = self.neighbours.get(beside as usize) {
                beside = other.next;
                if other.earlier < one.earlier {
                    let right = columns(other.block);
                    let block = self.block(one.earlier, other.earlier)?;
                    (0..3).for_each(|row| add(&mut block[row], 1.0, times(right, left[row])));
                }
            }
            next = one.next;
        }
        Ok(())
    }

    /// The block between two unknowns, which begins as zeros.
    #[cfg_attr(not(target_os = "none"), inline(always))]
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
