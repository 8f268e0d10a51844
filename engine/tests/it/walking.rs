//! The character mover, in scenes whose answers follow from geometry.

use physlab_engine::{
    BodyDef, BodyError, BodyKind, Checkpoint, Compound, Footing, Handle, Mass, QueryFilter,
    Rotation, Settings, Shape, Vec2, Walker, World,
};

use crate::support::heap::{allocations, alone};
use crate::support::parts::{add, chain, part, points, shapeless, slab};
use crate::support::scene::*;

struct Game {
    world: World,
    hero: Handle,
    walker: Walker,
    /// From its origin to its feet.
    half: f32,
}

fn solid(width: f32, height: f32, x: f32, y: f32) -> BodyDef {
    of_kind(
        BodyKind::Static,
        body(Shape::rectangle(width, height).unwrap(), x, y),
    )
}

/// A box, a capsule, a circle and a compound, each 0.6 m wide with its feet on the origin.
fn games(level: &[BodyDef]) -> impl Iterator<Item = Game> {
    let capsule = Shape::capsule(Vec2::new(0.0, -0.5), Vec2::new(0.0, 0.5), 0.3).unwrap();
    let (upright, round) = (
        Shape::rectangle(0.6, 1.6).unwrap(),
        Shape::circle(0.3).unwrap(),
    );
    [
        (Some(upright), 0.8),
        (Some(capsule), 0.8),
        (Some(round), 0.3),
        (None, 0.8),
    ]
    .into_iter()
    .map(move |(shape, half)| {
        let mut world = World::new(Settings::default()).unwrap();
        level.iter().for_each(|def| _ = world.insert(def).unwrap());
        let hero = match shape {
            Some(shape) => world
                .insert(&of_kind(BodyKind::Kinematic, body(shape, 0.0, half)))
                .unwrap(),
            None => add(
                &mut world,
                &shapeless(BodyKind::Kinematic, 0.0, half),
                [part(round, 0.0, -0.5), slab(0.6, 1.3, 0.0, 0.15)],
            ),
        };
        Game {
            world,
            hero,
            walker: Walker::default(),
            half,
        }
    })
}

impl Game {
    fn walk(&mut self, x: f32, y: f32, steps: usize) -> Footing {
        (0..steps).fold(Footing::default(), |_, _| {
            let footing = self
                .world
                .walk(self.hero, Vec2::new(x, y), &self.walker)
                .unwrap();
            run(&mut self.world, 1);
            footing
        })
    }

    fn feet(&self) -> Vec2 {
        state(&self.world, self.hero).center - Vec2::new(0.0, self.half)
    }

    #[track_caller]
    fn assert_at(&self, x: f32, y: f32) {
        assert!(
            (self.feet() - Vec2::new(x, y)).length() < 0.02,
            "{:?} with {:?}",
            self.feet(),
            self.world.shape(self.hero)
        );
    }
}

/// A slope that rises to the right through a point.
fn slope(angle: f32, x: f32, y: f32) -> BodyDef {
    let mut def = solid(40.0, 1.0, x + 0.5 * angle.sin(), y - 0.5 * angle.cos());
    def.rotation = Rotation::from_angle(angle);
    def
}

#[test]
fn it_steps_up_a_kerb_and_stops_at_a_wall() {
    for mut game in games(&[
        floor(100.0),
        solid(6.0, 0.2, 5.0, 0.1),
        solid(1.0, 4.0, 5.5, 2.0),
    ]) {
        let footing = game.walk(3.0, -5.0, 180);
        game.assert_at(4.7, 0.2);
        assert_eq!(footing.velocity, Vec2::ZERO);
        assert!(
            footing.ground.unwrap().normal.y > 0.999 && footing.wall.unwrap().normal.x < -0.999
        );
        assert!((0..90).all(|_| game.walk(-3.0, 0.0, 1).ground.is_some()));
        game.assert_at(0.2, 0.0);
    }
}

