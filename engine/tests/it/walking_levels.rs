//! In random levels, a walker never sticks on a seam, enters a solid or leaves the level.

use physlab_engine::{
    BodyKind, BroadPhase, Figure, Footing, Handle, Part, Platform, Pose, Settings, Shape, Vec2,
    Walker, World,
};

use crate::support::distance::Placed;
use crate::support::parts::{add, chain, part, points, shapeless, slab};
use crate::support::playground::{assorted, compose};
use crate::support::random::Random;
use crate::support::scene::*;

/// The height of the room, whose ground starts at 0.
const ROOF: f32 = 16.0;

struct Level {
    world: World,
    random: Random,
    hero: Handle,
    /// Where the level's origin is in the world.
    offset: Vec2,
    /// From left to right.
    ground: Vec<Vec2>,
    /// All that the walker must never be in.
    solids: Vec<(Handle, Pose, Shape)>,
    /// Whether the ground is a one-sided chain.
    is_one_sided: bool,
    seed: u64,
}

fn walker_shape(random: &mut Random) -> Shape {
    let (radius, half) = (random.between(0.15, 0.45), random.between(0.1, 0.5));
    let shapes = [
        Shape::rectangle(2.0 * radius, 2.0 * (half + radius)),
        Shape::capsule(Vec2::new(0.0, -half), Vec2::new(0.0, half), radius),
        Shape::circle(radius),
    ];
    random.pick(&shapes).unwrap()
}

/// Flats, ramps and kerbs that a walker can pass both ways, cut into tiles.
fn profile(random: &mut Random) -> Vec<Vec2> {
    let (mut at, mut ground) = (Vec2::ZERO, vec![Vec2::ZERO]);
    while at.x < 12.0 {
        let (width, tilt) = (random.pick(&[0.25, 0.5, 1.0]), random.between(-0.95, 0.95));
        let tile = Vec2::new(width, random.pick(&[0.0, tilt * width]));
        if at.x > 0.0 && random.one_in(2) {
            // Upright, leaning, bevelled or rounded.
            let rise = random.between(0.02, 0.24) * random.pick(&[1.0, -1.0]);
            let lean = random.pick(&[0.0, 0.0, 0.15, 0.95]) * random.between(0.1, 1.0);
            let (kerb, bulge) = (Vec2::new(lean * rise.abs(), rise), 0.2 * rise.signum());
            if kerb.x > 0.05 && random.one_in(2) {
                ground.push(at + Vec2::new((0.5 - bulge) * kerb.x, (0.5 + bulge) * rise));
            }
            at += Vec2::new(if kerb.x > 0.006 { kerb.x } else { 0.0 }, rise);
            ground.push(at);
        }
        for _ in 0..(1.0 / width) as usize + random.below(2) {
            at += tile;
            ground.push(at);
        }
    }
    ground
}

impl Level {
    fn new(seed: u64, settings: Settings, platform: Platform) -> Self {
        let (mut random, mut world) = (
            Random::new(seed),
            World::with_platform(settings, platform).unwrap(),
        );
        let (ground, reach) = (profile(&mut random), random.pick(&[0.0, 10.0, 200.0]));
        let (offset, form, end) = (
            random.point(reach),
            random.below(5),
            ground[ground.len() - 1],
        );
        let start = offset + Vec2::new(0.6, 2.0);
        let hero = of_kind(
            BodyKind::Kinematic,
            body(walker_shape(&mut random), start.x, start.y),
        );
        let (hero, solids) = (world.insert(&hero).unwrap(), Vec::new());
        let under = |at: Vec2| Vec2::new(at.x, -ROOF);
        let tiles = ground
            .windows(2)
            .filter(|ends| ends[0].x < ends[1].x)
            .map(|ends| {
                part(
                    Shape::polygon(&[ends[0], ends[1], under(ends[1]), under(ends[0])]).unwrap(),
                    0.0,
                    0.0,
                )
            });
        let closed_by = |corners: &[Vec2]| [&ground, corners].concat();
        let room = closed_by(&points(&[(end.x, ROOF), (0.0, ROOF)]));
        let mut bodies: Vec<Vec<Part>> = match form {
            0 => tiles.map(|tile| vec![tile]).collect(),
            1 => vec![tiles.collect()],
            2 => vec![vec![Part::new(Figure::Outline(closed_by(&[
                under(end),
                under(Vec2::ZERO),
            ])))]],
            _ => vec![vec![chain(room, true, form == 3)]],
        };
        if form < 3 {
            let walls = (-16..16)
                .flat_map(|y| [-0.5, end.x + 0.5].map(|x| slab(1.0, 1.0, x, y as f32 + 0.5)));
            bodies.push(walls.chain([slab(40.0, 1.0, 6.0, ROOF + 0.5)]).collect());
        }
        let mut level = Self {
            world,
            random,
            hero,
            offset,
            ground,
            solids,
            is_one_sided: form == 4,
            seed,
        };
        bodies
            .into_iter()
            .for_each(|parts| _ = level.add_solid(BodyKind::Static, Vec2::ZERO, parts));
        level
    }

