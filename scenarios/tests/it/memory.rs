//! Playing takes no more memory as it goes on.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use physlab_scenarios::{Depth, Observer, Player};

use crate::support::*;

thread_local! {
    /// This thread's allocations so far, and the bytes that it holds.
    static HEAP: Cell<(u64, isize)> = const { Cell::new((0, 0)) };
    /// The bytes of all its allocations, freed or not.
    static TAKEN: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

#[allow(unsafe_code)]
// SAFETY: every call goes to `System` unchanged, and the counter neither allocates nor unwinds.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        HEAP.set((HEAP.get().0 + 1, HEAP.get().1 + layout.size() as isize));
        TAKEN.set(TAKEN.get() + layout.size());
        // SAFETY: the caller's contract is `System`'s.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        HEAP.set((HEAP.get().0, HEAP.get().1 - layout.size() as isize));
        // SAFETY: the pointer came from `System`, with this layout.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

pub fn bytes_taken_by<T>(work: impl FnOnce() -> T) -> (T, usize) {
    let before = TAKEN.get();
    (work(), TAKEN.get() - before)
}

/// Bodies of every kind come and go without end, touching and sensing as they do.
fn endless(steps: u32, capacity: &str) -> String {
    format!(
        r#"Scenario(steps: {steps}, world: (capacity: {capacity}),
        bodies: [
            Body(name: "floor", kind: Static, shape: Box(width: 40, height: 1), position: (0, -0.5)),
            Body(name: "zone", kind: Static, sensor: true, shape: Box(width: 40, height: 1), position: (0, 1)),
            Grid(count: 4, columns: 4, spacing: 2, body: (name: "boxes", shape: Box(width: 1, height: 1), position: (-12, 0.5))),
        ],
        actions: [
            Every(steps: 40, from: 40, action: Remove("balls")),
            Every(steps: 4, action: Spawn(Grid(count: 2, columns: 2, spacing: 3, jitter: 1, body: (name: "balls", shape: Circle(radius: 0.3), position: (0, 1.5))))),
            Every(steps: 3, from: 3, action: Remove("pegs")),
            Every(steps: 1, action: Spawn(Body(name: "pegs", kind: Static, shape: Circle(radius: 0.2), position: (1, 0)))),
            Every(steps: 7, action: Churn(on: "boxes", count: 2)),
            Every(steps: 5, action: Impulse(on: "boxes", angular: 0.01)),
            Every(steps: 9, action: ReadPoses),
        ],
        expect: [(measure: StaleHits, max: 0), (measure: Refused, max: 0), (of: "zone", measure: SensorEnds, min: 100)])"#
    )
}

#[test]
fn memory_reaches_a_plateau_over_100_000_steps_of_spawning_and_removal() {
    let program = compile(&endless(100_000, "Grow")).program;
    assert_eq!(program.peak_bodies(), 29);
    let before = HEAP.get().1;
    let mut player = Player::new(&program, world(&program)).unwrap();
    let mut observer = Observer::new(&mut player).unwrap();
    let (player_bytes, mut early) = (player.memory(), 0);
    while !player.is_finished() {
        player.step(None).unwrap();
        if observer
            .observe(&mut player, Depth::Checks, &mut |_| {})
            .step
            == 10_000
        {
            early = HEAP.get().1 - before;
        }
    }
    // A rare crowd may still grow a pool once. A leak of one byte a step would be far more.
    let late = HEAP.get().1 - before;
    assert!(
        late <= early * 3 / 2 && late - early < 45_000,
        "{early} bytes grew to {late}"
    );
    assert_eq!(player.memory(), player_bytes);
    assert!(observer.outcomes().iter().all(|outcome| outcome.passed));
}

#[test]
fn nothing_allocates_under_a_fixed_capacity() {
    let program = compile(&endless(1000, "Fixed(bodies: 29, contacts: 200)")).program;
    let mut player = Player::new(&program, world(&program)).unwrap();
    let mut observer = Observer::new(&mut player).unwrap();
    let before = HEAP.get().0;
    while !player.is_finished() {
        player.step(None).unwrap();
        observer.observe(&mut player, Depth::Full, &mut |_| {});
    }
    assert_eq!(HEAP.get().0, before);
    assert!(observer.outcomes().iter().all(|outcome| outcome.passed));
}

#[test]
fn joints_queries_and_rollback_allocate_nothing_after_the_first_step_and_rollback_changes_nothing()
{
    let text = r#"Scenario(steps: 200, world: (continuous: true, capacity: Fixed(bodies: 9, contacts: 60)),
        prefabs: { "flail": [
            Body(name: "flails", shapes: [(shape: Box(width: 1, height: 0.2)), (shape: Circle(radius: 0.3), position: (0.5, 0))]),
            Body(name: "flails", shape: Capsule(from: (0, 0), to: (0, 1), radius: 0.1), position: (-0.5, 0)),
            Revolute(name: "hinges", a: "flails[-2]", b: "flails", at: (-0.5, 0), motor: (speed: 1, max: 2)),
        ] },
        bodies: [Body(name: "floor", kind: Static, shape: Chain(points: [(-9, 0), (0, 0), (9, 1)]))],
        actions: [
            Every(steps: 60, from: 60, action: Remove("flails")),
            Every(steps: 20, action: Spawn(Place(prefab: "flail", position: (0, 1)))),
            Every(steps: 3, action: Force(on: "flails[-2..]", force: (2, 0))),
            Every(steps: 1, action: Rollback(steps: 3)),
            Every(steps: 1, action: Cast(name: "down", on: "flails", from: (0, 0), to: (0, -5))),
            Every(steps: 2, action: Overlap(on: "flails", shape: Circle(radius: 1))),
        ],
        expect: [(measure: Refused, max: 0), (of: "down", measure: Hits, min: 400), (of: "floor", measure: TouchBegins, min: 4)])"#;
    let program = compile(text).program;
    let mut player = Player::new(&program, world(&program)).unwrap();
    let mut observer = Observer::new(&mut player).unwrap();
    let (mut before, mut events) = (None, 0);
    while !player.is_finished() {
        player.step(None).unwrap();
        observer.observe(&mut player, Depth::Full, &mut |_| events += 1);
        assert_eq!(*before.get_or_insert(HEAP.get().0), HEAP.get().0);
    }
    let plain = assert_passes(&text.replace("Rollback(steps: 3)", "ReadPoses"));
    assert_eq!((player.hash(), events), (plain.hash, plain.events.len()));
    assert_eq!(observer.outcomes(), plain.outcomes);
}

#[test]
fn sixteen_million_bodies_compile_to_a_small_program() {
    let before = HEAP.get().1;
    let scenario = compile(
        "Scenario(steps: 1, bodies: [Grid(count: 16777216, columns: 4096, spacing: 2, body: (shape: Circle(radius: 0.5)))])",
    );
    assert_eq!(scenario.program.initial_bodies(), 1 << 24);
    assert!(HEAP.get().1 - before < 10_000);
}