#[test]
fn only_kerbs_up_to_the_step_height_are_climbed_at_any_speed() {
    for (height, speed) in [0.05, 0.25, 0.27, 0.4]
        .into_iter()
        .flat_map(|it| [(it, 0.1), (it, 3.0), (it, 30.0)])
    {
        for mut game in games(&[floor(100.0), solid(20.0, height, 10.4, 0.5 * height)]) {
            game.walk(speed, -5.0, (60.0 / speed) as usize);
            let (feet, climbs) = (game.feet(), height <= 0.25);
            assert_eq!(feet.x > 0.5, climbs, "{height} {speed} {feet:?}");
            assert_near(
                feet.y,
                if climbs { height } else { 0.0 },
                0.01,
                (height, speed),
            );
        }
    }
}

#[test]
fn a_low_kerb_of_any_outline_is_climbed_at_the_walkers_own_speed() {
    let fixed = |shape, x, y| of_kind(BodyKind::Static, body(shape, x, y));
    let bevel = |width: f32, height: f32| {
        let corners = points(&[(0.0, 0.0), (9.0, 0.0), (9.0, height), (width, height)]);
        fixed(Shape::polygon(&corners).unwrap(), 0.5, 0.0)
    };
    let round = Shape::capsule(Vec2::ZERO, Vec2::new(9.0, 0.0), 0.2).unwrap();
    for (kerb, top) in [
        (bevel(0.1, 0.2), Some(0.2)),
        (bevel(0.04, 0.05), Some(0.05)),
        (bevel(0.02, 0.2), Some(0.2)),
        (bevel(0.007, 0.25), Some(0.25)),
        (bevel(0.23, 0.25), Some(0.25)),
        (fixed(round, 0.7, 0.0), Some(0.2)),
        (fixed(Shape::circle(0.1).unwrap(), 0.6, 0.1), Some(0.0)),
        (bevel(0.02, 0.28), None),
        (bevel(0.23, 0.28), None),
    ] {
        for speed in [0.1, 0.5, 1.0, 3.0, 30.0] {
            for mut game in games(&[floor(100.0), kerb]) {
                game.walk(speed, -5.0, (90.0 / speed).round() as usize);
                let (feet, what) = (game.feet(), (kerb.shape, speed, game.half));
                assert_near(feet.y, top.unwrap_or(0.0), 0.01, what);
                match top {
                    Some(_) => assert_near(feet.x, 1.5, 0.02, what),
                    None => assert!(feet.x < 0.5, "{what:?}"),
                }
            }
        }
    }
}

#[test]
fn it_steps_up_a_kerb_while_it_hovers_over_the_floor() {
    for mut game in games(&[floor(100.0), solid(20.0, 0.2, 11.0, 0.1)]) {
        game.walk(0.0, 1.0, 1);
        game.walk(3.0, 0.0, 60);
        game.assert_at(3.0, 0.2);
    }
}

#[test]
fn what_grows_on_a_one_sided_chain_stays_on_top() {
    let tall = Shape::rectangle(0.6, 2.4).unwrap();
    let figure = Compound::new([slab(0.6, 1.2, 0.0, 0.6), slab(0.6, 1.2, 0.0, -0.6)].into());
    for (walks, whole) in [(true, true), (true, false), (false, true), (false, false)] {
        for mut game in games(&[]) {
            let ledge = chain(points(&[(-2.0, 0.0), (0.1, 0.0), (2.0, 0.0)]), false, false);
            add(
                &mut game.world,
                &shapeless(BodyKind::Static, 0.0, 0.0),
                [ledge],
            );
            let wait = |game: &mut Game| match walks {
                true => _ = game.walk(0.0, -5.0, 60),
                false => run(&mut game.world, 60),
            };
            if !walks {
                (game
                    .world
                    .set_kind(game.hero, BodyKind::Dynamic, Mass::Total(70.0)))
                .unwrap();
            }
            wait(&mut game);
            match whole {
                true => game.world.set_shape(game.hero, &tall).unwrap(),
                false => (game.world.set_compound(game.hero, figure.as_ref().unwrap())).unwrap(),
            }
            game.half = 1.2;
            wait(&mut game);
            game.assert_at(0.0, 0.0);
        }
    }
}

