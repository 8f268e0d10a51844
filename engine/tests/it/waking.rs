//! Bodies at rest fall asleep, and whatever pushes one or takes its support wakes it.

use physlab_engine::{BodyKind, Filter, Handle, Layout, Pose, Rotation, Settings, Vec2, World};

use crate::support::scene::*;

/// A sleeping tower of three at the origin, and a sleeping bystander on a floor of its own.
struct Sleepers {
    world: World,
    ground: Handle,
    tower: [Handle; 3],
    bystander: Handle,
}

impl Sleepers {
    fn new(layout: Layout, settings: Settings, ground_kind: BodyKind) -> Self {
        let mut world = world_in(layout, settings);
        let ground = world.insert(&of_kind(ground_kind, floor(10.0))).unwrap();
        let tower = [0.5, 1.5, 2.5].map(|y| world.insert(&block(0.0, y)).unwrap());
        world
            .insert(&of_kind(BodyKind::Static, block(30.0, -0.5)))
            .unwrap();
        let bystander = world.insert(&block(30.0, 0.5)).unwrap();
        run(&mut world, 240);
        assert!(
            tower
                .iter()
                .chain([&bystander])
                .all(|&body| !state(&world, body).awake)
        );
        Self {
            world,
            ground,
            tower,
            bystander,
        }
    }

    fn top(&self) -> Vec2 {
        state(&self.world, self.tower[2]).pose.position
    }
}

/// Holds that `disturb` wakes the top of the tower, and only the tower, and then that `outcome` is true of it.
#[track_caller]
fn check(ground_kinds: &[BodyKind], disturb: impl Fn(&mut Sleepers), outcome: fn(Vec2) -> bool) {
    for (index, layout) in Layout::ALL.into_iter().enumerate() {
        for &ground_kind in ground_kinds {
            let mut settings = settings(|settings| settings.solver = SOLVERS[index % 2]);
            settings.broadphase = BROAD_PHASES[index % 3];
            let context = (layout.name(), settings, ground_kind);
            let mut scene = Sleepers::new(layout, settings, ground_kind);
            disturb(&mut scene);
            run(&mut scene.world, 25);
            assert!(state(&scene.world, scene.tower[2]).awake, "{context:?}");
            assert!(outcome(scene.top()), "{:?} in {context:?}", scene.top());
            assert!(!state(&scene.world, scene.bystander).awake, "{context:?}");
        }
    }
}

const GROUNDS: [BodyKind; 2] = [BodyKind::Static, BodyKind::Kinematic];
const NOTHING: Filter = Filter { layer: 1, mask: 0 };

/// Free fall for 25 steps covers 0.87 m.
fn fell(top: Vec2) -> bool {
    top.y < 1.8
}

fn rose(top: Vec2) -> bool {
    top.y > 2.55
}

fn at(x: f32, y: f32) -> Pose {
    Pose {
        position: Vec2::new(x, y),
        rotation: Rotation::IDENTITY,
    }
}

#[test]
fn removing_a_support_wakes() {
    check(
        &GROUNDS,
        |scene| scene.world.remove(scene.ground).unwrap(),
        fell,
    );
    check(
        &GROUNDS,
        |scene| scene.world.remove(scene.tower[0]).unwrap(),
        fell,
    );
}

#[test]
fn moving_a_support_away_wakes() {
    check(
        &GROUNDS,
        |scene| scene.world.set_pose(scene.ground, at(0.0, -9.0)).unwrap(),
        fell,
    );
    check(
        &GROUNDS,
        |scene| scene.world.set_pose(scene.tower[0], at(3.0, 0.5)).unwrap(),
        fell,
    );
}

#[test]
fn refiltering_a_support_wakes() {
    check(
        &GROUNDS,
        |scene| scene.world.set_filter(scene.ground, NOTHING).unwrap(),
        fell,
    );
    check(
        &GROUNDS,
        |scene| scene.world.set_filter(scene.tower[1], NOTHING).unwrap(),
        fell,
    );
}

#[test]
fn a_kinematic_support_that_starts_to_move_wakes() {
    fn lift(scene: &mut Sleepers, speed: f32) {
        scene
            .world
            .set_velocity(scene.ground, Vec2::new(0.0, speed))
            .unwrap();
    }
    let kinematic = &[BodyKind::Kinematic];
    check(kinematic, |scene| lift(scene, 1.0), rose);
    check(kinematic, |scene| lift(scene, -9.0), fell);
    check(
        kinematic,
        |scene| scene.world.set_spin(scene.ground, 0.5).unwrap(),
        |top| top.x < -0.05,
    );
}