    fn add_solid(&mut self, kind: BodyKind, at: Vec2, parts: Vec<Part>) -> Handle {
        let mut def = shapeless(kind, self.offset.x + at.x, self.offset.y + at.y);
        let handle = match parts[..] {
            [
                Part {
                    figure: Figure::Convex(shape),
                    ..
                },
            ] => {
                def.shape = shape;
                self.solids
                    .push((self.world.insert(&def).unwrap(), Pose::default(), shape));
                return self.solids[self.solids.len() - 1].0;
            }
            _ => add(&mut self.world, &def, parts),
        };
        for part in self.world.parts(handle).unwrap() {
            let shape = match part.figure {
                Figure::Convex(shape) => shape,
                Figure::Chain { points, .. } | Figure::Outline(points) => {
                    Shape::segment(points[0], points[1]).unwrap()
                }
            };
            self.solids.push((handle, part.pose, shape));
        }
        handle
    }

    fn at(&self) -> Vec2 {
        state(&self.world, self.hero).center - self.offset
    }

    fn width(&self) -> f32 {
        self.ground[self.ground.len() - 1].x
    }

    fn height_at(&self, x: f32) -> Option<f32> {
        let ends = self
            .ground
            .windows(2)
            .find(|ends| (ends[0].x..ends[1].x).contains(&x))?;
        Some(ends[0].y + (ends[1].y - ends[0].y) * (x - ends[0].x) / (ends[1].x - ends[0].x))
    }

    fn step(&mut self, velocity: Vec2, walker: &Walker) -> Footing {
        let footing = self.world.walk(self.hero, velocity, walker).unwrap();
        run(&mut self.world, 1);
        let (own, at) = (Placed::of(&self.world, self.hero), self.at());
        let what = (self.seed, self.world.steps(), at, velocity, footing);
        for (handle, pose, shape) in &self.solids {
            let solid = Placed::new(shape, compose(state(&self.world, *handle).pose, *pose));
            assert!(
                solid.is_far_from(&own, 0.0) || solid.distance(&own) > -1e-3,
                "inside {handle:?}: {what:?}"
            );
        }
        assert!(
            self.height_at(at.x)
                .is_some_and(|y| (y..ROOF).contains(&at.y)),
            "outside: {what:?}"
        );
        footing
    }

    /// There and back, on the ground and at full speed in every step.
    fn cross(&mut self) {
        let (walker, speed) = (
            Walker::default(),
            self.random.pick(&[0.5, 1.0, 2.0, 5.0, 12.0, 30.0]),
        );
        let fall = self.random.pick(&[0.0, -0.2, -5.0, -40.0]);
        self.step(Vec2::new(0.0, -200.0), &walker);
        for way in [1.0, -1.0] {
            while (0.5 + way * 0.5) * self.width() - way * self.at().x > 0.5 + speed / 60.0 {
                let (before, footing) =
                    (self.at(), self.step(Vec2::new(way * speed, fall), &walker));
                let is_free = way * (self.at().x - before.x) > 0.99 * speed / 60.0 - 2e-4;
                let what = (
                    self.seed,
                    self.world.steps(),
                    before,
                    way * speed,
                    fall,
                    footing,
                );
                assert!(
                    is_free && footing.ground.is_some() && footing.wall.is_none(),
                    "stuck: {what:?}"
                );
            }
        }
    }

