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

/// Adds `factor × rows × columnsᵀ`.
fn add_product(sum: &mut Square, factor: f64, rows: Triple, columns: Triple) {
    for (sum, row) in sum.iter_mut().zip(rows) {
        add(sum, factor * row, columns);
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

    /// Adds `weight × JᵀJ` to the matrix and `load × J` to the right-hand side. J has a part for each
    /// of two unknowns, of which one may be `NONE`.
    pub fn add_row(
        &mut self,
        unknowns: [u32; 2],
        parts: [Triple; 2],
        weight: f64,
        load: f64,
    ) -> Result<(), TooLarge> {
        for (unknown, part) in unknowns.into_iter().zip(parts) {
            if let Some(diagonal) = self.diagonals.get_mut(unknown as usize) {
                if weight > 0.0 {
                    add_product(&mut diagonal.block, weight, part, part);
                }
                add(&mut diagonal.x, load, part);
            }
        }
        if !unknowns.contains(&NONE) {
            let later = usize::from(unknowns[1] > unknowns[0]);
            let block = self.block(unknowns[later], unknowns[1 - later])?;
            if weight > 0.0 {
                add_product(block, weight, parts[later], parts[1 - later]);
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
            for pivot in 0..3 {
                let rest = &mut self.diagonals[one.earlier as usize].x;
                add(rest, -own[pivot][pivot] * x[pivot], one.block[pivot]);
            }
            let mut beside = first;
            while let Some(&other) = self.neighbours.get(beside as usize) {
                if other.earlier <= one.earlier {
                    let rest = self.block(one.earlier, other.earlier)?;
                    for (pivot, own) in own.iter().enumerate() {
                        add_product(rest, -own[pivot], one.block[pivot], other.block[pivot]);
                    }
                }
                beside = other.next;
            }
            next = one.next;
        }
        Ok(())
    }

    /// The block between two unknowns, which begins as zeros.
    fn block(&mut self, later: u32, earlier: u32) -> Result<&mut Square, TooLarge> {
        let diagonal = &mut self.diagonals[later as usize];
        if later == earlier {
            return Ok(&mut diagonal.block);
        }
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
            for part in [[1.0, 2.0, 0.0], [0.0, 1.0, 3.0], [1.0, 0.0, 1.0]] {
                let (ends, parts) = ([unknown, (unknown + 1) % count], [part.map(|x| -x), part]);
                assert!(matrix.add_row(ends, parts, 1e9, 0.0).is_ok());
            }
        }
        assert!(matrix.solve().is_ok());
        for unknown in 0..count {
            let mut error = matrix.solution(unknown);
            add(&mut error, -1.0, [1.0, 2.0, -3.0]);
            assert!(dot(error, error) < 1e-8, "{unknown}: {error:?}");
        }
    }
}
