//! A snapshot gives back the same world, or an error.

use physlab_engine::{
    BodyDef, BodyKind, Compound, Filter, Handle, Layout, Platform, Settings, Shape, SnapshotError,
    Vec2, World,
};

use crate::support::digest::{assert_same_run, digest, step_and_digest};
use crate::support::heap::{alone, peak};
use crate::support::playground::Playground;
use crate::support::random::Random;
use crate::support::scene::*;

const VERSION: std::ops::Range<usize> = 8..12;
/// `specimen` as format 1 stored it. It is never written again: add one for each new format.
const FORMAT_1: &[u8] = include_bytes!("../fixtures/format-1.snapshot");

/// One of everything that a snapshot holds: each kind of body, sleepers, contacts, an overlap, a
/// free slot, a pending force and an undelivered event.
fn specimen(settings: Settings, layout: Layout) -> World {
    let mut world = world_in(layout, settings);
    world.insert(&floor(40.0)).unwrap();
    let defs = [
        block(0.0, 0.5),
        block(0.0, 1.5),
        moving(1.0, 0.0, ball(5.0, 0.5)),
        moving(1.0, 0.0, ball(9.0, 0.5)),
        sensor(of_kind(BodyKind::Static, block(0.0, 2.0))),
        moving(0.0, 1.0, of_kind(BodyKind::Kinematic, block(-5.0, 0.0))),
        body(Random::new(5).solid(), -5.0, 1.2),
    ];
    let handles = defs.map(|def| world.insert(&def).unwrap());
    run(&mut world, 120);
    world.remove(handles[3]).unwrap();
    world
        .apply_force(handles[2], Vec2::new(60.0, 0.0), 0.0)
        .unwrap();
    world
}

fn specimen_bytes() -> Vec<u8> {
    specimen(Settings::default(), Layout::SOA).save()
}

fn load(bytes: &[u8]) -> Result<World, SnapshotError> {
    World::load(bytes, Platform::new(Layout::SOA))
}

/// Rewrites the closing checksum, an FNV-1a of all before it, so that damage reaches the reader.
fn reseal(bytes: &mut [u8]) {
    let (content, checksum) = bytes.split_at_mut(bytes.len() - 8);
    let step = |hash: u64, byte: &u8| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01B3);
    checksum.copy_from_slice(
        &content
            .iter()
            .fold(0xCBF2_9CE4_8422_2325, step)
            .to_le_bytes(),
    );
}

fn go_on(mut world: World) -> Vec<u64> {
    world.insert(&moving(-6.0, 0.0, ball(3.0, 1.5))).unwrap();
    (0..120).map(|_| step_and_digest(&mut world)).collect()
}

#[test]
fn every_layout_writes_the_same_bytes_and_goes_on_from_them_bit_for_bit() {
    for solver in SOLVERS {
        let mut settings = settings(|settings| settings.solver = solver);
        settings.bounce_threshold = 0.5;
        let bytes = specimen(settings, Layout::AOS).save();
        let expected = go_on(specimen(settings, Layout::AOS));
        for layout in Layout::ALL {
            assert!(
                specimen(settings, layout).save() == bytes,
                "{}",
                layout.name()
            );
            for simd in widths() {
                let loaded = World::load(&bytes, platform(layout, simd, 1)).unwrap();
                assert_eq!(loaded.settings(), specimen(settings, layout).settings());
                assert!(loaded.save() == bytes, "{}", layout.name());
                assert_same_run(&expected, &go_on(loaded), (solver, layout.name(), simd));
            }
        }
    }
}

#[test]
fn an_empty_world_and_a_cleared_one_load() {
    let mut world = specimen(Settings::default(), Layout::SOA);
    let old: Vec<Handle> = world.handles().collect();
    world.clear();
    let mut loaded = load(&world.save()).unwrap();
    assert_eq!(
        loaded.insert(&ball(0.0, 0.0)),
        world.insert(&ball(0.0, 0.0))
    );
    assert!(old.into_iter().all(|handle| !loaded.contains(handle)));
    assert_eq!(
        load(&World::new(Settings::default()).unwrap().save())
            .unwrap()
            .len(),
        0
    );
}

