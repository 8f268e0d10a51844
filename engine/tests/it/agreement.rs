//! The same calls give the same bits, whatever the platform, the broad phase and the capacity.

use physlab_engine::{
    Capacity, JointCapacity, Layout, Limits, Phase, Platform, Profiler, Settings, Shape, Simd,
    Solver, World,
};
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::calls::{Call, calls, calls_with_joints};
use crate::support::digest::{Digest, assert_same_run, digest, step_and_digest};
use crate::support::property::{check, samples, solvers};
use crate::support::scene::*;
use crate::support::script::{MOST_BODIES, MOST_JOINTS, Script};

/// Calls, each list with its own solver and sleep setting.
fn scripts() -> impl Strategy<Value = (Settings, Vec<Call>)> {
    let more_solvers = select(&[SOFT, IMPULSE, Solver::Soft { substeps: 1 }]);
    let all_settings =
        (more_solvers, proptest::bool::weighted(0.75)).prop_map(|(solver, sleep)| {
            settings(|settings| (settings.solver, settings.sleep) = (solver, sleep))
        });
    (all_settings, prop_oneof![calls(), calls_with_joints()])
}

fn trace(settings: Settings, platform: Platform, calls: &[Call]) -> Vec<u64> {
    Script::new(settings, platform).play(calls).trace
}

#[test]
fn scripts_reach_touches_sensors_and_sleep() {
    let (mut touches, mut overlaps, mut steps_with_sleepers) = (0, 0, 0);
    for (settings, calls) in samples(6, scripts()) {
        let script = Script::new(settings, plainest()).play(&calls);
        touches += script.ledger.touches_ended;
        overlaps += script.ledger.overlaps_ended;
        steps_with_sleepers += script.steps_with_sleepers;
    }
    assert!(touches > 100 && overlaps > 5 && steps_with_sleepers > 50);
}

#[test]
fn layouts_and_widths_agree() {
    check(5, scripts(), |(settings, calls)| {
        let expected = trace(settings, plainest(), &calls);
        for layout in Layout::ALL {
            for simd in widths() {
                let found = trace(settings, platform(layout, simd, 1), &calls);
                assert_same_run(&expected, &found, (layout, simd));
            }
        }
    });
}

#[test]
fn a_payload_changes_nothing() {
    check(2, scripts(), |(settings, calls)| {
        let expected = trace(settings, plainest(), &calls);
        for (layout, payload) in Layout::ALL.into_iter().zip([1, 7, 64, 100, 256, 1000]) {
            let mut platform = Platform::new(layout);
            platform.payload = payload;
            assert_same_run(&expected, &trace(settings, platform, &calls), layout);
        }
    });
}

#[test]
fn broad_phases_and_capacities_agree() {
    let mut limits = Limits::new(MOST_BODIES as u32);
    limits.contacts = limits.bodies * limits.bodies / 2;
    limits.joints = JointCapacity::new(MOST_JOINTS as u32);
    check(12, scripts(), |(mut settings, calls)| {
        let expected = trace(settings, plainest(), &calls);
        for capacity in [settings.capacity, Capacity::Fixed(limits)] {
            for broadphase in BROAD_PHASES {
                (settings.broadphase, settings.capacity) = (broadphase, capacity);
                let found = trace(settings, Platform::default(), &calls);
                assert_same_run(&expected, &found, (broadphase, capacity));
            }
        }
    });
}

#[test]
fn reloading_at_any_moment_changes_nothing() {
    check(
        24,
        (select(&BROAD_PHASES), scripts()),
        |(broadphase, (mut settings, calls))| {
            let expected = trace(settings, plainest(), &calls);
            settings.broadphase = broadphase;
            let script = Script::new(settings, Platform::default()).reloading();
            assert_same_run(&expected, &script.play(&calls).trace, broadphase);
        },
    );
}

#[test]
fn joints_agree_across_platforms_broad_phases_and_reloads() {
    let platforms = (
        select(&Layout::ALL),
        select(widths().collect::<Vec<_>>()),
        1..4usize,
    );
    let cases = (
        solvers(),
        select(&BROAD_PHASES),
        platforms,
        calls_with_joints(),
    );
    check(
        24,
        cases,
        |(solver, broadphase, (layout, simd, threads), calls)| {
            let mut settings = settings(|settings| settings.solver = solver);
            let expected = trace(settings, plainest(), &calls);
            settings.broadphase = broadphase;
            let script = Script::new(settings, platform(layout, simd, threads)).reloading();
            assert_same_run(&expected, &script.play(&calls).trace, "joints");
        },
    );
}

/// No worker gets a share of so few bodies, but the world keeps what threads would need.
#[test]
fn idle_threads_change_nothing() {
    check(
        3,
        (2..10usize, scripts()),
        |(threads, (settings, calls))| {
            let found = trace(
                settings,
                platform(Layout::SOA, Simd::best(), threads),
                &calls,
            );
            assert_same_run(&trace(settings, plainest(), &calls), &found, threads);
        },
    );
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
            let found = tray(solver, platform(layout, simd, 1));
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
    for (settings, calls) in samples(6, scripts()) {
        let expected = trace(settings, plainest(), &calls);
        let trace = trace(settings, Platform::new(Layout::SOA), &calls);
        assert_same_run(&expected, &trace, Simd::best());
        trace.into_iter().for_each(|word| all.word(word));
    }
    println!("\ndigest {:016x} {}", all.0, Simd::best().name());
}
