//! Each new part of the format is a feature, which an engine or a decoder without it refuses.

use physlab_scenarios::engine::{BodyDef, EventKind, Handle, Profiler, World};
use physlab_scenarios::{
    Change, Engine, EngineError, Feature, Features, Motion, Player, Program, Touch, builtin,
};

use crate::support::*;

/// An adapter from before there were features. It must not be asked for anything.
struct Old;

impl Engine for Old {
    fn insert(&mut self, _: &BodyDef) -> Result<Handle, EngineError> {
        panic!("a body was inserted")
    }
    fn remove(&mut self, _: Handle) -> Result<(), EngineError> {
        unreachable!()
    }
    fn contains(&self, _: Handle) -> bool {
        unreachable!()
    }
    fn change(&mut self, _: Handle, _: Change) -> Result<(), EngineError> {
        unreachable!()
    }
    fn step(&mut self, _: Option<&mut dyn Profiler>) -> Result<u32, EngineError> {
        unreachable!()
    }
    fn body(&self, _: Handle) -> Option<Motion> {
        unreachable!()
    }
    fn events(&self, _: &mut dyn FnMut(EventKind, Handle, Handle)) {}
    fn contacts(&self, _: &mut dyn FnMut(&Touch)) {}
}

#[test]
fn a_scenario_needs_just_the_features_that_it_uses() {
    use Feature::*;
    let ball = |more: &str| format!("bodies: [Body(name: \"b\", shape: Circle(radius: 1){more})]");
    let shaped = |shape: &str| format!("bodies: [Body(kind: Static, {shape})]");
    let joined = |joint: &str| ball(&format!("), {joint}, b: \"b\""));
    let doing = |action: &str| format!("{}, actions: [At(step: 0, action: {action})]", ball(""));
    let mut all = Features::NONE;
    for (rest, expected) in [
        (
            shaped("shape: Capsule(from: (0, 0), to: (1, 0), radius: 1)"),
            &[RoundedShapes][..],
        ),
        (
            shaped("shapes: [(shape: Box(width: 1, height: 1))], rounding: 0.1"),
            &[RoundedShapes, CompoundBodies],
        ),
        (
            shaped("shape: Outline([(0, 0), (1, 0), (0, 1)])"),
            &[CompoundBodies],
        ),
        (
            shaped("shape: Chain(points: [(0, 0), (1, 0)])"),
            &[CompoundBodies, Chains],
        ),
        (ball(", inertia: 2"), &[CompoundBodies, MassProperties]),
        (ball(", fixed_rotation: true"), &[FixedRotation]),
        (ball(", gravity_scale: 0"), &[GravityScale]),
        (ball(", collision_group: -3"), &[CollisionGroups]),
        (ball(", asleep: true"), &[StartAsleep]),
        (
            ball(", bullet: true") + ", world: (continuous: true)",
            &[Continuous],
        ),
        (doing("Cast(from: (0, 0), to: (1, 0), radius: 1)"), &[Casts]),
        (doing("Overlap(shape: Circle(radius: 1))"), &[Overlaps]),
        (doing("Rollback(steps: 0)"), &[Rollback]),
        (joined("Revolute(at: (0, 0)"), &[RevoluteJoints]),
        (
            joined("Prismatic(at: (0, 0), axis: (1, 0)"),
            &[PrismaticJoints],
        ),
        (joined("Wheel(at: (0, 0), axis: (1, 0)"), &[WheelJoints]),
        (
            joined("Distance(from: (0, 1), to: (0, 0)"),
            &[DistanceJoints],
        ),
        (joined("Rope(from: (0, 1), to: (0, 0)"), &[RopeJoints]),
        (joined("Weld(at: (0, 0)"), &[WeldJoints]),
        (ball(", surface_speed: 1"), &[SurfaceSpeed]),
        (
            shaped("shapes: [(shape: Circle(radius: 1), rolling_resistance: 1)]"),
            &[CompoundBodies, RollingResistance],
        ),
        (ball(", enabled: false"), &[DisabledBodies]),
        (doing("Set(on: \"b\", enabled: false)"), &[DisabledBodies]),
        (
            doing("Set(on: \"b\", shape: Box(width: 1, height: 1), rounding: 0.1)"),
            &[RoundedShapes, ShapeEdits],
        ),
        (doing("Set(on: \"b\", kind: Static)"), &[KindEdits]),
        (
            doing("Set(on: \"b\", friction: 1, awake: true)"),
            &[PropertyEdits],
        ),
        (
            doing("Set(on: \"b\", surface_speed: 1)"),
            &[SurfaceSpeed, PropertyEdits],
        ),
        (
            joined("Weld(at: (0, 0), break_torque: 1"),
            &[WeldJoints, BreakableJoints],
        ),
        (joined("Target(at: (0, 0), max: 1"), &[TargetJoints]),
        (
            ball("), Body(name: \"b\", shape: Circle(radius: 1)), Apart(a: \"b[0]\", b: \"b\""),
            &[ApartJoints],
        ),
        (
            doing("Walk(on: \"b\", velocity: (1, 0))").replace("shape", "kind: Kinematic, shape"),
            &[Walking],
        ),
        (
            doing("Cast(from: (0, 0), to: (1, 0), all: true)"),
            &[Casts, CastDetails],
        ),
        (
            ball("") + ", expect: [(of: \"b\", measure: ImpactSpeed, max: 1)]",
            &[Impacts],
        ),
        (
            ball("") + ", world: (push_speed: 1, exact_joints: false)",
            &[Tuning],
        ),
    ] {
        let program = compile(&format!("Scenario(steps: 1, {rest})")).program;
        assert_eq!(
            Vec::from_iter(program.features().iter()),
            expected,
            "{rest}"
        );
        let cause = Player::new(&program, Old).err().unwrap().cause;
        assert_eq!(cause, EngineError::Unsupported(expected[0].reason()));
        let bytes = program.encode();
        assert_eq!(
            format!("{:?}", Program::decode(&bytes).unwrap()),
            format!("{program:?}")
        );
        all = all.union(program.features());
    }
    assert_eq!(all, Features::ALL);
}

