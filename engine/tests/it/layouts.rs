//! A declared layout gives the bits of every other.

use std::sync::Mutex;

use physlab_engine::{
    Block, Declaration, FieldGroup, Layout, Platform, Settings, Simd, Vec2, World,
};
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::calls::calls;
use crate::support::digest::assert_same_run;
use crate::support::property::{check, samples};
use crate::support::scene::*;
use crate::support::script::Script;

fn layout(declaration: Declaration) -> Layout {
    // It must last for ever, and the sanitizer reports what nothing points to.
    static ALL: Mutex<Vec<&Declaration>> = Mutex::new(Vec::new());
    let declaration: &Declaration = Box::leak(Box::new(declaration));
    ALL.lock().unwrap().push(declaration);
    Layout::declared("declared", declaration)
}

/// Some of the groups, in any order, cut into arrays. Every other declaration has one block for all.
fn declarations() -> impl Strategy<Value = Declaration> {
    let block = || {
        let sizes = [1, 1, 8, 16, 24, 1000].map(Block::Bodies);
        select([&sizes[..], &[Block::All; 2]].concat())
    };
    let order = Just(FieldGroup::ALL.to_vec()).prop_shuffle();
    let arrays = proptest::collection::vec((1..4usize, block()), 1..8);
    (order, arrays, proptest::option::of(block())).prop_map(|(mut order, arrays, common)| {
        let mut declaration = Declaration::new();
        for (count, block) in arrays {
            let groups = order.split_off(order.len().saturating_sub(count));
            let longer = declaration.with_array(&groups, common.unwrap_or(block));
            declaration = longer.unwrap_or(declaration);
        }
        declaration
    })
}

#[test]
fn random_declarations_agree_on_random_calls() {
    let some = proptest::collection::vec(declarations(), 8);
    check(3, (some, calls()), |(declarations, calls)| {
        let trace = |platform| {
            Script::new(Settings::default(), platform)
                .play(&calls)
                .trace
        };
        let expected = trace(Platform::new(Layout::HEAP));
        for declaration in declarations {
            for simd in widths() {
                let found = trace(platform(layout(declaration), simd, 1));
                assert_same_run(&expected, &found, (declaration, simd));
            }
        }
    });
}

/// The hash of bodies that touch nothing, and differ in every group. A force acts in one step.
fn falling(platform: Platform, count: u16) -> u64 {
    let mut world =
        World::with_platform(settings(|settings| settings.sleep = false), platform).unwrap();
    let mut last = None;
    for index in (0..count).map(f32::from) {
        let mut def = moving(0.0, index % 7.0, ball(2.0 * index, 0.0));
        (def.spin, def.linear_damping) = (index % 5.0, index % 3.0);
        last = world.insert(&def).ok();
    }
    run(&mut world, 2);
    world
        .apply_force(last.unwrap(), Vec2::new(3.0, 4.0), 5.0)
        .unwrap();
    run(&mut world, 2);
    world.hash()
}

/// Each kernel is compiled for many ways in which its groups may lie, so each kind of step is played.
#[test]
fn fifty_random_declarations_give_the_hash_of_the_built_ins() {
    let hashes = |platform| {
        let piled = SOLVERS.map(|solver| {
            let mut world =
                World::with_platform(settings(|settings| settings.solver = solver), platform)
                    .unwrap();
            add_heap(&mut world, 61, 1);
            run(&mut world, 5);
            world.hash()
        });
        (falling(platform, 61), piled)
    };
    let expected = hashes(Platform::new(Layout::HEAP));
    for layout in Layout::ALL
        .into_iter()
        .chain(samples(50, declarations()).map(layout))
    {
        for simd in widths() {
            assert_eq!(
                hashes(platform(layout, simd, 1)),
                expected,
                "{:?} {simd:?}",
                layout.declaration()
            );
        }
    }
}

#[test]
fn a_thread_may_start_inside_a_block() {
    let expected = falling(Platform::new(Layout::HEAP), 16_411);
    for declaration in samples(8, declarations()) {
        let found = falling(platform(layout(declaration), Simd::best(), 2), 16_411);
        assert_eq!(found, expected, "{declaration:?}");
    }
}

#[test]
fn payloads_stay_with_their_bodies_and_off_their_numbers() {
    check(
        60,
        (declarations(), 1..70usize),
        |(declaration, payload)| {
            let mut platform = Platform::new(layout(declaration));
            platform.payload = payload;
            let mut world = World::with_platform(weightless(), platform).unwrap();
            let mut handles = Vec::new();
            for index in 0..60u8 {
                let mut def = moving(0.0, 60.0, ball(2.0 * f32::from(index), 0.0));
                def.user = index.into();
                handles.push(world.insert(&def).unwrap());
                (world.payload_mut(handles[usize::from(index)]).unwrap()).fill(index);
            }
            world.remove(handles.remove(3)).unwrap();
            world.step().unwrap();
            for handle in handles {
                let body = state(&world, handle);
                assert_eq!(body.center.x, 2.0 * body.user as f32);
                assert_near(body.center.y, 1.0, 1e-5, "60 m/s for one step");
                assert_eq!(
                    world.payload_mut(handle).unwrap(),
                    vec![body.user as u8; payload]
                );
            }
        },
    );
}
