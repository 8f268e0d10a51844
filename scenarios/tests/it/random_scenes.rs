//! The random scenes are sound and the same everywhere, and each rule catches a planted fault.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};

use physlab_scenarios::engine::{
    BodyDef, BodyKind, Compound, EventKind, Filter, Handle, JointDef, JointHandle, Profiler,
    QueryFilter, Vec2, World,
};
use physlab_scenarios::fuzz::{FAMILIES, Rule, Scene};
use physlab_scenarios::{CastHit, Change, Engine, EngineError, Feature, Motion, Touch, Walk};

use crate::support::{compile, play_on};

fn scenes(seeds: u32) -> impl Iterator<Item = Scene> {
    (FAMILIES.iter()).flat_map(move |family| (0..seeds).map(|seed| family.scene(seed)))
}

/// It changes only with a family, and then every user's seeds mean other scenes.
#[test]
fn a_seed_gives_the_same_text_on_every_machine() {
    let text: String = scenes(5).map(|scene| scene.text()).collect();
    let fnv = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    assert_eq!(
        text.bytes().fold(0xcbf2_9ce4_8422_2325, fnv),
        0xb596_4df9_cfe1_d01a
    );
}

#[test]
fn every_scene_is_valid_and_its_bodies_start_apart() {
    let mut texts = BTreeSet::new();
    for mut scene in scenes(40) {
        assert!(scene.is_sound(), "{}", scene.text());
        let scenario = compile(&scene.text());
        assert_eq!(scenario.warnings, [""; 0], "{}", scene.name);
        assert_eq!(scenario.checks.len(), scene.rules_of_checks().len());
        let name = std::mem::take(&mut scene.name);
        assert!(texts.insert(scene.text()), "{name} repeats another");
    }
}

#[test]
fn the_families_use_every_shape_joint_and_kind_of_body() {
    let text: String = scenes(20).map(|scene| scene.text()).collect();
    let words = "Circle( Box( Segment( Capsule( Polygon( Outline( Chain( rounding: shapes: two_sided: \
        Revolute( Prismatic( Wheel( Distance( Rope( Weld( Kinematic sensor: bullet: \
        Spawn( Remove( Set( Impulse( Motor( Target( Aim( Apart( Walk( Cast( break_force: break_torque: \
        surface_speed: rolling_resistance: enabled: awake: contact_hz:";
    for word in words.split(' ') {
        assert!(text.contains(word), "{word}");
    }
    for family in FAMILIES {
        let has_joints = family.scene(1).text().contains("name: \"joint\"");
        assert_eq!(family.has_joints, has_joints, "{}", family.name);
    }
}

