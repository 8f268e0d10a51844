//! Worlds large enough for threads to share give the bits of one thread.

use physlab_engine::{
    BodyKind, BroadPhase, Handle, JointDef, JointKind, Layout, Phase, Platform, Profiler, Settings,
    Shape, Simd, Vec2, World,
};

use crate::support::digest::{assert_same_run, digest, digest_with_events};
use crate::support::random::Random;
use crate::support::scene::*;

/// Steps a world that has awake contacts, and says whether threads shared them in regions. If they
/// did, the profiler counts the integration between substeps as solving, and so sees less of it.
fn step_is_shared(world: &mut World) -> bool {
    struct Integrations(usize);
    impl Profiler for Integrations {
        fn enter(&mut self, phase: Phase) {
            self.0 += usize::from(phase == Phase::Integrate);
        }
        fn finish(&mut self) {}
    }
    let mut integrations = Integrations(0);
    world.step_profiled(&mut integrations).unwrap();
    world.awake_count() > 0 && integrations.0 < 3
}

/// Thousands of bodies, so that workers get a share of every phase, with some replaced as it runs.
/// A removal makes the threads divide all contacts anew, so most steps have none.
fn large_run(settings: Settings, platform: Platform) -> Vec<u64> {
    let mut world = World::with_platform(settings, platform).unwrap();
    let mut handles = add_heap(&mut world, 4501, 7);
    let zone = body(Shape::rectangle(30.0, 9.0).unwrap(), 0.0, 9.0);
    world
        .insert(&sensor(of_kind(BodyKind::Static, zone)))
        .unwrap();
    let paddle = body(Shape::rectangle(25.0, 0.5).unwrap(), 9.0, 4.0);
    world
        .insert(&moving(1.0, 1.0, of_kind(BodyKind::Kinematic, paddle)))
        .unwrap();
    let mut random = Random::new(8);
    let mut shared_steps = 0;
    let trace = (0..20)
        .map(|step| {
            for _ in 0..if step % 5 < 2 { 30 } else { 0 } {
                world
                    .remove(handles.swap_remove(random.below(handles.len())))
                    .unwrap();
                let def = body(random.solid(), random.between(-40.0, 40.0), 12.0);
                handles.push(world.insert(&def).unwrap());
                world
                    .apply_force(random.pick(&handles), random.point(30.0), 1.0)
                    .unwrap();
            }
            shared_steps += usize::from(step_is_shared(&mut world));
            digest_with_events(&world)
        })
        .collect();
    assert_eq!(shared_steps > 10, platform.threads > 1, "{shared_steps}");
    trace
}

#[test]
fn threads_agree_on_large_worlds() {
    let widths: Vec<Simd> = widths().collect();
    for solver in SOLVERS {
        let mut settings = settings(|settings| settings.solver = solver);
        let expected = large_run(settings, plainest());
        for (index, layout) in Layout::ALL.into_iter().enumerate() {
            let (simd, threads) = (widths[index % widths.len()], [2, 3, 2, 8, 2, 5][index]);
            settings.broadphase = BROAD_PHASES[index / 2];
            let found = large_run(settings, platform(layout, simd, threads));
            assert_same_run(&expected, &found, (solver, layout.name(), simd, threads));
        }
    }
}

#[test]
fn each_thread_stops_the_fast_bodies_of_its_region() {
    let hail = |platform: Platform| {
        let mut world = World::with_platform(Settings::default(), platform).unwrap();
        add_heap(&mut world, 4501, 7);
        let pane = body(Shape::rectangle(200.0, 0.02).unwrap(), 0.0, 80.0);
        world.insert(&of_kind(BodyKind::Static, pane)).unwrap();
        let stone = |x| body(Shape::circle(0.05).unwrap(), x as f32, 95.0);
        let stones: Vec<Handle> = (-60..60)
            .map(|x| world.insert(&moving(0.0, -100.0, stone(x))).unwrap())
            .collect();
        // They reach the pane in the ninth step.
        run(&mut world, 8);
        assert_eq!(step_is_shared(&mut world), platform.threads > 1);
        run(&mut world, 2);
        for stone in stones {
            assert_near(state(&world, stone).center.y, 80.06, 0.03, stone);
        }
        digest(&world)
    };
    let expected = hail(plainest());
    for threads in [2, 5] {
        assert_eq!(
            hail(platform(Layout::HYBRID, Simd::best(), threads)),
            expected
        );
    }
}

#[test]
fn integration_alone_agrees_on_many_bodies() {
    let fall = |platform| {
        let settings = settings(|settings| settings.broadphase = BroadPhase::Off);
        let mut world = World::with_platform(settings, platform).unwrap();
        let handles = add_heap(&mut world, 40_003, 3);
        run(&mut world, 2);
        world
            .apply_force(handles[20_001], Vec2::new(5.0, 0.0), 2.0)
            .unwrap();
        run(&mut world, 2);
        digest(&world)
    };
    let expected = fall(plainest());
    for layout in Layout::ALL {
        assert_eq!(
            fall(platform(layout, Simd::best(), 3)),
            expected,
            "{}",
            layout.name()
        );
    }
}

