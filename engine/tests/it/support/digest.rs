//! One number for all that can be read from a world, so that two worlds compare bit for bit.

use physlab_engine::{Impact, Pose, QueryFilter, World};

use super::random::Random;

/// FNV-1a over words.
pub struct Digest(pub u64);

impl Digest {
    pub fn new() -> Self {
        Self(0xCBF2_9CE4_8422_2325)
    }

    pub fn word(&mut self, word: u64) {
        self.0 = ((self.0 ^ word).wrapping_mul(0x100_0000_01B3)).rotate_left(29);
    }

    fn floats(&mut self, values: &[f32]) {
        values
            .iter()
            .for_each(|value| self.word(value.to_bits().into()));
    }

    fn pose(&mut self, Pose { position, rotation }: Pose) {
        self.floats(&[position.x, position.y, rotation.cos, rotation.sin]);
    }
}

/// The bodies, joints and contacts of `world`.
pub fn digest(world: &World) -> u64 {
    let mut digest = Digest::new();
    digest.word(world.steps());
    for handle in world.handles() {
        let body = world.body(handle).unwrap();
        digest.word(handle.to_bits());
        digest.pose(body.pose);
        digest.pose(body.previous_pose);
        digest.floats(&[
            body.velocity.x,
            body.velocity.y,
            body.spin,
            body.mass,
            body.inertia,
        ]);
        digest.word(body.awake.into());
    }
    for handle in world.joints() {
        let joint = world.joint(handle).unwrap();
        digest.word(handle.to_bits());
        digest.floats(&[joint.force.x, joint.force.y, joint.torque]);
    }
    let mut contacts: Vec<_> = world.contacts().collect();
    contacts.sort_by_key(|contact| (contact.a, contact.b, contact.pieces));
    for contact in contacts {
        digest.word(contact.a.to_bits());
        digest.word(contact.b.to_bits());
        digest.floats(&[contact.normal.x, contact.normal.y, contact.friction_impulse]);
        for point in contact.points() {
            digest.floats(&[
                point.position.x,
                point.position.y,
                point.separation,
                point.impulse,
            ]);
        }
    }
    digest.0
}

/// Steps `world`, and digests it with the events of that step, in their order.
pub fn step_and_digest(world: &mut World) -> u64 {
    assert_eq!(world.step().unwrap().refused_contacts, 0);
    digest_with_events(world)
}

pub fn digest_with_events(world: &World) -> u64 {
    let mut all = Digest(digest(world));
    for event in world.events() {
        all.word(event.kind as u64);
        all.word(event.a.to_bits());
        all.word(event.b.to_bits());
        let Impact {
            point,
            normal,
            speed,
            ..
        } = event.impact;
        all.floats(&[point.x, point.y, normal.x, normal.y, speed]);
    }
    for broken in world.broken_joints() {
        all.word(broken.joint.to_bits());
        all.floats(&[broken.force.x, broken.force.y, broken.torque]);
    }
    all.0
}

/// Adds the user values and the payloads, and what a ray finds.
pub fn digest_the_rest(world: &mut World, random: &mut Random, mut digest: Digest) -> u64 {
    for handle in world.handles() {
        digest.word(world.body(handle).unwrap().user);
        let payload = world.payload(handle).unwrap_or_default();
        payload.iter().for_each(|&byte| digest.word(byte.into()));
    }
    world.expect_queries(1000);
    let hit = world.cast_ray(random.point(7.0), random.point(7.0), QueryFilter::default());
    digest.word(hit.map_or(0, |hit| hit.fraction.to_bits().into()));
    digest.0
}

#[track_caller]
pub fn assert_same_run(expected: &[u64], found: &[u64], what: impl std::fmt::Debug) {
    assert_eq!(expected.len(), found.len(), "{what:?}");
    if let Some(step) = expected.iter().zip(found).position(|(a, b)| a != b) {
        panic!("{what:?}: the runs part at step {}", step + 1);
    }
}
