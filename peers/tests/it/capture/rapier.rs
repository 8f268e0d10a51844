//! A game that is written against Rapier itself.

use physlab_capture::{Capture, from_rapier};
use physlab_peers::Rapier;
use rapier2d::parry::shape::PolylineFlags;
use rapier2d::prelude::*;

use super::trace::{
    FROM_MID_RUN, FROM_THE_START, STEPS, State, assert_follows, assert_sleepers_wake, played, read,
};

struct Game {
    world: PhysicsWorld,
    /// The game's units in a metre.
    unit: f32,
}

impl Game {
    fn new(unit: f32) -> Self {
        let mut game = Self {
            world: PhysicsWorld::new(),
            unit,
        };
        game.world.gravity = game.at(0.0, -9.81);
        let parameters = &mut game.world.integration_parameters;
        (parameters.length_unit, parameters.num_solver_iterations) = (unit, 3);
        let points = [40.0, 1.0, -30.0].map(|x| game.at(x, 0.0));
        let floor = Polyline::with_flags(points.into(), None, PolylineFlags::ORIENTED);
        game.add(
            RigidBodyBuilder::fixed(),
            ColliderBuilder::new(SharedShape::new(floor)),
        );
        game
    }

    fn at(&self, x: f32, y: f32) -> Vector {
        Vector::new(x, y) * self.unit
    }

    fn add(&mut self, body: RigidBodyBuilder, collider: ColliderBuilder) -> RigidBodyHandle {
        let collider = collider
            .density(1.3 / (self.unit * self.unit))
            .friction_combine_rule(CoefficientCombineRule::GeometricMean)
            .restitution_combine_rule(CoefficientCombineRule::Max);
        self.world.insert(body, collider).0
    }

    fn slab(&self) -> ColliderBuilder {
        ColliderBuilder::cuboid(0.5 * self.unit, 0.25 * self.unit)
    }

    fn body(&self, x: f32, y: f32) -> RigidBodyBuilder {
        RigidBodyBuilder::dynamic().translation(self.at(x, y))
    }

    fn plank(&mut self, x: f32, y: f32) -> RigidBodyHandle {
        self.add(self.body(x, y), self.slab())
    }

    fn shapes(&mut self) {
        let u = self.unit;
        let [a, b, c, d] =
            [(0.0, 0.0), (0.9, 0.1), (0.8, 0.6), (0.2, 0.7)].map(|(x, y)| self.at(x, y));
        let colliders = [
            ColliderBuilder::ball(0.4 * u).restitution(0.4),
            ColliderBuilder::ball(0.3 * u).translation(b),
            ColliderBuilder::capsule_from_endpoints(a, b, 0.2 * u),
            ColliderBuilder::convex_polyline(vec![a, b, c, d])
                .unwrap()
                .friction(0.2),
            ColliderBuilder::round_cuboid(0.4 * u, 0.2 * u, 0.1 * u),
            ColliderBuilder::round_convex_polyline(vec![a, b, c, d], 0.1 * u).unwrap(),
            self.slab().sensor(true),
            self.slab()
                .collision_groups(InteractionGroups::all().with_filter(Group::NONE)),
        ];
        for (place, collider) in colliders.into_iter().enumerate() {
            let x = 3.0 * place as f32 - 28.0;
            let thrown = (self
                .body(x, 1.5)
                .rotation(0.1 * x)
                .linvel(self.at(0.3, -1.0))
                .angvel(0.7))
            .linear_damping(0.2)
            .angular_damping(0.4)
            .gravity_scale(0.9);
            self.add(thrown, collider);
        }
        let grounds = [
            ColliderBuilder::segment(self.at(-1.0, 0.1), self.at(1.0, 0.0)),
            ColliderBuilder::polyline(vec![self.at(-1.0, 0.1), a, self.at(1.0, 0.2)], None),
            ColliderBuilder::heightfield(vec![0.1, 0.0, 0.0, 0.2], self.at(3.0, 1.0)),
            ColliderBuilder::trimesh(
                vec![self.at(-1.0, 0.0), self.at(0.0, -1.0), self.at(1.0, 0.1)],
                vec![[0, 1, 2]],
            )
            .unwrap(),
            ColliderBuilder::voxels(self.at(1.0, 1.0), &[IVector::new(0, -1)]),
        ];
        for (place, ground) in grounds.into_iter().enumerate() {
            let x = 4.0 * place as f32 - 28.0;
            self.add(
                RigidBodyBuilder::fixed().translation(self.at(x, 10.0)),
                ground,
            );
            self.add(self.body(x + 0.3, 10.5), ColliderBuilder::ball(0.3 * u));
        }
        let lift = RigidBodyBuilder::kinematic_velocity_based().translation(self.at(6.0, 0.5));
        self.add(lift.linvel(self.at(0.0, 0.3)).angvel(0.1), self.slab());
        self.add(
            self.body(6.6, 1.2).lock_rotations().ccd_enabled(true),
            self.slab(),
        );
        let laden = MassProperties::new(self.at(0.1, -0.1), 3.0, 0.5 * u * u);
        let laden = self.add(
            self.body(9.0, 1.0).additional_mass_properties(laden),
            self.slab(),
        );
        let knob = self
            .slab()
            .density(0.0)
            .translation(self.at(0.4, 0.1))
            .friction(0.9);
        let knob = (knob.friction_combine_rule(CoefficientCombineRule::GeometricMean))
            .restitution_combine_rule(CoefficientCombineRule::Max);
        self.world.insert_collider(knob, Some(laden));
        let push = self.at(25.0, 0.0);
        self.world.bodies[laden].add_force(push, true);
    }

