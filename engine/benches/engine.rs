//! Each part of a step on its own: `cargo bench -p physlab-engine -- solver` runs one group.
//!
//! A phase is timed through the profiler hook, in a scene that stays the same from step to step.

use std::time::{Duration, Instant};

use criterion::{BenchmarkId, Criterion, Throughput};
use physlab_engine::{
    BodyDef, BodyKind, BroadPhase, Handle, Layout, Phase, Platform, Pose, Profiler, Rotation,
    Settings, Shape, Simd, Solver, Vec2, World,
};

/// Adds up the time spent in some phases.
struct Stopwatch<'a> {
    phases: &'a [Phase],
    since: Option<Instant>,
    total: Duration,
}

impl Profiler for Stopwatch<'_> {
    fn enter(&mut self, phase: Phase) {
        self.finish();
        self.since = self.phases.contains(&phase).then(Instant::now);
    }

    fn finish(&mut self) {
        self.total += self
            .since
            .take()
            .map_or(Duration::ZERO, |since| since.elapsed());
    }
}

/// The time that `steps` steps spend in `phases`. `prepare` runs before each, untimed.
fn time_phases(
    world: &mut World,
    phases: &[Phase],
    steps: u64,
    mut prepare: impl FnMut(&mut World),
) -> Duration {
    let mut stopwatch = Stopwatch {
        phases,
        since: None,
        total: Duration::ZERO,
    };
    for _ in 0..steps {
        prepare(world);
        world.step_profiled(&mut stopwatch).unwrap();
    }
    stopwatch.total
}

/// A world without gravity or sleep, after `change`.
fn world(platform: Platform, change: impl FnOnce(&mut Settings)) -> World {
    let mut settings = Settings::default();
    (settings.gravity, settings.sleep) = (Vec2::ZERO, false);
    change(&mut settings);
    World::with_platform(settings, platform).unwrap()
}

fn ball() -> Shape {
    Shape::circle(0.5).unwrap()
}

fn block() -> Shape {
    Shape::rectangle(1.0, 1.0).unwrap()
}

fn add(world: &mut World, shape: Shape, kind: BodyKind, position: Vec2) -> Handle {
    let mut def = BodyDef::new(shape);
    (def.kind, def.position) = (kind, position);
    world.insert(&def).unwrap()
}

/// A place in rows of 100, 3 m apart.
fn grid(index: usize) -> Vec2 {
    Vec2::new((index % 100) as f32, (index / 100) as f32) * 3.0
}

fn add_balls(world: &mut World, count: usize) -> Vec<Handle> {
    (0..count)
        .map(|index| add(world, ball(), BodyKind::Dynamic, grid(index)))
        .collect()
}

fn add_floor(world: &mut World, width: f32) {
    add(
        world,
        Shape::rectangle(width, 1.0).unwrap(),
        BodyKind::Static,
        Vec2::new(0.0, -0.5),
    );
}

fn integration(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("integration");
    for count in [5000, 1_000_000] {
        group.throughput(Throughput::Elements(count as u64));
        for layout in Layout::ALL {
            let mut scene = None;
            group.bench_function(BenchmarkId::new(layout.name(), count), |bencher| {
                let world = scene.get_or_insert_with(|| {
                    let mut world = world(Platform::new(layout), |settings| {
                        settings.gravity = Vec2::new(0.0, -10.0);
                        settings.broadphase = BroadPhase::Off;
                        settings.solver = Solver::Soft { substeps: 1 };
                    });
                    add_balls(&mut world, count);
                    world
                });
                bencher.iter(|| world.step().unwrap());
            });
        }
    }
}

fn broad_phases(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("broad-phase");
    for (name, broadphase) in [
        ("tree", BroadPhase::Tree),
        ("rebuild", BroadPhase::Rebuild),
        ("auto", BroadPhase::Auto),
    ] {
        for percent in [1, 10, 100] {
            let mut world = world(Platform::default(), |settings| {
                settings.broadphase = broadphase
            });
            let balls = add_balls(&mut world, 5000);
            // The movers swing 0.9 m to and fro at 6 m/s, and never meet a neighbour.
            let swing = |world: &mut World| {
                let speed = if (world.steps() / 9).is_multiple_of(2) {
                    6.0
                } else {
                    -6.0
                };
                for (index, &ball) in balls.iter().step_by(100 / percent).enumerate() {
                    let direction = Rotation::from_angle(index as f32);
                    world
                        .set_velocity(ball, direction.apply(Vec2::new(speed, 0.0)))
                        .unwrap();
                }
            };
            group.bench_function(
                BenchmarkId::new(name, format!("{percent}% of 5000 moving")),
                |bencher| {
                    bencher.iter_custom(|steps| {
                        time_phases(&mut world, &[Phase::Bounds, Phase::Pairs], steps, swing)
                    });
                },
            );
        }
    }
}

