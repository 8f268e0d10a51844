//! When a world allocates, and how much it holds, as the allocator sees it.

use physlab_engine::{BodyKind, BroadPhase, Handle, Layout, Platform, Simd, Vec2, World};

use crate::support::heap::{allocations, alone, held};
use crate::support::random::Random;
use crate::support::scene::*;

/// Replaces one of `handles` by a body of any kind, and pushes and moves others.
fn stir(world: &mut World, handles: &mut [Handle], random: &mut Random) {
    use BodyKind::{Dynamic, Kinematic, Static};
    let replaced = random.below(handles.len());
    world.remove(handles[replaced]).unwrap();
    let mut def = body(
        random.shape(),
        random.between(-6.0, 6.0),
        random.between(0.5, 4.0),
    );
    def.kind = random.pick(&[Dynamic, Dynamic, Dynamic, Static, Kinematic]);
    def.sensor = random.one_in(6);
    handles[replaced] = world.insert(&def).unwrap();
    world
        .apply_force(random.pick(handles), random.point(20.0), 1.0)
        .unwrap();
    world
        .set_pose(random.pick(handles), random.pose(5.0))
        .unwrap();
}

fn step_without_allocating(world: &mut World) {
    let mut grew = false;
    let count = allocations(|| grew = world.step().unwrap().grew);
    let context = (world.steps(), world.settings(), world.platform());
    assert_eq!((count, grew), (0, false), "{context:?}");
}

#[test]
fn a_fixed_world_never_allocates_in_a_step() {
    alone(|| {
        for layout in Layout::ALL {
            for broadphase in BROAD_PHASES.into_iter().chain([BroadPhase::Off]) {
                // With room for 20 contacts, many are refused and tried again.
                for (solver, contacts) in [(SOFT, 400), (IMPULSE, 400), (SOFT, 20)] {
                    let mut settings = settings(|settings| settings.solver = solver);
                    settings.broadphase = broadphase;
                    settings.capacity = fixed(41, contacts);
                    stir_and_rest(world_in(layout, settings));
                }
            }
        }
    });
}

fn stir_and_rest(mut world: World) {
    let mut handles = add_heap(&mut world, 40, 2);
    let mut random = Random::new(3);
    for step in 0..260 {
        if !(40..240).contains(&step) {
            stir(&mut world, &mut handles, &mut random);
        }
        step_without_allocating(&mut world);
    }
}

#[test]
fn falling_asleep_and_waking_allocate_nothing() {
    alone(|| {
        for (layout, broadphase) in Layout::ALL
            .into_iter()
            .zip(BROAD_PHASES.into_iter().cycle())
        {
            let mut settings = settings(|settings| settings.capacity = fixed(301, 600));
            settings.broadphase = broadphase;
            let mut world = world_in(layout, settings);
            let ground = world.insert(&floor(400.0)).unwrap();
            for index in 0..300 {
                let (tower, level) = ((index / 3) as f32, (index % 3) as f32);
                world
                    .insert(&block(2.0 * tower - 100.0, 0.5 + level))
                    .unwrap();
            }
            (0..150).for_each(|_| step_without_allocating(&mut world));
            assert_eq!(world.awake_count(), 0);
            world.remove(ground).unwrap();
            (0..40).for_each(|_| step_without_allocating(&mut world));
            assert_eq!(world.awake_count(), 300);
        }
    });
}

#[test]
fn workers_allocate_nothing_either() {
    alone(|| {
        for (index, layout) in Layout::ALL.into_iter().enumerate() {
            let mut settings = settings(|settings| settings.capacity = fixed(3001, 15_000));
            settings.broadphase = BROAD_PHASES[index % 3];
            settings.solver = SOLVERS[index % 2];
            let platform = platform(layout, Simd::best(), 3);
            let mut world = World::with_platform(settings, platform).unwrap();
            let mut handles = add_heap(&mut world, 3000, 2);
            let mut random = Random::new(3);
            for _ in 0..8 {
                step_without_allocating(&mut world);
                stir(&mut world, &mut handles, &mut random);
            }
        }
    });
}

#[test]
fn a_loaded_fixed_world_never_allocates_in_a_step() {
    alone(|| {
        let mut world =
            World::new(settings(|settings| settings.capacity = fixed(80, 400))).unwrap();
        run(&mut world, 1);
        for layout in Layout::ALL {
            stir_and_rest(World::load(&world.save(), Platform::new(layout)).unwrap());
        }
    });
}