    fn joints(&mut self) {
        let u = self.unit;
        let sky = self.world.insert_body(RigidBodyBuilder::fixed());
        let of = |axes| GenericJointBuilder::new(axes);
        let joints: [GenericJoint; 7] = [
            (RevoluteJointBuilder::new()
                .limits([-0.6, 0.3])
                .motor_position(0.1, 9.0, 1.0))
            .into(),
            (RevoluteJointBuilder::new()
                .motor_velocity(1.0, 0.0)
                .motor_max_force(2.0 * u * u))
            .into(),
            (of(JointAxesMask::LOCKED_PRISMATIC_AXES).limits(JointAxis::LinX, [-0.4 * u, u]))
                .motor_velocity(JointAxis::LinX, 0.5 * u, 0.0)
                .motor_max_force(JointAxis::LinX, u)
                .into(),
            (of(JointAxesMask::LOCKED_PIN_SLOT_AXES).motor_position(
                JointAxis::LinX,
                0.1 * u,
                30.0,
                2.0,
            ))
            .motor_velocity(JointAxis::AngX, -0.5, 0.0)
            .motor_max_force(JointAxis::AngX, 5.0 * u * u)
            .into(),
            FixedJointBuilder::new().into(),
            RopeJointBuilder::new(0.6 * u).into(),
            SpringJointBuilder::new(0.3 * u, 20.0, 1.0).into(),
        ];
        for (place, mut joint) in joints.into_iter().enumerate() {
            let x = 12.0 + 3.0 * place as f32;
            // The spring pulls at the centre, where the mass that it feels never changes.
            let (lever, lift) = if place == 6 { (0.0, 0.4) } else { (-0.5, 0.0) };
            joint.local_frame1 = Pose::new(self.at(x - 0.5, 8.0 + lift), 0.7);
            joint.local_frame2 = Pose::new(self.at(lever, 0.0), 0.65);
            let plank = self.plank(x, 8.0);
            self.world.impulse_joints.insert(sky, plank, joint, true);
        }
    }

    fn whole(unit: f32) -> Self {
        let mut game = Self::new(unit);
        game.shapes();
        game.joints();
        game
    }

    fn capture_after(&mut self, steps: u32) -> Capture {
        (0..steps).for_each(|_| self.world.step());
        from_rapier(&self.world, |_| None).unwrap()
    }

    fn states(&mut self) -> Vec<State> {
        let mut states = Vec::new();
        for _ in 0..=STEPS {
            states.extend(self.world.bodies.iter().map(|(_, it)| {
                let (at, turn, velocity) = (it.translation(), it.rotation(), it.linvel());
                let awake = !it.is_fixed() && !it.is_sleeping();
                [
                    at.x,
                    at.y,
                    turn.re,
                    turn.im,
                    velocity.x,
                    velocity.y,
                    it.angvel(),
                    awake.into(),
                ]
            }));
            self.world.step();
        }
        states
    }
}

fn losses(capture: &Capture) -> Vec<String> {
    capture.losses.iter().map(ToString::to_string).collect()
}

#[test]
fn every_shape_and_joint_follows_the_game() {
    for (steps, tolerance) in [(0, FROM_THE_START), (10, FROM_MID_RUN)] {
        let mut game = Game::whole(1.0);
        let capture = game.capture_after(steps);
        let spring = "springs' stiffness, as a frequency at the bodies' masses and poses: 1";
        let cut = "compounds, meshes, height fields and voxels, as separate pieces: 3";
        assert_eq!(losses(&capture), [cut, spring]);
        assert_follows(
            &played::<Rapier>(&capture.scenario),
            &game.states(),
            tolerance,
        );
    }
}

#[test]
fn triangles_follow_a_game_that_sweeps_nothing() {
    let mut game = Game::new(1.0);
    game.world.integration_parameters.max_ccd_substeps = 0;
    let [a, b, c] = [(0.0, 0.0), (0.9, 0.1), (0.2, 0.7)].map(|(x, y)| game.at(x, y));
    game.add(
        game.body(-9.0, 1.5).rotation(-1.9),
        ColliderBuilder::triangle(a, b, c),
    );
    game.add(
        game.body(-5.0, 1.5).rotation(-1.0),
        ColliderBuilder::round_triangle(a, b, c, 0.1),
    );
    let capture = game.capture_after(0);
    let told = "triangles of dynamic bodies, as polygons, which Rapier sweeps less often: 2";
    assert_eq!(losses(&capture), [told]);
    assert_follows(
        &played::<Rapier>(&capture.scenario),
        &game.states(),
        FROM_THE_START,
    );
}

