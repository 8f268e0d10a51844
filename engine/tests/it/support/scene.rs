//! Short ways to say which world and which bodies a test wants.

use physlab_engine::{
    BodyDef, BodyKind, BodyState, BroadPhase, Capacity, Handle, JointDef, JointHandle, Layout,
    Limits, Mass, Platform, Pose, Settings, Shape, Simd, Solver, Vec2, World,
};

use super::random::Random;

pub const SOFT: Solver = Solver::Soft { substeps: 4 };
pub const IMPULSE: Solver = Solver::Impulse {
    velocity_iterations: 8,
    position_iterations: 3,
};
pub const SOLVERS: [Solver; 2] = [SOFT, IMPULSE];
pub const BROAD_PHASES: [BroadPhase; 3] = [BroadPhase::Tree, BroadPhase::Rebuild, BroadPhase::Auto];

/// The default settings after `change`.
pub fn settings(change: impl FnOnce(&mut Settings)) -> Settings {
    let mut settings = Settings::default();
    change(&mut settings);
    settings
}

pub fn weightless() -> Settings {
    settings(|settings| settings.gravity = Vec2::ZERO)
}

pub fn fixed(bodies: u32, contacts: u32) -> Capacity {
    let mut limits = Limits::new(bodies);
    limits.contacts = contacts;
    Capacity::Fixed(limits)
}

pub fn platform(layout: Layout, simd: Simd, threads: usize) -> Platform {
    let mut platform = Platform::new(layout);
    platform.simd = simd;
    platform.threads = threads;
    platform
}

/// What the other platforms are compared with.
pub fn plainest() -> Platform {
    platform(Layout::AOS, Simd::Scalar, 1)
}

pub fn widths() -> impl Iterator<Item = Simd> {
    Simd::ALL.into_iter().filter(|simd| simd.is_available())
}

pub fn world_in(layout: Layout, settings: Settings) -> World {
    World::with_platform(settings, Platform::new(layout)).unwrap()
}

/// The broad phases take turns.
pub fn a_world_in_each_layout() -> impl Iterator<Item = (Layout, World)> {
    let pairs = Layout::ALL
        .into_iter()
        .zip(BROAD_PHASES.into_iter().cycle());
    pairs.map(|(layout, broadphase)| {
        let settings = settings(|settings| settings.broadphase = broadphase);
        (layout, world_in(layout, settings))
    })
}

pub fn body(shape: Shape, x: f32, y: f32) -> BodyDef {
    let mut def = BodyDef::new(shape);
    def.position = Vec2::new(x, y);
    if shape.vertices().len() == 2 {
        def.mass = Mass::Total(1.0);
    }
    def
}

pub fn ball(x: f32, y: f32) -> BodyDef {
    body(Shape::circle(0.5).unwrap(), x, y)
}

pub fn block(x: f32, y: f32) -> BodyDef {
    body(Shape::rectangle(1.0, 1.0).unwrap(), x, y)
}

/// A static slab whose top is at y = 0.
pub fn floor(width: f32) -> BodyDef {
    of_kind(
        BodyKind::Static,
        body(Shape::rectangle(width, 1.0).unwrap(), 0.0, -0.5),
    )
}

pub fn of_kind(kind: BodyKind, mut def: BodyDef) -> BodyDef {
    def.kind = kind;
    def
}

pub fn moving(x: f32, y: f32, mut def: BodyDef) -> BodyDef {
    def.velocity = Vec2::new(x, y);
    def
}

pub fn sensor(mut def: BodyDef) -> BodyDef {
    def.sensor = true;
    def
}

/// Adds a floor and `count` mixed bodies, packed so closely that they collide from the first step.
pub fn add_heap(world: &mut World, count: usize, seed: u64) -> Vec<Handle> {
    let mut random = Random::new(seed);
    let columns = 2 * count.isqrt();
    world.insert(&floor(4.0 * columns as f32)).unwrap();
    (0..count)
        .map(|index| {
            let (column, row) = ((index % columns) as f32, (index / columns) as f32);
            let mut def = body(random.solid(), column - columns as f32 / 2.0, 0.5 + row);
            def.rotation = random.rotation();
            def.velocity = random.point(1.0);
            def.restitution = random.pick(&[0.0, 0.0, 0.5]);
            def.linear_damping = random.pick(&[0.0, 0.0, 0.3]);
            def.extra_iterations = random.pick(&[0, 0, 0, 2]);
            world.insert(&def).unwrap()
        })
        .collect()
}

/// Joins two bodies as they lie, at a point of the world.
pub fn join(
    world: &mut World,
    a: Option<Handle>,
    b: Handle,
    at: Vec2,
    mut def: JointDef,
) -> JointHandle {
    (def.anchor_a, def.anchor_b) = (at, at);
    let pose_a = a.map_or(Pose::default(), |a| state(world, a).pose);
    let def = def.localized(pose_a, state(world, b).pose, 0.0);
    world.insert_joint(a, b, &def).unwrap()
}

pub fn run(world: &mut World, steps: usize) {
    for _ in 0..steps {
        world.step().unwrap();
    }
}

#[track_caller]
pub fn state(world: &World, handle: Handle) -> BodyState {
    world.body(handle).expect("the body is alive")
}

#[track_caller]
pub fn assert_near(value: f32, expected: f32, tolerance: f32, what: impl std::fmt::Debug) {
    assert!(
        (value - expected).abs() <= tolerance,
        "{what:?}: {value} is not within {tolerance} of {expected}"
    );
}