#[test]
fn the_first_releases_builtins_need_no_feature() {
    for group in ["speed", "accuracy", "experiments"] {
        for builtin in builtin::find_group(group).unwrap().builtins {
            let features = compile(builtin.text).program.features();
            assert_eq!(features, Features::NONE, "{}", builtin.name);
        }
    }
}

#[test]
fn a_bullet_in_a_world_that_is_not_continuous_is_warned_of_once() {
    let scenario = compile(
        "Scenario(steps: 1, world: (continuous: false), bodies: [Repeat(count: 3, each: [\nBody(shape: Circle(radius: 1), bullet: true)])])",
    );
    assert_eq!(scenario.warnings.len(), 1);
    assert!(scenario.warnings[0].contains("`bullet` on line 2 does nothing"));
    assert_eq!(scenario.program.features(), Features::NONE);
}

#[test]
fn a_fast_ball_passes_a_thin_wall_only_under_continuous_false_whatever_the_world_began_with() {
    for (setting, passes) in [
        ("", false),
        ("continuous: true", false),
        ("continuous: false", true),
    ] {
        let text = format!(
            "Scenario(steps: 4, world: (gravity: (0, 0), {setting}), bodies: [
                Body(kind: Static, shape: Box(width: 0.1, height: 9)),
                Body(shape: Circle(radius: 0.1), position: (-3, 0), velocity: (120, 0))])"
        );
        let program = compile(&text).program;
        for began in [false, true] {
            let mut world = World::new(*program.settings()).unwrap();
            world.set_continuous(began).unwrap();
            let mut player = Player::new(&program, world).unwrap();
            (0..4).for_each(|_| player.step(None).unwrap());
            let is_beyond = player.bodies().any(|body| body.motion.center.x > 1.0);
            assert_eq!(is_beyond, passes, "{setting}");
            assert!(!player.lacks_continuous());
        }
    }
}

#[test]
fn an_engine_without_continuous_collision_plays_what_does_not_ask_for_it() {
    for (world, is_wanted) in [
        ("", true),
        (", world: (hz: 30)", true),
        (", world: (continuous: false)", false),
        (", world: (broadphase: Off)", false),
    ] {
        let program = compile(&format!("Scenario(steps: 1{world})")).program;
        let wanted = program.wanted_features();
        assert_eq!(wanted.contains(Feature::Continuous), is_wanted, "{world}");
        let player = Player::new(&program, Old).unwrap();
        assert_eq!(player.lacks_continuous(), is_wanted, "{world}");
    }
}
