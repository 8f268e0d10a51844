//! Every call that changes a world, as data. Any list of them can be played, so a list that fails
//! shrinks to the few calls that matter.

use physlab_engine::{
    BodyDef, BodyKind, Filter, JointDef, JointKind, Layout, Mass, Motor, Pose, Spring, Vec2,
};
use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::property::seeds;
use super::random::Random;
use super::scene::body;

const WIDE: f32 = 8.0;
const HIGH: f32 = 2.0;

#[derive(Clone, Debug)]
pub enum Call {
    Insert(Box<BodyDef>),
    Change(Target, Change),
    /// Joins the second body to the first, or to the world, halfway between them.
    Join(Option<Target>, Target, JointDef),
    /// Gives a joint this kind, limits, spring and motor.
    Redefine(Target, JointDef),
    Unjoin(Target),
    Clear,
    Step,
    /// That many steps, in which bodies are stopped now and then to hasten their sleep.
    Rest(u8),
    /// Saves, and goes on in this layout. Only a reloading script heeds it.
    Reload(Layout),
}

#[derive(Clone, Copy, Debug)]
pub enum Target {
    Living(Index),
    /// Any that there ever was.
    Any(Index),
}

#[derive(Clone, Copy, Debug)]
pub enum Change {
    Pose(Pose),
    Velocity(Vec2),
    Spin(f32),
    Mass(f32),
    Force(Vec2, f32),
    Impulse(Vec2, f32),
    Filter(Filter),
    User(u64),
    Reserve(usize, usize),
    Remove,
}

/// Bursts of calls, with quiet spells between them in which bodies fall asleep.
pub fn calls() -> impl Strategy<Value = Vec<Call>> {
    proptest::collection::vec(body_calls(), 0..1000)
}

/// The same, with joints.
pub fn calls_with_joints() -> impl Strategy<Value = Vec<Call>> {
    let first = proptest::option::weighted(0.8, targets());
    let call = prop_oneof![
        30 => body_calls(),
        4 => (first, targets(), drawn(random_joint)).prop_map(|(a, b, def)| Call::Join(a, b, def)),
        2 => (targets(), drawn(random_joint)).prop_map(|(joint, def)| Call::Redefine(joint, def)),
        1 => targets().prop_map(Call::Unjoin),
    ];
    proptest::collection::vec(call, 0..1000)
}

fn body_calls() -> impl Strategy<Value = Call> {
    prop_oneof![
        70 => drawn(random_body).prop_map(|def| Call::Insert(def.into())),
        140 => (targets(), changes()).prop_map(|(target, change)| Call::Change(target, change)),
        70 => Just(Call::Step),
        3 => (0..160u8).prop_map(Call::Rest),
        40 => select(&Layout::ALL).prop_map(Call::Reload),
        1 => Just(Call::Clear),
    ]
}

/// What `draw` makes from a seed.
fn drawn<T: std::fmt::Debug>(draw: fn(&mut Random) -> T) -> impl Strategy<Value = T> {
    seeds().prop_map(move |seed| draw(&mut Random::new(seed)))
}

fn points(reach: f32) -> impl Strategy<Value = Vec2> {
    (-reach..reach, -reach..reach).prop_map(|(x, y)| Vec2::new(x, y))
}

fn targets() -> impl Strategy<Value = Target> {
    prop_oneof![
        4 => any::<Index>().prop_map(Target::Living),
        1 => any::<Index>().prop_map(Target::Any),
    ]
}

fn changes() -> impl Strategy<Value = Change> {
    prop_oneof![
        1 => any::<u64>().prop_map(Change::User),
        1 => drawn(random_pose).prop_map(Change::Pose),
        1 => points(4.0).prop_map(Change::Velocity),
        1 => (-6.0..6.0f32).prop_map(Change::Spin),
        1 => (0.2..5.0f32).prop_map(Change::Mass),
        1 => (points(40.0), -3.0..3.0f32).prop_map(|(force, torque)| Change::Force(force, torque)),
        1 => (points(1.0), -0.1..0.1f32).prop_map(|(linear, angular)| Change::Impulse(linear, angular)),
        1 => drawn(random_filter).prop_map(Change::Filter),
        1 => (0..4usize, 0..2usize).prop_map(|(moving, statics)| Change::Reserve(moving, statics)),
        2 => Just(Change::Remove),
    ]
}

fn random_pose(random: &mut Random) -> Pose {
    let position = Vec2::new(random.between(-WIDE, WIDE), random.between(0.3, HIGH));
    Pose {
        position,
        rotation: random.rotation(),
    }
}

pub fn random_filter(random: &mut Random) -> Filter {
    Filter {
        layer: random.pick(&[1, 1, 1, 2, 3, 1 << 31]),
        mask: random.pick(&[u32::MAX, u32::MAX, u32::MAX, 1, 2, 0]),
    }
}

fn random_body(random: &mut Random) -> BodyDef {
    use BodyKind::{Dynamic, Kinematic, Static};
    let Pose { position, rotation } = random_pose(random);
    let mut def = body(random.shape(), position.x, position.y);
    def.kind = random.pick(&[
        Dynamic, Dynamic, Dynamic, Dynamic, Dynamic, Static, Kinematic,
    ]);
    def.rotation = rotation;
    if def.kind != Static && random.one_in(2) {
        def.velocity = random.point(3.0);
        def.spin = random.between(-4.0, 4.0);
    }
    if random.one_in(4) {
        def.mass = Mass::Total(random.between(0.2, 5.0));
    }
    if random.one_in(4) {
        def.filter = random_filter(random);
    }
    def.friction = random.pick(&[0.6, 0.6, 0.0, 1.2]);
    def.restitution = random.pick(&[0.0, 0.0, 0.6]);
    def.linear_damping = random.pick(&[0.0, 0.0, 2.0]);
    def.angular_damping = random.pick(&[0.0, 3.0]);
    def.extra_iterations = random.pick(&[0, 0, 3]);
    def.sensor = random.one_in(8);
    def.user = random.bits();
    def
}

fn random_joint(random: &mut Random) -> JointDef {
    use JointKind::{Distance, Prismatic, Revolute, Rope, Weld, Wheel};
    let (axis, length) = (random.point(1.0), random.between(0.0, 1.0));
    let kinds = [
        Revolute,
        Prismatic { axis },
        Wheel { axis },
        Distance { length },
        Rope { length },
        Weld,
    ];
    let kind = random.below(kinds.len());
    let mut def = JointDef::new(kinds[kind]);
    def.collide = random.one_in(3);
    if kind < 3 && random.one_in(2) {
        def.limits = Some((random.pick(&[0.0, -0.3, -4.0]), random.pick(&[0.0, 0.5])));
    }
    if kind < 3 && random.one_in(3) {
        let (speed, max) = (random.pick(&[0.0, 0.0, -2.0]), random.between(0.0, 20.0));
        def.motor = Some(Motor { speed, max });
    }
    if kind < 4 && random.one_in(3) {
        let (hz, target) = (random.between(0.0, 6.0), random.between(-1.0, 1.0));
        def.spring = Some(Spring {
            hz,
            damping: 0.7,
            target,
        });
    }
    def
}
