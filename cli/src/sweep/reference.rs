//! A fixed piece of work, whose time tells how fast the machine is just now.
//!
//! `history` sets its times side by side across releases, so it must never change, and must call
//! nothing that could. It fits the first cache, and mixes the two things that a step does most:
//! arithmetic on bodies that are found by index, and comparing.

use std::hint::black_box;
use std::time::Instant;

const BODIES: usize = 256;
const CONTACTS: usize = 2048;
const KEYS: usize = 64;

/// Aligned, so that it meets the caches alike in every process.
#[repr(align(4096))]
struct Bodies([[f32; 4]; BODIES]);

/// The nanoseconds that the work takes: the median of three timings, after one that warms the caches.
pub fn time() -> f64 {
    let mut times = [(); 4].map(|()| {
        let start = Instant::now();
        relax();
        sort();
        start.elapsed().as_nanos() as f64
    });
    times[1..].sort_by(f64::total_cmp);
    times[2]
}

/// Bodies at rest exchange impulses of zero, so no number ever becomes a slow denormal.
#[inline(never)]
fn relax() {
    let mut bodies = Bodies([[1.0; 4]; BODIES]);
    let bodies = black_box(&mut bodies.0);
    for contact in 0..CONTACTS {
        let (a, b) = (contact * 7 % BODIES, (contact * 13 + 101) % BODIES);
        let ([ax, ay, avx, avy], [bx, by, bvx, bvy]) = (bodies[a], bodies[b]);
        let (x, y) = (bx - ax + 0.5, by - ay + 0.25);
        let impulse = (x * (bvx - avx) + y * (bvy - avy)) * 0.1;
        bodies[a] = [ax, ay, avx + impulse * x, avy + impulse * y];
        bodies[b] = [bx, by, bvx - impulse * x, bvy - impulse * y];
    }
    black_box(bodies);
}

/// An insertion sort, since the library's sort changes with the compiler.
#[inline(never)]
fn sort() {
    let mut keys: [usize; KEYS] = black_box(std::array::from_fn(|index| KEYS - index));
    for next in 1..KEYS {
        let (key, mut place) = (keys[next], next);
        while place > 0 && keys[place - 1] > key {
            keys[place] = keys[place - 1];
            place -= 1;
        }
        keys[place] = key;
    }
    black_box(keys);
}