#[test]
fn user_values_are_left_out() {
    let mut world = specimen(Settings::default(), Layout::SOA);
    for handle in world.handles().collect::<Vec<_>>() {
        world.set_user(handle, 0xDEAD_BEEF).unwrap();
    }
    assert!(world.save() == specimen_bytes());
}

#[test]
fn every_cut_every_flipped_bit_and_an_extra_byte_are_errors() {
    let mut bytes = specimen_bytes();
    for at in 0..bytes.len() {
        assert!(load(&bytes[..at]).is_err(), "cut at {at}");
        let bit = 1 << (at % 8);
        bytes[at] ^= bit;
        assert!(load(&bytes).is_err(), "flip at {at}");
        bytes[at] ^= bit;
    }
    bytes.push(0);
    assert_eq!(load(&bytes).err(), Some(SnapshotError::Damaged));
    assert_eq!(
        load(b"Scenario(steps: 1, bodies: [])").err(),
        Some(SnapshotError::NotASnapshot)
    );
}

#[test]
fn a_newer_version_is_refused_by_name() {
    let mut bytes = specimen_bytes();
    let supported = u32::from_le_bytes(bytes[VERSION].try_into().unwrap());
    bytes[VERSION].copy_from_slice(&77u32.to_le_bytes());
    // A later format may have another checksum, so the version must be read first.
    let error = load(&bytes).err().unwrap();
    assert_eq!(
        error,
        SnapshotError::NewerVersion {
            found: 77,
            supported
        }
    );
    assert!(error.to_string().contains("77"));
}

/// Where a section's tag stands.
fn section(bytes: &[u8], tag: &[u8; 4]) -> usize {
    bytes.windows(4).position(|word| word == tag).unwrap()
}

#[test]
fn a_section_of_a_later_release_is_refused_by_name() {
    let mut bytes = specimen_bytes();
    let at = section(&bytes, b"FREE");
    bytes.splice(at..at, *b"WIND\x01\0\0\0\x07\0\0\0");
    reseal(&mut bytes);
    let error = load(&bytes).err().unwrap();
    assert_eq!(error, SnapshotError::UnknownSection { tag: *b"WIND" });
    assert!(error.to_string().contains("`WIND`"));
}

#[test]
fn the_solver_cache_of_another_release_is_passed_over() {
    let mut bytes = specimen_bytes();
    let cache = section(&bytes, b"CACH") + 8..section(&bytes, b"EVNT");
    bytes[cache].fill(0xFF);
    reseal(&mut bytes);
    let [mut loaded, mut original] = [bytes, specimen_bytes()].map(|bytes| load(&bytes).unwrap());
    run(&mut loaded, 30);
    run(&mut original, 30);
    for handle in original.handles() {
        let gap = state(&loaded, handle).center - state(&original, handle).center;
        assert!(gap.length() < 1e-3, "{handle:?} is {gap:?} away");
    }
}

#[test]
fn a_world_loads_its_own_snapshot_on_its_own_platform() {
    let world = specimen(Settings::default(), Layout::AOSOA);
    let loaded = world.load_like(&world.save()).unwrap();
    assert_eq!(loaded.platform(), world.platform());
    assert_same_run(&go_on(world), &go_on(loaded), "load_like");
}

fn mutate(bytes: &mut Vec<u8>, random: &mut Random) {
    let floats = [f32::NAN, f32::INFINITY, f32::MAX, -1e30, -1.0, 1e-44].map(f32::to_bits);
    let at = VERSION.end + random.below(bytes.len() - VERSION.end - 12);
    let word = match random.below(8) {
        0 => return bytes[at] ^= 1 << random.below(8),
        1 => return bytes[at] = random.below(9) as u8,
        2 => return bytes[at] = bytes[at].wrapping_add(random.pick(&[1, 255])),
        3 => return drop(bytes.drain(at..at + 1 + random.below(4))),
        4 => random.pick(&floats),
        5 => random.pick(&[0, 1, 2, 7, 8, 1 << 31, u32::MAX - 1, u32::MAX]),
        6 => random.bits() as u32,
        _ => u32::from_le_bytes(bytes[random.below(at)..][..4].try_into().unwrap()),
    };
    bytes[at..at + 4].copy_from_slice(&word.to_le_bytes());
}

