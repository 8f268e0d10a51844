//! A capture of physlab's own engine is the same world, bit for bit.

use physlab_capture::{Capture, from_physlab};
use physlab_scenarios::engine::*;
use physlab_scenarios::{Overrides, Player, Scenario, ScenarioFile};

fn at(x: f32, y: f32) -> Vec2 {
    Vec2::new(x, y)
}

fn read(capture: &Capture) -> Scenario {
    let file = ScenarioFile::parse("game.ron", capture.scenario.as_bytes()).unwrap();
    file.resolve(&Overrides::default()).unwrap()
}

fn player(scenario: &Scenario) -> Player<'_, World> {
    Player::new(
        &scenario.program,
        World::new(*scenario.program.settings()).unwrap(),
    )
    .unwrap()
}

fn ground(world: &mut World) {
    let chain = |points: &[Vec2], closed, two_sided| {
        Part::new(Figure::Chain {
            points: points.into(),
            closed,
            two_sided,
        })
    };
    let parts = vec![
        chain(
            &[at(-30.0, 3.0), at(-20.0, 0.0), at(0.0, 0.0), at(9.0, 0.0)],
            false,
            false,
        ),
        chain(&[at(9.0, 0.0), at(40.0, 0.0), at(40.0, 20.0)], false, true),
        chain(&[at(1.0, 0.1), at(2.0, 0.7), at(3.0, 0.1)], true, false),
    ];
    let def = BodyDef {
        kind: BodyKind::Static,
        ..BodyDef::without_shape()
    };
    world
        .insert_compound(&def, &Compound::new(parts).unwrap())
        .unwrap();
}

/// Every shape and joint, with numbers that have no short form and that `seed` varies.
fn game(settings: Settings, seed: u8) -> World {
    let mut world = World::new(settings).unwrap();
    ground(&mut world);
    let mut count = f32::from(seed) * 1000.0;
    let mut odd = || {
        count += 1.0;
        0.55 + 0.45 * count.sin()
    };
    let triangle = Shape::polygon(&[at(0.1, 0.0), at(1.0, odd() * 0.1), at(0.3, 0.9)]).unwrap();
    let shapes = [
        Shape::circle(odd()).unwrap(),
        Shape::rectangle(odd(), 0.7).unwrap(),
        Shape::segment(at(0.0, 0.0), at(odd(), 0.3)).unwrap(),
        Shape::capsule(at(-0.2, 0.0), at(0.4, odd()), 0.2).unwrap(),
        triangle,
        triangle.rounded(0.1).unwrap(),
    ];
    let dented = [(0.0, 0.0), (1.3, 0.0), (1.3, 0.9), (0.6, 0.3), (0.0, 0.9)];
    let mut bodies = Vec::new();
    for index in 0..16u8 {
        let mut def = BodyDef::new(shapes[usize::from(index) % 6]);
        def.position = at(f32::from(index) * 1.7 - 12.0, 2.0 + odd());
        def.rotation = Rotation::from_angle(6.0 * odd());
        (def.velocity, def.spin) = (at(odd() - 0.5, odd()), odd());
        (def.mass, def.friction, def.restitution) = (Mass::Total(odd()), odd(), 0.5 * odd());
        (def.linear_damping, def.angular_damping, def.gravity_scale) = (odd(), 0.3, 0.5 + odd());
        (def.fixed_rotation, def.bullet, def.sensor, def.asleep) =
            (index == 1, index == 3, index == 10, index == 11);
        (def.collision_group, def.extra_iterations) = (-i32::from(index / 2 == 2), index % 3);
        (def.surface_speed, def.rolling_resistance, def.enabled) = (odd(), 0.1 * odd(), index != 8);
        def.filter = Filter {
            layer: 1 | 1 << (2 * index + 1),
            mask: !(1 << (index % 2)) | 1,
        };
        def.kind = if index == 9 {
            BodyKind::Kinematic
        } else {
            BodyKind::Dynamic
        };
        bodies.push(if index < 12 {
            world.insert(&def).unwrap()
        } else {
            let mut parts = vec![
                Part::new(Figure::Outline(dented.map(|(x, y)| at(x, y)).into())),
                Part::new(Figure::Convex(def.shape)),
            ];
            parts[1].pose = Pose {
                position: at(-odd(), 0.2),
                rotation: Rotation::from_angle(odd()),
            };
            (parts[1].density, parts[1].friction, parts[1].sensor) =
                (3.0 * odd(), odd(), index == 13);
            (parts[1].surface_speed, parts[1].rolling_resistance) = (odd(), odd());
            def.mass = Mass::Density(odd());
            world
                .insert_compound(&def, &Compound::new(parts).unwrap())
                .unwrap()
        });
    }
    let axis = at(0.3, 1.7);
    let kinds = [
        JointKind::Revolute,
        JointKind::Prismatic { axis },
        JointKind::Wheel { axis },
        JointKind::Distance {
            length: 1.5 + odd(),
        },
        JointKind::Rope { length: 1.9 },
        JointKind::Weld,
        JointKind::Wheel { axis },
        JointKind::Target { max: 9.0 * odd() },
        JointKind::Apart,
    ];
    for (index, kind) in kinds.into_iter().enumerate() {
        let (a, b) = ((index > 0).then(|| bodies[index + 1]), bodies[index + 2]);
        let pose = |body| world.body(body).unwrap().pose;
        let mut def = JointDef::new(kind);
        (def.anchor_a, def.anchor_b) = (
            pose(b).position - at(0.4, 0.0),
            pose(b).position - at(0.4, 0.0),
        );
        def.spring = (index < 4 || index == 7).then(|| Spring {
            hz: 2.0 * odd(),
            damping: odd(),
            target: 0.1,
        });
        def.limits = (index < 3).then(|| (-odd(), odd()));
        def.motor = (index < 3).then(|| Motor {
            speed: odd(),
            max: odd(),
        });
        def.collide = index == 4;
        if index == 5 {
            (def.break_force, def.break_torque) = (9.0 * odd(), 9.0 * odd());
        }
        let def = def.localized(a.map_or(Pose::default(), pose), pose(b), 0.0);
        world.insert_joint(a, b, &def).unwrap();
    }
    world
        .apply_force(bodies[0], at(odd(), 30.0), odd())
        .unwrap();
    world
}