#[test]
fn a_game_in_pixels_is_the_same_game_in_metres() {
    // To scale by a power of two rounds nothing.
    let [pixels, metres] = [32.0, 1.0].map(|unit| Game::whole(unit).capture_after(0).scenario);
    assert!(pixels.contains("// - units of length, turned into metres"));
    let [pixels, metres] = [&pixels, &metres].map(|text| text.split_once("Scenario(").unwrap().1);
    pixels
        .lines()
        .zip(metres.lines())
        .for_each(|(a, b)| assert_eq!(a, b));
}

#[test]
fn a_compound_is_the_same_as_its_pieces_on_one_body() {
    let (origin, piece) = (Pose::translation(0.0, 1.0), SharedShape::cuboid(0.3, 0.2));
    let pieces = [0.0, 0.9].map(|x| (Pose::new(Vector::new(x, 0.1), 0.3), piece.clone()));
    let whole = vec![ColliderBuilder::compound(pieces.to_vec()).position(origin)];
    let apart = pieces.map(|(pose, shape)| ColliderBuilder::new(shape).position(origin * pose));
    let [whole, apart] = [whole, apart.into()].map(|colliders| {
        let mut world = PhysicsWorld::new();
        let body = world.insert_body(RigidBodyBuilder::dynamic());
        for collider in colliders {
            world.insert_collider(collider, Some(body));
        }
        let scenario = read(&from_rapier(&world, |_| None).unwrap().scenario);
        scenario.program.compound(0).unwrap().clone()
    });
    assert_eq!((whole.parts().len(), whole), (2, apart));
}

#[test]
fn sleepers_sleep_until_they_are_struck() {
    let mut game = Game::new(1.0);
    let [low, beside, _] = [(5.0, 0.25), (6.0, 0.25), (5.0, 0.75)].map(|(x, y)| game.plank(x, y));
    let sinking = game.body(5.0, 2.55).gravity_scale(0.1);
    game.add(sinking, game.slab());
    let weld = FixedJointBuilder::new()
        .local_anchor1(Vector::X)
        .contacts_enabled(false);
    game.world.impulse_joints.insert(low, beside, weld, true);
    let played = played::<Rapier>(&game.capture_after(60).scenario);
    assert_sleepers_wake(&played, &game.states());
}

#[test]
fn what_is_lost_is_told() {
    let mut game = Game::new(1.0);
    let odd = game.add(
        game.body(0.0, 3.0).dominance_group(2),
        game.slab().contact_skin(0.1),
    );
    let disabled = game.add(game.body(3.0, 3.0).enabled(false), game.slab());
    let ring = (0..12u8).map(|corner| Vector::from_angle(f32::from(corner) * 0.5));
    let ring = game.add(
        game.body(6.0, 3.0),
        ColliderBuilder::convex_polyline(ring.collect()).unwrap(),
    );
    let world = &mut game.world;
    world.insert_collider(
        ColliderBuilder::new(SharedShape::halfspace(Vector::Y)).friction(0.1),
        None,
    );
    world
        .impulse_joints
        .insert(odd, disabled, FixedJointBuilder::new(), true);
    world
        .impulse_joints
        .insert(odd, ring, GenericJoint::new(JointAxesMask::ANG_X), true);
    world
        .multibody_joints
        .insert(odd, ring, RevoluteJointBuilder::new(), true);
    let mut free = GenericJoint::new(JointAxesMask::empty());
    world
        .impulse_joints
        .insert(odd, ring, *free.set_contacts_enabled(false), true);
    for axis in [JointAxis::LinX, JointAxis::LinY] {
        free.set_motor_position(axis, 0.0, 100.0, 10.0);
    }
    world.impulse_joints.insert(odd, ring, free, true);
    world
        .integration_parameters
        .contact_softness
        .natural_frequency = 20.0;
    world
        .integration_parameters
        .static_contact_softness
        .natural_frequency = 40.0;
    let capture = from_rapier(&*world, |body| (body == odd).then(|| "\"odd\"".into())).unwrap();
    assert_eq!(
        losses(&capture),
        [
            "colliders' rules for a pair's friction, as the geometric mean: 1",
            "dominance groups, left out: 1",
            "contact skins, left out: 1",
            "half-spaces, as boxes 2 km wide: 1",
            "multibody joints, as ordinary ones: 1",
            "joints that lock other axes than a scenario's do, left out: 1",
        ]
    );
    let scenario = read(&capture.scenario);
    assert_eq!(
        [1, 2, 3].map(|group| scenario.group_name(group)),
        ["static", "\"odd\"", "dynamic"]
    );
    for carried in ["enabled: false", "contact_hz: 20", "Target(", "Apart("] {
        assert!(capture.scenario.contains(carried), "{carried}");
    }
    assert!(capture.scenario.contains("Outline("));
    let ground = scenario.program.definitions().last().unwrap();
    assert!(ground.shape.vertices().iter().all(|corner| corner.y <= 0.0));
}