/// Uses all of a world that was loaded from doubtful bytes. Errors are fine; a panic is not.
fn exercise(mut world: World) {
    let handles: Vec<Handle> = world.handles().collect();
    assert_eq!(handles.len(), world.len());
    digest(&world);
    for _ in 0..3 {
        world.step().ok();
    }
    world.insert(&moving(0.0, -5.0, ball(0.0, 2.4))).ok();
    for handle in handles {
        world.step().ok();
        world.penetration();
        world.save();
        world.remove(handle).unwrap();
    }
    world.step().ok();
}

/// Set `PHYSLAB_FUZZ_ROUNDS` for a longer search.
#[test]
fn damage_behind_a_good_checksum_never_panics() {
    let rounds = std::env::var("PHYSLAB_FUZZ_ROUNDS").map_or(6000, |text| text.parse().unwrap());
    let mut playground = Playground::new(Settings::default(), plainest(), 2, 8);
    playground.world.set_continuous(true).unwrap();
    run(&mut playground.world, 30);
    let [soft, impulse] = SOLVERS
        .map(|solver| specimen(settings(|settings| settings.solver = solver), Layout::SOA).save());
    let originals = [&soft, &impulse, &playground.world.save(), FORMAT_1];
    let mut loaded = 0;
    for seed in 0..rounds {
        let mut random = Random::new(seed);
        let mut bytes = random.pick(&originals).to_vec();
        (0..1 + random.below(3)).for_each(|_| mutate(&mut bytes, &mut random));
        reseal(&mut bytes);
        let platform = Platform::new(random.pick(&Layout::ALL));
        let outcome =
            std::panic::catch_unwind(move || World::load(&bytes, platform).map(exercise).is_ok());
        loaded += u64::from(outcome.unwrap_or_else(|_| panic!("seed {seed}")));
    }
    assert!(loaded > rounds / 20 && loaded < rounds, "{loaded} loaded");
}

#[test]
fn a_false_count_takes_no_memory() {
    alone(|| {
        let original = specimen_bytes();
        for at in VERSION.end..original.len() - 12 {
            let mut bytes = original.clone();
            bytes[at..at + 4].copy_from_slice(&20_000_000u32.to_le_bytes());
            reseal(&mut bytes);
            let taken = peak(|| drop(load(&bytes)));
            assert!(taken < 1 << 20, "a count at byte {at} took {taken} bytes");
        }
    });
}

#[test]
fn a_snapshot_of_the_first_release_opens() {
    let mut world = load(FORMAT_1).unwrap();
    assert_eq!((world.len(), world.steps()), (7, 120));
    let handles: Vec<Handle> = world.handles().collect();
    let [top, rolling, lift] = [2, 3, 5].map(|index| handles[index]);
    assert!(!state(&world, top).awake);
    let load: f32 = (world.contacts().filter(|contact| contact.b == top))
        .map(|contact| {
            contact
                .points()
                .iter()
                .map(|point| point.impulse)
                .sum::<f32>()
        })
        .sum();
    assert_near(load, 10.0 / 60.0, 1e-3, "the top cube's weight over a step");
    assert_near(
        state(&world, top).pose.position.y,
        1.5,
        0.02,
        "the top of the stack",
    );
    assert_near(
        state(&world, lift).pose.position.y,
        2.0,
        1e-3,
        "1 m/s for 2 s",
    );
    // A sliding disc rolls on at two thirds of its speed.
    assert_near(
        state(&world, rolling).velocity.x,
        2.0 / 3.0,
        0.01,
        "the disc",
    );

    world.step().unwrap();
    assert!(
        world
            .events()
            .iter()
            .any(|event| !world.contains(event.a) || !world.contains(event.b))
    );
    run(&mut world, 60);
    // The pending force gave it 1 N s more.
    let speed = 2.0 / 3.0 * (1.0 + 1.0 / state(&world, rolling).mass);
    assert_near(
        state(&world, rolling).velocity.x,
        speed,
        0.01,
        "the pushed disc",
    );
}