    /// Runs and jumps about among ledges, rocks and platforms that may crush it.
    fn romp(&mut self) {
        let mut platforms = Vec::new();
        for _ in 0..8 {
            let x = self.random.between(2.0, self.width() - 1.0);
            let at = Vec2::new(
                x,
                self.height_at(x).unwrap() + self.random.between(0.0, 3.0),
            );
            let kind = self.random.pick(&[BodyKind::Static, BodyKind::Kinematic]);
            let handle = match self.random.below(3) {
                0 => {
                    let ledge = points(&[
                        (-1.0, 0.0),
                        (0.0, self.random.between(-0.3, 0.3)),
                        (1.0, 0.0),
                    ]);
                    let def = shapeless(kind, self.offset.x + at.x, self.offset.y + at.y);
                    add(&mut self.world, &def, [chain(ledge, false, false)])
                }
                1 => self.add_solid(
                    kind,
                    at,
                    [-0.5, 0.0, 0.5].map(|x| slab(0.5, 0.2, x, 0.0)).into(),
                ),
                _ => {
                    let rock = part(self.random.shape(), 0.0, 0.0);
                    self.add_solid(kind, at, vec![rock])
                }
            };
            let speed = self.random.pick(&[1.0, 3.0, 12.0]);
            platforms.push((handle, self.random.point(speed)));
            let spin = self.random.pick(&[0.0, 0.0, 0.5, -3.0]);
            self.world.set_spin(handle, spin).unwrap();
        }
        let (mut velocity, mut walker) = (Vec2::ZERO, Walker::default());
        for step in 0..400 {
            for &(platform, velocity) in platforms.iter().filter(|_| step % 40 == 0) {
                let way = if step % 80 == 0 { 1.0 } else { -1.0 };
                self.world.set_velocity(platform, velocity * way).unwrap();
            }
            if self.random.one_in(25) {
                let speed = self.random.pick(&[0.3, 6.0, 6.0, 60.0]);
                velocity = self.random.point(speed) + Vec2::new(1.0, 0.0);
            }
            // A one-sided ground lets go of a walker that drops through it.
            walker.drop_through = !self.is_one_sided && self.random.one_in(30);
            if self.random.one_in(60) {
                self.world
                    .set_shape(self.hero, &walker_shape(&mut self.random))
                    .unwrap();
            }
            velocity.y -= 0.3;
            let footing = self.step(velocity, &walker);
            if footing.ground.is_some() || footing.ceiling.is_some() {
                velocity.y = 0.0;
            }
        }
    }
}

fn play(seed: u64, (platform, broadphase): (Platform, BroadPhase)) -> u64 {
    let mut level = Level::new(
        seed,
        settings(|settings| settings.broadphase = broadphase),
        platform,
    );
    level.cross();
    level.romp();
    level.world.hash()
}

/// `WALK_SEEDS=1000..2000` tries others.
#[test]
fn a_walker_never_sticks_enters_a_solid_or_leaves_the_level() {
    let seeds = std::env::var("WALK_SEEDS").unwrap_or("0..40".into());
    let [first, end] =
        <[_; 2]>::from(seeds.split_once("..").unwrap()).map(|it| it.parse().unwrap());
    let fails = |&seed: &u64| {
        std::panic::catch_unwind(|| play(seed, (plainest(), BroadPhase::Auto))).is_err()
    };
    assert_eq!((first..end).filter(fails).collect::<Vec<_>>(), [0; 0]);
}

#[test]
fn growing_where_there_is_no_room_keeps_a_walker_in_the_level() {
    // In a pit, under a rock, under a turning ledge, and between a ledge and a wall.
    for seed in [5426, 61327, 61700, 62082, 73392, 98016, 421741, 531813] {
        play(seed, (plainest(), BroadPhase::Auto));
    }
}

#[test]
fn no_layout_width_or_broad_phase_changes_a_walk() {
    let hashes: Vec<_> = assorted().map(|setup| play(1, setup)).collect();
    assert!(hashes.len() > 1 && hashes.iter().all(|&hash| hash == hashes[0]));
}