fn manifolds(criterion: &mut Criterion) {
    const PAIRS: usize = 1000;
    let corners: Vec<Vec2> = (0..8)
        .map(|corner| {
            Rotation::from_angle((corner as f32 + 0.5) * std::f32::consts::FRAC_PI_4)
                .apply(Vec2::new(0.54, 0.0))
        })
        .collect();
    let octagon = Shape::polygon(&corners).unwrap();
    let segment = Shape::segment(Vec2::new(-0.5, 0.5), Vec2::new(0.5, 0.5)).unwrap();
    let pairs = [
        ("circle on circle", ball(), ball()),
        ("circle on box", ball(), block()),
        ("box on box", block(), block()),
        ("box on segment", block(), segment),
        ("octagon on octagon", octagon, octagon),
    ];
    let mut group = criterion.benchmark_group("manifolds");
    group.throughput(Throughput::Elements(PAIRS as u64));
    for (name, upper, lower) in pairs {
        let mut world = world(Platform::default(), |_| {});
        let uppers: Vec<Handle> = (0..PAIRS)
            .map(|index| {
                add(&mut world, lower, BodyKind::Static, grid(index));
                add(
                    &mut world,
                    upper,
                    BodyKind::Dynamic,
                    grid(index) + Vec2::new(0.0, 1.0),
                )
            })
            .collect();
        // Each upper body hops 0.2 m sideways in every step, so that no manifold can be reused.
        let hop = |world: &mut World| {
            let side = if world.steps().is_multiple_of(2) {
                0.1
            } else {
                -0.1
            };
            for (index, &handle) in uppers.iter().enumerate() {
                let position = grid(index) + Vec2::new(side, 0.997);
                world
                    .set_pose(
                        handle,
                        Pose {
                            position,
                            rotation: Rotation::IDENTITY,
                        },
                    )
                    .unwrap();
                world.set_velocity(handle, Vec2::ZERO).unwrap();
            }
        };
        time_phases(&mut world, &[], 2, hop);
        assert_eq!(world.contact_count(), PAIRS, "{name}");
        group.bench_function(name, |bencher| {
            bencher.iter_custom(|steps| {
                time_phases(&mut world, &[Phase::Pairs, Phase::Collide], steps, hop)
            });
        });
    }
}

fn solver(criterion: &mut Criterion) {
    const ROWS: usize = 20;
    let solvers = [
        ("soft", Solver::Soft { substeps: 4 }),
        (
            "impulse",
            Solver::Impulse {
                velocity_iterations: 8,
                position_iterations: 3,
            },
        ),
    ];
    let mut group = criterion.benchmark_group("solver");
    for (name, solver) in solvers {
        for layout in [Layout::AOS, Layout::SOA, Layout::HYBRID] {
            for simd in Simd::ALL.into_iter().filter(|simd| simd.is_available()) {
                let mut platform = Platform::new(layout);
                platform.simd = simd;
                let mut world = world(platform, |settings| {
                    (settings.gravity, settings.solver) = (Vec2::new(0.0, -10.0), solver);
                });
                add_floor(&mut world, 100.0);
                for (row, column) in
                    (0..ROWS).flat_map(|row| (row..ROWS).map(move |column| (row, column)))
                {
                    let position = Vec2::new(column as f32 - 0.5 * row as f32, 0.5 + row as f32);
                    add(&mut world, block(), BodyKind::Dynamic, position);
                }
                let id = BenchmarkId::new(name, format!("{} {}", layout.name(), simd.name()));
                group.bench_function(id, |bencher| {
                    bencher.iter_custom(|steps| {
                        time_phases(&mut world, &[Phase::Solve, Phase::Integrate], steps, |_| {})
                    });
                });
            }
        }
    }
}

/// Replaces 100 of 1,000 bodies and steps, so that work which is put off until the step counts too.
fn handle_churn(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("handle-churn");
    group.throughput(Throughput::Elements(100));
    for layout in Layout::ALL {
        let mut world = world(Platform::new(layout), |_| {});
        let mut balls = add_balls(&mut world, 1000);
        let (shape, mut index) = (ball(), 0);
        group.bench_function(layout.name(), |bencher| {
            bencher.iter(|| {
                for _ in 0..100 {
                    index = (index + 617) % balls.len();
                    world.remove(balls[index]).unwrap();
                    balls[index] = add(&mut world, shape, BodyKind::Dynamic, grid(index));
                }
                world.step().unwrap()
            });
        });
    }
}

/// The second should take at most twice as long as the first.
fn sleepers(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("sleepers");
    for sleepers in [0, 10_000] {
        let mut world = world(Platform::default(), |settings| {
            (settings.gravity, settings.sleep) = (Vec2::new(0.0, -10.0), true);
        });
        add_floor(&mut world, 7000.0);
        for index in 0..sleepers {
            let position = Vec2::new(-10.0 - 1.5 * (index / 5) as f32, 0.5 + (index % 5) as f32);
            add(&mut world, block(), BodyKind::Dynamic, position);
        }
        // Frictionless balls spin where they lie, so they stay awake and in contact.
        for index in 0..200 {
            let mut def = BodyDef::new(ball());
            (def.position, def.spin, def.friction) = (Vec2::new(1.5 * index as f32, 0.5), 2.0, 0.0);
            world.insert(&def).unwrap();
        }
        time_phases(&mut world, &[], 200, |_| {});
        assert_eq!(world.awake_count(), 200);
        group.bench_function(format!("200 awake and {sleepers} asleep"), |bencher| {
            bencher.iter(|| world.step().unwrap());
        });
    }
}

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(20)
        .warm_up_time(Duration::from_millis(500))
        .measurement_time(Duration::from_secs(1))
        .configure_from_args();
    for group in [
        integration,
        broad_phases,
        manifolds,
        solver,
        handle_churn,
        sleepers,
    ] {
        group(&mut criterion);
    }
    criterion.final_summary();
}