#[test]
fn a_push_on_any_member_wakes_its_island() {
    const UP: Vec2 = Vec2 { x: 0.0, y: 1.0 };
    check(
        &GROUNDS,
        |scene| scene.world.set_velocity(scene.tower[0], UP * 12.0).unwrap(),
        rose,
    );
    check(
        &GROUNDS,
        |scene| {
            scene
                .world
                .apply_impulse(scene.tower[0], UP * 12.0, 0.0)
                .unwrap()
        },
        rose,
    );
    check(
        &GROUNDS,
        |scene| {
            scene
                .world
                .apply_force(scene.tower[0], UP * 750.0, 0.0)
                .unwrap()
        },
        rose,
    );
    check(
        &GROUNDS,
        |scene| scene.world.set_spin(scene.tower[1], 9.0).unwrap(),
        |top| top.x.abs() > 0.01,
    );
}

#[test]
fn a_blow_from_another_body_wakes() {
    fn strike(scene: &mut Sleepers, kind: BodyKind) {
        scene
            .world
            .insert(&of_kind(kind, moving(10.0, 0.0, ball(-2.0, 2.6))))
            .unwrap();
    }
    check(
        &GROUNDS,
        |scene| strike(scene, BodyKind::Dynamic),
        |top| top.x > 0.3,
    );
    check(
        &GROUNDS,
        |scene| strike(scene, BodyKind::Kinematic),
        |top| top.x > 0.3,
    );
}

#[test]
fn a_body_put_into_a_sleeper_wakes_it() {
    fn intrude(scene: &mut Sleepers, kind: BodyKind, by_moving: bool) {
        let x = if by_moving { -20.0 } else { -0.7 };
        let intruder = scene.world.insert(&of_kind(kind, block(x, 2.6))).unwrap();
        if by_moving {
            scene.world.step().unwrap();
            scene.world.set_pose(intruder, at(-0.7, 2.6)).unwrap();
        }
    }
    let pushed = |top: Vec2| top.x > 0.1;
    for kind in [BodyKind::Static, BodyKind::Kinematic] {
        for by_moving in [false, true] {
            check(&GROUNDS, |scene| intrude(scene, kind, by_moving), pushed);
        }
    }
}

#[test]
fn a_new_mass_wakes() {
    check(
        &GROUNDS,
        |scene| scene.world.set_mass(scene.tower[2], 3.0).unwrap(),
        |top| top.y > 2.4,
    );
}

#[test]
fn a_sleeper_stays_exactly_where_it_is_and_keeps_its_contacts() {
    for layout in Layout::ALL {
        let mut scene = Sleepers::new(layout, Settings::default(), BodyKind::Static);
        // An awake body keeps the world stepping around them.
        scene.world.insert(&ball(-40.0, 0.0)).unwrap();
        let before = scene.top();
        for _ in 0..200 {
            scene.world.step().unwrap();
            let top = state(&scene.world, scene.tower[2]);
            assert_eq!(
                (top.pose.position, top.velocity, top.spin),
                (before, Vec2::ZERO, 0.0)
            );
            assert_eq!(top.previous_pose, top.pose);
            assert_eq!(
                (scene.world.contact_count(), scene.world.awake_count()),
                (4, 1)
            );
            assert!(scene.world.events().is_empty());
        }
    }
}

#[test]
fn a_slow_kinematic_body_carries_its_load_for_ever() {
    for solver in SOLVERS {
        let mut world = World::new(settings(|settings| settings.solver = solver)).unwrap();
        let belt = moving(0.01, 0.0, of_kind(BodyKind::Kinematic, floor(10.0)));
        let handles = [belt, block(0.0, 0.5)].map(|def| world.insert(&def).unwrap());
        run(&mut world, 600);
        for handle in handles {
            assert_near(state(&world, handle).pose.position.x, 0.1, 0.005, solver);
        }
    }
}

#[test]
fn nothing_sleeps_when_sleep_is_off_or_while_it_spins_or_is_pushed() {
    let mut settings = weightless();
    settings.sleep = false;
    let mut world = World::new(settings).unwrap();
    world.insert(&ball(0.0, 0.0)).unwrap();
    run(&mut world, 200);
    assert_eq!(world.awake_count(), 1);

    let mut world = World::new(weightless()).unwrap();
    let [spinner, pushed] = [0.0, 5.0].map(|x| world.insert(&block(x, 0.0)).unwrap());
    world.set_spin(spinner, 1.0).unwrap();
    for _ in 0..240 {
        world
            .apply_force(pushed, Vec2::new(0.01, 0.0), 0.0)
            .unwrap();
        world.step().unwrap();
    }
    assert_eq!(state(&world, spinner).spin, 1.0);
    assert_near(
        state(&world, pushed).velocity.x,
        0.04,
        1e-4,
        "0.01 N on 1 kg for 4 s",
    );
}