#[test]
fn its_state_has_the_velocity_of_the_last_step() {
    for mut game in games(&[floor(100.0)]) {
        let velocity = |game: &Game| state(&game.world, game.hero).velocity;
        game.walk(3.0, -5.0, 20);
        assert!((velocity(&game) - Vec2::new(3.0, 0.0)).length() < 1e-3);
        let copy = World::load(&game.world.save(), plainest()).unwrap();
        assert_eq!(state(&copy, game.hero).velocity, velocity(&game));
        (game
            .world
            .set_shape(game.hero, &Shape::circle(0.1).unwrap()))
        .unwrap();
        run(&mut game.world, 1);
        assert_eq!(velocity(&game), Vec2::ZERO);
        game.assert_at(1.0, 0.0);
        game.walk(3.0, 0.0, 20);
        (game.world.set_velocity(game.hero, Vec2::new(-1.0, 0.0))).unwrap();
        run(&mut game.world, 60);
        game.assert_at(1.0, 0.0);
    }
}

#[test]
fn it_hits_a_crate_at_the_speed_at_which_it_walks() {
    for (x, speed) in [(1.5, 0.5), (1.5, 3.0), (1.52, 3.0), (1.54, 3.0), (1.5, 8.0)] {
        for mut game in games(&[block(x, 0.5), floor(100.0)]) {
            let hit = (0..120).find_map(|_| {
                game.walk(speed, -5.0, 1);
                let mut events = game.world.events().iter();
                events.find(|it| [it.a, it.b].contains(&game.hero)).copied()
            });
            assert_near(hit.unwrap().impact.speed, speed, 0.01, (x, game.half));
        }
    }
}

#[test]
fn it_stands_on_and_follows_slopes_that_it_can_climb() {
    for angle in [0.1, 0.5, 0.79] {
        for mut game in games(&[slope(angle, 0.0, -0.4)]) {
            game.walk(0.0, -5.0, 20);
            let start = game.feet();
            assert_near(
                game.walk(0.0, -5.0, 100).ground.unwrap().normal.y,
                angle.cos(),
                1e-3,
                angle,
            );
            assert_eq!((game.feet(), start.x), (start, 0.0));
            game.walk(3.0, -5.0, 60);
            game.assert_at(3.0, start.y + 3.0 * angle.tan());
            assert!((0..30).all(|_| game.walk(-12.0, 0.0, 1).ground.is_some()));
            game.assert_at(-3.0, start.y - 3.0 * angle.tan());
        }
    }
}

#[test]
fn it_refuses_steeper_slopes_and_slides_down_them() {
    for (angle, fall) in [(0.82, -5.0), (0.82, 0.0), (1.3, -5.0)] {
        for mut game in games(&[floor(100.0), slope(angle, 1.0, 0.0)]) {
            assert!(game.walk(3.0, fall, 120).wall.is_some());
            let foot = game.feet();
            assert!(foot.x < 1.0 && foot.y < 0.01, "{foot:?}");
            assert!(game.walk(3.0, 5.0, 20).ground.is_none() && game.feet().y > 1.0);
            game.walk(0.0, -5.0, 120);
            assert!(game.feet().x < 1.0 && game.feet().y < 0.01);
        }
    }
}

#[test]
fn a_ceiling_stops_a_jump_and_a_passage_that_just_fits_does_not_catch() {
    for mut game in games(&[floor(100.0), solid(4.0, 1.0, 0.0, 2.5)]) {
        assert!(game.walk(1.0, 5.0, 60).ceiling.unwrap().normal.y < -0.999);
        game.assert_at(1.0, 2.0 - 2.0 * game.half);
    }
    let tiles = (0..20).flat_map(|x| [-0.5, 2.1].map(|y| solid(1.0, 1.0, x as f32 - 1.0, y)));
    for mut game in games(&tiles.collect::<Vec<_>>()) {
        assert!(!game.walk(5.0, -5.0, 120).crushed);
        game.assert_at(10.0, 0.0);
    }
}

