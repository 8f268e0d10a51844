//! What the host and the module both compute.

use std::hash::{DefaultHasher, Hasher};

use physlab_scenarios::engine::{Platform, World};
use physlab_scenarios::wire::Wire;
use physlab_scenarios::{Depth, Observer, Player, Program};

/// How far a loaded world is stepped.
const RESUMED_STEPS: u32 = 20;

/// Plays a program, and shows `visit` each step. The digest covers the bodies, events and casts of
/// every step, and what the checks measured.
pub fn play(program: &Program, platform: Platform, mut visit: impl FnMut(&Player<World>)) -> u64 {
    let world = World::with_platform(*program.settings(), platform).unwrap();
    let mut player = Player::new(program, world).unwrap();
    let mut observer = Observer::new(&mut player).unwrap();
    let mut digest = DefaultHasher::new();
    while !player.is_finished() {
        player.step(None).unwrap();
        observer.observe(&mut player, Depth::Checks, &mut |event| {
            digest.write(&event.to_bytes());
        });
        digest.write(&player.hash().to_le_bytes());
        for cast in player.casts() {
            digest.write(&cast.fraction.to_bytes());
        }
        visit(&player);
    }
    // The module is built without the audit, which comes with the reader.
    if !program.is_audited() {
        for outcome in observer.outcomes() {
            digest.write(&outcome.to_bytes());
        }
    }
    digest.finish()
}

/// The hash of a saved world, some steps on.
pub fn resume(snapshot: &[u8], platform: Platform) -> u64 {
    let mut world = World::load(snapshot, platform).unwrap();
    for _ in 0..RESUMED_STEPS {
        world.step().unwrap();
    }
    world.hash()
}
