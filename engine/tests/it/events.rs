//! Every begin has exactly one end.

use physlab_engine::{
    BodyKind, Event, EventKind, Filter, Handle, Layout, Platform, Pose, Rotation, Settings, Vec2,
    World,
};

use crate::support::calls::calls;
use crate::support::ledger::Ledger;
use crate::support::property::{check, solvers};
use crate::support::scene::*;
use crate::support::script::Script;

fn kinds(world: &World) -> Vec<EventKind> {
    world.events().iter().map(|event| event.kind).collect()
}

#[test]
fn removing_everything_ends_all_that_random_calls_began() {
    check(30, (solvers(), calls()), |(solver, calls)| {
        let settings = settings(|settings| settings.solver = solver);
        let Script {
            mut world,
            mut ledger,
            ..
        } = Script::new(settings, Platform::new(Layout::HYBRID)).play(&calls);
        for handle in world.handles().collect::<Vec<_>>() {
            world.remove(handle).unwrap();
        }
        world.step().unwrap();
        ledger.record(&world);
        assert!(ledger.touches.is_empty() && ledger.overlaps.is_empty());
        world.step().unwrap();
        assert!(world.events().is_empty());
    });
}

#[test]
fn each_way_of_parting_ends_a_touch_or_an_overlap_once() {
    type Parting = fn(&mut World, Handle);
    let partings: [Parting; 3] = [
        |world, handle| world.remove(handle).unwrap(),
        |world, handle| {
            world
                .set_filter(handle, Filter { layer: 1, mask: 0 })
                .unwrap()
        },
        |world, handle| {
            let away = Pose {
                position: Vec2::new(50.0, 0.0),
                rotation: Rotation::IDENTITY,
            };
            world.set_pose(handle, away).unwrap();
        },
    ];
    let meetings = [
        (floor(10.0), 0.5, EventKind::TouchBegin, EventKind::TouchEnd),
        (
            sensor(floor(10.0)),
            0.0,
            EventKind::SensorBegin,
            EventKind::SensorEnd,
        ),
    ];
    for (way, part) in partings.into_iter().enumerate() {
        for (ground, height, begin, end) in meetings {
            for (steps, parted) in [(5, 0), (5, 1), (120, 0), (120, 1)] {
                let mut world = World::new(weightless()).unwrap();
                let handles = [ground, ball(0.0, height)].map(|def| world.insert(&def).unwrap());
                let mut seen = Vec::new();
                for step in 0..steps + 5 {
                    if step == steps {
                        assert_eq!(state(&world, handles[1]).awake, steps == 5);
                        part(&mut world, handles[parted]);
                    }
                    world.step().unwrap();
                    seen.extend(kinds(&world).into_iter().map(|kind| (step, kind)));
                }
                assert_eq!(seen, [(0, begin), (steps, end)], "way {way}, body {parted}");
            }
        }
    }
}

#[test]
fn a_body_replaced_in_its_slot_and_place_ends_one_touch_and_begins_another() {
    let mut world = World::new(Settings::default()).unwrap();
    world.insert(&floor(10.0)).unwrap();
    let old = world.insert(&ball(0.0, 0.5)).unwrap();
    run(&mut world, 3);
    world.remove(old).unwrap();
    let new = world.insert(&ball(0.0, 0.5)).unwrap();
    world.step().unwrap();
    assert_eq!(world.events().len(), 2);
    for event in world.events() {
        let ball = if event.kind == EventKind::TouchEnd {
            old
        } else {
            new
        };
        assert!([event.a, event.b].contains(&ball), "{event:?}");
    }
}

#[test]
fn a_filter_that_still_matches_leaves_the_books_balanced() {
    let mut world = World::new(Settings::default()).unwrap();
    world.insert(&floor(10.0)).unwrap();
    let ball = world.insert(&ball(0.0, 0.5)).unwrap();
    let mut ledger = Ledger::default();
    for step in 0..20 {
        world
            .set_filter(ball, Filter { layer: 1, mask: 0 })
            .unwrap();
        world
            .set_filter(
                ball,
                Filter {
                    layer: 1 << (step % 4),
                    mask: 1,
                },
            )
            .unwrap();
        world.step().unwrap();
        ledger.record(&world);
        assert_eq!(ledger.touches.len(), 1);
    }
}

#[test]
fn a_sensor_of_any_kind_reports_what_passes_through_it_and_pushes_nothing() {
    for zone_kind in [BodyKind::Static, BodyKind::Kinematic, BodyKind::Dynamic] {
        for visitor_kind in [BodyKind::Kinematic, BodyKind::Dynamic] {
            let mut world = World::new(weightless()).unwrap();
            let visitor = of_kind(visitor_kind, moving(3.0, 0.0, ball(-4.0, 0.0)));
            let visitor = world.insert(&visitor).unwrap();
            let zone = world
                .insert(&sensor(of_kind(zone_kind, block(0.0, 0.0))))
                .unwrap();
            // Only the zone matches this rock, and only a sensor that can move sees static bodies.
            let rock = world
                .insert(&of_kind(BodyKind::Static, ball(0.0, 0.0)))
                .unwrap();
            world
                .set_filter(rock, Filter { layer: 2, mask: 4 })
                .unwrap();
            world
                .set_filter(zone, Filter { layer: 5, mask: 3 })
                .unwrap();
            let mut seen = Vec::new();
            for step in 1..=120 {
                world.step().unwrap();
                assert_eq!(world.contact_count(), 0);
                let sees_rock = step == 1 && zone_kind != BodyKind::Static;
                let (of_rock, others): (Vec<&Event>, Vec<_>) =
                    world.events().iter().partition(|event| event.b == rock);
                assert_eq!(of_rock.len(), usize::from(sees_rock));
                for event in others {
                    assert_eq!((event.a, event.b), (zone, visitor));
                    seen.push((event.kind, step as f32));
                }
            }
            // It enters after 3 m and leaves after 5 m, at 20 steps a metre.
            let [
                (EventKind::SensorBegin, entered),
                (EventKind::SensorEnd, left),
            ] = seen[..]
            else {
                panic!("{zone_kind:?} saw {visitor_kind:?} as {seen:?}");
            };
            assert_near(entered, 60.0, 2.0, zone_kind);
            assert_near(left, 100.0, 2.0, zone_kind);
            assert_eq!(state(&world, visitor).velocity, Vec2::new(3.0, 0.0));
            assert_eq!(state(&world, zone).pose.position, Vec2::ZERO);
        }
    }
}

#[test]
fn a_sensor_put_over_a_sleeper_reports_it() {
    for kind in [BodyKind::Static, BodyKind::Kinematic] {
        let mut world = World::new(weightless()).unwrap();
        let sleeper = world.insert(&ball(0.0, 0.0)).unwrap();
        run(&mut world, 200);
        assert!(!state(&world, sleeper).awake);
        world
            .insert(&sensor(of_kind(kind, block(0.0, 0.0))))
            .unwrap();
        world.step().unwrap();
        assert_eq!(kinds(&world), [EventKind::SensorBegin], "{kind:?}");
    }
}