#[test]
fn platforms_and_conveyors_carry_it() {
    for (x, y) in [(2.0, 0.0), (1.0, 20.0), (-30.0, -20.0)] {
        for mut game in games(&[moving(x, y, of_kind(BodyKind::Kinematic, floor(6.0)))]) {
            let ground = game.walk(1.0, -1.0, 60).ground.unwrap();
            game.assert_at(x + 1.0, y);
            assert_eq!(ground.velocity, Vec2::new(x, y));
        }
    }
    let mut belt = floor(20.0);
    belt.surface_speed = 2.0;
    for mut game in games(&[belt, solid(1.0, 4.0, 3.5, 2.0)]) {
        game.walk(0.0, -5.0, 60);
        game.assert_at(2.0, 0.0);
        game.walk(0.0, -5.0, 60);
        game.assert_at(2.7, 0.0);
    }
    let mut wheel = of_kind(
        BodyKind::Kinematic,
        body(Shape::circle(20.0).unwrap(), 0.0, -20.0),
    );
    wheel.spin = -0.1;
    for mut game in games(&[wheel]) {
        game.walk(0.0, -5.0, 60);
        assert_near(game.feet().x, 20.0 * 0.1f32.sin(), 0.05, game.half);
    }
}

#[test]
fn a_platform_pushes_it_and_never_through_a_wall() {
    for speed in [1.0, 30.0] {
        let pusher = moving(
            speed,
            0.0,
            of_kind(BodyKind::Kinematic, solid(0.1, 3.0, -1.0, 1.5)),
        );
        for mut game in games(&[floor(100.0), pusher, solid(0.05, 40.0, 3.0, 0.0)]) {
            assert!(!game.walk(0.0, -5.0, (180.0 / speed) as usize).crushed);
            game.assert_at(2.35, 0.0);
            assert!((0..90).filter(|_| game.walk(0.0, -5.0, 1).crushed).count() > 0);
            assert!(
                game.feet().x < 2.68 && game.feet().y > 0.0,
                "{:?}",
                game.feet()
            );
        }
    }
}

#[test]
fn one_way_ledges_hold_it_only_from_above() {
    for mut game in games(&[floor(100.0)]) {
        let ledges = [
            [(-2.0, 2.0), (0.1, 2.0), (2.0, 2.0)],
            [(3.0, 0.2), (4.0, 0.2), (5.0, 0.2)],
        ];
        add(
            &mut game.world,
            &shapeless(BodyKind::Static, 0.0, 0.0),
            ledges.map(|it| chain(points(&it), false, false)),
        );
        for (rise, y) in [(1.9, 0.0), (2.1, 2.0)] {
            game.walk(0.0, rise, 60);
            game.walk(0.0, -5.0, 60);
            game.assert_at(0.0, y);
        }
        game.walker.drop_through = true;
        assert!(game.walk(0.0, -0.1, 1).ground.is_none());
        game.walker.drop_through = false;
        game.walk(0.0, -5.0, 60);
        game.walk(4.0, -5.0, 60);
        game.assert_at(4.0, 0.0);
    }
}

#[test]
fn it_pushes_a_crate_as_far_as_a_wall_and_stands_on_it() {
    for (mass, x) in [(1.0, 3.7), (1000.0, 0.7)] {
        let mut def = block(1.5, 0.5);
        def.mass = Mass::Total(mass);
        for mut game in games(&[def, floor(100.0), solid(1.0, 4.0, 5.5, 2.0)]) {
            let load = game.world.handles().next().unwrap();
            game.walk(2.0, -5.0, 130);
            game.assert_at(x, 0.0);
            game.walk(0.0, 2.0, 60);
            game.walk(0.8, 0.0, 60);
            assert_eq!(game.walk(0.0, -5.0, 120).ground.unwrap().body, load);
            game.assert_at(x + 0.8, 1.0);
            assert!((state(&game.world, load).center - Vec2::new(x + 0.8, 0.5)).length() < 0.02);
            assert_eq!(game.world.awake_count(), 0);
        }
    }
}

