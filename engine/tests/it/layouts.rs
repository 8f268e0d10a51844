//! A declared layout gives the bits of every other.

use physlab_engine::{Block, Declaration, FieldGroup, Layout, Platform, Settings, World};
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::calls::calls;
use crate::support::digest::assert_same_run;
use crate::support::property::check;
use crate::support::scene::*;
use crate::support::script::Script;

fn layout(declaration: Declaration) -> Layout {
    Layout::declared("declared", Box::leak(Box::new(declaration)))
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

fn twins() -> impl Iterator<Item = (Layout, Declaration)> {
    let all = Layout::ALL.into_iter();
    all.filter_map(|built_in| Some((built_in, built_in.declaration()?)))
}

#[test]
fn random_declarations_and_the_twins_of_the_built_ins_agree() {
    let some = proptest::collection::vec(declarations(), 8);
    check(3, (some, calls()), |(declarations, calls)| {
        let trace = |platform| {
            Script::new(Settings::default(), platform)
                .play(&calls)
                .trace
        };
        let expected = trace(plainest());
        for declaration in declarations.into_iter().chain(twins().map(|twin| twin.1)) {
            for simd in widths() {
                let found = trace(platform(layout(declaration), simd, 1));
                assert_same_run(&expected, &found, (declaration, simd));
            }
        }
    });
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

#[test]
fn a_twin_takes_the_memory_of_its_built_in() {
    for (built_in, declaration) in twins() {
        let [own, twin] = [built_in, layout(declaration)].map(|layout| {
            let mut world = world_in(layout, Settings::default());
            world.reserve(4000, 0).unwrap();
            world.memory()
        });
        assert!(own.abs_diff(twin) < 2000, "{built_in:?}: {own}, {twin}");
        assert!(!layout(declaration).has_overhead());
    }
}
