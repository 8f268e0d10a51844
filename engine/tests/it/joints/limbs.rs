//! Heavy bodies with light parts, such as a vehicle with aerials.

use super::*;
use crate::support::random::Random;

/// A hull that tumbles onto a floor, with up to three chains of thin links on its back.
fn tumbling_hull(world: &mut World, random: &mut Random) {
    world.insert(&floor(400.0)).unwrap();
    let (height, speed) = (random.between(1.0, 6.0), random.between(-12.0, 12.0));
    let mut def = moving(
        speed,
        0.0,
        body(Shape::rectangle(3.0, 1.0).unwrap(), 0.0, height),
    );
    (def.mass, def.spin) = (
        Mass::Total(random.pick(&[10.0, 100.0, 1000.0])),
        random.between(-3.0, 3.0),
    );
    let hull = world.insert(&def).unwrap();
    for x in [-1.2, 0.0, 1.2].into_iter().take(1 + random.below(3)) {
        let (width, length) = (random.between(0.02, 0.1), random.between(0.15, 0.6));
        let mut hinge = JointDef::new(JointKind::Revolute);
        hinge.limits = random.one_in(2).then_some((-0.4, 0.4));
        let (mut last, mut y) = (hull, height + 0.5);
        for _ in 0..=random.below(5) {
            let mut def = moving(
                speed,
                0.0,
                body(
                    Shape::rectangle(width, length).unwrap(),
                    x,
                    y + 0.5 * length,
                ),
            );
            def.collision_group = -1;
            let link = world.insert(&def).unwrap();
            join(world, Some(last), link, Vec2::new(x, y), hinge);
            (last, y) = (link, y + length);
        }
    }
}

#[test]
fn a_link_that_is_pinched_under_its_hull_is_not_flung() {
    for seed in 0..200 {
        let mut world = World::new(Settings::default()).unwrap();
        tumbling_hull(&mut world, &mut Random::new(seed));
        // The floor is at a height of 0, so this is all that it has to spend.
        let (whole, mut least) = (energy(&world), f32::INFINITY);
        for step in 0..180 {
            world.step().unwrap();
            let now = energy(&world);
            assert!(
                now < least + 0.03 * whole,
                "seed {seed}, step {step}: {least} to {now}"
            );
            least = if now < least { now } else { least };
        }
    }
}

#[test]
fn a_light_wheel_holds_a_heavy_hull_from_the_step_in_which_it_lands() {
    let mut world = World::new(Settings::default()).unwrap();
    world.insert(&floor(40.0)).unwrap();
    let shape = Shape::rectangle(4.0, 0.5).unwrap();
    let hull = world
        .insert(&weighing(2000.0, body(shape, 0.0, 2.0)))
        .unwrap();
    let axles = [-1.5, 1.5].map(|x| {
        let wheel = world.insert(&weighing(1.0, ball(x, 1.8))).unwrap();
        join(
            &mut world,
            Some(hull),
            wheel,
            Vec2::new(x, 1.8),
            JointDef::new(JointKind::Revolute),
        )
    });
    for _ in 0..90 {
        world.step().unwrap();
        assert!(
            axles
                .iter()
                .all(|&axle| joint(&world, axle).measures.gap < 0.01)
        );
    }
    // The wheels' radius, and the hull's height over their axles.
    assert_near(state(&world, hull).center.y, 0.5 + 0.2, 0.01, "at rest");
}

#[test]
fn a_light_thruster_drives_a_heavy_ship_and_stays_on() {
    let mut world = World::new(weightless()).unwrap();
    let ship = world.insert(&weighing(499.0, block(0.0, 0.0))).unwrap();
    let thruster = world.insert(&weighing(1.0, block(-1.0, 0.0))).unwrap();
    let weld = join(
        &mut world,
        Some(ship),
        thruster,
        Vec2::new(-0.5, 0.0),
        JointDef::new(JointKind::Weld),
    );
    for step in 0..60 {
        if step % 20 == 0 {
            world
                .apply_impulse(thruster, Vec2::new(500.0, 0.0), 0.0)
                .unwrap();
        }
        world.step().unwrap();
        assert!(joint(&world, weld).measures.gap < 0.001, "step {step}");
    }
    assert_near(
        state(&world, ship).velocity.x,
        3.0,
        0.01,
        "three times 500 N s on 500 kg",
    );
}