#[test]
fn it_leaves_solids_that_it_starts_or_grows_in() {
    let tiles: Vec<_> = (0..400)
        .map(|at| {
            solid(
                0.5,
                0.5,
                (at % 20) as f32 * 0.5 - 5.0,
                1.75 - (at / 20) as f32 * 0.5,
            )
        })
        .collect();
    for mut game in games(&tiles) {
        assert!(game.walk(0.0, -5.0, 1).velocity.length() < 6.0);
        game.walk(0.0, -5.0, 30);
        game.assert_at(0.0, 2.0);
    }
    for mut game in games(&[solid(100.0, 0.1, 0.0, -0.05), solid(6.0, 9.0, 1.0, 6.2)]) {
        game.world
            .set_shape(game.hero, &Shape::rectangle(0.6, 2.0).unwrap())
            .unwrap();
        game.half = 1.0;
        assert!(game.walk(0.0, -5.0, 1).crushed);
        game.walk(0.0, -5.0, 30);
        assert!(
            (-3.0..-2.3).contains(&game.feet().x) && game.feet().y.abs() < 0.01,
            "{:?}",
            game.feet()
        );
    }
}

#[test]
fn up_is_against_gravity_or_along_y_and_without_any_all_is_wall() {
    for mut game in games(&[slope(0.5, 0.0, -0.4), solid(9.0, 1.0, 0.0, 3.5)]) {
        game.world.set_gravity(Vec2::new(0.0, 10.0)).unwrap();
        assert!(game.walk(0.0, 5.0, 60).ground.unwrap().normal.y < -0.999);
        game.world.set_gravity(Vec2::ZERO).unwrap();
        assert!(game.walk(0.0, -5.0, 60).ground.is_some());
        game.walker.up = Some(Vec2::ZERO);
        let footing = game.walk(0.0, -5.0, 60);
        assert!(footing.ground.is_none() && footing.wall.is_some());
        assert_near(
            footing.velocity.length(),
            5.0 * 0.5f32.sin(),
            0.02,
            game.half,
        );
    }
}

#[test]
fn it_is_sensed_and_interpolated_and_stops_by_itself_also_in_a_copy() {
    let mut ghost = solid(0.2, 4.0, 0.6, 0.0);
    ghost.filter.mask = 2;
    for mut game in games(&[floor(100.0), ghost, sensor(solid(0.2, 4.0, 1.0, 2.1))]) {
        let mut events = 0;
        for _ in 0..40 {
            game.walk(3.0, -5.0, 1);
            events += game.world.events().len();
        }
        assert_eq!(events, 2);
        assert_near(
            game.world
                .interpolated_pose(game.hero, 0.5)
                .unwrap()
                .position
                .x,
            1.975,
            1e-3,
            (),
        );
        game.world
            .walk(game.hero, Vec2::new(3.0, 0.0), &game.walker)
            .unwrap();
        let (mut copy, mut checkpoint) = (
            World::load(&game.world.save(), plainest()).unwrap(),
            Checkpoint::default(),
        );
        game.world.checkpoint(&mut checkpoint).unwrap();
        run(&mut copy, 9);
        for _ in 0..2 {
            run(&mut game.world, 9);
            game.assert_at(2.05, 0.0);
            assert_eq!(game.world.hash(), copy.hash());
            game.world.restore(&checkpoint).unwrap();
        }
    }
}

#[test]
fn a_shape_fits_under_a_roof_that_is_higher_and_whatever_does_not_stop_the_body() {
    let upright = |height| {
        let corners = [(-0.3, 0.0), (0.3, 0.0), (0.3, height), (-0.3, height)];
        Shape::polygon(&points(&corners)).unwrap()
    };
    for kind in [BodyKind::Kinematic, BodyKind::Dynamic] {
        let mut world = World::new(Settings::default()).unwrap();
        let (mut sensor, mut unmet) = (solid(4.0, 0.1, 0.0, 1.2), solid(4.0, 0.1, 0.0, 1.3));
        (sensor.sensor, unmet.filter.mask) = (true, 0);
        let (floor, roof) = (solid(4.0, 1.0, 0.0, -0.5), solid(4.0, 1.0, 0.0, 2.0));
        for def in [floor, roof, sensor, unmet] {
            world.insert(&def).unwrap();
        }
        let ledge = chain(points(&[(-2.0, 1.1), (2.0, 1.1)]), false, false);
        add(&mut world, &shapeless(BodyKind::Static, 0.0, 0.0), [ledge]);
        // Sunk into the floor, as under a load.
        let hero = of_kind(kind, body(upright(1.0), 0.0, -0.01));
        let hero = world.insert(&hero).unwrap();
        assert!(world.fits(hero, &upright(1.49)));
        assert!(!world.fits(hero, &upright(1.53)));
        assert!(!world.fits(hero, &Shape::rectangle(0.6, 1.0).unwrap()));
        world.remove(hero).unwrap();
        assert!(!world.fits(hero, &upright(0.5)));
    }
}

