//! The same calls give the same bits, whatever the platform, the broad phase and the capacity.

use physlab_engine::{
    BodyKind, BroadPhase, Layout, Phase, Platform, Profiler, Settings, Shape, Simd, Solver, Vec2,
    World,
};

use crate::support::digest::{Digest, assert_same_run, digest, step_and_digest};
use crate::support::random::Random;
use crate::support::scene::*;
use crate::support::script::{MOST_BODIES, Script};

fn plainest() -> Platform {
    platform(Layout::AOS, Simd::Scalar, 1)
}

/// Each seed comes with its own solver and sleep setting.
fn settings_for(seed: u64) -> Settings {
    let solvers = [SOFT, IMPULSE, Solver::Soft { substeps: 1 }];
    settings(|settings| {
        settings.solver = solvers[seed as usize % solvers.len()];
        settings.sleep = seed % 4 != 3;
    })
}

fn reference(seed: u64) -> Vec<u64> {
    Script::new(seed, settings_for(seed), plainest())
        .play()
        .trace
}

#[test]
fn scripts_reach_touches_sensors_and_sleep() {
    let mut steps_with_sleepers = 0;
    for seed in 0..4 {
        let script = Script::new(seed, settings_for(seed), plainest()).play();
        assert!(script.ledger.touches_ended > 20, "seed {seed}");
        assert!(script.ledger.overlaps_ended > 0, "seed {seed}");
        steps_with_sleepers += script.steps_with_sleepers;
    }
    assert!(steps_with_sleepers > 50);
}

#[test]
fn layouts_and_widths_agree() {
    for seed in 0..4 {
        let expected = reference(seed);
        for layout in Layout::ALL {
            for simd in widths() {
                let script = Script::new(seed, settings_for(seed), platform(layout, simd, 1));
                assert_same_run(&expected, &script.play().trace, (seed, layout.name(), simd));
            }
        }
    }
}

#[test]
fn a_payload_changes_nothing() {
    let expected = reference(4);
    for (layout, payload) in Layout::ALL.into_iter().zip([1, 7, 64, 100, 256, 1000]) {
        let mut platform = Platform::new(layout);
        platform.payload = payload;
        let script = Script::new(4, settings_for(4), platform);
        assert_same_run(&expected, &script.play().trace, layout.name());
    }
}

#[test]
fn broad_phases_and_capacities_agree() {
    let bodies = MOST_BODIES as u32;
    for seed in 10..22 {
        let expected = reference(seed);
        for broadphase in BROAD_PHASES {
            let mut settings = settings_for(seed);
            settings.broadphase = broadphase;
            for capacity in [settings.capacity, fixed(bodies, bodies * bodies / 2)] {
                settings.capacity = capacity;
                let script = Script::new(seed, settings, Platform::new(Layout::HYBRID));
                assert_same_run(
                    &expected,
                    &script.play().trace,
                    (seed, broadphase, capacity),
                );
            }
        }
    }
}

#[test]
fn reloading_at_any_moment_changes_nothing() {
    for seed in 30..54 {
        let mut settings = settings_for(seed);
        settings.broadphase = BROAD_PHASES[seed as usize / 8 % BROAD_PHASES.len()];
        let script = Script::new(seed, settings, plainest()).reloading();
        assert_same_run(&reference(seed), &script.play().trace, seed);
    }
}

#[test]
fn threads_agree_on_small_worlds() {
    for (seed, threads) in [(60, 2), (61, 3), (62, 9)] {
        let platform = platform(Layout::SOA, Simd::best(), threads);
        let script = Script::new(seed, settings_for(seed), platform);
        assert_same_run(&reference(seed), &script.play().trace, threads);
    }
}

/// Thousands of bodies, so that workers get a share of every phase, with some replaced as it runs.
/// A removal makes the threads divide all contacts anew, so most steps have none.
fn large_run(settings: Settings, platform: Platform) -> Vec<u64> {
    let mut world = World::with_platform(settings, platform).unwrap();
    let mut handles = add_heap(&mut world, 3001, 7);
    let zone = body(Shape::rectangle(30.0, 9.0).unwrap(), 0.0, 9.0);
    world
        .insert(&sensor(of_kind(BodyKind::Static, zone)))
        .unwrap();
    let paddle = body(Shape::rectangle(25.0, 0.5).unwrap(), 9.0, 4.0);
    world
        .insert(&moving(1.0, 1.0, of_kind(BodyKind::Kinematic, paddle)))
        .unwrap();
    let mut random = Random::new(8);
    (0..20)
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
            step_and_digest(&mut world)
        })
        .collect()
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

#[test]
fn a_body_with_more_contacts_than_there_are_colours_agrees() {
    let tray = |solver, platform| {
        let settings = settings(|settings| settings.solver = solver);
        let mut world = World::with_platform(settings, platform).unwrap();
        world.insert(&floor(200.0)).unwrap();
        world
            .insert(&body(Shape::rectangle(160.0, 1.0).unwrap(), 0.0, 0.5))
            .unwrap();
        for index in -70..70 {
            world.insert(&block(index as f32 * 1.1, 1.5)).unwrap();
        }
        let trace: Vec<u64> = (0..20).map(|_| step_and_digest(&mut world)).collect();
        assert_eq!(world.contact_count(), 141);
        trace
    };
    for solver in SOLVERS {
        let expected = tray(solver, plainest());
        for (layout, simd) in Layout::ALL
            .into_iter()
            .flat_map(|l| widths().map(move |s| (l, s)))
        {
            let found = tray(solver, platform(layout, simd, 2));
            assert_same_run(&expected, &found, (solver, layout.name(), simd));
        }
    }
}

#[test]
fn a_profiler_sees_every_phase_and_changes_nothing() {
    #[derive(Default)]
    struct Log {
        entered: Vec<usize>,
        finished: usize,
    }
    impl Profiler for Log {
        fn enter(&mut self, phase: Phase) {
            self.entered.push(phase as usize);
        }
        fn finish(&mut self) {
            self.finished += 1;
        }
    }

    let [mut plain, mut profiled] = [(); 2].map(|()| World::new(Settings::default()).unwrap());
    add_heap(&mut plain, 50, 1);
    add_heap(&mut profiled, 50, 1);
    let mut log = Log::default();
    for _ in 0..30 {
        plain.step().unwrap();
        profiled.step_profiled(&mut log).unwrap();
    }
    assert_eq!(digest(&profiled), digest(&plain));
    assert_eq!(log.finished, 30);
    for phase in Phase::ALL {
        assert!(log.entered.contains(&(phase as usize)), "{}", phase.name());
    }
}

/// `ci/test-neon` compares the line that this prints on x86-64 and on AArch64.
#[test]
fn the_best_width_agrees_with_scalar_and_prints_its_digest() {
    let mut all = Digest::new();
    for seed in 70..76 {
        let trace = Script::new(seed, settings_for(seed), Platform::new(Layout::SOA))
            .play()
            .trace;
        assert_same_run(&reference(seed), &trace, seed);
        trace.into_iter().for_each(|word| all.word(word));
    }
    println!("\ndigest {:016x} {}", all.0, Simd::best().name());
}