/// 36 pyramids of 55 cubes, each an island, with the trace of its steps.
struct Town {
    world: World,
    pyramids: Vec<Vec<Handle>>,
    trace: Vec<u64>,
}

impl Town {
    fn new(platform: Platform) -> Self {
        let mut world = World::with_platform(Settings::default(), platform).unwrap();
        world.insert(&floor(1000.0)).unwrap();
        let mut pyramid = |left: f32| {
            let cells = (0..10u8).flat_map(|row| (row..10).map(move |column| (row, column)));
            let cubes = cells.map(|(row, column)| {
                let (row, column) = (f32::from(row), f32::from(column));
                block(left + column - 0.5 * row, 0.5 + row)
            });
            cubes.map(|def| world.insert(&def).unwrap()).collect()
        };
        let pyramids = (0..36u8)
            .map(|index| pyramid(12.0 * f32::from(index)))
            .collect();
        Self {
            world,
            pyramids,
            trace: Vec::new(),
        }
    }

    /// Steps while all pyramids but every ninth are kept awake. The last step must be shared.
    #[track_caller]
    fn run(&mut self, steps: usize) {
        let mut shared = false;
        for _ in 0..steps {
            for (_, pyramid) in self
                .pyramids
                .iter()
                .enumerate()
                .filter(|(index, _)| index % 9 != 0)
            {
                self.world.set_spin(pyramid[54], 0.0).unwrap();
            }
            shared = step_is_shared(&mut self.world);
            self.trace.push(digest_with_events(&self.world));
        }
        assert_eq!(shared, self.world.platform().threads > 1);
    }

    fn sleeping_pyramids(&self) -> usize {
        let asleep = |pyramid: &&Vec<Handle>| !state(&self.world, pyramid[54]).awake;
        self.pyramids.iter().filter(asleep).count()
    }
}

#[test]
fn islands_sleep_wake_lose_bodies_and_reload_while_threads_share_the_rest() {
    let life = |platform: Platform| {
        let mut town = Town::new(platform);
        town.run(56);
        assert_eq!(town.sleeping_pyramids(), 4);

        town.world
            .apply_impulse(town.pyramids[9][54], Vec2::new(1.0, 0.0), 0.0)
            .unwrap();
        town.world
            .insert(&moving(0.0, -5.0, ball(4.5, 10.7)))
            .unwrap();
        town.run(6);
        assert_eq!(town.sleeping_pyramids(), 2);

        for index in [1, 17, 18, 35] {
            town.world.remove(town.pyramids[index][3]).unwrap();
        }
        town.run(3);
        assert_eq!(town.sleeping_pyramids(), 1);

        town.world = World::load(&town.world.save(), platform).unwrap();
        town.run(6);
        assert_eq!(town.sleeping_pyramids(), 1);
        town.trace
    };
    let expected = life(Platform::default());
    for (layout, threads) in [(Layout::HYBRID, 2), (Layout::SOA, 3)] {
        let found = life(platform(layout, Simd::best(), threads));
        assert_same_run(&expected, &found, (layout, threads));
    }
}

/// A net of 3,600 balls that lies on a heap. Each of its four colours has over 200 blocks, which two
/// threads share. A hub has more joints than there are colours.
fn net_on_a_heap(settings: Settings, platform: Platform) -> u64 {
    let mut world = World::with_platform(settings, platform).unwrap();
    add_heap(&mut world, 3600, 5);
    let (hinge, mut net) = (JointDef::new(JointKind::Revolute), Vec::new());
    for index in 0..3600 {
        let at = Vec2::new((index % 60) as f32 * 1.1, 30.5 + (index / 60) as f32 * 1.1);
        net.push(world.insert(&ball(at.x, at.y)).unwrap());
        for (exists, back) in [(index % 60 > 0, 1), (index >= 60, 60)] {
            if exists {
                join(&mut world, Some(net[index - back]), net[index], at, hinge);
            }
        }
    }
    for &spoke in &net[1..40] {
        join(
            &mut world,
            Some(net[0]),
            spoke,
            Vec2::ZERO,
            JointDef::new(JointKind::Rope { length: 0.0 }),
        );
    }
    for step in 0..12 {
        if step == 9 {
            world.remove(net[1000]).unwrap();
        }
        world.step().unwrap();
    }
    digest_with_events(&world)
}

#[test]
fn threads_agree_on_a_large_net_of_joints() {
    for (solver, layout) in SOLVERS.into_iter().zip([Layout::AOSOA, Layout::HEAP]) {
        let settings = settings(|settings| settings.solver = solver);
        let found = net_on_a_heap(settings, platform(layout, Simd::best(), 2));
        assert_eq!(net_on_a_heap(settings, plainest()), found, "{solver:?}");
    }
}