/// The first release wrote this of a fixed world under `Impulse`: on a segment, a ball on a ball and a
/// ball on a box, each of 2 kg. Its contacts have every length that a solid one had in format 1.
#[test]
fn every_kind_of_contact_keeps_its_load_from_the_first_release() {
    let mut world = load(include_bytes!("../fixtures/format-1-balls.snapshot")).unwrap();
    assert_eq!(world.settings().solver, IMPULSE);
    assert_eq!(world.settings().capacity, fixed(8, 32));
    for _ in 0..2 {
        assert_eq!(world.contact_count(), 4);
        for contact in world.contacts() {
            let on_ground = state(&world, contact.a).kind == BodyKind::Static;
            let kilograms = if on_ground { 4.0 } else { 2.0 };
            let impulse = contact.points().iter().map(|point| point.impulse).sum();
            assert_near(impulse, kilograms * 10.0 / 60.0, 5e-3, contact);
        }
        world.step().unwrap();
        assert!(world.events().is_empty());
    }
}

/// Format 2, which is never written again, of a fixed and continuous world after 60 steps. In slot
/// order: a chain for a floor; a capsule of fixed rotation that lies on it; a table of three boxes; a
/// bullet of 3 kg in half gravity, on a rod of 1 m.
#[test]
fn a_snapshot_with_every_section_opens() {
    let mut world = load(include_bytes!("../fixtures/format-2.snapshot")).unwrap();
    assert!(world.is_continuous());
    run(&mut world, 30);
    assert!(world.events().is_empty());
    let handles: Vec<Handle> = world.handles().collect();
    let [capsule, table, bob] = [1, 2, 3].map(|index| state(&world, handles[index]));
    assert!(capsule.fixed_rotation && bob.bullet && table.collision_group == -4);
    assert_near(capsule.center.y, 0.25, 2e-3, "the capsule's radius");
    assert_near(
        table.pose.position.y,
        1.0,
        2e-3,
        "the length of the table's legs",
    );
    assert_near(
        table.mass,
        2.0 * 0.2 + 2.0 * 0.2,
        1e-5,
        "a top and two legs",
    );
    let rod = world.joint(world.joints().next().unwrap()).unwrap();
    assert_near(rod.force.y, 3.0 * 5.0, 0.05, "the bullet's weight");
}

/// Commit 5bc2be0 wrote this after 90 steps. On a closed two-sided chain, in slot order: a static
/// outline, a one-sided ledge at a height of 2, a crate on that ledge, a U cut from an outline that
/// weighs 5 kg, and six balls of 1 kg that hang from the world by one kind of joint each.
#[test]
fn a_snapshot_of_the_second_release_opens_whole() {
    let mut world = load(include_bytes!("../fixtures/format-2-joints.snapshot")).unwrap();
    assert_eq!(
        (world.len(), world.joint_count(), world.steps()),
        (11, 6, 90)
    );
    run(&mut world, 30);
    let handles: Vec<Handle> = world.handles().collect();
    let [on_ledge, cup] = [3, 4].map(|index| state(&world, handles[index]));
    assert_near(on_ledge.center.y, 2.5, 2e-3, "half a crate above the ledge");
    assert_near(
        cup.pose.position.y,
        0.0,
        2e-3,
        "the cup stands on the floor",
    );
    assert_near(cup.mass, 5.0, 1e-5, "the cup's area");
    for joint in world.joints().map(|joint| world.joint(joint).unwrap()) {
        assert_near(joint.force.y, 10.0, 0.05, joint.def.kind);
        assert!(joint.measures.gap < 2e-3, "{joint:?}");
    }
}

#[test]
fn a_body_without_parts_keeps_the_filter_that_it_was_given() {
    let mut world = World::new(Settings::default()).unwrap();
    let mut def = BodyDef::new(Shape::circle(1.0).unwrap());
    def.kind = BodyKind::Kinematic;
    let body = world
        .insert_compound(&def, &Compound::new(Vec::new()).unwrap())
        .unwrap();
    let filter = Filter { layer: 4, mask: 9 };
    world.set_filter(body, filter).unwrap();
    let loaded = World::load(&world.save(), Platform::default()).unwrap();
    assert_eq!(loaded.body(body).unwrap().filter, filter);
}