/// In each, a body of 1 kg carries hundreds on rods or ropes of a few centimetres. Nothing drives them.
#[test]
fn short_ties_between_light_and_heavy_bodies_add_no_energy() {
    let family = |name| FAMILIES.iter().find(|it| it.name == name).unwrap();
    let trees = [70013, 80278, 80717].map(|seed| family("trees").scene(seed));
    let loops = [70030, 70104, 80815].map(|seed| family("loops").scene(seed));
    for mut scene in trees.into_iter().chain(loops) {
        scene.rules = vec![Rule::Energy];
        let program = compile(&scene.text()).program;
        let outcomes = play_on(&program, World::new(*program.settings()).unwrap()).outcomes;
        assert!(outcomes[0].passed, "{}: {outcomes:?}", scene.name);
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fault {
    None,
    PanicsInContact,
    BallsMeetNothing,
    BodiesMissEachOther,
    JointsBreak,
    Kicks,
    IceHasFriction,
    BodiesSink,
    NoFriction,
    LosesChains,
    KeepsRemovedBodies,
    DropsEvents,
    NeverSleeps,
    WalksThroughWalls,
    TakesNoSteps,
    MissesImpacts,
}

/// A fault that breaks the rule, and a family that shows it.
fn planted(rule: Rule) -> (Fault, &'static str) {
    match rule {
        Rule::Finishes => (Fault::PanicsInContact, "crates"),
        Rule::Contained => (Fault::BallsMeetNothing, "tiles"),
        Rule::DeepOverlap => (Fault::BodiesMissEachOther, "masses"),
        Rule::JointGap => (Fault::JointsBreak, "pendulums"),
        Rule::Energy => (Fault::Kicks, "hills"),
        Rule::Momentum => (Fault::IceHasFriction, "ice"),
        Rule::LongOverlap | Rule::FinalOverlap => (Fault::BodiesSink, "crates"),
        Rule::Stands => (Fault::NoFriction, "slopes"),
        Rule::Lands => (Fault::LosesChains, "ledges"),
        Rule::Falls => (Fault::KeepsRemovedBodies, "sleepers"),
        Rule::Senses => (Fault::DropsEvents, "sensors"),
        Rule::Sleeps => (Fault::NeverSleeps, "crates"),
        Rule::KeepsOut => (Fault::WalksThroughWalls, "roamers"),
        Rule::Arrives => (Fault::TakesNoSteps, "walkers"),
        Rule::Reports => (Fault::MissesImpacts, "probes"),
    }
}

struct Faulty {
    world: World,
    fault: Fault,
    steps: u32,
    bodies: Vec<Handle>,
    joints: Vec<JointHandle>,
}

impl Engine for Faulty {
    fn insert(&mut self, body: &BodyDef) -> Result<Handle, EngineError> {
        let mut body = *body;
        let is_dynamic = body.kind == BodyKind::Dynamic;
        match self.fault {
            Fault::BallsMeetNothing if body.shape.radius().is_some() => body.filter.mask = 0,
            Fault::BodiesMissEachOther if is_dynamic => body.filter = Filter { layer: 2, mask: 1 },
            Fault::IceHasFriction => body.friction = 0.1,
            Fault::NoFriction => body.friction = 0.0,
            _ => {}
        }
        let handle = Engine::insert(&mut self.world, &body)?;
        self.bodies.extend(is_dynamic.then_some(handle));
        Ok(handle)
    }

    fn insert_compound(
        &mut self,
        body: &BodyDef,
        shapes: &Compound,
    ) -> Result<Handle, EngineError> {
        let is_lost = self.fault == Fault::LosesChains && body.kind == BodyKind::Static;
        let none = Compound::default();
        Engine::insert_compound(&mut self.world, body, if is_lost { &none } else { shapes })
    }

    fn insert_joint(
        &mut self,
        a: Option<Handle>,
        b: Handle,
        joint: &JointDef,
    ) -> Result<JointHandle, EngineError> {
        let handle = Engine::insert_joint(&mut self.world, a, b, joint)?;
        self.joints.push(handle);
        Ok(handle)
    }

    fn remove(&mut self, body: Handle) -> Result<(), EngineError> {
        match self.fault {
            Fault::KeepsRemovedBodies => Ok(()),
            _ => Engine::remove(&mut self.world, body),
        }
    }

    fn contains(&self, body: Handle) -> bool {
        self.world.contains(body)
    }

    fn change(&mut self, body: Handle, change: Change) -> Result<(), EngineError> {
        self.world.change(body, change)
    }

    fn step(&mut self, profiler: Option<&mut dyn Profiler>) -> Result<u32, EngineError> {
        self.steps += 1;
        match (self.fault, self.steps) {
            (Fault::PanicsInContact, _) => assert_eq!(self.world.contact_count(), 0),
            (Fault::JointsBreak, 20) => Engine::remove_joint(&mut self.world, self.joints[0])?,
            (Fault::Kicks, 150) => {
                self.change(self.bodies[0], Change::Velocity(Vec2::new(0.0, 6.0)))?
            }
            _ => {}
        }
        Engine::step(&mut self.world, profiler)
    }

    fn body(&self, body: Handle) -> Option<Motion> {
        let mut motion = Engine::body(&self.world, body)?;
        if self.fault == Fault::BodiesSink && motion.mass > 0.0 && self.steps > 0 {
            motion.pose.position.y -= 0.04;
        }
        Some(motion)
    }

    fn events(&self, visit: &mut dyn FnMut(EventKind, Handle, Handle)) {
        if self.fault != Fault::DropsEvents {
            Engine::events(&self.world, visit);
        }
    }

    /// It admits to none, and the rules must see its overlaps all the same.
    fn contacts(&self, _: &mut dyn FnMut(&Touch)) {}

    fn walk(&mut self, body: Handle, mut walk: Walk) -> Result<(), EngineError> {
        match self.fault {
            Fault::WalksThroughWalls => return self.change(body, Change::Velocity(walk.velocity)),
            Fault::TakesNoSteps => walk.step_height = 0.0,
            _ => {}
        }
        Engine::walk(&mut self.world, body, walk)
    }

    fn cast_in_detail(
        &self,
        from: Vec2,
        to: Vec2,
        radius: f32,
        filter: QueryFilter,
        all: bool,
    ) -> Option<CastHit> {
        self.world.cast_in_detail(from, to, radius, filter, all)
    }

    fn impacts(&self, visit: &mut dyn FnMut(Handle, Handle, f32)) {
        if self.fault != Fault::MissesImpacts {
            self.world.impacts(visit);
        }
    }

    fn supports(&self, _: Feature) -> bool {
        true
    }

    fn enable_continuous(&mut self) -> Result<(), EngineError> {
        self.world.enable_continuous()
    }
}

/// The step at which the scene first breaks the rule.
fn breach(scene: &Scene, rule: Rule, fault: Fault) -> Option<u32> {
    let program = compile(&scene.text()).program;
    let mut settings = *program.settings();
    settings.sleep &= fault != Fault::NeverSleeps;
    let engine = Faulty {
        world: World::new(settings).unwrap(),
        fault,
        steps: 0,
        bodies: Vec::new(),
        joints: Vec::new(),
    };
    let Ok(run) = catch_unwind(AssertUnwindSafe(|| play_on(&program, engine))) else {
        return (rule == Rule::Finishes).then_some(scene.steps());
    };
    let outcomes = scene.rules_of_checks().into_iter().zip(run.outcomes);
    let own = outcomes.filter(|(other, _)| *other == rule);
    own.filter_map(|(_, outcome)| outcome.first_failed).min()
}

#[test]
fn each_rule_catches_a_planted_fault_which_shrinks_to_a_few_bodies() {
    for &rule in Rule::ALL {
        let (fault, family) = planted(rule);
        let family = FAMILIES.iter().find(|it| it.name == family).unwrap();
        let shows_fault = |scene: &Scene| {
            breach(scene, rule, fault).is_some() && breach(scene, rule, Fault::None).is_none()
        };
        let scene = (1..=10).map(|seed| family.scene(seed)).find(shows_fault);
        let scene = scene.unwrap_or_else(|| panic!("{rule:?} does not catch {fault:?}"));
        let mut plays = 0;
        let shrunk = scene.shrink(rule, |scene| {
            plays += 1;
            breach(scene, rule, fault)
        });
        // The sound engine keeps the rule in it, so shrinking has not made a false alarm.
        assert!(shows_fault(&shrunk), "{fault:?}: {}", shrunk.text());
        assert!(
            shrunk.body_count() <= 6 && plays <= 200,
            "{}",
            shrunk.text()
        );
    }
}