#[test]
fn captured_before_the_first_step_it_plays_the_same_bits() {
    for seed in 0..12 {
        let mut settings = Settings::default();
        (settings.gravity, settings.hz) = (at(0.1, -9.81), 59.94);
        if seed % 2 == 1 {
            settings.solver = Solver::Impulse {
                velocity_iterations: 6,
                position_iterations: 2,
            };
            (settings.contact_margin, settings.bounce_threshold) = (0.03, 0.4);
        } else {
            (settings.contact_hz, settings.contact_damping) = (25.0, 7.0);
            (settings.push_speed, settings.sleep_speed) = (2.0, 0.1);
        }
        if seed % 3 == 1 {
            let mut limits = Limits::new(20);
            (limits.joints, limits.pieces) = (JointCapacity::new(9), 40);
            settings.capacity = Capacity::Fixed(limits);
        }
        let mut world = game(settings, seed);
        world.set_continuous(seed % 4 != 2).unwrap();
        let capture = from_physlab(&world, |_| None).unwrap();
        assert_eq!(capture.losses, []);
        let scenario = read(&capture);
        let mut player = player(&scenario);
        for step in 0..200 {
            assert_eq!(
                player.engine().hash(),
                world.hash(),
                "seed {seed}, step {step}"
            );
            world.step().unwrap();
            player.step(None).unwrap();
        }
        assert!(world.contact_count() > 0);
    }
}