#[test]
fn a_growing_world_says_when_it_allocates_and_does_so_rarely() {
    alone(|| {
        for broadphase in BROAD_PHASES {
            let mut settings = settings(|settings| settings.broadphase = broadphase);
            settings.sleep = false;
            let mut world = World::new(settings).unwrap();
            world.insert(&floor(5000.0)).unwrap();
            let mut growths = 0;
            for step in 0..1000 {
                world.insert(&block(2.0 * step as f32, 0.5)).unwrap();
                let mut grew = false;
                let count = allocations(|| grew = world.step().unwrap().grew);
                assert_eq!(
                    grew,
                    count > 0,
                    "{broadphase:?}, step {step}: {count} allocations"
                );
                growths += usize::from(grew);
            }
            // Growing by half reaches 1,000 in 17 turns; several pools may each take their own.
            assert!(
                (1..=70).contains(&growths),
                "{broadphase:?} grew {growths} times"
            );
        }
    });
}

/// A loaded world has no room left over from the step in which the contacts began.
#[test]
fn a_step_in_which_every_contact_ends_says_if_it_allocates() {
    alone(|| {
        let mut world = World::new(settings(|settings| settings.sleep = false)).unwrap();
        world.insert(&floor(5000.0)).unwrap();
        let blocks: Vec<_> = (0..400u16)
            .map(|at| world.insert(&block(2.0 * f32::from(at), 0.5)).unwrap())
            .collect();
        for _ in 0..3 {
            world.step().unwrap();
        }
        let mut world = World::load(&world.save(), Platform::default()).unwrap();
        for &block in &blocks {
            world.set_velocity(block, Vec2::new(0.0, 10.0)).unwrap();
        }
        for step in 0..2 {
            let mut grew = false;
            let count = allocations(|| grew = world.step().unwrap().grew);
            assert_eq!(grew, count > 0, "step {step}");
        }
        assert_eq!(world.events().len(), blocks.len());
    });
}

#[test]
fn memory_is_what_the_allocator_gave() {
    alone(|| {
        for layout in Layout::ALL {
            for broadphase in BROAD_PHASES.into_iter().chain([BroadPhase::Off]) {
                let before = held();
                let mut platform = Platform::new(layout);
                platform.payload = 24;
                let settings = settings(|settings| settings.broadphase = broadphase);
                let mut world = World::with_platform(settings, platform).unwrap();
                add_heap(&mut world, 1000, 5);
                run(&mut world, 5);
                let (said, taken) = (world.memory() as f32, (held() - before) as f32);
                assert_near(said, taken, 0.01 * taken, (layout.name(), broadphase));
                drop(world);
                assert_eq!(held(), before, "{} leaks", layout.name());
            }
        }
    });
}

#[test]
fn endless_churn_reaches_a_plateau() {
    for (layout, mut world) in a_world_in_each_layout() {
        let mut handles = add_heap(&mut world, 30, 2);
        let mut random = Random::new(4);
        let mut peak_over = |steps| {
            let sizes = (0..steps).map(|_| {
                stir(&mut world, &mut handles, &mut random);
                world.step().unwrap();
                world.memory()
            });
            sizes.max().unwrap()
        };
        // A pool may yet double once at a chance crowd; a leak would show as ten times the size.
        let (early, late) = (peak_over(500), peak_over(5000));
        assert!(
            late < 2 * early,
            "{}: {early} bytes became {late}",
            layout.name()
        );
    }
}

#[test]
fn clearing_keeps_the_capacity() {
    fn level(world: &mut World) {
        world.insert(&floor(300.0)).unwrap();
        for index in 0..100 {
            let handle = world.insert(&block(1.5 * index as f32, 0.5)).unwrap();
            world
                .apply_impulse(handle, Vec2::new(0.1, 0.0), 0.0)
                .unwrap();
        }
        run(world, 50);
    }
    alone(|| {
        // `Auto` may first turn to its other broad phase in the second level, which is growth.
        for broadphase in [BroadPhase::Tree, BroadPhase::Rebuild] {
            let mut world = world_in(
                Layout::SOA,
                settings(|settings| settings.broadphase = broadphase),
            );
            level(&mut world);
            assert_eq!(allocations(|| world.clear()), 0);
            // This delivers the ends of the old level's touches.
            step_without_allocating(&mut world);
            assert_eq!(allocations(|| level(&mut world)), 0, "{broadphase:?}");
        }
    });
}
