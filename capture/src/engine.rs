//! Reads a world of physlab's own engine.

use std::collections::HashMap;

use physlab_scenarios::engine::{BodyDef, BodyKind, Compound, Handle, World};

use crate::chains;
use crate::scene::{Body, CONTACTS, INVALID_BODIES, Joint, LOOSE_JOINTS, Load, Losses, Scene};
use crate::write::{Capture, Unplayable};

/// Captures a world of physlab's engine. `name` names the bodies that checks and actions should
/// find; `|_| None` will do.
pub fn from_physlab(
    world: &World,
    mut name: impl FnMut(Handle) -> Option<String>,
) -> Result<Capture, Unplayable> {
    let (mut bodies, mut places, mut losses) = (Vec::new(), HashMap::new(), Losses::default());
    for handle in world.handles() {
        match body(world, handle) {
            Some(body) => {
                places.insert(handle, bodies.len());
                bodies.push(Body {
                    name: name(handle),
                    ..body
                });
            }
            None => losses.add(INVALID_BODIES, true),
        }
    }
    let joints = world.joints().filter_map(|handle| {
        let joint = world.joint(handle)?;
        Some(Joint {
            a: joint
                .a
                .map_or(Some(None), |a| places.get(&a).copied().map(Some))?,
            b: *places.get(&joint.b)?,
            def: joint.def,
        })
    });
    let joints = Vec::from_iter(joints);
    losses.add(LOOSE_JOINTS, world.joint_count() - joints.len());
    losses.add(CONTACTS, world.contact_count());
    Capture::of(Scene {
        engine: "physlab",
        unread: "the impulses and whole turns of joints, how long bodies have been still, user values and payloads",
        settings: *world.settings(),
        continuous: world.is_continuous(),
        bodies,
        joints,
        losses,
    })
}

/// A step that has failed leaves bodies that are nowhere.
fn body(world: &World, handle: Handle) -> Option<Body> {
    let (def, (force, torque)) = (world.body_def(handle)?, world.applied_force(handle)?);
    Compound::default()
        .mass(&BodyDef {
            kind: BodyKind::Static,
            ..def
        })
        .ok()?;
    let parts = world.parts(handle).map(|parts| match def.kind {
        BodyKind::Dynamic => parts,
        _ => chains::join(parts),
    });
    Some(Body {
        name: None,
        def,
        parts,
        load: Load {
            force,
            torque,
            lasts: false,
        },
    })
}