#[test]
fn captured_in_mid_run_sleepers_sleep_until_they_are_struck() {
    let mut world = World::new(Settings::default()).unwrap();
    ground(&mut world);
    let mut def = BodyDef::new(Shape::rectangle(1.0, 1.0).unwrap());
    let [gone, low, high] = [(-9.0, 0.5), (-5.0, 0.5), (-5.0, 1.5)].map(|(x, y)| {
        def.position = at(x, y);
        world.insert(&def).unwrap()
    });
    let rope = JointDef {
        collide: true,
        ..JointDef::new(JointKind::Rope { length: 3.0 })
    };
    world.insert_joint(Some(low), high, &rope).unwrap();
    (def.position, def.velocity, def.gravity_scale) = (at(-5.0, 4.15), at(0.0, -1.0), 0.0);
    let falling = world.insert(&def).unwrap();
    world.remove(gone).unwrap();
    for _ in 0..60 {
        world.step().unwrap();
    }

    let capture = from_physlab(&world, |_| None).unwrap();
    let loss = "contacts, whose impulses start anew: 2";
    assert_eq!(
        Vec::from_iter(capture.losses.iter().map(|it| it.to_string())),
        [loss]
    );
    assert!(capture.scenario.contains(&format!("// - {loss}\n")));
    let scenario = read(&capture);
    let mut player = player(&scenario);
    for step in 0..50 {
        let awake = if step < 30 {
            1..=1
        } else if step < 45 {
            1..=3
        } else {
            3..=3
        };
        assert!(
            awake.contains(&player.engine().awake_count()),
            "step {step}"
        );
        for (handle, played) in [low, high, falling]
            .into_iter()
            .zip(player.bodies().skip(1))
        {
            let (own, other) = (world.body(handle).unwrap().pose, played.motion.pose);
            // From the blow on, the lost impulses count: within the margin of a contact.
            let tolerance = if step < 30 { 0.0 } else { 0.02 };
            assert!(
                (own.position - other.position).length() <= tolerance,
                "step {step}"
            );
        }
        world.step().unwrap();
        player.step(None).unwrap();
    }
}

#[test]
fn names_stay_text_and_joints_find_their_bodies() {
    let names = [
        "a",
        "a[0]",
        "a[ 0]",
        "a",
        "\"),\n// \\ \r\0 $x random(1, 2)",
        "'é\u{301}🙂\u{feff}\u{2028}",
        "][",
    ];
    let mut world = World::new(Settings::default()).unwrap();
    let mut previous = None;
    for user in 0..names.len() as u64 {
        let def = BodyDef {
            user,
            position: at(user as f32, 0.0),
            ..BodyDef::new(Shape::circle(0.3).unwrap())
        };
        let body = world.insert(&def).unwrap();
        world
            .insert_joint(
                previous,
                body,
                &JointDef::new(JointKind::Rope { length: 1.0 }),
            )
            .unwrap();
        previous = Some(body);
    }
    let capture = from_physlab(&world, |body| {
        Some(names[world.body(body)?.user as usize].into())
    });
    let scenario = read(&capture.unwrap());
    let player = player(&scenario);
    let groups = player
        .bodies()
        .map(|body| scenario.group_name(body.label.group));
    assert_eq!(Vec::from_iter(groups), names);
    let ends = |world: &World| {
        Vec::from_iter(
            world
                .joints()
                .map(|it| world.joint(it).map(|it| (it.a, it.b))),
        )
    };
    assert_eq!(ends(player.engine()), ends(&world));
}

#[test]
fn numbers_at_the_edges_read_back() {
    let mut world = World::new(Settings::default()).unwrap();
    // The shortest form of the first is another float when it is read through 64 bits.
    let numbers = [
        7.038531e-26,
        -0.0,
        1e-45,
        f32::MIN_POSITIVE,
        100.0,
        1e30,
        16_777_216.0,
    ];
    for spin in numbers {
        world
            .insert(&BodyDef {
                spin,
                linear_damping: 0.3,
                ..BodyDef::new(Shape::circle(1.0).unwrap())
            })
            .unwrap();
    }
    let scenario = read(&from_physlab(&world, |_| None).unwrap());
    let read = scenario
        .program
        .definitions()
        .map(|it| (it.spin.to_bits(), it.linear_damping));
    assert_eq!(
        Vec::from_iter(read),
        numbers.map(|it: f32| (it.to_bits(), 0.3))
    );
}