#[test]
fn what_grows_too_wide_for_a_pit_in_a_chain_comes_out_on_top() {
    for lean in [0.0, 0.02] {
        let mut world = World::new(Settings::default()).unwrap();
        let ground = [
            (-3.0, 0.5),
            (-0.25 - lean, 0.5),
            (-0.25, 0.0),
            (0.25, 0.0),
            (0.25, 0.5),
            (3.0, 0.5),
        ];
        let ground = chain(points(&ground), false, false);
        add(&mut world, &shapeless(BodyKind::Static, 0.0, 0.0), [ground]);
        let hero = body(Shape::circle(0.2).unwrap(), 0.0, 0.205);
        let hero = world.insert(&of_kind(BodyKind::Kinematic, hero)).unwrap();
        for step in 0..30 {
            if step == 1 {
                let wide = Shape::rectangle(0.6, 1.0).unwrap();
                world.set_shape(hero, &wide).unwrap();
            }
            world
                .walk(hero, Vec2::new(0.0, -2.0), &Walker::default())
                .unwrap();
            run(&mut world, 1);
        }
        assert_near(state(&world, hero).center.y, 1.005, 0.01, lean);
    }
}

#[test]
fn bad_values_change_nothing() {
    let Game {
        mut world,
        hero,
        walker,
        ..
    } = games(&[floor(9.0)]).next().unwrap();
    let (ground, before, way) = (
        world.handles().next().unwrap(),
        world.save(),
        Vec2::new(1.0, 0.0),
    );
    for (body, velocity, walker, error) in [
        (ground, way, walker, BodyError::OutOfRange),
        (hero, way * f32::NAN, walker, BodyError::NotFinite),
        (hero, way * 1e30, walker, BodyError::NotFinite),
        (
            hero,
            way,
            Walker {
                max_slope: 1.6,
                ..walker
            },
            BodyError::OutOfRange,
        ),
        (
            hero,
            way,
            Walker {
                step_height: -1.0,
                ..walker
            },
            BodyError::OutOfRange,
        ),
        (
            hero,
            way,
            Walker {
                push_force: f32::NAN,
                ..walker
            },
            BodyError::NotFinite,
        ),
        (
            hero,
            way,
            Walker {
                up: Some(way * f32::NAN),
                ..walker
            },
            BodyError::NotFinite,
        ),
    ] {
        assert_eq!(world.walk(body, velocity, &walker), Err(error));
        assert!(world.save() == before);
    }
    world.remove(hero).unwrap();
    assert_eq!(world.walk(hero, way, &walker), Err(BodyError::Stale));
}

#[test]
fn walking_asking_and_drawing_allocate_nothing() {
    alone(|| {
        for Game {
            mut world,
            hero,
            walker,
            ..
        } in games(&[floor(9.0), block(0.9, 0.5), solid(1.0, 1.0, -0.6, 0.5)])
        {
            let (shape, filter, to) = (
                Shape::circle(0.1).unwrap(),
                QueryFilter::default(),
                Vec2::new(9.0, 0.5),
            );
            run(&mut world, 1);
            let work = || {
                let (from, mut drawn) = (state(&world, hero).pose, 0);
                assert!(world.walk(hero, to, &walker).unwrap().wall.is_some());
                assert!(world.cast_shape_all(&shape, from, to, filter, &mut [None; 2]) > 0);
                assert!(world.cast_ray_any(from.position, to, filter));
                assert!(world.body_at(from.position, filter).is_some());
                assert!(world.nearest_body(&shape, from, 1.0, filter).is_some());
                world.draw(-to, to, 0.5, |_| drawn += 1);
                assert!(drawn > 4);
            };
            assert_eq!(allocations(work), 0);
        }
    });
}
